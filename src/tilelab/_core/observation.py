"""How a family shows a position to an environment: as planes of bytes, and a few counts."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from tilelab._core.jit import Emitter, inline, instruction, noinline
from tilelab._core.planes import Plane, broadcast, constant, layers
from tilelab._core.structs import Layout, Ref, local

MOST_COUNTS = 40

#: How one level's board lies in the planes, which may be larger. It takes their top left corner.
OBS_LAYOUT = Layout(
    "ObsLayout",
    {
        "rows": np.int64,
        "cols": np.int64,
        "colors": np.int64,  # how many planes, at the front, are for colours or kinds
        "compact": np.int64,  # whether that is one plane, of their numbers from 1
        "board_rows": np.int64,
        "board_cols": np.int64,
        "counts": (np.int64, MOST_COUNTS),  # written by `observe`
    },
)

#: Planes of `rows` × `cols` bytes, one after another, each in reading order; then MARGIN bytes.
OBS_BUFFER = Layout("ObsBuffer", {"cells": (np.uint8, 1 << 30)})
MARGIN = 32
_ONE_PLANE = Layout("ObsPlane", {"cells": (np.uint8, 32 * 32 + MARGIN)})


@instruction
def _store_row(obs_buffer: Any, at: Any, numbers: Any, height: Any) -> tuple[Any, Emitter]:
    """Write the numbers at one height as bytes, one for every lane of the plane."""
    vector, row = numbers.vector, ir.VectorType(ir.IntType(8), numbers.width)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        shift, total = broadcast(builder, vector, values[3]), vector(None)
        for place, digit in enumerate(layers(builder, values[2])):
            bits = builder.and_(builder.lshr(digit, shift), constant(vector, 1))
            total = builder.or_(total, builder.shl(bits, constant(vector, place)))
        target = builder.bitcast(builder.gep(values[0], [values[1]]), row.as_pointer())
        builder.store(builder.trunc(total, row), target, align=1)
        return context.get_dummy_value()

    return types.none, emit


@noinline
def paint_rows(obs_buffer: Ref, start: int, stride: int, rows: int, numbers: Plane) -> None:
    """Write a set of cells, or a number for each, as `rows` rows that lie `stride` bytes apart.

    A row is one vector store, which runs on into the next with zeros. So paint from the front.
    """
    for row in range(rows if numbers else 0):
        _store_row(obs_buffer, start + row * stride, numbers, rows - 1 - row)


@inline
def paint(obs_layout: Ref, obs_buffer: Ref, plane: int, numbers: Plane) -> None:
    """`paint_rows`, for one plane of the buffer."""
    start = plane * obs_layout.rows * obs_layout.cols
    paint_rows(obs_buffer, start, obs_layout.cols, obs_layout.board_rows, numbers)


@instruction
def _store_equal(
    obs_buffer: Any, start: Any, plane: Any, at: Any, number: Any
) -> tuple[Any, Emitter]:
    """For MARGIN bytes of a plane from `at`, write whether each is `number`, `start` further on."""
    chunk = ir.VectorType(ir.IntType(8), MARGIN)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source, target = (
            builder.bitcast(builder.gep(first, [values[3]]), chunk.as_pointer())
            for first in (values[2], builder.gep(values[0], [values[1]]))
        )
        wanted = broadcast(builder, chunk, values[4])
        equal = builder.icmp_unsigned("==", builder.load(source, align=1), wanted)
        builder.store(builder.zext(equal, chunk), target, align=1)
        return context.get_dummy_value()

    return types.none, emit


@inline
def paint_colors(obs_layout: Ref, obs_buffer: Ref, colors: int, numbers: Plane) -> None:
    """The planes at the front, from each cell's colour, of which there are so many."""
    if obs_layout.compact:
        paint(obs_layout, obs_buffer, 0, numbers)
        return
    plane, area = local(_ONE_PLANE), obs_layout.rows * obs_layout.cols
    for at in range(area + MARGIN):
        plane.cells[at] = 0
    paint(obs_layout, plane, 0, numbers)
    for color in range(colors):
        for at in range(0, area, MARGIN):
            _store_equal(obs_buffer, color * area, plane, at, color + 1)
