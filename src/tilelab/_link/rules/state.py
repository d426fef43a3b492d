"""The structs of a link level and of a game in progress.

A cell of a game's board holds the number of its kind. Kinds that match one another, because they
are one kind or are `alike`, have the same *suit*; only suits matter to play.
"""

from math import inf

import numpy as np

from tilelab._core.jit import inline
from tilelab._core.kernel_table import HEAD_FIELDS
from tilelab._core.structs import Layout, Ref, Struct
from tilelab._link.rules.board import BOARD, SPOTS, STRIDE

#: The kind in a `?` cell. It is beyond every real kind, since each of those needs a cell.
UNDEALT = SPOTS - 1
#: The move that asks for a shuffle. It is beyond every pair's code.
SHUFFLE = SPOTS * SPOTS

RULES = Layout(
    "LinkRules",
    {
        "rows": np.int32,
        "cols": np.int32,
        "ring": np.int32,
        "max_turns": np.int32,
        "has_gravity": np.int32,
        "shuffles": np.int32,
        "move_limit": np.int32,
        "suits": np.int32,
        "has_alike": np.int32,  # whether any suit has several kinds
        "bag_size": np.int32,
        "grid": (np.int16, SPOTS),  # the cells as written, in reading order
        "suit_of": (np.int16, SPOTS),  # by kind
        "upstream": (np.int16, SPOTS),  # see gravity.py
        "bag": (np.int16, SPOTS),  # the kinds that the `?` cells share
    },
)

STATE = Layout("LinkState", {**HEAD_FIELDS, "tiles": np.int32, "board": BOARD})
_CELLS_OFFSET = BOARD.offsets["cells"]


def state_size(rows: int) -> int:
    """How many leading bytes of a state a board with this many rows uses."""
    return STATE.offsets["board"] + _CELLS_OFFSET + (rows + 2) * STRIDE * 2


def spare_moves(state: Struct) -> float:
    """How many moves the limit leaves over, after one for each pair."""
    limit = state["move_limit"]
    return int(limit - state["moves_played"] - state["tiles"] // 2) if limit else inf


@inline
def board_bytes(board: Ref) -> int:
    """How many leading bytes of a board are in use."""
    return int(_CELLS_OFFSET + board.height * STRIDE * 2)
