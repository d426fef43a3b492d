"""Where a blast lands: its stencil, rays that blocks cut short, and a propeller's targets."""

from typing import Any

from llvmlite import ir

from tilelab._core.cells import around, cell_at, equal_to, first_spot, random_cell
from tilelab._core.jit import Emitter, inline, instruction, noinline
from tilelab._core.planes import Plane, broadcast, down, left, nonzero, nothing, right, up
from tilelab._core.structs import Ref
from tilelab._swap.log import note_flight
from tilelab._swap.state import (
    BLOCK,
    COLOR_SLOTS,
    FLOOR,
    SCORE,
    loose_plain_tiles,
    still_needed,
)


@instruction
def _centered(like: Any, stencil: Any, spot: Any) -> tuple[Any, Emitter]:
    """The cells that a blast's stencil covers when its centre lies on `spot`."""
    wide = ir.VectorType(ir.IntType(2 * like.width), like.width)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word = values[2].type
        last, width = word(like.width - 1), word(like.width)
        skipped = builder.sub(last, builder.udiv(values[2], width))
        start = builder.gep(values[1], [builder.mul(skipped, word(like.width // 4))])
        columns = builder.load(builder.bitcast(start, wide.as_pointer()), align=1)
        shift = broadcast(builder, wide, builder.sub(last, builder.urem(values[2], width)))
        return builder.trunc(builder.lshr(columns, shift), like.vector)

    return like, emit


@noinline
def _rays(rules: Ref, state: Ref, blast: Ref, center: Plane) -> Plane:
    """A laser's rows and columns, each as far as the first block that stops it."""
    passable = ~nothing(center)
    for index in range(rules.piece_count):
        if rules.pieces[index].stops_lasers:
            passable &= ~state.pieces[index] | state.locked
    rows = center if blast.rows else nothing(center)
    columns = center if blast.columns else nothing(center)
    for _ in range(blast.rows // 2):
        rows |= up(rows) | down(rows)
    for _ in range(blast.columns // 2):
        columns |= left(columns) | right(columns)
    while True:
        wider = rows | left(rows & passable) | right(rows & passable)
        taller = columns | up(columns & passable) | down(columns & passable)
        if not (wider ^ rows) | (taller ^ columns):
            return rows | columns
        rows, columns = wider, taller


@inline
def area(rules: Ref, state: Ref, blast: Ref, spot: int) -> Plane:
    """The playable cells of a blast that has a shape."""
    if rules.extended and rules.has_stoppers and blast.rows + blast.columns:
        return _rays(rules, state, blast, cell_at(state.fixed, spot)) & rules.playable
    return _centered(state.fixed, blast.stencil, spot) & rules.playable


@inline
def _exposed(rules: Ref, state: Ref, index: int) -> Plane:
    """The cells where a hit would damage this piece."""
    piece, cells = rules.pieces[index], state.pieces[index]
    if not piece.by_hit:
        return nothing(cells)
    if piece.slot == FLOOR:
        return cells & ~state.fixed
    return cells & ~state.locked if piece.slot == BLOCK else cells


@inline
def _target(rules: Ref, state: Ref, free: Plane, carpeting: bool) -> Plane:
    """A random one of the most useful cells of `free`."""
    plain = loose_plain_tiles(state) & free
    goals = pieces = colors = nothing(free)
    for index in range(rules.piece_count):
        pieces |= _exposed(rules, state, index)
    for index in range(rules.goal_count):
        goal = rules.goals[index]
        if not still_needed(state, goal):
            continue
        if goal.piece >= 0:
            goals |= _exposed(rules, state, goal.piece)
        elif SCORE < goal.tally < COLOR_SLOTS:
            colors |= equal_to(state.color, goal.tally)
        elif carpeting and goal.tally == rules.carpet_tally:
            goals |= ~state.fixed & ~state.carpet
    best = goals & free
    if not best:
        best = pieces & free
    if not best:
        best = colors & plain
    return random_cell(state, best if best else plain)


@noinline
def flight(rules: Ref, state: Ref, blast: Ref, load: int, spot: int, hit: Plane, log: Ref) -> Plane:
    """The cells that propellers are first to hit. Each target gets the area of the kind `load`."""
    origin = cell_at(hit, spot)
    carpeting, free = bool(origin & state.carpet), rules.playable & ~hit
    if not origin & nonzero(state.color):
        free &= ~around(origin)
    for _ in range(blast.targets):
        target = _target(rules, state, free, carpeting)
        if target:
            note_flight(log, spot, first_spot(target))
            free &= ~(target | area(rules, state, rules.blasts[load], first_spot(target)))
    return rules.playable & ~hit & ~free
