"""Bit planes: a set of cells, or a small number in every cell, as vector registers.

A plane has a lane for each column, and bit 0 of a lane is the bottom row. Several planes stacked
hold the binary digits of a number for each cell. `& | ^ ~` work on both, and a single plane
combines with every layer of a stack, so `color & locked` is the colours of the locked cells.
A plane is true when it holds any cell. `+` and `-` treat each lane as one integer, whose carries
run up the column. A *spot* numbers a cell: `column * width + height`.

All of it is target-independent LLVM, so every processor gives the same results.
"""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model
from numpy.typing import NDArray

from tilelab._core.jit import Emitter, instruction

#: A `Planes` value within a kernel.
Plane: TypeAlias = Any

I32, I64 = ir.IntType(32), ir.IntType(64)


class Planes(types.Type):
    """The type of `depth` stacked planes of `width` × `width` cells; `width` is 16 or 32."""

    def __init__(self, width: int, depth: int = 1) -> None:
        self.width, self.depth = width, depth
        self.dtype = np.dtype((f"u{width // 8}", (depth, width)))
        self.alignment = 32
        super().__init__(f"Planes{width}x{depth}")

    @property
    def vector(self) -> Any:
        return ir.VectorType(ir.IntType(self.width), self.width)


def width_for(rows: int, cols: int) -> int:
    """The narrowest plane that holds a board."""
    return 16 if max(rows, cols) <= 16 else 32


def write_grid(field: NDArray[Any], grid: Any) -> None:
    """Store a grid of numbers, row 0 on top, in a struct's `Planes` field."""
    numbers = np.asarray(grid, np.int64)[::-1]
    digits = (numbers >> np.arange(len(field))[:, None, None]) & 1
    field[:] = 0
    field[:, : numbers.shape[1]] = (digits << np.arange(len(numbers))[:, None]).sum(axis=1)


def read_grid(field: NDArray[Any], rows: int, cols: int) -> NDArray[np.int64]:
    """The numbers in a struct's `Planes` field, row 0 on top."""
    digits = (field[:, None, :cols] >> np.arange(rows - 1, -1, -1)[:, None]) & 1
    numbers: NDArray[np.int64] = (digits << np.arange(len(field))[:, None, None]).sum(axis=0)
    return numbers


def count_cells(fields: NDArray[Any], rows: int, cols: int) -> NDArray[np.int64]:
    """For each cell, in how many of these `Planes` fields its number is not zero."""
    lanes = np.bitwise_or.reduce(fields, axis=1)[:, :cols]
    octets = np.ascontiguousarray(lanes, lanes.dtype.newbyteorder("<")).view(np.uint8)
    counts = np.unpackbits(octets, axis=1, bitorder="little").sum(axis=0, dtype=np.uint32)
    grid: NDArray[np.int64] = counts.reshape(cols, -1)[:, rows - 1 :: -1].T.astype(np.int64)
    return grid


@register_model(Planes)
class _PlanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Planes) -> None:
        stack = kind.vector if kind.depth == 1 else ir.ArrayType(kind.vector, kind.depth)
        super().__init__(manager, kind, stack)


def layers(builder: Any, value: Any) -> list[Any]:
    """For emitters: the vectors of a `Planes` value, lowest digit first."""
    if isinstance(value.type, ir.VectorType):
        return [value]
    return list(cgutils.unpack_tuple(builder, value))


def stacked(builder: Any, vectors: Sequence[Any]) -> Any:
    """For emitters: the `Planes` value of these vectors."""
    return vectors[0] if len(vectors) == 1 else cgutils.pack_array(builder, vectors)


def constant(vector_type: Any, number: int) -> Any:
    """For emitters: `number` in every lane."""
    return vector_type([number] * vector_type.count)


def broadcast(builder: Any, vector_type: Any, number: Any) -> Any:
    """For emitters: the low bits of a run-time `number` in every lane."""
    lane = builder.trunc(number, vector_type.element)
    first = builder.insert_element(vector_type(None), lane, I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(I32, vector_type.count)(None))


