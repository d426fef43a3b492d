"""A quick test that rules out most of the pairs that no path joins.

The solver asks about the same pairs again and again as tiles leave, and the answer is nearly always
no. So each tile's empty intervals are kept up to date, and each pair names in advance three of the
rows and three of the columns that a bridge between its tiles must cross. Where paths may
turn more than twice, it lets every pair through.
"""

import numpy as np

from tilelab._core.bits import highest_bit, lowest_bit
from tilelab._core.jit import inline
from tilelab._core.structs import Layout, Ref
from tilelab._link.rules.board import NO_LINE, SPOTS, STRIDE, interval

_REACH = Layout("LinkReach", {"across": np.int64, "along": np.int64})

#: The intervals of each tile, at `spot + STRIDE`: the spare rows stand for what is beyond the ring.
SIEVE = (_REACH, SPOTS + 2 * STRIDE)

PAIR = Layout(
    "LinkPair",
    {"first": np.uint16, "second": np.uint16, "rows": (np.uint8, 3), "cols": (np.uint8, 3)},
)


@inline
def _name_between(board: Ref, lines: Ref, first: int, second: int) -> None:
    low, high = min(first, second), max(first, second)
    apart = (high - low > 1) & (board.max_turns <= 2)
    lines[0] = low + 1 if apart else NO_LINE
    lines[1] = high - 1 if apart else NO_LINE
    lines[2] = (low + high) >> 1 if apart else NO_LINE


@inline
def name_lines(board: Ref, pair: Ref) -> None:
    """Fill in the rest of a pair from its two spots."""
    first, second = pair.first, pair.second
    _name_between(board, pair.rows, first >> 6, second >> 6)
    _name_between(board, pair.cols, first & 63, second & 63)


@inline
def enter(sieve: Ref, board: Ref, spot: int) -> None:
    """Note the intervals of a tile that is on the board."""
    across = interval(board.rows[spot >> 6], spot & 63)
    sieve[spot + STRIDE].across = across if board.max_turns <= 2 else -1
    sieve[spot + STRIDE].along = interval(board.cols[spot & 63], spot >> 6)


@inline
def leave(sieve: Ref, board: Ref, spot: int) -> None:
    """After a tile has gone, its intervals pass to the four blockers at their ends."""
    row, col = spot >> 6, spot & 63
    across, along = interval(board.rows[row], col), interval(board.cols[col], row)
    sieve[spot + STRIDE].across = sieve[spot + STRIDE].along = 0
    for end in (lowest_bit(across) - 1, highest_bit(across) + 1):
        sieve[(row + 1) * STRIDE + end].across |= across
    for end in (lowest_bit(along) - 1, highest_bit(along) + 1):
        sieve[(end + 1) * STRIDE + col].along |= along


@inline
def may_link(sieve: Ref, board: Ref, pair: Ref) -> bool:
    """False if either tile has gone, or no path joins them. It has no branch."""
    first, second = sieve[pair.first + STRIDE], sieve[pair.second + STRIDE]
    rows, cols = board.rows, board.cols
    blocked_cols = rows[pair.rows[0]] | rows[pair.rows[1]] | rows[pair.rows[2]]
    blocked_rows = cols[pair.cols[0]] | cols[pair.cols[1]] | cols[pair.cols[2]]
    return bool(
        first.across & second.across & ~blocked_cols | first.along & second.along & ~blocked_rows
    )


@inline
def on_board(sieve: Ref, spot: int) -> bool:
    """Whether a tile that has entered has not left."""
    return bool(sieve[spot + STRIDE].across)
