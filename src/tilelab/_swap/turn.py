"""A game's start, and a whole turn."""

import numpy as np

from tilelab._core import kernel_table
from tilelab._core.cells import around, assigned, cell_at, random_cell
from tilelab._core.jit import cold, entry, inline, noinline
from tilelab._core.kernel_table import EXPLODED, KERNEL_TABLE, OUT_OF_MOVES, STUCK, WON
from tilelab._core.log import BURN, LOG, RECOLOR, SHUFFLE, SPREAD, TAP, TICK
from tilelab._core.planes import Plane, decrement, nonzero, nothing, width
from tilelab._core.structs import Ref, copy, view
from tilelab._swap.dealing import DEALT, FAILED, deal
from tilelab._swap.log import note, note_score, note_swap, note_wave
from tilelab._swap.matching import in_groups
from tilelab._swap.moves import exchanged, find_moves
from tilelab._swap.settling import refresh_fixed, settle
from tilelab._swap.state import (
    COVER,
    HIGHEST_SCORE,
    KIND_SHIFT,
    RAINBOW,
    SPOT_BITS,
    SPOT_MASK,
    carry,
    fuses,
    loose_plain_tiles,
    loose_tiles,
    put,
    scripted,
    still_needed,
    trimmed,
    visible_colors,
)
from tilelab._swap.taps import tapped
from tilelab._swap.wave import run_wave

#: In place of a move's code: resolve the groups that a game starts with.
_OPENING = -1


@cold
def _shuffle(rules: Ref, state: Ref, log: Ref) -> None:
    """Shuffle a board that has no legal move, or end the game."""
    plain, before = loose_plain_tiles(state), state.color
    if rules.shuffle and plain:
        for permute in (True, False):
            if deal(rules, state, plain, permute, True) == DEALT:
                state.shuffles += 1
                note(rules, state, log, SHUFFLE, plain)
                return
            state.color = before
    state.outcome = STUCK


@cold
def _break_groups(rules: Ref, state: Ref, matched: Plane, log: Ref) -> None:
    """Recolour the groups of a capped turn; failing that, every tile that shows a colour."""
    for free in (matched, nonzero(visible_colors(rules, state))):
        if deal(rules, state, free, False, False) == DEALT:
            note(rules, state, log, RECOLOR, free)
            return
    # Only one colour can be drawn, so the groups can only be taken away, with their locks.
    state.color &= ~matched
    state.kind &= ~matched
    if rules.extended:
        state.timers &= ~matched
    for index in range(rules.piece_count):
        if rules.pieces[index].fixed:
            state.layers[COVER] &= ~(state.pieces[index] & matched)
            state.pieces[index] &= ~matched
    refresh_fixed(rules, state)
    note(rules, state, log, RECOLOR, matched)


@noinline
def _grow(rules: Ref, state: Ref, index: int, log: Ref) -> None:
    roots = state.pieces[index]
    if rules.extended:
        for source in range(rules.piece_count):
            if rules.pieces[index].sources >> source & 1:
                roots |= state.pieces[source]
        roots &= ~state.locked
    cell = random_cell(state, around(roots) & loose_tiles(state))
    if cell:
        put(rules, state, cell, rules.pieces[index].code)
        refresh_fixed(rules, state)
        note(rules, state, log, SPREAD, cell)


@inline
def _cascade(
    rules: Ref, state: Ref, matched: Plane, moved: Plane, to: int, log: Ref
) -> tuple[Plane, int]:
    """Run waves until the board is at rest. `moved` holds the move's cells, if there was a move.

    Returns the cells of any groups that the cap on waves left, and a bit for each damaged piece.
    """
    wave, capped, damaged = 0, False, 0
    while True:
        if capped:
            note(rules, state, log, BURN, fuses(state))
            state.kind &= ~fuses(state)
            state.capped += 1
        else:
            wave += 1
            note_wave(log, wave)
            damaged |= run_wave(rules, state, wave, matched, moved, to, log)
            moved = nothing(moved)
        settle(rules, state, log)
        if rules.extended and rules.collapses:
            matched = nothing(matched)
        else:
            matched = in_groups(rules, visible_colors(rules, state))
        if capped or not (matched or (rules.has_kinds and fuses(state))):
            state.combo, state.max_combo = wave, max(wave, state.max_combo)
            return matched, damaged
        if wave == rules.max_waves:
            capped = True
            note_wave(log, 0)


