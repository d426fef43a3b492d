"""Operations on 64-bit words, signed or not. LLVM picks each processor's best instruction."""

from typing import Any

from llvmlite import ir
from numba import types

from tilelab._core.jit import Emitter, instruction

_ZERO_IS_DEFINED = ir.IntType(1)(0)


@instruction
def count_bits(word: Any) -> tuple[Any, Emitter]:
    """How many bits are set."""
    return types.int64, lambda context, builder, _, values: builder.ctpop(values[0])


@instruction
def lowest_bit(word: Any) -> tuple[Any, Emitter]:
    """The index of the lowest set bit; 64 for zero."""
    return types.int64, lambda context, builder, _, values: builder.cttz(
        values[0], _ZERO_IS_DEFINED
    )


@instruction
def highest_bit(word: Any) -> tuple[Any, Emitter]:
    """The index of the highest set bit; -1 for zero."""
    return types.int64, lambda context, builder, _, values: builder.sub(
        values[0].type(63), builder.ctlz(values[0], _ZERO_IS_DEFINED)
    )


@instruction
def without_lowest(word: Any) -> tuple[Any, Emitter]:
    """The word with its lowest set bit cleared. `word - 1` would overflow at bit 63."""
    return word, lambda context, builder, _, values: builder.and_(
        values[0], builder.sub(values[0], values[0].type(1))
    )


@instruction
def either(condition: Any, if_true: Any, if_false: Any) -> tuple[Any, Emitter]:
    """One of two values of a type, without a branch: for conditions that cannot be predicted."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        chosen = builder.select(context.is_true(builder, condition, values[0]), *values[1:])
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return if_true, emit
