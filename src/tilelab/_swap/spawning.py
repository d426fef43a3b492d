"""New tiles: by spawn rules, from queues and the level's script, as ingredients, and at random."""

from typing import Any

from llvmlite import ir

from tilelab._core.cells import (
    assigned,
    cell_at,
    equal_to,
    first_by_columns,
    first_spot,
    holds,
    number_at,
)
from tilelab._core.jit import Emitter, cold, inline, instruction, noinline
from tilelab._core.log import SPAWN
from tilelab._core.planes import (
    Plane,
    broadcast,
    constant,
    count,
    lowest,
    nonzero,
    nothing,
    stacked,
    width,
)
from tilelab._core.rng import below, draw
from tilelab._core.structs import Ref, present, view
from tilelab._swap.log import note, note_timer
from tilelab._swap.state import (
    COLUMN_LASER,
    KIND_SHIFT,
    LAYERS_SHIFT,
    PIECE_SHIFT,
    ROW_LASER,
    SCRIPT,
    put,
    scripted,
)

#: The colours' weights add up to 2 ** CHANCE_BITS.
CHANCE_BITS = 16
#: A spawn rule's `total` or `most` where the level sets none.
UNLIMITED = 2**31 - 1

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


@inline
def _next_planned(rules: Ref, state: Ref) -> int:
    """Take the next code from the script or the ingredients; 0 leaves the cell to chance."""
    if state.script_at < rules.script_length:
        state.script_at += 1
        return int(view(rules.script, SCRIPT).codes[state.script_at - 1])
    if _is_ingredient_due(rules, state):
        state.last_random_spawn = state.moves_played
        if count(state.pieces[rules.ingredient >> PIECE_SHIFT]) < rules.ingredient_most:
            return int(rules.ingredient)
    return 0


@cold
def _spawn_planned(rules: Ref, state: Ref, empty: Plane) -> Plane:
    """Spawn what is not left to chance, and return the cells that remain."""
    while empty:
        code = _next_planned(rules, state)
        if not code:
            break
        empty = _place_first(rules, state, empty, code)
    return empty


@inline
def _spawn_by_chance(rules: Ref, state: Ref, empty: Plane) -> None:
    """Each round gives a tile to every column in need."""
    color = state.color
    while empty:
        color |= random_colors(rules, state) & lowest(empty)
        empty ^= lowest(empty)
    state.color = color


@inline
def spawn(rules: Ref, state: Ref, cells: Plane, log: Ref) -> None:
    """Fill `cells`, which are empty."""
    empty = cells
    if is_spawn_planned(rules, state) and empty:
        empty = _spawn_planned(rules, state, empty)
    _spawn_by_chance(rules, state, empty)
    note(rules, state, log, SPAWN, cells)


@inline
def _on_board(state: Ref, rule: Ref) -> int:
    """How many things there are like those that a rule brings."""
    kind = rule.code >> KIND_SHIFT
    if rule.timer:
        return int(count(nonzero(state.timers)))
    if rule.code >> LAYERS_SHIFT:
        return int(count(state.pieces[rule.code >> PIECE_SHIFT]))
    other = ROW_LASER + COLUMN_LASER - kind if kind <= COLUMN_LASER else kind
    return int(count(equal_to(state.kind, kind) | equal_to(state.kind, other)))


@inline
def _fires(rules: Ref, state: Ref, index: int, column: int) -> bool:
    rule = rules.spawns[index]
    is_spent = state.fired[index] >= rule.total or state.moves_played < state.reopens[index]
    if is_spent or not rule.columns >> column & 1:
        return False
    there = _on_board(state, rule)
    if there >= rule.most:
        return False
    if there < rule.least or rule.percent == 100:
        return True
    return bool(rule.percent > 0 and below(state, 100) < rule.percent)


@inline
def _enter(rules: Ref, state: Ref, cell: Plane, column: int) -> bool:
    """Fill a cell from a spawner in `column`, unless its tile is left to chance."""
    code = timer = 0
    for index in range(rules.spawn_count):
        if _fires(rules, state, index, column):
            rule = rules.spawns[index]
            code, timer = rule.code, rule.timer
            state.fired[index] += rule.total < UNLIMITED
            state.reopens[index] = state.moves_played + rule.gap
            break
    if not code and state.queue_at[column] < rules.queues[column].length:
        code = scripted(rules, rules.queues[column], state.queue_at[column])
        state.queue_at[column] += 1
    if not code:
        code = _next_planned(rules, state)
    if code:
        _place_first(rules, state, cell, code)
    if timer and not code >> KIND_SHIFT:
        state.timers = assigned(state.timers, cell, timer)
    return code != 0


@noinline
def spawn_in_order(rules: Ref, state: Ref, empty: Plane, log: Ref) -> Plane:
    """Let each spawner in turn fill its cells, the farthest first. Returns the cells filled."""
    fed = by_chance = nothing(empty)
    spawners = rules.spawners & empty
    while spawners:
        spot = first = first_spot(first_by_columns(spawners))
        spawners ^= cell_at(empty, first)
        while rules.next[spot] >= 0 and holds(empty & ~rules.spawners, rules.next[spot]):
            spot = rules.next[spot]
        while spot >= 0:
            cell = cell_at(empty, spot)
            fed |= cell
            if not _enter(rules, state, cell, first // width(empty)):
                by_chance |= cell
            spot = -1 if spot == first else rules.previous[spot]
    _spawn_by_chance(rules, state, by_chance)
    note(rules, state, log, SPAWN, fed)
    timed = fed & nonzero(state.timers)
    while present(log) and timed:
        spot = first_spot(timed)
        note_timer(log, spot, number_at(state.timers, cell_at(timed, spot)))
        timed ^= cell_at(timed, spot)
    return fed
