"""What the two solvers share: how a search begins, and how it reports."""

import numpy as np

from tilelab._core.jit import inline
from tilelab._core.structs import Ref, copy
from tilelab._link.board import SPOTS
from tilelab._link.state import board_bytes, call_roll

RUNNING, SOLVED, UNSOLVABLE = range(3)

#: The fields with which a solver's record begins.
PROGRESS_FIELDS = {
    "verdict": np.int64,
    "nodes": np.int64,
    "rng": np.uint64,
    "tiles": np.int64,
    "suits": np.int64,
    "length": np.int64,
    "line": (np.int32, SPOTS // 2),  # the longest line so far that was played to its end
}


@inline
def begin(rules: Ref, state: Ref, work: Ref, board: Ref, roster: Ref) -> bool:
    """Load a position. Returns whether some suit has an odd number of tiles."""
    work.verdict, work.nodes, work.length, work.rng = RUNNING, 0, 0, 0
    work.tiles, work.suits = state.tiles, rules.suits
    copy(board, state.board, board_bytes(state.board))
    board.keeps_areas = rules.max_turns > 2
    call_roll(rules, board, roster)
    odd = 0
    for suit in range(rules.suits):
        odd |= roster.first[suit + 1] & 1
    return odd == 1
