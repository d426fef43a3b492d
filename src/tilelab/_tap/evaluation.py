"""How good tap positions and moves look, as the slots of `_core.kernel_table`.

Left alone, a beam fills with boards that share one arrangement of the main colour, and all of
them fail if that cannot be gathered. So a board is cut into four strips, each strip's arrangement
is a *niche*, and a board loses rank for the boards that its bucket has already taken in its niches.
"""

import math
from typing import Any

import numpy as np

from tilelab._core.bits import highest_bit, lowest_bit
from tilelab._core.cells import equal_to, first_by_columns, first_spot, flood
from tilelab._core.jit import entry, inline, noinline
from tilelab._core.kernel_table import PLAYING, WON
from tilelab._core.planes import Plane, columns_used, count, layer, nonzero, nothing, width, word
from tilelab._core.rng import mix
from tilelab._core.structs import Layout, Ref, local, view
from tilelab._tap import board, network
from tilelab._tap.features import COLOR_MASK, HOARDING, commonest
from tilelab._tap.network import PARTS
from tilelab._tap.state import CENSUS, COLOR_DIGITS, SAMEGAME
from tilelab._tap.turn import end_points, outcome_of, points
from tilelab._tap.vectors import column_bits

#: A note is a number in these low bits, under the high bits of the hash that it belongs to.
_NOTE_BITS = 28
_PLACES = 1 << 15
MISSING = -(1 << _NOTE_BITS)

#: A small table of numbers by hash, in which a new entry replaces whatever is there.
HASH_CACHE = (np.int64, _PLACES)


@inline
def get(table: Ref, subject: int) -> int:
    note = table[subject & _PLACES - 1]
    number = (note & (1 << _NOTE_BITS) - 1) - (1 << _NOTE_BITS - 1)
    return MISSING if (note ^ subject) >> _NOTE_BITS else int(number)


@inline
def put(table: Ref, subject: int, number: int) -> None:
    stored = number + (1 << _NOTE_BITS - 1) & (1 << _NOTE_BITS) - 1
    table[subject & _PLACES - 1] = subject & MISSING | stored


_STRIPS = 4
#: With fewer tiles of the main colour than this, the board's outline stands in for them.
_FEW = 12
#: A niche as crowded as its bucket is large costs as much as this many tiles off the best group.
_PENALTY_TILES = 3
#: A narrow beam cannot afford variety, so every bucket counts as this much larger.
_SPARE_CAPACITY = 200
_STAGE_FACTOR = np.uint64(0x9E3779B97F4A7C15)

#: `sizes` is by niche. `scores` is by board: the best with which it has been admitted.
CROWDS = Layout("TapCrowds", {"sizes": HASH_CACHE, "scores": HASH_CACHE})
NICHES = Layout("TapNiches", {"hashes": (np.int64, _STRIPS), "sizes": (np.int64, _STRIPS)})


@inline
def crowding(
    crowds: Ref, tiles: Plane, variant: int, stage: int, capacity: int, niches: Ref
) -> float:
    """Fill in `niches`, and add up the roots of their shares of a bucket, if it has a capacity."""
    main = equal_to(tiles, variant & COLOR_MASK)
    cells = main if count(main) >= _FEW else nonzero(tiles)
    words = width(tiles) * width(tiles) // 64 // _STRIPS
    total = 0.0
    for strip in range(_STRIPS):
        hashed = np.uint64(stage * _STRIPS + strip) * _STAGE_FACTOR
        for at in range(strip * words, (strip + 1) * words):
            hashed = mix(hashed + word(cells, at))
        niches.hashes[strip] = np.int64(hashed)
        niches.sizes[strip] = max(0, get(crowds.sizes, niches.hashes[strip]))
        has_tiles = word(nonzero(tiles), strip * words) != 0
        total += math.sqrt(niches.sizes[strip] / (capacity + _SPARE_CAPACITY)) * has_tiles
    return total if capacity else 0.0


@inline
def admit(crowds: Ref, niches: Ref, key: int, score: int) -> bool:
    """Count a board in its niches, unless it has been there already with as good a score."""
    if get(crowds.scores, key) >= score:
        return False
    put(crowds.scores, key, score)
    for strip in range(_STRIPS):
        put(crowds.sizes, niches.hashes[strip], niches.sizes[strip] + 1)
    return True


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
        "last_accumulator": network.accumulator_layout(
            32
        ),  # of the latest parent: the next is much alike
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
    board.take_census(rules, tiles, census)
    return network.evaluate_afresh(rules, tiles, census, 0, network.new_accumulator(tiles)) // PARTS


@entry
def key(rules: Ref, state: Ref) -> Any:
    return np.int64(board.fingerprint(state.tiles))


@entry
def value(rules: Ref, state: Ref) -> int:
    if state.outcome == PLAYING:
        return int(state.score + _prospect(rules, state.tiles))
    return int(state.score + _WIN * (state.outcome == WON))


@entry
def rate(rules: Ref, state: Ref, move: int, word: Any) -> int:
    group = board.region_at(state.tiles, move)
    tiles = board.without(state.tiles, group)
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
    accumulator = network.new_accumulator(tiles)
    scratch = view(expansion.scratch, SCRATCH)
    parent = view(scratch.last_accumulator, accumulator)
    board.take_census(rules, tiles, census)
    _sum_columns(tiles, sums)
    rank = state.score * PARTS + network.evaluate(rules, tiles, census, variant, parent, parent)
    rank -= _regret(rules, census)
    cautious = rank - _MARGIN * PARTS * rules.factor
    remaining = count(nonzero(tiles))

    joined_up, joined_right = board.joins(tiles)
    unseen = board.candidates(rules, tiles)
    hoard = _hoard(rules, tiles, unseen, variant)
    hoarded = count(hoard)
    if remaining - hoarded > _TOO_EARLY:
        unseen &= ~hoard
    most = census.of[commonest(rules, census, 0, 0)]
    found, unit = 0, _PENALTY_TILES * 2 * most * rules.factor * PARTS  # what a crowding of 1 costs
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
        after = board.without(tiles, group)
        penalty = int(unit * crowding(scratch.crowds, after, variant, stage, capacity, niches))
        if known and change - penalty <= cutoff - cautious:
            continue

        score = state.score + points(rules, size)
        child = expansion.children[found]
        child.outcome = outcome_of(rules, after)
        if child.outcome == PLAYING:
            child.key = key = int(np.int64(board.fingerprint(after)))
            prospect = get(scratch.prospects, key)
            if prospect == MISSING:
                color = board.color_of(tiles, group)
                census.of[color] -= size
                prospect = network.evaluate(rules, after, census, variant, parent, accumulator)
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
