"""One wave, from its matches to its score."""

from tilelab._core.cells import equal_to, flood
from tilelab._core.jit import inline
from tilelab._core.log import BURN, CARPET, CLEAR, PLACE
from tilelab._core.planes import Plane, count, nonzero, nothing
from tilelab._core.structs import Ref, present
from tilelab._swap.blasts import fire
from tilelab._swap.damage import damage, place_successors
from tilelab._swap.log import note, note_score
from tilelab._swap.matching import joins, note_groups
from tilelab._swap.specials import new_specials
from tilelab._swap.state import (
    COLOR_SLOTS,
    HIGHEST_SCORE,
    RAINBOW,
    SCORE,
    fuses,
    loose_specials,
    loose_tiles,
)


@inline
def _count_colors(rules: Ref, state: Ref, cleared: Plane) -> None:
    for index in range(rules.goal_count):
        color = rules.goals[index].tally
        if SCORE < color < COLOR_SLOTS:
            state.tally[color] += count(cleared & equal_to(state.color, color))


@inline
def _lay_carpet(rules: Ref, state: Ref, before: Plane, log: Ref) -> None:
    """Of the cells that this wave painted, only the open ones keep their carpet."""
    laid = state.carpet & ~before & ~state.fixed
    state.carpet = before | laid
    state.tally[rules.carpet_tally] += count(laid)
    note(rules, state, log, CARPET, laid)


@inline
def _add_points(rules: Ref, state: Ref, wave: int, tiles: int, depths: int, made: Plane) -> None:
    if not rules.extended:
        state.score += 10 * wave * (tiles + depths)
        return
    each = rules.tile_points * (1 + rules.wave_bonus * (wave - 1))
    tiles += rules.depth_bonus * depths
    points = each * tiles if float(each) * tiles < HIGHEST_SCORE else HIGHEST_SCORE
    state.score = min(state.score + points + rules.special_points * count(made), HIGHEST_SCORE)


@inline
def run_wave(
    rules: Ref, state: Ref, wave: int, matched: Plane, moved: Plane, to: int, log: Ref
) -> int:
    """Everything in a wave but its settling. Returns a bit for each piece that was damaged."""
    if present(log):
        note_groups(rules, state, matched, log)
    hit = splashing = matched
    made = new_fuses = nothing(state.kind)
    depths, damaged, score = 0, 0, state.score
    on_carpet = False
    if rules.extended:
        carpet = state.carpet
        on_carpet = bool(moved & carpet)
        if rules.has_carpet and matched & carpet:
            joined_up, joined_right = joins(rules, state)
            state.carpet |= flood(matched & carpet, joined_up, joined_right)
    if rules.has_kinds:
        if (loose_specials(state) & (matched | moved)) | fuses(state):
            hit, splashing, new_fuses, depths = fire(
                rules, state, matched, moved, to, on_carpet, log
            )
        if rules.specials:
            made = new_specials(rules, state, matched, moved)

    cleared = hit
    if rules.has_kinds or rules.piece_count:  # else only matches hit, and all of them are loose
        cleared &= loose_tiles(state)
    if rules.extended and rules.has_carpet:
        _lay_carpet(rules, state, carpet, log)
    if rules.takes_damage:
        damaged = damage(rules, state, hit, splashing, cleared, log)
    if rules.has_color_goals:
        _count_colors(rules, state, cleared)
    note(rules, state, log, CLEAR, cleared)
    if rules.has_kinds:
        note(rules, state, log, BURN, fuses(state))
        if rules.extended and rules.boosters:
            state.color &= ~cleared
        else:  # a new special other than a rainbow keeps the colour of the tile that it replaces
            state.color &= ~cleared | (nonzero(made) & ~equal_to(made, RAINBOW))
        state.kind = (state.kind & ~(cleared | fuses(state))) | made | new_fuses
        note(rules, state, log, PLACE, nonzero(made | new_fuses))
    else:
        state.color &= ~cleared
    if rules.extended and rules.has_timers:
        state.timers &= ~cleared
    if rules.extended and rules.has_successors and damaged:
        place_successors(rules, state, log)

    state.cleared += count(cleared)
    _add_points(rules, state, wave, count(cleared), depths, nonzero(made))
    note_score(log, state.score - score)
    return damaged
