"""Gravity, in every mode, as one table: the cell that is upstream of each cell.

A *lane* is a stretch of a line along which tiles fall. Once a board has settled, removing a tile
shifts the rest of its lane by one, so the only cell that ends up empty is the top of the stack.
"""

import numpy as np
from numpy.typing import NDArray

from tilelab._core.jit import entry, inline
from tilelab._core.structs import Ref
from tilelab._link.rules.areas import EMPTY, WALL

#: For each mode: whether it acts along rows, and where upstream lies in each half of a line.
_MODES = {
    "down": (False, -1, -1),
    "up": (False, 1, 1),
    "cols-in": (False, -1, 1),
    "cols-out": (False, 1, -1),
    "right": (True, -1, -1),
    "left": (True, 1, 1),
    "rows-in": (True, -1, 1),
    "rows-out": (True, 1, -1),
}


def falls_along_rows(gravity: str) -> bool:
    return _MODES[gravity][0]


def upstream_table(grid: NDArray[np.int32], gravity: str, stride: int) -> NDArray[np.int32]:
    """For each spot, the spot whose tile falls into it; 0, which holds no tile, if none does."""
    rows, cols = grid.shape
    table = np.zeros((rows + 2, stride), np.int32)
    if gravity != "none":
        along_rows, first, second = _MODES[gravity]
        spots = np.arange(table.size, dtype=np.int32).reshape(table.shape)
        inner = np.s_[1 : rows + 1, 1 : cols + 1]
        source, target = np.where(grid == WALL, 0, spots[inner]), table[inner]
        if not along_rows:
            source, target = source.T, target.T
        half = None if first == second else (source.shape[1] + 1) // 2
        for part, step in ((np.s_[:half], first), (np.s_[half:], second)):
            if step < 0:
                target[:, part][:, 1:] = source[:, part][:, :-1]
            else:
                target[:, part][:, :-1] = source[:, part][:, 1:]
        target[source == 0] = 0
    return table.ravel()


@inline
def close_gap(cells: Ref, upstream: Ref, gap: int) -> int:
    """Drop the stack above `gap` by one, over what it holds. Returns the cell left `EMPTY`."""
    while cells[upstream[gap]] >= 0:
        cells[gap] = cells[upstream[gap]]
        gap = upstream[gap]
    cells[gap] = EMPTY
    return gap


@inline
def reopen_gap(cells: Ref, upstream: Ref, gap: int, tile: int) -> None:
    """Undo `close_gap`: lift the stack by one, and put `tile` back under it."""
    while tile >= 0:
        cells[gap], tile = tile, cells[gap]
        gap = upstream[gap]


@inline
def upper_first(upstream: Ref, first: int, second: int) -> tuple[int, int]:
    """Order two spots, given in reading order, so that closing one does not move the other."""
    return (second, first) if upstream[first] > first else (first, second)


@inline
def settle(cells: Ref, upstream: Ref, size: int) -> None:
    """Close every gap, each after those upstream of it. The areas must then be built afresh."""
    for step in range(-size + 1, size):
        spot = abs(step)
        if (upstream[spot] > spot) == (step < 0) and cells[spot] <= EMPTY:
            close_gap(cells, upstream, spot)


settle_array = entry(settle)
