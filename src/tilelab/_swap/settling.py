"""Gravity: falls, slides, and ingredients leaving by their exits."""

from tilelab._core.cells import bottom_left_spot, cell_at, equal_to
from tilelab._core.jit import inline
from tilelab._core.planes import Plane, below_lowest, count, down, left, lowest, nonzero, right, up
from tilelab._core.structs import Ref, present
from tilelab._swap.layout import INGREDIENT, INGREDIENTS, movable, trimmed
from tilelab._swap.log import COLLECT, FALL, SLIDE, note, note_with
from tilelab._swap.spawning import random_colors, spawn


@inline
def _segments(rules: Ref, state: Ref) -> Plane:
    """The cells that a fall can pass through."""
    return (rules.playable | rules.gaps) & ~state.fixed


@inline
def refresh_fixed(rules: Ref, state: Ref) -> None:
    """Bring `fixed` and `fed` up to date with the locks, crates and chocolate."""
    state.fixed = nonzero(state.locks) | nonzero(state.crates) | state.chocolate
    segments = _segments(rules, state)
    fed = rules.spawners & segments
    while down(fed) & segments & ~fed:
        fed |= down(fed) & segments
    state.fed = fed & rules.playable


@inline
def _stepped_down(rules: Ref, numbers: Plane, falling: Plane) -> Plane:
    """The numbers, with those in `falling` moved to the next playable cell below."""
    moved = down(numbers & falling)
    for _ in range(rules.longest_gap):
        moved = (moved & ~rules.gaps) | down(moved & rules.gaps)
    return (numbers & ~falling) | moved


@inline
def _drop(rules: Ref, state: Ref, log: Ref) -> Plane:
    """Let everything fall as far as it can, and return the cells left empty."""
    segments, space = _segments(rules, state), rules.playable & ~state.fixed
    loose, color = movable(state), state.color
    while True:
        # Adding an empty cell to its segment sends a carry up to the segment's top, and the carry
        # clears the bit of each occupant that it passes: those are the ones with room below.
        falling = loose & ~(segments + (space ^ loose))
        if not falling:
            state.color = color
            return space ^ loose
        note(log, FALL, falling)
        loose = _stepped_down(rules, loose, falling)
        color = _stepped_down(rules, color, falling)
        if rules.has_kinds:
            state.kind = _stepped_down(rules, state.kind, falling)


@inline
def _leaving(rules: Ref, state: Ref) -> Plane:
    return equal_to(state.kind, INGREDIENT) & rules.exits


@inline
def _slid(numbers: Plane, source: Plane, target: Plane) -> Plane:
    lowered = down(numbers & source)
    return (numbers & ~source) | ((left(lowered) | right(lowered)) & target)


@inline
def _slide(rules: Ref, state: Ref, empty: Plane, log: Ref) -> bool:
    """Make the first slide into one of `empty`, if there is any."""
    sliders = movable(state) & ~_leaving(rules, state)
    targets = empty & down(left(sliders) | right(sliders))
    if not targets:
        return False
    spot = bottom_left_spot(targets)
    target = cell_at(targets, spot)
    source = up(left(target)) & sliders
    if not source:
        source = up(right(target))
    state.color = _slid(state.color, source, target)
    state.kind = _slid(state.kind, source, target)
    note_with(log, SLIDE, spot, 0, source)
    return True


@inline
def _collect(rules: Ref, state: Ref, log: Ref) -> bool:
    """Take the ingredients that rest on exits, if there are any."""
    leaving = _leaving(rules, state)
    if not leaving:
        return False
    state.kind &= ~leaving
    state.tally[INGREDIENTS] += count(leaving)
    note(log, COLLECT, leaving)
    return True


@inline
def _pour(rules: Ref, state: Ref) -> None:
    """Drop and spawn in one loop, where every column is one segment that is fed from its top.

    A step closes each column's lowest gap and lets one tile in. The first tile in ends lowest, so
    the draws are those of `spawn`.
    """
    color = trimmed(rules, state.color)
    empty = rules.playable & ~(movable(state) if rules.has_kinds else nonzero(color))
    while empty:
        staying = below_lowest(empty)
        color = (color & staying) | (down(color) & ~staying)
        color |= trimmed(rules, random_colors(rules, state)) & (rules.spawners & ~staying)
        if rules.has_kinds:
            state.kind = (state.kind & staying) | (down(state.kind) & ~staying)
        empty = down(empty ^ lowest(empty))
    state.color = trimmed(rules, color)


@inline
def settle(rules: Ref, state: Ref, log: Ref) -> None:
    """Bring the board to rest."""
    if rules.pours and not present(log) and not (rules.has_layers and state.fixed):
        _pour(rules, state)
        return
    while True:
        empty = _drop(rules, state, log)
        spawn(rules, state, empty & state.fed, log)
        starved = empty & ~state.fed
        if starved and rules.slide and _slide(rules, state, starved, log):
            continue
        if not (rules.has_ingredients and _collect(rules, state, log)):
            return