@inline
def _move_and_cascade(rules: Ref, state: Ref, move: int, log: Ref) -> tuple[Plane, int]:
    source, to = move & SPOT_MASK, move >> SPOT_BITS & SPOT_MASK
    moved = cell_at(state.fixed, source) | cell_at(state.fixed, to)
    state.color = trimmed(rules, state.color)
    if rules.extended and move == _OPENING:
        matched, moved = in_groups(rules, visible_colors(rules, state)), nothing(moved)
    elif rules.extended and source == to:
        note(rules, state, log, TAP, moved)
        matched, moved = tapped(rules, state, moved)
    else:
        carry(rules, state, exchanged, moved, moved)
        note_swap(log, source, to)
        matched = in_groups(rules, visible_colors(rules, state))
    return _cascade(rules, state, matched, moved, to, log)


@inline
def _is_simple(rules: Ref) -> bool:
    """Whether a level has only plain tiles, of up to seven even colours, that pour in."""
    if rules.piece_count or rules.takes_damage or rules.falling_count or rules.carries_layers:
        return False
    is_plain = rules.pours and not (rules.has_kinds or rules.weighted or rules.has_planned_spawns)
    return bool(is_plain and rules.min_match <= 3 and rules.colors <= 7)


@inline
def _simple_cascade(rules: Ref, state: Ref, move: int) -> tuple[Plane, int]:
    """A second copy of the same code, from which the compiler drops what `_is_simple` rules out.

    What remains makes no calls, so the board stays in registers.
    """
    return _move_and_cascade(rules, state, move, view(0, LOG))


@inline
def _goals_met(rules: Ref, state: Ref) -> bool:
    needed = 0
    for index in range(rules.goal_count):
        needed |= still_needed(state, rules.goals[index])
    return needed == 0


@inline
def _wins(rules: Ref, state: Ref, log: Ref) -> bool:
    """End the game if its goals are met."""
    if not (rules.goal_count and _goals_met(rules, state)):
        return False
    state.outcome = WON
    bonus = rules.move_bonus * max(0, state.move_limit - state.moves_played)
    if rules.extended:
        bonus = min(bonus, HIGHEST_SCORE - state.score)
    state.score += bonus
    note_score(log, bonus)
    return True


@inline
def _end_turn(rules: Ref, state: Ref, damaged: int, log: Ref) -> None:
    if rules.extended and rules.has_timers:
        timed = nonzero(state.timers)
        state.timers = decrement(state.timers, timed)
        note(rules, state, log, TICK, timed)
        if timed & ~nonzero(state.timers):
            state.outcome = EXPLODED
            return
    for index in range(rules.piece_count):
        if rules.pieces[index].spreads and not damaged >> index & 1:
            _grow(rules, state, index, log)
    if state.moves_played == state.move_limit:
        state.outcome = OUT_OF_MOVES
    elif not find_moves(rules, state):
        _shuffle(rules, state, log)


@entry
def play(rules: Ref, state: Ref, move: int, log_address: int) -> int:
    log = view(log_address, LOG)
    is_turn = move != _OPENING if rules.extended else True
    state.moves_played += is_turn
    state.extra_work = 0
    if not rules.extended and not log_address and _is_simple(rules):
        matched, damaged = _simple_cascade(rules, state, move)
    else:
        matched, damaged = _move_and_cascade(rules, state, move, log)
    note_wave(log, 0)
    if matched:
        _break_groups(rules, state, matched, log)
    if not _wins(rules, state, log) and is_turn:
        _end_turn(rules, state, damaged, log)
    return 0


@inline
def _place_start_specials(rules: Ref, state: Ref) -> None:
    for index in range(rules.start_specials.length):
        kind = scripted(rules, rules.start_specials, index) >> KIND_SHIFT
        cell = random_cell(state, loose_plain_tiles(state) & ~nonzero(state.timers))
        state.kind = assigned(state.kind, cell, kind)
        if rules.boosters or kind == RAINBOW:
            state.color &= ~cell


@entry
def start(rules: Ref, state: Ref, seed: np.uint64) -> int:
    copy(state, rules.authored)
    state.rng = seed
    refresh_fixed(rules, state)
    if rules.random and deal(rules, state, rules.random, False, True) == FAILED:
        return 1
    if rules.extended:
        _place_start_specials(rules, state)
        if rules.starts_cascade and in_groups(rules, visible_colors(rules, state)):
            # By address, so that the waves are not compiled a second time.
            kernel_table.play(view(rules.kernel_table, KERNEL_TABLE), state, _OPENING, 0)
            state.combo = state.max_combo = state.capped = 0
            if state.outcome == WON:
                return 0
    if not find_moves(rules, state):
        _shuffle(rules, state, view(0, LOG))
    return 0


@entry
def resample_hidden(rules: Ref, state: Ref, seed: np.uint64) -> int:
    state.rng = seed
    state.script_at = rules.script_length
    if rules.extended:
        for column in range(width(state.fixed)):
            state.queue_at[column] = rules.queues[column].length
    return 0
