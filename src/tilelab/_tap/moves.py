"""The legal moves of a tap board. A move's code is the spot of its cell."""

from typing import Any

import numpy as np

from tilelab._core.cells import cell_at, first_spot, flood
from tilelab._core.jit import entry, inline
from tilelab._core.planes import Plane, count
from tilelab._core.rng import scale
from tilelab._core.structs import Layout, Ref, local
from tilelab._tap.board import candidates, joins

_MOST_MOVES = 32 * 32
_MOVES = Layout("TapMoves", {"spots": (np.int16, _MOST_MOVES)})


@inline
def _list_moves(rules: Ref, tiles: Plane, out: Any, room: int) -> int:
    """Write each group's first cell, in reading order."""
    joined_up, joined_right = joins(tiles)
    unseen = candidates(rules, tiles)
    found = 0
    while found < room and unseen:
        spot = first_spot(unseen)
        region = flood(cell_at(unseen, spot), joined_up, joined_right)
        unseen &= ~region
        if rules.min_group <= 2 or count(region) >= rules.min_group:
            out[found] = spot
            found += 1
    return found


@entry
def legal(rules: Ref, state: Ref, out: Any) -> int:
    return _list_moves(rules, state.tiles, out, len(out))


@entry
def random_move(rules: Ref, state: Ref, word: Any) -> int:
    moves = local(_MOVES).spots
    return int(moves[scale(word, _list_moves(rules, state.tiles, moves, _MOST_MOVES))])
