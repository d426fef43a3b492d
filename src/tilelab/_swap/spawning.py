"""New tiles: from the level's script, as ingredients, and at random."""

from typing import Any

from llvmlite import ir

from tilelab._core.cells import first_by_columns
from tilelab._core.jit import Emitter, cold, inline, instruction
from tilelab._core.planes import (
    Plane,
    broadcast,
    constant,
    count,
    lowest,
    nothing,
    stacked,
    width,
)
from tilelab._core.rng import draw
from tilelab._core.structs import Ref, view
from tilelab._swap.log import SPAWN, note
from tilelab._swap.state import PIECE_SHIFT, SCRIPT, put

#: The colours' weights add up to 2 ** CHANCE_BITS.
CHANCE_BITS = 16

# These four treat a plane as one number for each column.


@instruction
def _with_word(lanes: Any, index: Any, word: Any) -> tuple[Any, Emitter]:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = builder.bitcast(values[0], ir.VectorType(ir.IntType(64), lanes.width**2 // 64))
        return builder.bitcast(builder.insert_element(words, values[2], values[1]), lanes.vector)

    return lanes, emit


def _chances(builder: Any, lanes: Any) -> Any:
    return builder.lshr(lanes, constant(lanes.type, lanes.type.count - CHANCE_BITS))


@instruction
def _even_share(lanes: Any, shares: Any) -> tuple[Any, Emitter]:
    """Which of so many equal shares, from 1, each column's chance falls in."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        # chance × shares >> 16, a byte at a time so that it stays within a lane.
        chance, factor = _chances(builder, values[0]), broadcast(builder, lanes.vector, values[1])
        byte = constant(lanes.vector, 8)
        high = builder.mul(builder.lshr(chance, byte), factor)
        low = builder.mul(builder.and_(chance, constant(lanes.vector, 255)), factor)
        share = builder.lshr(builder.add(high, builder.lshr(low, byte)), byte)
        return builder.add(share, constant(lanes.vector, 1))

    return lanes, emit


@instruction
def _reaches(lanes: Any, threshold: Any) -> tuple[Any, Emitter]:
    """1 for each column whose chance is at least `threshold`, which is below 2 ** CHANCE_BITS."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        limit = broadcast(builder, lanes.vector, values[1])
        reached = builder.icmp_unsigned(">=", _chances(builder, values[0]), limit)
        return builder.zext(reached, lanes.vector)

    return lanes, emit


@instruction
def _in_every_row(like: Any, numbers: Any) -> tuple[Any, Emitter]:
    """A stack like `like`, in which each cell holds its column's number."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        top = like.width - 1
        raised = [builder.shl(values[1], constant(like.vector, top - i)) for i in range(like.depth)]
        return stacked(builder, [builder.ashr(x, constant(like.vector, top)) for x in raised])

    return like, emit


@inline
def random_colors(rules: Ref, state: Ref) -> Plane:
    """A colour for each column, by weight. Draws a plane's worth of random words."""
    lanes = nothing(state.fed)
    for index in range(width(lanes) * width(lanes) // 64):
        lanes = _with_word(lanes, index, draw(state))
    if not rules.weighted:
        return _in_every_row(state.color, _even_share(lanes, rules.drawn_colors))
    numbers, threshold = nothing(lanes), 0
    for color in range(1, rules.drawn_colors + 1):
        if threshold < 1 << CHANCE_BITS:
            numbers = numbers + _reaches(lanes, threshold)
        threshold += rules.weights[color]
    return _in_every_row(state.color, numbers)


@inline
def _place_first(rules: Ref, state: Ref, empty: Plane, code: int) -> Plane:
    """Fill the first empty cell in spawning order, and return the others."""
    cell = first_by_columns(empty)
    put(rules, state, cell, code)
    if code == rules.ingredient:
        state.ingredients_entered += 1
        state.next_ingredient = state.moves_played + rules.ingredient_gap
    return empty ^ cell


@inline
def _is_ingredient_due(rules: Ref, state: Ref) -> bool:
    return bool(
        state.ingredients_entered < rules.ingredient_total
        and state.moves_played >= state.next_ingredient
        and state.last_random_spawn < state.moves_played
    )


@inline
def is_spawn_planned(rules: Ref, state: Ref) -> bool:
    """Whether the next cell to be filled may not be left to chance."""
    if not rules.has_planned_spawns:
        return False
    return bool(state.script_at < rules.script_length or _is_ingredient_due(rules, state))


@cold
def _spawn_planned(rules: Ref, state: Ref, empty: Plane) -> Plane:
    """Spawn what is not left to chance, and return the cells that remain."""
    script = view(rules.script, SCRIPT)
    while empty and state.script_at < rules.script_length:
        code = script.codes[state.script_at]
        state.script_at += 1
        empty = _place_first(rules, state, empty, code)
    if empty and _is_ingredient_due(rules, state):
        state.last_random_spawn = state.moves_played
        if count(state.pieces[rules.ingredient >> PIECE_SHIFT]) < rules.ingredient_most:
            empty = _place_first(rules, state, empty, rules.ingredient)
    return empty


@inline
def spawn(rules: Ref, state: Ref, cells: Plane, log: Ref) -> None:
    """Fill `cells`, which are empty. Each round of chance gives a tile to every column in need."""
    empty = cells
    if is_spawn_planned(rules, state) and empty:
        empty = _spawn_planned(rules, state, empty)
    color = state.color
    while empty:
        color |= random_colors(rules, state) & lowest(empty)
        empty ^= lowest(empty)
    state.color = color
    note(rules, state, log, SPAWN, cells)
