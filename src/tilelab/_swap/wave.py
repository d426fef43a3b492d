"""One wave, from its matches to its score."""

from tilelab._core.cells import around, equal_to
from tilelab._core.jit import inline
from tilelab._core.planes import Plane, count, decrement, filled, nonzero, nothing
from tilelab._core.structs import Ref, present
from tilelab._swap.blasts import fire
from tilelab._swap.log import BURN, CLEAR, DAMAGE, PLACE, note, note_layer, note_score
from tilelab._swap.matching import note_groups
from tilelab._swap.settling import refresh_fixed
from tilelab._swap.specials import new_specials
from tilelab._swap.state import (
    BLOCK,
    COLOR_SLOTS,
    FLOOR,
    RAINBOW,
    SCORE,
    fuses,
    loose_specials,
    loose_tiles,
)


@inline
def _damage(rules: Ref, state: Ref, hit: Plane, beside: Plane, log: Ref) -> int:
    """Take a layer from each piece that is hurt, and return a bit for each such piece."""
    damaged, blocks, freed = 0, nothing(hit), nothing(hit)
    for index in range(rules.piece_count):
        piece = rules.pieces[index]
        hurt = (hit & filled(hit, piece.by_hit)) | (beside & filled(hit, piece.by_beside))
        hurt &= state.pieces[index] & ~(state.fixed & filled(hit, piece.slot == FLOOR))
        if not (piece.slot == FLOOR or hurt):  # floors are hit too often for a branch to pay
            continue
        damaged |= 1 << index
        layers = decrement(state.layers[piece.slot], hurt)
        gone = hurt & ~nonzero(layers)
        state.layers[piece.slot] = layers
        state.pieces[index] ^= gone
        state.tally[piece.tally] += count(hurt)
        state.tally[piece.tally + 1] += count(hurt)
        freed |= gone
        if piece.slot == BLOCK:
            blocks |= hurt
        else:
            note_layer(rules, state, log, index, hurt)
    if freed & state.fixed:
        refresh_fixed(rules, state)
    note(rules, state, log, DAMAGE, blocks)
    return damaged


@inline
def _count_colors(rules: Ref, state: Ref, cleared: Plane) -> None:
    for index in range(rules.goal_count):
        color = rules.goals[index].tally
        if SCORE < color < COLOR_SLOTS:
            state.tally[color] += count(cleared & equal_to(state.color, color))


@inline
def run_wave(
    rules: Ref, state: Ref, wave: int, matched: Plane, moved: Plane, to: int, log: Ref
) -> int:
    """Everything in a wave but its settling. Returns a bit for each piece that was damaged."""
    if present(log):
        note_groups(rules, state, matched, log)
    hit = splashing = matched
    made = new_fuses = nothing(state.kind)
    depths = damaged = 0
    if rules.has_kinds:
        if (loose_specials(state) & (matched | moved)) | fuses(state):
            hit, splashing, new_fuses, depths = fire(rules, state, matched, moved, to, log)
        if rules.specials:
            made = new_specials(rules, state, matched, moved)

    cleared = hit
    if rules.has_kinds or rules.piece_count:  # else only matches hit, and all of them are loose
        cleared &= loose_tiles(state)
    if rules.takes_damage:
        damaged = _damage(rules, state, hit, around(splashing), log)
    if rules.has_color_goals:
        _count_colors(rules, state, cleared)
    note(rules, state, log, CLEAR, cleared)
    if rules.has_kinds:
        note(rules, state, log, BURN, fuses(state))
        # A new special other than a rainbow keeps the colour of the tile that it replaces.
        state.color &= ~cleared | (nonzero(made) & ~equal_to(made, RAINBOW))
        state.kind = (state.kind & ~(cleared | fuses(state))) | made | new_fuses
        note(rules, state, log, PLACE, nonzero(made | new_fuses))
    else:
        state.color &= ~cleared

    points = 10 * wave * (count(cleared) + depths)
    state.cleared += count(cleared)
    state.score += points
    note_score(log, points)
    return damaged