def _define_operator(operation: Any, emit_layer: Callable[..., Any]) -> None:
    class Template(AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            if not all(isinstance(argument, Planes) for argument in arguments):
                return None
            deepest = max(arguments, key=lambda argument: argument.depth)
            allowed = (deepest, Planes(deepest.width))
            return deepest(*arguments) if all(kind in allowed for kind in arguments) else None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        depth = signature.return_type.depth
        operands = [(layers(builder, value) * depth)[:depth] for value in values]
        return stacked(builder, [emit_layer(builder, *row) for row in zip(*operands, strict=True)])

    infer_global(operation)(Template)
    lower_builtin(operation, Planes, types.VarArg(Planes))(emit)


for _operations, _emit_layer in (
    ((operator.and_, operator.iand), ir.IRBuilder.and_),
    ((operator.or_, operator.ior), ir.IRBuilder.or_),
    ((operator.xor, operator.ixor), ir.IRBuilder.xor),
    ((operator.add,), ir.IRBuilder.add),
    ((operator.sub,), ir.IRBuilder.sub),
    ((operator.invert,), ir.IRBuilder.not_),
):
    for _operation in _operations:
        _define_operator(_operation, _emit_layer)


def _has_cells(builder: Any, value: Any) -> Any:
    vector = reduce(builder.or_, layers(builder, value))
    whole = ir.IntType(vector.type.count**2)
    return builder.icmp_unsigned("!=", builder.bitcast(vector, whole), whole(0))


@infer_global(bool)
@infer_global(operator.not_)
class _Truth(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        return types.boolean(*arguments) if isinstance(arguments[0], Planes) else None


lower_builtin(bool, Planes)(lambda context, builder, _, values: _has_cells(builder, values[0]))
lower_builtin(operator.not_, Planes)(
    lambda context, builder, _, values: builder.not_(_has_cells(builder, values[0]))
)


def _each_layer(kind: Planes, change: Callable[[Any, Any], Any]) -> tuple[Any, Emitter]:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return stacked(builder, [change(builder, vector) for vector in layers(builder, values[0])])

    return kind, emit


def _lanes_of(builder: Any, first: Any, second: Any, picks: Sequence[int]) -> Any:
    """These lanes of two vectors that are laid end to end."""
    return builder.shuffle_vector(first, second, ir.VectorType(I32, len(picks))(list(picks)))


def _fenced(builder: Any, vector: Any) -> Any:
    """The same bits, hidden from the optimiser. The only such fence is for floats."""
    floats = ir.VectorType(ir.FloatType(), vector.type.count * vector.type.element.width // 32)
    name = f"llvm.arithmetic.fence.v{floats.count}f32"
    fence = cgutils.get_or_insert_function(builder.module, ir.FunctionType(floats, [floats]), name)
    return builder.bitcast(builder.call(fence, [builder.bitcast(vector, floats)]), vector.type)


def _one_lane_on(builder: Any, x: Any) -> Any:
    size = x.type.count
    if size > 16 or not builder.module.triple.startswith("x86_64"):
        return _lanes_of(builder, x.type(None), x, range(size - 1, 2 * size - 1))
    # The same in two cheap steps: copy the low half to the high, then shift within each half.
    # Unfenced, LLVM picks a permutation that takes three times as long on AMD processors.
    low = _fenced(builder, _lanes_of(builder, x, x, range(8)))
    carried = _fenced(builder, _lanes_of(builder, low.type(None), low, range(16)))
    return _lanes_of(builder, carried, x, [7, *range(16, 23), 15, *range(24, 31)])


@instruction
def up(cells: Any) -> tuple[Any, Emitter]:
    """Everything moved one cell up."""
    return _each_layer(cells, lambda builder, x: builder.shl(x, constant(x.type, 1)))


@instruction
def down(cells: Any) -> tuple[Any, Emitter]:
    """Everything moved one cell down."""
    return _each_layer(cells, lambda builder, x: builder.lshr(x, constant(x.type, 1)))


@instruction
def lowered(cells: Any, distance: Any) -> tuple[Any, Emitter]:
    """Everything moved down by less than the width."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        by = broadcast(builder, cells.vector, values[1])
        return stacked(builder, [builder.lshr(x, by) for x in layers(builder, values[0])])

    return cells, emit


@instruction
def left(cells: Any) -> tuple[Any, Emitter]:
    """Everything moved one cell left."""
    picks = range(1, cells.width + 1)
    return _each_layer(cells, lambda builder, x: _lanes_of(builder, x, x.type(None), picks))


@instruction
def right(cells: Any) -> tuple[Any, Emitter]:
    """Everything moved one cell right."""
    return _each_layer(cells, _one_lane_on)


@instruction
def nothing(like: Any) -> tuple[Any, Emitter]:
    """Zero in every cell, of the same type as `like`."""
    return _each_layer(like, lambda builder, x: x.type(None))


@instruction
def lowest(cells: Any) -> tuple[Any, Emitter]:
    """The bottom-most cell in each column."""
    return _each_layer(cells, lambda builder, x: builder.and_(x, builder.sub(x.type(None), x)))


@instruction
def below_lowest(cells: Any) -> tuple[Any, Emitter]:
    """All that is under the bottom-most cell in each column; the whole of a column with none."""
    return _each_layer(
        cells, lambda builder, x: builder.and_(builder.not_(x), builder.sub(x, constant(x.type, 1)))
    )


@instruction
def columns(cells: Any) -> tuple[Any, Emitter]:
    """The whole of each column that holds a cell."""
    return _each_layer(
        cells, lambda builder, x: builder.sext(builder.icmp_unsigned("!=", x, x.type(None)), x.type)
    )


@instruction
def nonzero(numbers: Any) -> tuple[Any, Emitter]:
    """The cells whose number is not zero."""
    return Planes(numbers.width), lambda context, builder, _, values: reduce(
        builder.or_, layers(builder, values[0])
    )


@instruction
def filled(like: Any, number: Any) -> tuple[Any, Emitter]:
    """`number` in every cell, of the same type as `like`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word = context.cast(builder, values[1], number, types.int64)
        digits = [builder.and_(builder.lshr(word, I64(i)), I64(1)) for i in range(like.depth)]
        return stacked(builder, [broadcast(builder, like.vector, builder.neg(d)) for d in digits])

    return like, emit


@instruction
def loaded(like: Any, lanes: Any) -> tuple[Any, Emitter]:
    """An array of lanes within a struct, layer by layer, as planes of the same type as `like`."""
    return like, lambda context, builder, _, values: builder.load(
        builder.bitcast(values[1], values[0].type.as_pointer()), align=1
    )


@instruction
def decrement(numbers: Any, cells: Any) -> tuple[Any, Emitter]:
    """The numbers, less one in `cells`, which must all be above zero."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        borrow, digits = values[1], []
        for digit in layers(builder, values[0]):
            digits.append(builder.xor(digit, borrow))
            borrow = builder.and_(borrow, digits[-1])
        return stacked(builder, digits)

    return numbers, emit


def _reduced(builder: Any, operation: str, vector: Any) -> Any:
    lane = vector.type.element
    name = f"llvm.vector.reduce.{operation}.v{vector.type.count}{lane}"
    prototype = ir.FunctionType(lane, [vector.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, prototype, name), [vector])


def _words(builder: Any, vector: Any) -> Any:
    return builder.bitcast(vector, ir.VectorType(I64, vector.type.count**2 // 64))


@instruction
def count(cells: Any) -> tuple[Any, Emitter]:
    """How many cells a plane holds."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = _words(builder, values[0])
        prototype = ir.FunctionType(words.type, [words.type])
        name = f"llvm.ctpop.v{words.type.count}i64"
        popcount = cgutils.get_or_insert_function(builder.module, prototype, name)
        return _reduced(builder, "add", builder.call(popcount, [words]))

    return types.int64, emit


@instruction
def width(cells: Any) -> tuple[Any, Emitter]:
    """The plane's width, a constant."""
    return types.int64, lambda context, builder, _, values: I64(cells.width)


@instruction
def depth(numbers: Any) -> tuple[Any, Emitter]:
    """How many planes a stack has, a constant."""
    return types.int64, lambda context, builder, _, values: I64(numbers.depth)


@instruction
def word(cells: Any, index: Any) -> tuple[Any, Emitter]:
    """Spots 64 × index and up of a plane, as the bits of a uint64."""
    return types.uint64, lambda context, builder, _, values: builder.extract_element(
        _words(builder, values[0]), values[1]
    )


@instruction
def layer(numbers: Any, index: Any) -> tuple[Any, Emitter]:
    """One binary digit of a stack. Free when `index` is a constant."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        chosen, *others = layers(builder, values[0])
        for at, vector in enumerate(others, 1):
            chosen = builder.select(builder.icmp_signed("==", values[1], I64(at)), vector, chosen)
        return chosen

    return Planes(numbers.width), emit


@instruction
def heights_used(cells: Any) -> tuple[Any, Emitter]:
    """A bit for each row that holds a cell; bit 0 is the bottom row."""
    return types.int64, lambda context, builder, _, values: builder.zext(
        _reduced(builder, "or", values[0]), I64
    )


@instruction
def columns_used(cells: Any) -> tuple[Any, Emitter]:
    """A bit for each column that holds a cell, from the leftmost; for a stack, layer by layer."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vectors = layers(builder, values[0])
        while len(vectors) > 1:
            pairs = zip(vectors[::2], vectors[1::2], strict=True)
            vectors = [_lanes_of(builder, a, b, range(2 * a.type.count)) for a, b in pairs]
        used = builder.icmp_unsigned("!=", vectors[0], vectors[0].type(None))
        return builder.zext(builder.bitcast(used, ir.IntType(used.type.count)), I64)

    return types.int64, emit


@instruction
def block(like: Any, column_bits: Any, height_bits: Any) -> tuple[Any, Emitter]:
    """The cells in these columns at these heights, on a plane as wide as `like`."""
    vector = like.vector

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        own_bit = vector([1 << column for column in range(like.width)])
        chosen = builder.and_(broadcast(builder, vector, values[1]), own_bit)
        lanes = builder.sext(builder.icmp_unsigned("==", chosen, own_bit), vector)
        return builder.and_(lanes, broadcast(builder, vector, values[2]))

    return Planes(like.width), emit
