"""What searches and bots ask of a position: how good it is, and whether they have seen it."""

from typing import Any

import numpy as np

from tilelab._core.cells import around, equal_to
from tilelab._core.jit import entry, inline
from tilelab._core.kernel_table import EXPLODED, WON
from tilelab._core.planes import Plane, columns, count, depth, layer, lowest, nonzero, width, word
from tilelab._core.rng import derive
from tilelab._core.structs import Ref
from tilelab._swap.remaining import (
    BLOCK_TO_GROW,
    CELL_TO_FALL,
    LOST_GOAL,
    layers_to_clear,
    work_on_pieces,
)
from tilelab._swap.state import FLOOR, RAINBOW, loose_specials, still_needed

# Values are in hundredths of the work of clearing one tile. A goal's `worth` is in the same unit.
_TILE = 100
_WIN = 1 << 40
_MOVE_TO_SPARE = 1000
_SPECIAL, _RAINBOW, _SPECIALS_SIDE_BY_SIDE = 350, 1000, 250
_BLOCKER_LAYER = 120
#: For a timer with one move left. It falls to a third with each further move, up to a horizon.
_TIMER, _TIMER_HORIZON = 15_000, 6


@inline
def _way_to_fall(rules: Ref, blocks: Plane) -> int:
    """How many cells lie under these blocks."""
    cells = 0
    while blocks:
        bottom = lowest(blocks)
        cells += count((bottom + columns(bottom)) & rules.playable)  # adding all ones takes 1 away
        blocks ^= bottom
    return cells


@inline
def _danger(state: Ref) -> int:
    """From the timers that would run out before the moves do."""
    if state.outcome == EXPLODED:
        return LOST_GOAL
    danger, each = 0, _TIMER
    for left in range(1, _TIMER_HORIZON + 1):
        if not state.move_limit or left < state.move_limit - state.moves_played:
            danger += each * count(equal_to(state.timers, left))
        each //= 3
    return int(danger + each * count(nonzero(state.timers)))


@inline
def _further_work(rules: Ref, state: Ref, goal: Ref, needed: int) -> int:
    """What a version 1 goal for a piece takes, besides damage."""
    piece, cells = rules.pieces[goal.piece], state.pieces[goal.piece]
    if piece.exits:
        return CELL_TO_FALL * _way_to_fall(rules, cells)
    if piece.spreads and goal.tally == piece.tally:
        # Enough must grow for a counted goal, and once the last one goes, none can.
        return BLOCK_TO_GROW * max(0, needed - count(cells)) + (0 if cells else LOST_GOAL)
    return 0


@entry
def value(rules: Ref, state: Ref) -> int:
    if rules.goal_count == 0:
        if rules.extended and rules.has_timers and state.moves_played != state.move_limit:
            return int(state.score - _danger(state) * rules.tile_points // _TILE)
        return int(state.score)
    if state.outcome == WON:
        return int(_WIN - _MOVE_TO_SPARE * state.moves_played)
    work = 0.0
    for index in range(rules.goal_count):
        goal = rules.goals[index]
        needed = still_needed(state, goal)
        if rules.extended and goal.piece >= 0:
            work += work_on_pieces(rules, state, goal, needed)
            continue
        work += goal.worth * needed
        if goal.piece >= 0 and needed:
            work += _further_work(rules, state, goal, needed)
    promise = 0
    for index in range(rules.piece_count):
        if rules.extended and rules.pieces[index].declared:
            if rules.pieces[index].slot != FLOOR:
                promise -= _BLOCKER_LAYER * layers_to_clear(rules, state, index)
        elif rules.pieces[index].fixed:
            promise += _BLOCKER_LAYER * state.tally[rules.pieces[index].tally + 1]
    if rules.extended and rules.has_timers:
        promise -= _danger(state)
    if rules.has_kinds and state.moves_played != state.move_limit:
        special = loose_specials(state)
        promise += _SPECIAL * count(special & ~equal_to(state.kind, RAINBOW))
        promise += _RAINBOW * count(special & equal_to(state.kind, RAINBOW))
        promise += _SPECIALS_SIDE_BY_SIDE * count(special & around(special))
    return int(promise - int(min(work, _WIN)))


@inline
def _hashed(numbers: Plane, salt: int) -> Any:
    total = np.uint64(0)
    words = width(numbers) * width(numbers) // 64
    for digit in range(depth(numbers)):
        for at in range(words):
            total ^= derive(word(layer(numbers, digit), at), (salt * 8 + digit) * words + at)
    return total


@entry
def key(rules: Ref, state: Ref) -> int:
    total = _hashed(state.color, 0) ^ _hashed(state.kind, 1)
    for slot in range(3 if rules.piece_count else 0):
        total ^= _hashed(state.layers[slot], 2 + slot)
    for index in range(rules.piece_count):
        total ^= _hashed(state.pieces[index], 5 + index)
    if rules.extended:
        total = derive(total ^ _hashed(state.timers, 30), 0) ^ _hashed(state.carpet, 31)
        for column in range(width(state.fixed)):
            total += derive(state.queue_at[column], column)
        for index in range(rules.spawn_count):
            wait = max(0, state.reopens[index] - state.moves_played - 1)
            total = derive(derive(total, state.fired[index]), wait)
    total = derive(derive(total, state.script_at) ^ state.rng, state.outcome)
    if state.move_limit:
        total = derive(total, state.move_limit - state.moves_played)
    if state.ingredients_entered < rules.ingredient_total:
        wait = max(0, state.next_ingredient - state.moves_played - 1)
        total = derive(derive(total, state.ingredients_entered + 1), wait)
    for index in range(rules.goal_count):
        total = derive(total, still_needed(state, rules.goals[index]))
    return np.int64(total)  # type: ignore[return-value]
