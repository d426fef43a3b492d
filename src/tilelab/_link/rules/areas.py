"""Areas: the connected sets of empty cells, as a union-find that can be rolled back.

It lives in a board's own cells, a flat array with `stride` cells a row and one more cell on every
side for the ring. A cell holds a tile (0 or more), `WALL`, `EMPTY` if it is the root of its area,
or else its parent, coded below `EMPTY`. Roots are ranked by a hash of their spot, which keeps trees
O(log n) deep with no sizes to store, and paths are never compressed, so one write undoes a union.
"""

from tilelab._core.jit import entry, inline, noinline
from tilelab._core.rng import mix
from tilelab._core.structs import Ref

WALL = -1
EMPTY = -2
_FIRST_PARENT = -3
NO_AREA = -1


@inline
def neighbour(spot: int, side: int, stride: int) -> int:
    """Sides 0 to 3 are left, right, up and down."""
    step = stride if side & 2 else 1
    return spot + step if side & 1 else spot - step


@inline
def area_of(cells: Ref, spot: int) -> int:
    """The root of a cell's area, or `NO_AREA` for a tile or a wall."""
    if cells[spot] > EMPTY:
        return NO_AREA
    while cells[spot] != EMPTY:
        spot = _FIRST_PARENT - cells[spot]
    return spot


@noinline
def _unite(cells: Ref, first: int, second: int) -> int:
    """Join two cells' areas, if both are empty. Returns the root that was absorbed, if any."""
    kept, absorbed = area_of(cells, first), area_of(cells, second)
    if kept == absorbed or min(kept, absorbed) == NO_AREA:
        return NO_AREA
    if mix(kept) < mix(absorbed):
        kept, absorbed = absorbed, kept
    cells[absorbed] = _FIRST_PARENT - kept
    return absorbed


@inline
def find_areas(cells: Ref, size: int, stride: int) -> None:
    """Build the areas of the first `size` cells afresh."""
    for spot in range(size):
        if cells[spot] <= EMPTY:
            cells[spot] = EMPTY
            _unite(cells, spot, max(spot - 1, 0))
            if spot >= stride:
                _unite(cells, spot, spot - stride)


@inline
def merge_around(cells: Ref, spot: int, stride: int, absorbed: Ref) -> None:
    """Join a newly `EMPTY` cell to its neighbours. Four numbers in `absorbed` can undo it."""
    for side in range(4):
        absorbed[side] = _unite(cells, spot, neighbour(spot, side, stride))


@inline
def unmerge(cells: Ref, absorbed: Ref) -> None:
    """Undo the latest `merge_around`."""
    for side in range(4):
        if absorbed[side] != NO_AREA:
            cells[absorbed[side]] = EMPTY


@noinline
def share_area(cells: Ref, first: int, second: int, stride: int) -> bool:
    """Whether some path, with any number of turns, joins two cells."""
    for side in range(4):
        beside = neighbour(first, side, stride)
        if beside == second:
            return True
        area = area_of(cells, beside)
        if area != NO_AREA:
            for other in range(4):
                if area_of(cells, neighbour(second, other, stride)) == area:
                    return True
    return False


@entry
def label_areas(cells: Ref, stride: int, labels: Ref) -> None:
    """Build the areas, and write the root of each cell's in `labels`, as far as it has room."""
    find_areas(cells, len(cells), stride)
    for spot in range(len(labels)):
        labels[spot] = area_of(cells, spot)
