"""The kernels of `LinkIndex`: paths with the fewest turns, all pairs, and updates.

`cells` is laid out as in rules/areas.py, with a suit in each tile's cell. A path is written as the
number of its corners, and then their spots, both ends included.

`lines[axis, line]` is a two-level tree: a bit for each cell that blocks paths, 64 to a word, and
then a summary word with a bit for each of those words that is not zero. Finding the nearest blocker
takes one bit scan a level, O(log n) with 64 as the base, and so does an update.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilelab._core.bits import highest_bit, lowest_bit
from tilelab._core.jit import entry, inline, noinline
from tilelab._core.structs import Layout, Ref
from tilelab._link.rules.areas import EMPTY, merge_around, neighbour, share_area, unmerge
from tilelab._link.rules.board import ANY_TURNS, zobrist
from tilelab._link.rules.gravity import close_gap, reopen_gap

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


SHAPE = Layout(
    "LinkShape",
    {
        "height": np.int64,  # with the ring, like the stride
        "stride": np.int64,
        "max_turns": np.int64,
        "search": np.int64,  # counts explorations, so that their marks need no clearing
        "queued": np.int64,
        "effort": np.int64,
        "written": np.int64,  # numbers, by `list_pairs`
        "paths": np.int64,  # in those numbers
        "key": np.uint64,  # Zobrist, relative to the first position
    },
)

#: The rows of `marks`: the last search to enter each cell, by each axis; where its leg began; the
#: cells in the order in which they were reached; and a tile's possible partners.
_ENTERED, _CAME_FROM, _QUEUE, _PARTNERS = 0, 2, 3, 4
MARK_ROWS = 5

#: Where a removal's notes keep what is not one of the four absorbed roots.
_SPOT, _FREED, _SUIT, _KIND = range(4, 8)

#: With more possible partners than this, it is cheaper to explore once than to test each.
_FEW_PARTNERS = 32
_EFFORT_A_CALL = 2_000_000
_LAST_SEARCH = 2**31 - 1


@inline
def _is_clear(lines: Any, axis: int, line: int, first: int, second: int) -> bool:
    """Whether a line is empty between two positions."""
    return blocker_after(lines, axis, line, min(first, second)) >= max(first, second)


@inline
def _best_bridge(
    lines: Any, axis: int, line: int, place: int, to_line: int, to_place: int, max_turns: int
) -> int:
    """Where a path that leaves two cells along `axis` best crosses between their lines, or -1."""
    low = blocker_before(lines, axis, line, place)
    low = max(low, blocker_before(lines, axis, to_line, to_place))
    high = blocker_after(lines, axis, line, place)
    high = min(high, blocker_after(lines, axis, to_line, to_place))
    for bridge in (place, to_place):  # these save a turn
        if low < bridge < high and _is_clear(lines, COLS - axis, bridge, line, to_line):
            return bridge
    if max_turns < 2:
        return -1
    # Outward from the cells' middle, so that the first found is the shortest.
    middle = place + to_place
    before, after = min(middle >> 1, high - 1), max((middle >> 1) + 1, low + 1)
    for _ in range(high - low - 1):
        if after >= high or (before > low and middle - 2 * before <= 2 * after - middle):
            bridge, before = before, before - 1
        else:
            bridge, after = after, after + 1
        if _is_clear(lines, COLS - axis, bridge, line, to_line):
            return bridge
    return -1


@noinline
def _short_route(
    shape: Ref, lines: Any, first: int, second: int, max_turns: int, out: Any, at: int
) -> bool:
    """Write the best path of at most two turns, if there is one: fewest turns, then shortest."""
    stride = shape.stride
    row, col, to_row, to_col = first // stride, first % stride, second // stride, second % stride
    best = 0
    shape.effort += 16
    for axis in range(2):
        line, to_line = (row, to_row) if axis == ROWS else (col, to_col)
        place, to_place = (col, to_col) if axis == ROWS else (row, to_row)
        if line == to_line:
            continue
        bridge = _best_bridge(lines, axis, line, place, to_line, to_place, max_turns)
        corners = 2 + (bridge != place) + (bridge != to_place)
        length = abs(bridge - place) + abs(bridge - to_place) + abs(line - to_line)
        cost = corners * ANY_TURNS + length
        if bridge >= 0 and corners - 2 <= max_turns and not 0 < best <= cost:
            best, step = cost, 1 if axis == ROWS else stride
            out[at], out[at + 1] = corners, first
            out[at + 2] = first + (bridge - place) * step
            if bridge != to_place:
                out[at + corners - 1] = second + (bridge - to_place) * step
            out[at + corners] = second
    return best > 0


@inline
def _reached(shape: Ref, marks: Any, spot: int) -> bool:
    return bool(shape.search in (marks[_ENTERED, spot], marks[_ENTERED + 1, spot]))


@inline
def _extend(shape: Ref, cells: Any, marks: Any, corner: int, side: int) -> None:
    """Run one leg from `corner`, up to and including the cell that blocks it."""
    stride, axis = shape.stride, side >> 1
    row, col = corner // stride, corner % stride
    room = (col, stride - 1 - col, row, shape.height - 1 - row)[side]
    spot = corner
    for _ in range(room):
        spot = neighbour(spot, side, stride)
        if marks[_ENTERED + axis, spot] == shape.search:
            return
        if not _reached(shape, marks, spot):
            marks[_CAME_FROM, spot] = corner
            marks[_QUEUE, shape.queued] = spot
            shape.queued += 1
        marks[_ENTERED + axis, spot] = shape.search
        if cells[spot] > EMPTY:
            return


@noinline
def _explore(shape: Ref, cells: Any, marks: Any, origin: int, max_turns: int, target: int) -> None:
    """Mark all that paths from `origin` reach, by breadth-first search over whole legs."""
    if shape.search == _LAST_SEARCH:
        shape.search = 0
        for spot in range(len(cells)):
            marks[_ENTERED, spot] = marks[_ENTERED + 1, spot] = 0
    shape.search += 1
    marks[_ENTERED, origin] = marks[_ENTERED + 1, origin] = shape.search
    marks[_QUEUE, 0], shape.queued, done = origin, 1, 0
    for _ in range(max_turns + 1):
        frontier = shape.queued
        for at in range(done, frontier):
            corner = np.int64(marks[_QUEUE, at])
            if at == 0 or cells[corner] <= EMPTY:
                for side in range(4):
                    _extend(shape, cells, marks, int(corner), side)
        done = frontier
        if done == shape.queued or (target and _reached(shape, marks, target)):
            break
    shape.effort += 4 * shape.queued


@inline
def _trace(marks: Any, origin: int, spot: int, out: Any, at: int) -> None:
    """Write the path by which `_explore` reached `spot`."""
    corners, corner = 1, spot
    while corner != origin:
        corners, corner = corners + 1, marks[_CAME_FROM, corner]
    out[at] = corners
    for place in range(corners, 0, -1):
        out[at + place], spot = spot, marks[_CAME_FROM, spot]


@inline
def find_route(
    shape: Ref, cells: Any, lines: Any, marks: Any, first: int, second: int, turns: int, out: Any
) -> int:
    """Write a path with the fewest turns, and return its number of corners: 0 if there is none."""
    if _short_route(shape, lines, first, second, turns, out, 0):
        return int(out[0])
    if turns <= 2 or not share_area(cells, first, second, shape.stride):
        return 0
    _explore(shape, cells, marks, first, turns, second)
    if not _reached(shape, marks, second):
        return 0
    _trace(marks, first, second, out, 0)
    return int(out[0])


route, touch_one_area = entry(find_route), entry(share_area)


@inline
def _list_partners(shape: Ref, cells: Any, marks: Any, next_twin: Any, tile: int) -> int:
    """List later tiles of this one's suit, among them all that it links to. Returns how many."""
    count, twin = 0, next_twin[tile]
    while twin and count <= _FEW_PARTNERS:
        marks[_PARTNERS, count] = twin
        count, twin = count + 1, next_twin[twin]
    if count > _FEW_PARTNERS:
        _explore(shape, cells, marks, tile, shape.max_turns, 0)
        count = 0
        for at in range(shape.queued):
            spot = marks[_QUEUE, at]
            if spot > tile and cells[spot] == cells[tile]:
                marks[_PARTNERS, count] = spot
                count += 1
    return count


