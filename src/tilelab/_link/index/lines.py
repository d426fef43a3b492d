"""The interval index of a board of any size: a two-level tree of bits over each row and column.

`lines[axis, line]` has a bit for each cell that blocks paths, 64 to a word, and then a summary
word with a bit for each of those words that is not zero. Finding the nearest blocker takes one
bit scan a level, O(log n) with 64 as the base, and so does an update.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilelab._core.bits import highest_bit, lowest_bit
from tilelab._core.jit import inline, noinline

ROWS, COLS = 0, 1

Lines = NDArray[np.int64]


def index_lines(blocked: NDArray[np.bool_]) -> Lines:
    """Index a grid. The position just past the end of each line counts as blocked."""
    words = max(blocked.shape) // 64 + 1
    lines = np.zeros((2, max(blocked.shape), words + 1), np.int64)
    for axis, grid in ((ROWS, blocked), (COLS, blocked.T)):
        bits = np.ones((len(grid), words * 64), np.bool_)
        bits[:, : grid.shape[1]] = grid
        packed = np.packbits(bits, axis=1, bitorder="little").view("<i8")
        lines[axis, : len(grid), :words] = packed
        lines[axis, : len(grid), words] = (packed != 0) @ (1 << np.arange(words))
    return lines


@inline
def _flip_bit(lines: Any, axis: int, line: int, at: int) -> None:
    was_zero = lines[axis, line, at >> 6] == 0
    lines[axis, line, at >> 6] ^= 1 << (at & 63)
    if was_zero or lines[axis, line, at >> 6] == 0:
        lines[axis, line, -1] ^= 1 << (at >> 6)


@inline
def flip(lines: Any, row: int, col: int) -> None:
    """Block an empty cell, or empty a blocked one."""
    _flip_bit(lines, ROWS, row, col)
    _flip_bit(lines, COLS, col, row)


@noinline
def blocker_after(lines: Any, axis: int, line: int, at: int) -> int:
    """The first blocked position of a line after `at`."""
    word = at >> 6
    bits = lines[axis, line, word] & (-2 << (at & 63))
    if not bits:
        word = lowest_bit(lines[axis, line, -1] & (-2 << word))
        bits = lines[axis, line, word]
    return int(word * 64 + lowest_bit(bits))


@noinline
def blocker_before(lines: Any, axis: int, line: int, at: int) -> int:
    """The last blocked position of a line before `at`, or -1."""
    word = at >> 6
    bits = lines[axis, line, word] & ~(-1 << (at & 63))
    if not bits:
        word = highest_bit(lines[axis, line, -1] & ~(-1 << word))
        if word < 0:
            return -1
        bits = lines[axis, line, word]
    return int(word * 64 + highest_bit(bits))
