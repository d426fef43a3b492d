"""How good tap positions and moves look, as the slots of `_core.kernel_table`."""

from typing import Any

import numpy as np

from tilelab._core.bits import highest_bit, lowest_bit
from tilelab._core.cells import equal_to, first_by_columns, first_spot, flood
from tilelab._core.jit import entry, inline, noinline
from tilelab._core.kernel_table import PLAYING, WON
from tilelab._core.planes import Plane, columns_used, count, layer, nonzero, nothing, width
from tilelab._core.rng import mix
from tilelab._core.structs import Layout, Ref, local, view
from tilelab._tap.board import (
    candidates,
    color_of,
    fingerprint,
    joins,
    region_at,
    take_census,
    without,
)
from tilelab._tap.crowding import CROWDS, NICHES, admit, crowding, full_penalty
from tilelab._tap.hash_cache import HASH_CACHE, MISSING, get, put
from tilelab._tap.network import (
    PARTS,
    accumulator_layout,
    evaluate,
    evaluate_afresh,
    new_accumulator,
)
from tilelab._tap.scoring import end_points, most_points, points
from tilelab._tap.state import CENSUS, COLOR_DIGITS, SAMEGAME
from tilelab._tap.turn import outcome_of
from tilelab._tap.variants import COLOR_MASK, HOARDING
from tilelab._tap.vectors import column_bits

#: Above any score.
_WIN = 1 << 23

#: Running sums of the columns' hashes, with a spare column at each side.
_COLUMN_SUMS = Layout("TapColumnSums", {"before": (np.uint64, 32 + 3)})

#: What `expand` keeps in an expansion's scratch memory.
SCRATCH = Layout(
    "TapScratch",
    {
        "changes": HASH_CACHE,  # what moves did to the rank
        "prospects": HASH_CACHE,  # of boards
        "crowds": CROWDS,
        "last_accumulator": accumulator_layout(
            32
        ),  # of the latest parent, which is much like the next
    },
)

#: With fewer tiles than this, every move is looked at.
_ENDGAME = 24
#: With more other tiles than this, none of a hoarded colour is taken.
_TOO_EARLY = 90

#: By how many points a move's note must promise to pass the cutoff.
_MARGIN = 15
#: The points that `_regret` takes off.
_LOST_BONUS = 500


@noinline
def _prospect(rules: Ref, tiles: Plane) -> int:
    """The points that the network expects from a board with a move."""
    census = local(CENSUS)
    take_census(rules, tiles, census)
    return evaluate_afresh(rules, tiles, census, 0, new_accumulator(tiles)) // PARTS


@entry
def key(rules: Ref, state: Ref) -> Any:
    return np.int64(fingerprint(state.tiles))


@entry
def bound(rules: Ref, state: Ref) -> int:
    return int(state.score + most_points(rules, state.tiles))


@entry
def value(rules: Ref, state: Ref) -> int:
    if state.outcome == PLAYING:
        return int(state.score + _prospect(rules, state.tiles))
    return int(state.score + _WIN * (state.outcome == WON))


@entry
def rate(rules: Ref, state: Ref, move: int, word: Any) -> int:
    group = region_at(state.tiles, move)
    tiles = without(state.tiles, group)
    gain, outcome = points(rules, count(group)), outcome_of(rules, tiles)
    if outcome == PLAYING:
        return gain + _prospect(rules, tiles)
    return gain + end_points(rules, tiles) + _WIN * (outcome == WON)


@inline
def _sum_columns(tiles: Plane, sums: Ref) -> None:
    running = sums.before[0] = sums.before[1] = np.uint64(0)
    for column in range(width(tiles)):
        digits = np.uint64(0)
        for digit in range(COLOR_DIGITS):
            digits = digits * np.uint64(65537) + np.uint64(column_bits(layer(tiles, digit), column))
        running += mix(digits)
        sums.before[column + 2] = running
    sums.before[width(tiles) + 2] = running


