"""Specials going off: a move's own blast, and the chain reaction."""

from typing import Any

import numpy as np
from llvmlite import ir

from tilelab._core.cells import assigned, cell_at, equal_to, first_spot, number_at
from tilelab._core.jit import Emitter, inline, instruction, noinline
from tilelab._core.planes import Plane, broadcast, count, nonzero, nothing
from tilelab._core.structs import Layout, Ref, local
from tilelab._swap.log import CONVERT, note, note_blast
from tilelab._swap.state import (
    BY_SHAPE,
    COLUMN_LASER,
    COMMONEST_COLOR,
    PARTNER_COLOR,
    RAINBOW,
    ROW_LASER,
    SPOT_BITS,
    SPOT_MASK,
    fuses,
    loose_plain_tiles,
    loose_specials,
    loose_tiles,
)

NO_BLAST = 0
_KIND_BITS = 4

#: Blasts waiting their turn: `spot | (kind | depth << _KIND_BITS) << SPOT_BITS`. A cell fires at
#: most once in a wave, and a move's own blast replaces at least one.
_QUEUE = Layout(
    "SwapQueue", {"first": np.int64, "end": np.int64, "blasts": (np.int32, 1 << SPOT_BITS)}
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


@inline
def _own_blast(rules: Ref, state: Ref, moved: Plane, to: int) -> int:
    """The blast that the two occupants of a move make together."""
    if not moved & nonzero(state.kind) or moved & ~loose_tiles(state):
        return NO_BLAST
    target = cell_at(moved, to)
    first, second = number_at(state.kind, target), number_at(state.kind, moved ^ target)
    return int(rules.combinations[first][second])


@inline
def _convert(rules: Ref, state: Ref, kind: int, color: int, log: Ref) -> None:
    """A rainbow has met a special: a colour's plain tiles become the same. Lasers alternate."""
    converted = rest = loose_plain_tiles(state) & equal_to(state.color, color)
    if kind > COLUMN_LASER:
        state.kind = assigned(state.kind, converted, kind)
    else:
        laser = ROW_LASER
        while rest:
            cell = cell_at(rest, first_spot(rest))
            state.kind = assigned(state.kind, cell, laser)
            rest ^= cell
            laser = ROW_LASER + COLUMN_LASER - laser
    note(rules, state, log, CONVERT, converted)


@inline
def _commonest(rules: Ref, colors: Plane) -> int:
    """The colour that has the most cells; -1 if there is none."""
    best, most = -1, 0
    for rank in range(rules.colors):
        cells = count(equal_to(colors, rules.tie_order[rank]))
        if cells > most:
            best, most = rules.tie_order[rank], cells
    return best


@noinline
def _enqueue(rules: Ref, state: Ref, queue: Ref, cells: Plane, depth: int) -> None:
    """Add the blasts of `cells`, so that they will be taken in reading order."""
    start = queue.end
    queue.end += count(cells)
    for index in range(queue.end - start):
        spot = first_spot(cells)
        cell = cell_at(cells, spot)
        cells ^= cell
        kind = number_at(state.kind, cell)
        if rules.blasts[kind].tally:
            state.tally[rules.blasts[kind].tally] += 1
        waiting = spot | (kind | depth << _KIND_BITS) << SPOT_BITS
        queue.blasts[queue.end - 1 - index if rules.depth_first else start + index] = waiting


@inline
def _take(rules: Ref, queue: Ref) -> int:
    if rules.depth_first:
        queue.end -= 1
        return int(queue.blasts[queue.end])
    queue.first += 1
    return int(queue.blasts[queue.first - 1])


@noinline
def fire(
    rules: Ref, state: Ref, matched: Plane, moved: Plane, to: int, log: Ref
) -> tuple[Plane, Plane, Plane, int]:
    """Run a wave's blasts. `moved` is empty after wave 1. Changes the kinds of converted tiles.

    Returns the cells hit; those that damage their neighbours; the kinds of the new fuses; and the
    sum of the depths of the tiles that will be cleared.
    """
    number = _own_blast(rules, state, moved, to)
    spent, color = nothing(moved), 0
    if number != NO_BLAST:
        spent = moved
        if rules.blasts[number].chooses == PARTNER_COLOR:
            partner = moved & ~equal_to(state.kind, RAINBOW)
            spent, color = moved ^ partner, number_at(state.color, partner)
            if partner & nonzero(state.kind):
                _convert(rules, state, number_at(state.kind, partner), color, log)

    hit, splashing = matched | spent, matched
    live = loose_specials(state) & ~spent if rules.blasts[number].chains else nothing(matched)
    clearable = loose_tiles(state)
    queue = local(_QUEUE)
    queue.first = queue.end = 0
    if spent:  # they count as used, but do not fire
        _enqueue(rules, state, queue, spent, 0)
        queue.end = 0
    _enqueue(rules, state, queue, (hit & live) | fuses(state), 1)

    new_fuses = nothing(state.kind)
    spot, depth, depths = to, 1, 0
    while number != NO_BLAST or queue.first < queue.end:
        if number == NO_BLAST:
            waiting = _take(rules, queue)
            spot, depth = waiting & SPOT_MASK, waiting >> SPOT_BITS + _KIND_BITS
            number = waiting >> SPOT_BITS & (1 << _KIND_BITS) - 1
        blast = rules.blasts[number]
        if blast.chooses == BY_SHAPE:
            fresh = _centered(hit, blast.stencil, spot) & rules.playable & ~hit
            new_fuses = assigned(new_fuses, cell_at(hit, spot), blast.fuse)
        else:
            if blast.chooses == COMMONEST_COLOR:
                color = _commonest(rules, state.color & ~hit)
            fresh = equal_to(state.color, color) & ~hit
            splashing |= fresh
        note_blast(rules, state, log, number, depth, spot, fresh)
        hit |= fresh
        depths += depth * count(fresh & clearable)
        if fresh & live:
            _enqueue(rules, state, queue, fresh & live, depth + 1)
        number = NO_BLAST
    return hit, splashing, new_fuses, depths
