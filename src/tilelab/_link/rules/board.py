"""A board of up to 62 x 62, with one word for each row and column, and the test for a link.

A *spot* is `(row + 1) * 64 + col + 1`, which leaves room for the ring. A set bit in a line's word
blocks paths; without a ring, the ring is all walls. The empty interval around a cell is then two
bit scans away, and removing a tile clears two bits.
"""

import numpy as np

from tilelab._core.bits import highest_bit, lowest_bit, without_lowest
from tilelab._core.jit import inline, noinline
from tilelab._core.rng import mix
from tilelab._core.structs import Layout, Ref, local
from tilelab._link.rules.areas import EMPTY, find_areas, merge_around, share_area, unmerge
from tilelab._link.rules.gravity import close_gap, settle, upper_first

STRIDE = 64
MAX_SIDE = STRIDE - 2
SPOTS = STRIDE * STRIDE
#: A spare row and column, which block nothing.
NO_LINE = STRIDE
#: No path has more turns than the largest board has cells, so this limit stands for `any`.
ANY_TURNS = 2**20

BOARD = Layout(
    "LinkBoard",
    {
        "max_turns": np.int32,
        "height": np.int16,  # with the ring, like the width
        "width": np.int16,
        "keeps_areas": np.int16,  # else the areas in `cells` are out of date
        "unsettled": np.int16,  # gravity has yet to act on the board as written
        "rows": (np.int64, STRIDE + 1),
        "cols": (np.int64, STRIDE + 1),
        "cells": (np.int16, SPOTS),  # see areas.py. Last, so that unused rows need no copying
    },
)

#: What can be seen from one tile. It is valid until the board changes.
OUTLOOK = Layout(
    "LinkOutlook",
    {
        "spot": np.int64,
        "across": np.int64,
        "along": np.int64,
        "surveyed": np.int64,  # the spot that `seen` is for, or 0
        "seen": (np.int64, STRIDE),
        "reached": (np.int64, STRIDE),
    },
)

_ABSORBED = Layout("LinkAbsorbed", {"roots": (np.int16, 4)})


@inline
def pair_code(first: int, second: int) -> int:
    """The move that joins two spots."""
    return min(first, second) * SPOTS + max(first, second)


@inline
def spots_of(move: int) -> tuple[int, int]:
    """A move's spots, in reading order."""
    return move >> 12, move & (SPOTS - 1)


@inline
def zobrist(spot: int, suit: int) -> np.uint64:
    """What a tile adds to its position's key."""
    return mix(spot << 24 | suit)


@noinline
def board_key(board: Ref, suit_of: Ref) -> np.uint64:
    """The Zobrist key of all the tiles. `suit_of` is indexed by what the cells hold."""
    key = np.uint64(1)  # so that an empty board's differs from zeroed memory
    for spot in range(board.height * STRIDE):
        if board.cells[spot] >= 0:
            key ^= zobrist(spot, suit_of[board.cells[spot]])
    return key


@noinline
def index_board(board: Ref) -> None:
    """Rebuild the words and the areas from the cells."""
    for line in range(STRIDE):
        board.rows[line] = board.cols[line] = -1
    board.rows[NO_LINE] = board.cols[NO_LINE] = 0
    for row in range(board.height):
        for col in range(board.width):
            if board.cells[row * STRIDE + col] <= EMPTY:
                _flip(board, row * STRIDE + col)
    if board.keeps_areas:
        find_areas(board.cells, board.height * STRIDE, STRIDE)


@inline
def _flip(board: Ref, spot: int) -> None:
    board.rows[spot >> 6] ^= 1 << (spot & 63)
    board.cols[spot & 63] ^= 1 << (spot >> 6)


@inline
def vacate(board: Ref, spot: int, absorbed: Ref) -> None:
    """Empty an occupied cell. `absorbed` gets the four numbers that `occupy` needs."""
    board.cells[spot] = EMPTY
    _flip(board, spot)
    if board.keeps_areas:
        merge_around(board.cells, spot, STRIDE, absorbed)


@inline
def occupy(board: Ref, spot: int, absorbed: Ref) -> None:
    """Undo the latest `vacate`, except that the caller puts the tile back."""
    _flip(board, spot)
    if board.keeps_areas:
        unmerge(board.cells, absorbed)


@noinline
def remove_pair(board: Ref, upstream: Ref, move: int) -> None:
    """Take two tiles off the board, and let gravity act."""
    first, second = spots_of(move)
    if board.unsettled:
        board.cells[first] = board.cells[second] = EMPTY
        settle(board.cells, upstream, board.height * STRIDE)
        index_board(board)
        board.unsettled = 0
    else:
        for spot in upper_first(upstream, first, second):
            vacate(board, close_gap(board.cells, upstream, spot), local(_ABSORBED).roots)


