"""Specials going off: a swap's own blast, and the chain reaction."""

import numpy as np

from tilelab._core.cells import assigned, cell_at, equal_to, first_spot
from tilelab._core.jit import inline, noinline
from tilelab._core.planes import Plane, block, count, layer, nonzero, nothing, width
from tilelab._core.structs import Layout, Ref, local
from tilelab._swap.layout import (
    BOMB,
    BOMBS,
    COLUMN_LASER,
    LARGE_FUSE,
    LASERS,
    RAINBOW,
    RAINBOWS,
    ROW_LASER,
    SMALL_FUSE,
    SPOT_BITS,
    SPOT_MASK,
    colored_specials,
    fuses,
    loose_plain_tiles,
    loose_specials,
    tiles,
)
from tilelab._swap.log import CONVERT, FIRE, note_tiles, note_with

# A blast is named by the kind that fires it, or is one of a swap's own.
NO_BLAST = 0
ONE_COLOR, CROSS, WIDE_CROSS, LARGE_BOMB, EVERYTHING = range(8, 13)
BLAST_BITS = 4

#: Blasts waiting their turn: `spot | (blast | depth << BLAST_BITS) << SPOT_BITS`. A cell fires at
#: most once in a wave, and a swap's own blast replaces at least one.
_QUEUE = Layout(
    "SwapQueue", {"first": np.int64, "end": np.int64, "blasts": (np.int32, 1 << SPOT_BITS)}
)


@inline
def _number_in(numbers: Plane, cell: Plane, digits: int) -> int:
    number = 0
    for digit in range(digits):
        number |= bool(layer(numbers, digit) & cell) << digit
    return number


@inline
def own_blast(state: Ref, swapped: Plane) -> int:
    """The blast that the two swapped occupants make together."""
    special = loose_specials(state) & swapped
    rainbows = special & equal_to(state.kind, RAINBOW)
    if rainbows:
        if not swapped ^ rainbows:
            return EVERYTHING
        return ONE_COLOR if nonzero(state.color) & swapped else NO_BLAST
    if special ^ swapped:
        return NO_BLAST
    return int(CROSS + count(swapped & equal_to(state.kind, BOMB)))


@inline
def _convert(state: Ref, partner: Plane, color: int, log: Ref) -> None:
    """A rainbow has met a laser or bomb: the plain tiles of that colour become the same."""
    converted = loose_plain_tiles(state) & equal_to(state.color, color)
    if partner & equal_to(state.kind, BOMB):
        state.kind = assigned(state.kind, converted, BOMB)
    else:
        rest, laser = converted, ROW_LASER
        while rest:
            cell = cell_at(rest, first_spot(rest))
            state.kind = assigned(state.kind, cell, laser)
            rest ^= cell
            laser = ROW_LASER + COLUMN_LASER - laser
    note_tiles(log, CONVERT, state, converted)


@inline
def _commonest(rules: Ref, state: Ref, hit: Plane) -> Plane:
    """The tiles not yet hit, of the colour that has the most."""
    best, most = nothing(hit), 0
    for rank in range(rules.colors):
        cells = equal_to(state.color, rules.tie_order[rank]) & ~hit
        if count(cells) > most:
            best, most = cells, count(cells)
    return best


@inline
def _shape(like: Plane, blast: int, spot: int) -> Plane:
    """The area of a laser, a bomb or a fuse, or of two together."""
    reach = 0
    if blast in (BOMB, SMALL_FUSE, WIDE_CROSS):
        reach = 1
    elif blast in (LARGE_FUSE, LARGE_BOMB):
        reach = 2
    span = (2 << 2 * reach) - 1
    across = span << spot // width(like) >> reach
    heights = span << spot % width(like) >> reach
    if blast in (CROSS, WIDE_CROSS):
        return block(like, -1, heights) | block(like, across, -1)
    return block(
        like, -1 if blast == ROW_LASER else across, -1 if blast == COLUMN_LASER else heights
    )


