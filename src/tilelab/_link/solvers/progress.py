"""What the two solvers share: how a search begins, and how it reports."""

import numpy as np

from tilelab._core.jit import inline, noinline
from tilelab._core.structs import Layout, Ref, copy
from tilelab._link.rules.board import SPOTS, STRIDE
from tilelab._link.rules.state import board_bytes

RUNNING, SOLVED, UNSOLVABLE = range(3)

#: The fields with which a solver's struct begins.
PROGRESS_FIELDS = {
    "verdict": np.int64,
    "nodes": np.int64,
    "rng": np.uint64,
    "tiles": np.int64,
    "suits": np.int64,
    "length": np.int64,
    "line": (np.int32, SPOTS // 2),  # the longest line so far that was played to its end
}


#: A board's tiles, numbered suit by suit and within a suit in reading order.
ROSTER = Layout(
    "LinkRoster",
    {
        "first": (np.int16, SPOTS),  # suit s has the tiles from first[s] up to first[s + 1]
        "spots": (np.int16, SPOTS),
    },
)


@noinline
def _fill_roster(rules: Ref, board: Ref, roster: Ref) -> None:
    """A counting sort."""
    first = roster.first
    for suit in range(rules.suits + 2):
        first[suit] = 0
    for row in range(1, rules.rows + 1):
        for spot in range(row * STRIDE + 1, row * STRIDE + rules.cols + 1):
            if board.cells[spot] >= 0:
                first[rules.suit_of[board.cells[spot]] + 2] += 1
    for suit in range(rules.suits):
        first[suit + 2] += first[suit + 1]
    for row in range(1, rules.rows + 1):
        for spot in range(row * STRIDE + 1, row * STRIDE + rules.cols + 1):
            if board.cells[spot] >= 0:
                after = rules.suit_of[board.cells[spot]] + 1
                roster.spots[first[after]] = spot
                first[after] += 1


@inline
def begin(rules: Ref, state: Ref, work: Ref, board: Ref, roster: Ref) -> bool:
    """Load a position. Returns whether some suit has an odd number of tiles."""
    work.verdict, work.nodes, work.length, work.rng = RUNNING, 0, 0, 0
    work.tiles, work.suits = state.tiles, rules.suits
    copy(board, state.board, board_bytes(state.board))
    board.keeps_areas = rules.max_turns > 2
    _fill_roster(rules, board, roster)
    odd = 0
    for suit in range(rules.suits):
        odd |= roster.first[suit + 1] & 1
    return odd == 1
