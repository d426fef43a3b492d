"""The rules of play, as the slots of `_core.kernel_table`. A move's code is the spot of its cell."""

from typing import Any

import numpy as np

from tilelab._core.cells import assigned, cell_at, first_spot, flood
from tilelab._core.jit import entry, inline
from tilelab._core.kernel_table import PLAYING, STUCK, WON
from tilelab._core.planes import Plane, count, nonzero
from tilelab._core.rng import draw, scale
from tilelab._core.structs import Ref, local
from tilelab._tap.board import (
    candidates,
    fingerprint,
    has_move,
    joins,
    region_at,
    take_census,
    without,
)
from tilelab._tap.scoring import end_points, most_points, points
from tilelab._tap.state import MOST_MOVES, MOVES


@inline
def outcome_of(rules: Ref, tiles: Plane) -> int:
    if has_move(rules, tiles):
        return PLAYING
    return STUCK if tiles else WON


@entry
def start(rules: Ref, state: Ref, seed: Any) -> int:
    state.rng = seed
    tiles, undealt = rules.authored, rules.random_cells
    while undealt:
        cell = cell_at(undealt, first_spot(undealt))
        drawn = np.int64(draw(state) >> np.uint64(32))
        color = 1
        while drawn >= rules.thresholds[color]:
            color += 1
        tiles = assigned(tiles, cell, color)
        undealt &= ~cell
    state.tiles = tiles
    state.rng = 0  # nothing after the deal is left to chance
    state.score = state.cleared = state.moves_played = state.move_limit = 0
    state.combo = state.max_combo = state.capped = state.shuffles = 0
    state.outcome = outcome_of(rules, tiles)
    return 0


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
    moves = local(MOVES).spots
    return int(moves[scale(word, _list_moves(rules, state.tiles, moves, MOST_MOVES))])


@entry
def play(rules: Ref, state: Ref, move: int, log: int) -> int:
    group = region_at(state.tiles, move)
    size = count(group)
    tiles = without(state.tiles, group)
    state.tiles = tiles
    state.score += points(rules, size)
    state.cleared += size
    state.moves_played += 1
    state.combo = state.max_combo = 1
    state.outcome = outcome_of(rules, tiles)
    if state.outcome != PLAYING:
        state.score += end_points(rules, tiles)
    return 0


@entry
def resample_hidden(rules: Ref, state: Ref, seed: Any) -> int:
    """A player sees all of a tap game."""
    return 0


@entry
def key(rules: Ref, state: Ref) -> Any:
    return np.int64(fingerprint(state.tiles))


@entry
def bound(rules: Ref, state: Ref) -> int:
    return int(state.score + most_points(rules, state.tiles))


@entry
def isolate(rules: Ref, state: Ref, spot: int) -> tuple[int, int]:
    """Empty the board of all but the region at `spot`. Returns its size and its points."""
    region = region_at(state.tiles, spot)
    state.tiles &= region
    size = count(nonzero(state.tiles))
    return size, points(rules, size)


@entry
def count_colors(rules: Ref, state: Ref, census: Ref) -> None:
    take_census(rules, state.tiles, census)