@inline
def interval(blocked: int, at: int) -> int:
    """The bits of the empty interval around position `at` of a line, `at` included."""
    after = blocked & (-2 << at)
    before = blocked & ~(-1 << at)
    short_of_after = np.int64(np.uint64(after) - np.uint64(1)) & ~after
    return int(short_of_after & (-1 << (highest_bit(before) + 1)))


@inline
def aim(board: Ref, spot: int, outlook: Ref) -> None:
    """`look`, but keep the last survey in case it is from the same spot."""
    outlook.spot = spot
    outlook.across = interval(board.rows[spot >> 6], spot & 63)
    outlook.along = interval(board.cols[spot & 63], spot >> 6)


@inline
def look(board: Ref, spot: int, outlook: Ref) -> None:
    """Start an outlook from `spot`."""
    aim(board, spot, outlook)
    outlook.surveyed = 0


@inline
def _likely_bridges(lines: Ref, shared: int, first: int, second: int) -> int:
    """Thin out `shared` by three of the lines between two. It has no branch to mispredict."""
    low, high = min(first, second), max(first, second)
    hindrance = lines[low + 1] | lines[high - 1] | lines[(low + high) >> 1]
    return int(shared & ~(hindrance if high - low > 1 else 0))


@inline
def _bridged(crossing: Ref, shared: int, first: int, second: int) -> bool:
    """Whether one of the `shared` crossing lines is clear between two positions."""
    between = (-2 << min(first, second)) & ~(-1 << max(first, second))
    while shared:
        if not crossing[lowest_bit(shared)] & between:
            return True
        shared = without_lowest(shared)
    return False


@inline
def sees(board: Ref, outlook: Ref, spot: int) -> bool:
    """Whether a path within the turn limit joins the outlook's cell to `spot`, empty or not.

    A path of two turns or fewer leaves both cells along their rows and bridges the two in a column
    that both intervals share, or the same transposed. Any of its legs may have no length.
    """
    row, col, to_row, to_col = outlook.spot >> 6, outlook.spot & 63, spot >> 6, spot & 63
    cols = outlook.across & interval(board.rows[to_row], to_col)
    rows = outlook.along & interval(board.cols[to_col], to_row)
    cols = _likely_bridges(board.rows, cols, row, to_row)
    rows = _likely_bridges(board.cols, rows, col, to_col)
    if cols | rows:
        if board.max_turns < 2:
            # With one turn, the bridge starts at one of the cells; with none, at both.
            here_col, here_row = 1 << col, 1 << row
            cols &= here_col | 1 << to_col if board.max_turns else here_col & 1 << to_col
            rows &= here_row | 1 << to_row if board.max_turns else here_row & 1 << to_row
        if _bridged(board.cols, cols, row, to_row) or _bridged(board.rows, rows, col, to_col):
            return True
    return bool(board.max_turns > 2 and _sees_far(board, outlook, spot))


@noinline
def _sees_far(board: Ref, outlook: Ref, spot: int) -> bool:
    if outlook.surveyed != outlook.spot:
        if not share_area(board.cells, outlook.spot, spot, STRIDE):
            return False
        if board.max_turns >= ANY_TURNS:
            return True
        survey(board, outlook)
    return bool(outlook.seen[spot >> 6] >> (spot & 63) & 1)


@inline
def _spread(cells: int, empty: int) -> int:
    """Extend `cells` both ways along a line through `empty`, by doubling."""
    rightward = leftward = cells
    open_right = open_left = empty
    for power in range(6):
        shift = 1 << power
        rightward |= open_right & (rightward << shift)
        leftward |= open_left & (leftward >> shift)
        open_right &= open_right << shift
        open_left &= open_left >> shift
    return rightward | leftward


@noinline
def survey(board: Ref, outlook: Ref) -> None:
    """Fill `outlook.seen`, by rows, with every cell that a path within the turn limit can enter.

    It is a breadth-first search in which a round extends all paths by one whole leg.
    """
    seen, reached, height = outlook.seen, outlook.reached, board.height
    for row in range(height):
        seen[row] = reached[row] = 0
    reached[outlook.spot >> 6] = 1 << (outlook.spot & 63)
    for _ in range(board.max_turns + 1):
        falling = rising = grown = 0
        for row in range(height):
            mirror = height - 1 - row
            seen[row] |= falling
            seen[mirror] |= rising
            falling = falling & ~board.rows[row] | reached[row]
            rising = rising & ~board.rows[mirror] | reached[mirror]
        for row in range(height):
            empty = ~board.rows[row]
            if reached[row]:
                run = _spread(reached[row], empty)
                seen[row] |= run << 1 | run >> 1
            grown |= seen[row] & empty & ~reached[row]
            reached[row] |= seen[row] & empty
        if not grown:
            break
    outlook.surveyed = outlook.spot
