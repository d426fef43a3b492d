"""A game's start, and a whole turn."""

import numpy as np

from tilelab._core.cells import around, cell_at, nth_spot
from tilelab._core.jit import cold, entry, inline
from tilelab._core.kernel_table import OUT_OF_MOVES, STUCK, WON
from tilelab._core.planes import Plane, count, nonzero, nothing
from tilelab._core.rng import below
from tilelab._core.structs import Ref, copy, view
from tilelab._swap.dealing import DEALT, FAILED, deal
from tilelab._swap.goals import goals_met
from tilelab._swap.layout import (
    CHOCOLATE,
    CHOCOLATE_NET,
    SPOT_BITS,
    SPOT_MASK,
    fuses,
    loose_plain_tiles,
    tiles,
    trimmed,
)
from tilelab._swap.log import (
    BURN,
    LOG,
    RECOLOR,
    SCORED,
    SHUFFLE,
    SPREAD,
    WAVE,
    note,
    note_tiles,
    note_with,
)
from tilelab._swap.matching import in_groups
from tilelab._swap.moves import exchanged, find_swaps
from tilelab._swap.settling import refresh_fixed, settle
from tilelab._swap.wave import run_wave


@cold
def _revive(rules: Ref, state: Ref, log: Ref) -> None:
    """Shuffle a board that has no legal move, or end the game."""
    plain, before = loose_plain_tiles(state), state.color
    if rules.shuffle and plain:
        for permute in (True, False):
            if deal(rules, state, plain, permute, True) == DEALT:
                state.shuffles += 1
                note_tiles(log, SHUFFLE, state, plain)
                return
            state.color = before
    state.outcome = STUCK


@cold
def _break_groups(rules: Ref, state: Ref, matched: Plane, log: Ref) -> None:
    """Recolour the groups of a capped turn; failing that, every tile."""
    for free in (matched, nonzero(state.color)):
        if deal(rules, state, free, False, False) == DEALT:
            note_tiles(log, RECOLOR, state, free)
            return
    # Only one colour can be drawn, so the groups can only be taken away.
    state.color &= ~matched
    state.kind &= ~matched
    state.locks &= ~matched
    refresh_fixed(rules, state)
    note_tiles(log, RECOLOR, state, matched)


@cold
def _spread_chocolate(rules: Ref, state: Ref, log: Ref) -> None:
    prey = around(state.chocolate) & tiles(state) & ~state.fixed
    if prey:
        cell = cell_at(prey, nth_spot(prey, below(state, count(prey))))
        state.color &= ~cell
        state.kind &= ~cell
        state.chocolate |= cell
        state.tally[CHOCOLATE_NET] -= 1
        refresh_fixed(rules, state)
        note(log, SPREAD, cell)


@inline
def _swap_and_cascade(rules: Ref, state: Ref, move: int, log: Ref) -> Plane:
    """Run a move's waves, and return the cells of any groups that the cap on waves left."""
    to = move >> SPOT_BITS
    swapped = cell_at(state.fixed, move & SPOT_MASK) | cell_at(state.fixed, to)
    state.color = exchanged(trimmed(rules, state.color), swapped)
    if rules.has_kinds:
        state.kind = exchanged(state.kind, swapped)
    matched = in_groups(rules, state.color)
    wave, capped = 0, False
    while True:
        if capped:
            note(log, BURN, fuses(state))
            state.kind &= ~fuses(state)
            state.capped += 1
        else:
            wave += 1
            note_with(log, WAVE, wave, 0, matched)
            run_wave(rules, state, wave, matched, swapped, to, log)
            swapped = nothing(swapped)
        settle(rules, state, log)
        matched = in_groups(rules, state.color)
        if capped or not (matched or (rules.has_kinds and fuses(state))):
            state.combo, state.max_combo = wave, max(wave, state.max_combo)
            return matched
        if wave == rules.max_waves:
            capped = True
            note_with(log, WAVE, 0, 0, matched)


@inline
def _is_simple(rules: Ref) -> bool:
    """Whether a level has only plain tiles, of up to seven even colours, that pour in."""
    if rules.has_kinds or rules.has_layers:
        return False
    return bool(rules.pours and not rules.weighted and rules.min_match <= 3 and rules.colors <= 7)


@inline
def _simple_cascade(rules: Ref, state: Ref, move: int) -> Plane:
    """A second copy of the same code, from which the compiler drops what `_is_simple` rules out.

    What remains makes no calls, so the board stays in registers.
    """
    return _swap_and_cascade(rules, state, move, view(0, LOG))


@inline
def _end_turn(rules: Ref, state: Ref, chocolate_before: int, log: Ref) -> None:
    note_with(log, WAVE, 0, 0, state.fixed)
    if rules.goal_count and goals_met(rules, state):
        state.outcome = WON
        bonus = rules.move_bonus * max(0, state.move_limit - state.moves_played)
        state.score += bonus
        note_with(log, SCORED, bonus, 0, nothing(state.fixed))
        return
    if rules.has_layers and state.chocolate and state.tally[CHOCOLATE] == chocolate_before:
        _spread_chocolate(rules, state, log)
    if state.moves_played == state.move_limit:
        state.outcome = OUT_OF_MOVES
    elif not find_swaps(rules, state):
        _revive(rules, state, log)


@entry
def play(rules: Ref, state: Ref, move: int, log_address: int) -> int:
    log = view(log_address, LOG)
    state.moves_played += 1
    state.extra_work = 0
    chocolate_before = state.tally[CHOCOLATE]
    if not log_address and _is_simple(rules):
        matched = _simple_cascade(rules, state, move)
    else:
        matched = _swap_and_cascade(rules, state, move, log)
    if matched:
        _break_groups(rules, state, matched, log)
    _end_turn(rules, state, chocolate_before, log)
    return 0


@entry
def start(rules: Ref, state: Ref, seed: np.uint64) -> int:
    copy(state, rules.authored)
    state.rng = seed
    refresh_fixed(rules, state)
    if rules.random and deal(rules, state, rules.random, False, True) == FAILED:
        return 1
    if not find_swaps(rules, state):
        _revive(rules, state, view(0, LOG))
    return 0


@entry
def resample_hidden(rules: Ref, state: Ref, seed: np.uint64) -> int:
    state.rng = seed
    state.script_at = rules.script_length
    return 0
