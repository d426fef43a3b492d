"""Starting a tap game, and playing a move."""

from typing import Any

import numpy as np

from tilelab._core.cells import assigned, cell_at, first_spot
from tilelab._core.jit import entry, inline
from tilelab._core.kernel_table import PLAYING, STUCK, WON
from tilelab._core.planes import Plane, count, nonzero
from tilelab._core.rng import draw
from tilelab._core.structs import Ref
from tilelab._tap.board import (
    has_move,
    region_at,
    without,
)
from tilelab._tap.scoring import end_points, points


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
def isolate(rules: Ref, state: Ref, spot: int) -> tuple[int, int]:
    """Empty the board of all but the region at `spot`. Returns its size and its points."""
    region = region_at(state.tiles, spot)
    state.tiles &= region
    size = count(nonzero(state.tiles))
    return size, points(rules, size)
