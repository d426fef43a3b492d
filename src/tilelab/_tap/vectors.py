"""Vectors of numbers in registers, and the bridge to them from planes, for the network.

Every operation is exact or a single IEEE rounding, in a fixed order and never fused, so every
processor gives the same results.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from tilelab._core.jit import Emitter, instruction
from tilelab._core.planes import I32, I64, Planes, constant, layers, stacked


class Vector(types.Type):  # type: ignore[misc]
    """The type of `length` numbers of type `item`."""

    def __init__(self, item: Any, length: int) -> None:
        self.item, self.length = item, length
        self.is_float = item == types.float32
        self.llvm = ir.VectorType(
            ir.FloatType() if self.is_float else ir.IntType(item.bitwidth), length
        )
        super().__init__(f"Vector({item} x {length})")


register_model(Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.llvm))


@instruction
def load(numbers: Any) -> tuple[Any, Emitter]:
    """An array within a struct, as a vector."""
    kind = Vector(numbers.item, numbers.length)
    return kind, lambda context, builder, _, values: builder.load(
        builder.bitcast(values[0], kind.llvm.as_pointer()), align=1
    )


@instruction
def store(numbers: Any, vector: Any) -> tuple[Any, Emitter]:
    """Overwrite the start of an array within a struct."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[1], builder.bitcast(values[0], vector.llvm.as_pointer()), align=1)
        return context.get_dummy_value()

    return types.none, emit


@instruction
def plus(first: Any, second: Any) -> tuple[Any, Emitter]:
    operation = ir.IRBuilder.fadd if first.is_float else ir.IRBuilder.add
    return first, lambda context, builder, _, values: operation(builder, *values)


@instruction
def times(floats: Any, factor: Any) -> tuple[Any, Emitter]:
    """The product with another vector, or with one number."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        other = values[1]
        if not isinstance(factor, Vector):
            number = context.cast(builder, other, factor, types.float32)
            other = builder.insert_element(floats.llvm(None), number, I32(0))
            other = builder.shuffle_vector(other, other, ir.VectorType(I32, floats.length)(None))
        return builder.fmul(values[0], other)

    return floats, emit


@instruction
def rectified(vector: Any) -> tuple[Any, Emitter]:
    """Zero in place of each negative number."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        compare = builder.fcmp_ordered if vector.is_float else builder.icmp_signed
        zero = vector.llvm(None)
        return builder.select(compare(">", values[0], zero), values[0], zero)

    return vector, emit


@instruction
def as_floats(integers: Any) -> tuple[Any, Emitter]:
    kind = Vector(types.float32, integers.length)
    return kind, lambda context, builder, _, values: builder.sitofp(values[0], kind.llvm)


@instruction
def total(floats: Any) -> tuple[Any, Emitter]:
    """The sum, by repeatedly adding one half to the other."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = values[0]
        while half := vector.type.count // 2:
            picks = [ir.VectorType(I32, half)(list(range(at, at + half))) for at in (0, half)]
            vector = builder.fadd(*(builder.shuffle_vector(vector, vector, p) for p in picks))
        return builder.extract_element(vector, I32(0))

    return types.float32, emit


@instruction
def stack(*planes: Any) -> tuple[Any, Emitter]:
    """A number in every cell, whose binary digits are these planes, lowest first."""
    kind = Planes(planes[0].width, len(planes))
    return kind, lambda context, builder, _, values: stacked(builder, list(values))


@instruction
def column_bits(cells: Any, column: Any) -> tuple[Any, Emitter]:
    """One column of a plane; bit 0 is the bottom row."""
    return types.int64, lambda context, builder, _, values: builder.zext(
        builder.extract_element(*values), I64
    )


@instruction
def at_or_below(cells: Any) -> tuple[Any, Emitter]:
    """The cells, and all below them."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        spread = values[0]
        for power in range(cells.width.bit_length() - 1):
            spread = builder.or_(spread, builder.lshr(spread, constant(cells.vector, 1 << power)))
        return spread

    return cells, emit


@instruction
def unpack(grid: Any, numbers: Any) -> tuple[Any, Emitter]:
    """Write each cell's number to `grid[height][column]`, whose items are as wide as a lane.

    That transposes a square of bits in every lane, by exchanging ever smaller blocks.
    """
    lanes, size = numbers.vector, numbers.width

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows = layers(builder, values[1]) + [lanes(None)] * (size - numbers.depth)
        step = size
        while step := step // 2:
            shift = constant(lanes, step)
            low_bits = constant(lanes, sum(1 << bit for bit in range(size) if not bit & step))
            for low in (row for row in range(size) if not row & step):
                high = low + step
                differing = builder.xor(builder.lshr(rows[low], shift), rows[high])
                differing = builder.and_(differing, low_bits)
                rows[low] = builder.xor(rows[low], builder.shl(differing, shift))
                rows[high] = builder.xor(rows[high], differing)
        start = builder.bitcast(values[0], lanes.as_pointer())
        for height, row in enumerate(rows):
            builder.store(row, builder.gep(start, [I64(height)]), align=1)
        return context.get_dummy_value()

    return types.none, emit