@inline
def _surroundings(group: Plane, sums: Ref, era: int) -> int:
    """A hash of a move, and of its columns and the two beside them."""
    used = columns_used(group)
    first, last = lowest_bit(used), highest_bit(used)
    nearby = sums.before[last + 3] - sums.before[first]
    move = column_bits(group, first) << 16 | first << 8 | era
    return int(np.int64(mix(nearby + np.uint64(move))))


@inline
def _regret(rules: Ref, census: Ref) -> int:
    """What a beam takes off for a colour that can never go. Self-play seldom clears a board, so
    the network underrates that loss."""
    spoilt = False
    for color in range(1, rules.colors + 1):
        spoilt |= 0 < census.of[color] < rules.min_group
    return _LOST_BONUS * PARTS if spoilt and rules.scoring == SAMEGAME else 0


@inline
def _hoard(rules: Ref, tiles: Plane, movable: Plane, variant: int) -> Plane:
    """The tiles that may not be taken in small groups: none, if that might leave no move."""
    saved = equal_to(tiles, variant & COLOR_MASK)
    others = count(nonzero(tiles) & ~saved)
    if variant & HOARDING and others > _ENDGAME and rules.min_group <= 2 and movable & ~saved:
        return saved
    return nothing(saved)


@entry
def expand(rules: Ref, state: Ref, expansion: Ref) -> int:
    """A child's stage is the tiles gone. Its rank is its score and prospect, less its crowding.

    Most moves are poor, and about as poor in every position of a beam that has the same columns
    around them. So the change in rank that each move made is noted, and a move that would miss the
    cutoff by that account is not even played.
    """
    tiles, variant = state.tiles, expansion.variant
    census, sums, niches = local(CENSUS), local(_COLUMN_SUMS), local(NICHES)
    accumulator = new_accumulator(tiles)
    scratch = view(expansion.scratch, SCRATCH)
    parent = view(scratch.last_accumulator, accumulator)
    take_census(rules, tiles, census)
    _sum_columns(tiles, sums)
    rank = state.score * PARTS + evaluate(rules, tiles, census, variant, parent, parent)
    rank -= _regret(rules, census)
    cautious = rank - _MARGIN * PARTS * rules.factor
    remaining = count(nonzero(tiles))

    joined_up, joined_right = joins(tiles)
    unseen = candidates(rules, tiles)
    hoard = _hoard(rules, tiles, unseen, variant)
    hoarded = count(hoard)
    if remaining - hoarded > _TOO_EARLY:
        unseen &= ~hoard
    found, unit = 0, full_penalty(rules, census)
    while unseen:
        group = flood(first_by_columns(unseen), joined_up, joined_right)
        unseen &= ~group
        size = count(group)
        if size < rules.min_group or (2 * size + 8 < hoarded and group & hoard):
            continue
        expansion.examined += 1
        stage = state.cleared + size
        cutoff, capacity = expansion.cutoffs[stage], expansion.capacities[stage]
        surroundings = _surroundings(group, sums, remaining >> 4)
        change = get(scratch.changes, surroundings)
        known = change != MISSING and remaining - size >= _ENDGAME
        if known and change <= cutoff - cautious:
            continue
        after = without(tiles, group)
        penalty = int(unit * crowding(scratch.crowds, after, variant, stage, capacity, niches))
        if known and change - penalty <= cutoff - cautious:
            continue

        score = state.score + points(rules, size)
        child = expansion.children[found]
        child.outcome = outcome_of(rules, after)
        if child.outcome == PLAYING:
            child.key = key = int(np.int64(fingerprint(after)))
            prospect = get(scratch.prospects, key)
            if prospect == MISSING:
                color = color_of(tiles, group)
                census.of[color] -= size
                prospect = evaluate(rules, after, census, variant, parent, accumulator)
                prospect -= _regret(rules, census)
                census.of[color] += size
                put(scratch.prospects, key, prospect)
            child.rank = score * PARTS + prospect
            put(scratch.changes, surroundings, child.rank - rank)
            child.rank -= penalty
            if child.rank <= cutoff or (capacity and not admit(scratch.crowds, niches, key, score)):
                continue
        else:
            child.rank = score + end_points(rules, after)
        child.move, child.stage = first_spot(group), stage
        found += 1
    return found
