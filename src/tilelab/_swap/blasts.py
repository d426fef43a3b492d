"""Specials going off: a move's own blast, and the chain reaction."""

import numpy as np

from tilelab._core.cells import assigned, cell_at, equal_to, first_spot, holds, number_at
from tilelab._core.jit import inline, noinline
from tilelab._core.log import CONVERT
from tilelab._core.planes import Plane, count, nonzero, nothing
from tilelab._core.structs import Layout, Ref, local
from tilelab._swap.areas import area, flight
from tilelab._swap.log import note, note_blast
from tilelab._swap.state import (
    BY_SHAPE,
    COLUMN_LASER,
    COMMONEST_COLOR,
    PARTNER_COLOR,
    PLAIN,
    PROPELLER,
    RAINBOW,
    ROW_LASER,
    SPOT_BITS,
    SPOT_MASK,
    fuses,
    loose_plain_tiles,
    loose_specials,
    loose_tiles,
    visible_colors,
)

NO_BLAST = 0
_KIND_BITS = 4

#: Blasts waiting their turn: `spot | (kind | depth << _KIND_BITS) << SPOT_BITS`. A cell fires at
#: most once in a wave, and a move's own blast replaces at least one.
_QUEUE = Layout(
    "SwapQueue", {"first": np.int64, "end": np.int64, "blasts": (np.int32, 1 << SPOT_BITS)}
)


@inline
def _own_blast(rules: Ref, state: Ref, moved: Plane, to: int) -> int:
    """The blast that the two occupants of a move make together."""
    if not moved & nonzero(state.kind) or moved & ~loose_tiles(state):
        return NO_BLAST
    target = cell_at(moved, to)
    if rules.extended and not moved ^ target:  # a tap with no partner
        return NO_BLAST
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
    rules: Ref, state: Ref, matched: Plane, moved: Plane, to: int, on_carpet: bool, log: Ref
) -> tuple[Plane, Plane, Plane, int]:
    """Run a wave's blasts. `moved` is empty after wave 1. Changes the kinds of converted tiles,
    and adds the cells that it paints to the carpet. `on_carpet` is whether a moved cell had carpet
    before this wave painted any.

    Returns the cells hit; those that damage their neighbours; the kinds of the new fuses; and the
    sum of the depths of the tiles that will be cleared.
    """
    number = _own_blast(rules, state, moved, to)
    spent, color, load = nothing(moved), 0, PLAIN
    if number != NO_BLAST:
        spent = moved
        if rules.blasts[number].chooses == PARTNER_COLOR:
            partner = moved & ~equal_to(state.kind, RAINBOW)
            spent, color = moved ^ partner, number_at(state.color, partner)
            if rules.extended and color == 0:  # a booster
                spent, color = moved, _commonest(rules, state.color & loose_plain_tiles(state))
            if partner & nonzero(state.kind):
                _convert(rules, state, number_at(state.kind, partner), color, log)
        if rules.extended:
            load = number_at(state.kind, moved & ~equal_to(state.kind, PROPELLER))
            if on_carpet:
                state.carpet |= moved

    hit, splashing = matched | spent, matched
    if rules.extended and rules.boosters and number == NO_BLAST:
        hit |= moved & loose_specials(state)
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
        if rules.extended and blast.targets:
            fresh = flight(rules, state, blast, load, spot, hit, log)
        elif blast.chooses == BY_SHAPE:
            fresh = area(rules, state, blast, spot) & ~hit
            new_fuses = assigned(new_fuses, cell_at(hit, spot), blast.fuse)
        else:
            if blast.chooses == COMMONEST_COLOR:
                color = _commonest(rules, visible_colors(rules, state) & ~hit)
            fresh = equal_to(visible_colors(rules, state), color) & ~hit
            splashing |= fresh
        note_blast(rules, state, log, number, depth, spot, fresh)
        hit |= fresh
        if rules.extended and rules.has_carpet and holds(state.carpet, spot):
            state.carpet |= fresh
        depths += depth * count(fresh & clearable)
        if fresh & live:
            _enqueue(rules, state, queue, fresh & live, depth + 1)
        number, load = NO_BLAST, PLAIN
    return hit, splashing, new_fuses, depths