@inline
def _long_route(
    shape: Ref, cells: Any, marks: Any, tile: int, twin: int, search: int, out: Any, at: int
) -> bool:
    """Write a path of over two turns, if one is legal. A search after `search` was from `tile`."""
    if shape.max_turns <= 2 or not share_area(cells, tile, twin, shape.stride):
        return False
    if shape.search == search:
        _explore(shape, cells, marks, tile, shape.max_turns, 0)
    if not _reached(shape, marks, twin):
        return False
    _trace(marks, tile, twin, out, at)
    return True


@entry
def list_pairs(
    shape: Ref, cells: Any, lines: Any, marks: Any, next_twin: Any, start: int, out: Any
) -> int:
    """Write the paths from the tiles at `start` and after to their later twins, for a short while.

    Returns the spot to go on from. That is `start` itself if `out` is too small for one tile's.
    """
    shape.written = shape.paths = shape.effort = 0
    for tile in range(start, len(cells)):
        if shape.effort > _EFFORT_A_CALL:
            return tile
        if not next_twin[tile]:
            continue
        at, paths, search = shape.written, shape.paths, shape.search
        for index in range(_list_partners(shape, cells, marks, next_twin, tile)):
            twin = int(np.int64(marks[_PARTNERS, index]))
            if at + min(shape.max_turns, len(cells)) + 5 > len(out):
                return tile
            if _short_route(shape, lines, tile, twin, shape.max_turns, out, at) or _long_route(
                shape, cells, marks, tile, twin, search, out, at
            ):
                at, paths = at + out[at] + 1, paths + 1
        shape.written, shape.paths = at, paths
    return len(cells)


