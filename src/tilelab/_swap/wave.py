"""One wave, from its matches to its score."""

from tilelab._core.cells import around, equal_to
from tilelab._core.jit import inline
from tilelab._core.planes import Plane, count, decrement, nonzero, nothing
from tilelab._core.structs import Ref, present
from tilelab._swap.blasts import fire
from tilelab._swap.layout import (
    CHOCOLATE,
    CHOCOLATE_NET,
    COLOR_SLOTS,
    CRATES,
    JELLY,
    LOCKS,
    SCORE,
    colored_specials,
    fuses,
    loose_specials,
    tiles,
)
from tilelab._swap.log import (
    BURN,
    CLEAR,
    DAMAGE,
    JELLY_GONE,
    PLACE,
    SCORED,
    UNLOCK,
    note,
    note_tiles,
    note_with,
)
from tilelab._swap.matching import note_groups
from tilelab._swap.settling import refresh_fixed
from tilelab._swap.specials import new_specials


@inline
def _damage_layers(rules: Ref, state: Ref, hit: Plane, splashing: Plane, log: Ref) -> None:
    """Take a layer from each hit cell, and from the crates and chocolate beside `splashing`."""
    jelly = hit & ~state.fixed & nonzero(state.jelly)
    state.jelly = decrement(state.jelly, jelly)
    state.tally[JELLY] += count(jelly)
    note(log, JELLY_GONE, jelly)

    shaken = hit | around(splashing)
    if not shaken & state.fixed:
        return
    locks, crates = hit & nonzero(state.locks), shaken & nonzero(state.crates)
    chocolate = shaken & state.chocolate
    state.locks = decrement(state.locks, locks)
    state.crates = decrement(state.crates, crates)
    state.chocolate ^= chocolate
    state.tally[LOCKS] += count(locks)
    state.tally[CRATES] += count(crates)
    state.tally[CHOCOLATE] += count(chocolate)
    state.tally[CHOCOLATE_NET] += count(chocolate)
    refresh_fixed(rules, state)
    note(log, UNLOCK, locks)
    note(log, DAMAGE, crates | chocolate)


@inline
def _count_colors(rules: Ref, state: Ref, cleared: Plane) -> None:
    for index in range(rules.goal_count):
        color = rules.goals[index].tally
        if SCORE < color < COLOR_SLOTS:
            state.tally[color] += count(cleared & equal_to(state.color, color))


@inline
def run_wave(
    rules: Ref, state: Ref, wave: int, matched: Plane, swapped: Plane, to: int, log: Ref
) -> None:
    """Everything in a wave but its settling. `swapped` is empty after wave 1."""
    if present(log):
        note_groups(rules, state.color, matched, log)
    hit = splashing = matched
    placed, depths = nothing(state.kind), 0
    if rules.has_kinds:
        if (loose_specials(state) & (matched | swapped)) | fuses(state):
            hit, splashing, placed, depths = fire(rules, state, matched, swapped, to, log)
        if rules.specials:
            placed |= new_specials(rules, state, matched, swapped)

    cleared = hit
    if rules.has_kinds or rules.has_layers:  # else only matches hit, and all of them are loose
        cleared &= tiles(state) & ~state.fixed
    if rules.has_layers:
        _damage_layers(rules, state, hit, splashing, log)
    if rules.has_color_goals:
        _count_colors(rules, state, cleared)
    note(log, CLEAR, cleared)
    if rules.has_kinds:
        note(log, BURN, fuses(state))
        # A new laser or bomb keeps the colour of the tile that it replaces.
        state.color &= ~cleared | colored_specials(placed)
        state.kind = (state.kind & ~(cleared | fuses(state))) | placed
        note_tiles(log, PLACE, state, nonzero(placed))
    else:
        state.color &= ~cleared

    points = 10 * wave * (count(cleared) + depths)
    state.cleared += count(cleared)
    state.score += points
    note_with(log, SCORED, points, 0, cleared)
