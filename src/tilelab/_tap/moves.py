"""The legal moves of a tap board. A move's code is the spot of its cell."""

from typing import Any

import numpy as np

from tilelab._core.cells import cell_at, first_spot, flood
from tilelab._core.jit import entry, inline
from tilelab._core.kernel_table import ILLEGAL, NO_SPOT
from tilelab._core.planes import Plane, count, nonzero
from tilelab._core.rng import scale
from tilelab._core.structs import Layout, Ref, local
from tilelab._tap.board import candidates, joins, region_at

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


@inline
def _group_size(state: Ref, spot: int) -> int:
    return int(count(region_at(state.tiles, spot) & nonzero(state.tiles)))


group_size = entry(_group_size)


@entry
def encode(rules: Ref, state: Ref, spot: int, second: int) -> int:
    is_tap = spot > second == NO_SPOT
    return spot if is_tap and _group_size(state, spot) >= rules.min_group else ILLEGAL


@entry
def end_of(rules: Ref, state: Ref, move: int, which: int) -> int:
    return NO_SPOT if which else move


@entry
def random_move(rules: Ref, state: Ref, word: Any) -> int:
    moves = local(_MOVES).spots
    return int(moves[scale(word, _list_moves(rules, state.tiles, moves, _MOST_MOVES))])
