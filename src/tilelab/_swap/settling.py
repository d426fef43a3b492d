"""Gravity: falls, slides, and blocks leaving by their exits."""

from tilelab._core.cells import bottom_left_spot, cell_at, first_by_columns, first_spot
from tilelab._core.jit import cold, inline
from tilelab._core.log import COLLECT, FALL, SLIDE
from tilelab._core.planes import (
    Plane,
    below_lowest,
    count,
    down,
    filled,
    left,
    lowered,
    lowest,
    nothing,
    right,
    up,
    width,
)
from tilelab._core.structs import Ref, present
from tilelab._swap.flow import drop_along_chains, falling_straight
from tilelab._swap.log import note
from tilelab._swap.spawning import is_spawn_planned, random_colors, spawn, spawn_in_order
from tilelab._swap.state import BLOCK, carry, carry_rest, movable, trimmed


@inline
def _segments(rules: Ref, state: Ref) -> Plane:
    """The cells that a fall can pass through."""
    return (rules.playable | rules.gaps) & ~state.fixed


@inline
def refresh_fixed(rules: Ref, state: Ref) -> None:
    """Bring `fixed`, `fed` and the sets of covered cells up to date with the pieces."""
    fixed = nothing(state.fixed)
    for index in range(rules.piece_count):
        if rules.pieces[index].fixed:
            fixed |= state.pieces[index]
    state.fixed = fixed
    if rules.extended:
        state.locked = state.shelled = state.iced = nothing(fixed)
        for index in range(rules.piece_count):
            piece, cells = rules.pieces[index], state.pieces[index]
            state.locked |= cells & filled(cells, piece.locks)
            state.shelled |= cells & filled(cells, piece.shell)
            state.iced |= cells & filled(cells, piece.ice)
    segments = _segments(rules, state)
    fed = rules.spawners & segments
    for doubling in range(4 if width(fed) == 16 else 5):  # each round reaches twice as far down
        fed |= lowered(fed, 1 << doubling) & segments
        segments &= lowered(segments, 1 << doubling)
    state.fed = fed & rules.playable


@inline
def _stepped_down(rules: Ref, numbers: Plane, falling: Plane, _: Plane) -> Plane:
    """The numbers, with those in `falling` moved to the next playable cell below."""
    moved = down(numbers & falling)
    for _gap in range(rules.longest_gap):
        moved = (moved & ~rules.gaps) | down(moved & rules.gaps)
    return (numbers & ~falling) | moved


@cold
def _note_falls(rules: Ref, state: Ref, before: Plane, after: Plane, log: Ref) -> None:
    """Occupants that fall keep their order, so the cells before and after pair up."""
    fallen = nothing(before)
    while before:
        source, target = first_by_columns(before), first_by_columns(after)
        log.targets[first_spot(source)] = first_spot(target)
        fallen |= source & ~target
        before, after = before ^ source, after ^ target
    note(rules, state, log, FALL, fallen)


@inline
def _drop(rules: Ref, state: Ref, log: Ref) -> Plane:
    """Let everything fall as far as it can, and return the cells left empty."""
    segments, space = _segments(rules, state), rules.playable & ~state.fixed
    before = loose = movable(rules, state)
    while True:
        # Adding an empty cell to its segment sends a carry up to the segment's top, and the carry
        # clears the bit of each occupant that it passes: those are the ones with room below.
        falling = loose & ~(segments + (space ^ loose))
        if not falling:
            break
        loose = _stepped_down(rules, loose, falling, falling)
        carry(rules, state, _stepped_down, falling, falling)
    if present(log):
        _note_falls(rules, state, before, loose, log)
    return space ^ loose


@inline
def _leaving(rules: Ref, state: Ref) -> Plane:
    """The blocks that lie on exits, and will leave by them."""
    leaving = nothing(state.fixed)
    for at in range(rules.falling_count):
        if rules.pieces[rules.falling[at]].exits:
            leaving |= state.pieces[rules.falling[at]]
    return leaving & rules.exits & ~state.fixed


@inline
def _slid(rules: Ref, numbers: Plane, source: Plane, target: Plane) -> Plane:
    moved = down(numbers & source)
    return (numbers & ~source) | ((left(moved) | right(moved)) & target)


@inline
def _slide(rules: Ref, state: Ref, empty: Plane, log: Ref) -> bool:
    """Make the first slide into one of `empty`, if there is any."""
    sliders = movable(rules, state) & ~_leaving(rules, state)
    if rules.extended:
        sliders &= rules.downward
    targets = empty & down(left(sliders) | right(sliders))
    if rules.extended and rules.flows:
        targets = falling_straight(rules, state, targets)
    if not targets:
        return False
    spot = bottom_left_spot(targets)
    target = cell_at(targets, spot)
    source = up(left(target)) & sliders
    if not source:
        source = up(right(target))
    carry(rules, state, _slid, source, target)
    if present(log):
        log.targets[first_spot(source)] = spot
        note(rules, state, log, SLIDE, source)
    return True


@cold
def _collect(rules: Ref, state: Ref, leaving: Plane, log: Ref) -> None:
    state.layers[BLOCK] &= ~leaving
    for index in range(rules.piece_count):
        if rules.pieces[index].exits:
            collected, tally = count(state.pieces[index] & leaving), rules.pieces[index].tally
            state.tally[tally] += collected
            state.tally[tally + 1] += collected
            state.pieces[index] &= ~leaving
    note(rules, state, log, COLLECT, leaving)


@inline
def _poured(rules: Ref, numbers: Plane, staying: Plane, _: Plane) -> Plane:
    return (numbers & staying) | (down(numbers) & ~staying)


@inline
def _pour(rules: Ref, state: Ref) -> None:
    """Drop and spawn in one loop, where every column is one segment that is fed from its top.

    A step closes each column's lowest gap and lets one tile in. The first tile in ends lowest, so
    the draws are those of `spawn`.
    """
    color = trimmed(rules, state.color)
    empty = rules.playable & ~movable(rules, state)
    while empty:
        staying = below_lowest(empty)
        color = _poured(rules, color, staying, staying)
        color |= trimmed(rules, random_colors(rules, state)) & (rules.spawners & ~staying)
        carry_rest(rules, state, _poured, staying, staying)
        empty = down(empty ^ lowest(empty))
    state.color = trimmed(rules, color)


@inline
def settle(rules: Ref, state: Ref, log: Ref) -> None:
    """Bring the board to rest."""
    can_pour = (
        rules.pours and not present(log) and not (rules.piece_count > 0 and bool(state.fixed))
    )
    while True:
        if can_pour and not is_spawn_planned(rules, state):
            _pour(rules, state)
        else:
            if rules.extended and rules.flows:
                empty = drop_along_chains(rules, state, log)
            else:
                empty = _drop(rules, state, log)
            if rules.extended and rules.spawns_in_order:
                starved = empty & ~spawn_in_order(rules, state, empty, log)
            else:
                spawn(rules, state, empty & state.fed, log)
                starved = empty & ~state.fed
            if starved and rules.slide and _slide(rules, state, starved, log):
                continue
        leaving = _leaving(rules, state)
        if not leaving:
            return
        _collect(rules, state, leaving, log)
