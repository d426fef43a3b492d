"""What searches and bots ask of a position: how good it is, and whether they have seen it."""

from typing import Any

import numpy as np

from tilelab._core.cells import around, equal_to
from tilelab._core.jit import entry, inline
from tilelab._core.kernel_table import WON
from tilelab._core.planes import Plane, columns, count, layer, lowest, width, word
from tilelab._core.rng import derive
from tilelab._core.structs import Ref
from tilelab._swap.goals import still_needed
from tilelab._swap.layout import (
    CHOCOLATE,
    CHOCOLATE_NET,
    CRATES,
    INGREDIENT,
    INGREDIENTS,
    LOCKS,
    RAINBOW,
    colored_specials,
    loose_specials,
)

# Values are in hundredths of the work of clearing one tile. A goal's `worth` is in the same unit.
_WIN = 1 << 40
_MOVE_TO_SPARE = 1000
_SPECIAL, _RAINBOW, _SPECIALS_SIDE_BY_SIDE = 350, 1000, 250
_BLOCKER_LAYER = 120
_CELL_UNDER_INGREDIENT = 500
_CHOCOLATE_TO_GROW, _LOST_GOAL = 2000, 1 << 30


@inline
def _under_ingredients(rules: Ref, state: Ref) -> int:
    """How far the ingredients on the board have yet to fall."""
    ingredients = equal_to(state.kind, INGREDIENT)
    cells = 0
    while ingredients:
        bottom = lowest(ingredients)
        cells += count((bottom + columns(bottom)) & rules.playable)  # adding all ones takes 1 away
        ingredients ^= bottom
    return cells


@inline
def _chocolate_shortage(state: Ref, needed: int) -> int:
    """The work of letting enough grow for a counted goal. Once the last piece goes, none can."""
    pieces = count(state.chocolate)
    return _CHOCOLATE_TO_GROW * max(0, needed - pieces) + (0 if pieces else _LOST_GOAL)


@entry
def value(rules: Ref, state: Ref) -> int:
    if rules.goal_count == 0:
        return int(state.score)
    if state.outcome == WON:
        return int(_WIN - _MOVE_TO_SPARE * state.moves_played)
    work = 0.0
    for index in range(rules.goal_count):
        goal = rules.goals[index]
        needed = still_needed(state, goal)
        work += goal.worth * needed
        if goal.tally == INGREDIENTS and needed:
            work += _CELL_UNDER_INGREDIENT * _under_ingredients(rules, state)
        elif goal.tally == CHOCOLATE and needed:
            work += _chocolate_shortage(state, needed)
    opened = state.tally[CRATES] + state.tally[LOCKS] + state.tally[CHOCOLATE_NET]
    promise = _BLOCKER_LAYER * opened
    if rules.has_kinds and state.moves_played != state.move_limit:
        special = loose_specials(state)
        promise += _SPECIAL * count(special & colored_specials(state.kind))
        promise += _RAINBOW * count(special & equal_to(state.kind, RAINBOW))
        promise += _SPECIALS_SIDE_BY_SIDE * count(special & around(special))
    return int(promise - int(min(work, _WIN)))


@inline
def _hashed(numbers: Plane, digits: int, salt: int) -> Any:
    total = np.uint64(0)
    words = width(numbers) * width(numbers) // 64
    for digit in range(digits):
        for at in range(words):
            total ^= derive(word(layer(numbers, digit), at), (salt * 4 + digit) * words + at)
    return total


@entry
def key(rules: Ref, state: Ref) -> int:
    total = _hashed(state.color, 4, 0) ^ _hashed(state.kind, 3, 1)
    if rules.has_layers:
        total ^= _hashed(state.jelly, 4, 2) ^ _hashed(state.locks, 4, 3)
        total ^= _hashed(state.crates, 3, 4) ^ _hashed(state.chocolate, 1, 5)
    total = derive(derive(total, state.script_at) ^ state.rng, state.outcome)
    if state.move_limit:
        total = derive(total, state.move_limit - state.moves_played)
    if state.ingredients_entered < rules.ingredient_total:
        wait = max(0, state.next_ingredient - state.moves_played - 1)
        total = derive(derive(total, state.ingredients_entered + 1), wait)
    for index in range(rules.goal_count):
        total = derive(total, still_needed(state, rules.goals[index]))
    return np.int64(total)  # type: ignore[return-value]
