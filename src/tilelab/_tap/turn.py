"""Starting a tap game, playing a move, and scoring it."""

from typing import Any

import numpy as np

from tilelab._core.cells import assigned, cell_at, first_spot
from tilelab._core.jit import entry, inline, noinline
from tilelab._core.kernel_table import PLAYING, STUCK, WON
from tilelab._core.planes import Plane, count
from tilelab._core.rng import draw
from tilelab._core.structs import Ref, local
from tilelab._tap.board import has_move, region_at, take_census, without
from tilelab._tap.state import CENSUS, POPSTAR, SAMEGAME


@inline
def points(rules: Ref, size: int) -> int:
    """The score of a group."""
    return int(rules.factor * (size - rules.offset) * (size - rules.offset))


@inline
def _leftover_points(rules: Ref, leftovers: Ref) -> int:
    remaining = penalty = 0
    for color in range(1, rules.colors + 1):
        tiles = leftovers.of[color]
        remaining += tiles
        penalty += (tiles - 2) * (tiles - 2) if tiles else 0
    if rules.scoring == SAMEGAME:
        return -penalty if remaining else 1000
    if rules.scoring == POPSTAR and remaining < 10:
        return 2000 - 20 * remaining * remaining
    return 0


@noinline
def end_points(rules: Ref, tiles: Plane) -> int:
    """The bonus or penalty of a game that ends on this board."""
    census = local(CENSUS)
    take_census(rules, tiles, census)
    return _leftover_points(rules, census)


@entry
def bound(rules: Ref, state: Ref) -> int:
    """No line from this position scores more.

    At best a colour goes in one group, since merging groups of two or more never loses points, or
    else tile by tile where that is allowed. A colour with too few tiles for a group stays for
    good, and further leftovers never make the end score more.
    """
    census = local(CENSUS)
    take_census(rules, state.tiles, census)
    total = state.score
    for color in range(1, rules.colors + 1):
        size = census.of[color]
        if size >= rules.min_group:
            one_by_one = size * points(rules, 1) if rules.min_group == 1 else 0
            total += max(points(rules, size), one_by_one)
            census.of[color] = 0
    return int(total + _leftover_points(rules, census))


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