@inline
def _is_exposed(cells: Any, tile: int, stride: int) -> bool:
    """Whether an empty cell or a twin lies beside a tile, as one must for it to be in a link."""
    for side in range(4):
        beside = cells[neighbour(tile, side, stride)]
        if beside <= EMPTY or beside == cells[tile]:
            return True
    return False


@entry
def find_pair(
    shape: Ref,
    cells: Any,
    lines: Any,
    marks: Any,
    next_twin: Any,
    first_of: Any,
    start: int,
    out: Any,
) -> int:
    """Look at the tiles from `start` backward, for a short while, and write the first path found.

    It chains those that it passes in `next_twin` and, by suit, `first_of`, which begin as zeros.
    Returns the spot to go on from: 0 if it has written a path, and -1 if there is none.
    """
    shape.effort = 0
    for tile in range(start, 0, -1):
        if shape.effort > _EFFORT_A_CALL:
            return tile
        if cells[tile] < 0 or not _is_exposed(cells, tile, shape.stride):
            continue
        next_twin[tile] = first_of[cells[tile]]
        first_of[cells[tile]], search = tile, shape.search
        for index in range(_list_partners(shape, cells, marks, next_twin, tile)):
            twin = int(np.int64(marks[_PARTNERS, index]))
            if _short_route(shape, lines, tile, twin, shape.max_turns, out, 0) or _long_route(
                shape, cells, marks, tile, twin, search, out, 0
            ):
                return 0
    return -1


@inline
def _toggle_stack(shape: Ref, cells: Any, upstream: Any, spot: int) -> None:
    while cells[spot] >= 0:
        shape.key ^= zobrist(spot, cells[spot])
        spot = upstream[spot]


@entry
def toggle_board(shape: Ref, cells: Any) -> None:
    """Add every tile to the key, or take it out."""
    for spot in range(len(cells)):
        if cells[spot] >= 0:
            shape.key ^= zobrist(spot, cells[spot])


@entry
def take_tile(
    shape: Ref, cells: Any, kinds: Any, lines: Any, upstream: Any, spot: int, notes: Any
) -> None:
    """Remove a tile from a settled board. Eight `notes` let `return_tile` undo it."""
    notes[_SPOT], notes[_SUIT], notes[_KIND] = spot, cells[spot], kinds[spot]
    close_gap(kinds, upstream, spot)
    _toggle_stack(shape, cells, upstream, spot)
    freed = notes[_FREED] = close_gap(cells, upstream, spot)
    _toggle_stack(shape, cells, upstream, spot)
    flip(lines, freed // shape.stride, freed % shape.stride)
    merge_around(cells, freed, shape.stride, notes)


@entry
def return_tile(shape: Ref, cells: Any, kinds: Any, lines: Any, upstream: Any, notes: Any) -> None:
    """Undo the latest `take_tile`, all but the key."""
    unmerge(cells, notes)
    flip(lines, notes[_FREED] // shape.stride, notes[_FREED] % shape.stride)
    reopen_gap(cells, upstream, notes[_SPOT], notes[_SUIT])
    reopen_gap(kinds, upstream, notes[_SPOT], notes[_KIND])