@noinline
def _enqueue(rules: Ref, state: Ref, queue: Ref, cells: Plane, depth: int) -> None:
    """Add the blasts of `cells`, so that they will be taken in reading order."""
    start = queue.end
    queue.end += count(cells)
    for index in range(queue.end - start):
        spot = first_spot(cells)
        cell = cell_at(cells, spot)
        cells ^= cell
        waiting = spot | (_number_in(state.kind, cell, 3) | depth << BLAST_BITS) << SPOT_BITS
        queue.blasts[queue.end - 1 - index if rules.depth_first else start + index] = waiting


@inline
def _take(rules: Ref, queue: Ref) -> int:
    if rules.depth_first:
        queue.end -= 1
        return int(queue.blasts[queue.end])
    queue.first += 1
    return int(queue.blasts[queue.first - 1])


@inline
def _count_used(state: Ref, used: Plane) -> None:
    bombs = used & equal_to(state.kind, BOMB)
    state.tally[BOMBS] += count(bombs)
    state.tally[LASERS] += count(used & colored_specials(state.kind) & ~bombs)
    state.tally[RAINBOWS] += count(used & equal_to(state.kind, RAINBOW))


@noinline
def fire(
    rules: Ref, state: Ref, matched: Plane, swapped: Plane, to: int, log: Ref
) -> tuple[Plane, Plane, Plane, int]:
    """Run a wave's blasts. `swapped` is empty after wave 1. Changes the kinds of converted tiles.

    Returns the cells hit; those that damage their neighbours; the kinds of the new fuses; and the
    sum of the depths of the tiles that will be cleared.
    """
    blast = own_blast(state, swapped) if swapped else NO_BLAST
    spent = swapped if blast != NO_BLAST else nothing(matched)
    color = 0
    if blast == ONE_COLOR:
        partner = swapped & nonzero(state.color)
        spent ^= partner
        color = _number_in(state.color, partner, 4)
        if partner & nonzero(state.kind):
            _convert(state, partner, color, log)

    hit, splashing = matched | spent, matched
    live = loose_specials(state) & ~spent if blast != EVERYTHING else nothing(matched)
    clearable = tiles(state) & ~state.fixed
    queue = local(_QUEUE)
    queue.first = queue.end = 0
    _enqueue(rules, state, queue, (hit & live) | fuses(state), 1)

    new_fuses = nothing(state.kind)
    if blast == LARGE_BOMB and rules.fuses:
        new_fuses = assigned(new_fuses, cell_at(matched, to), LARGE_FUSE)
    spot, depth, depths = to, 1, 0
    while blast != NO_BLAST or queue.first < queue.end:
        if blast == NO_BLAST:
            waiting = _take(rules, queue)
            spot, depth = waiting & SPOT_MASK, waiting >> SPOT_BITS + BLAST_BITS
            blast = waiting >> SPOT_BITS & (1 << BLAST_BITS) - 1
        if blast in (RAINBOW, ONE_COLOR):
            fresh = (
                _commonest(rules, state, hit)
                if blast == RAINBOW
                else equal_to(state.color, color) & ~hit
            )
            splashing |= fresh
        else:
            area = _shape(matched, blast, spot) if blast != EVERYTHING else rules.playable
            fresh = area & rules.playable & ~hit
        note_with(log, FIRE, spot, blast | depth << BLAST_BITS, fresh)
        hit |= fresh
        depths += depth * count(fresh & clearable)
        if fresh & live:
            _enqueue(rules, state, queue, fresh & live, depth + 1)
        blast = NO_BLAST

    fired = hit & live
    _count_used(state, fired | spent)
    if rules.fuses:
        new_fuses = assigned(new_fuses, fired & equal_to(state.kind, BOMB), SMALL_FUSE)
    return hit, splashing, new_fuses, depths
