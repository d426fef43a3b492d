"""How good tap positions and moves look, as the slots of `_core.machine`."""

from typing import Any

import numpy as np

from tilelab._core.bits import highest_bit, lowest_bit
from tilelab._core.cells import first_spot, flood
from tilelab._core.jit import entry, inline, kernel
from tilelab._core.machine import PLAYING, WON
from tilelab._core.planes import Plane, columns_used, count, layer, nonzero, width
from tilelab._core.records import Layout, Ref, local
from tilelab._core.rng import mix
from tilelab._tap.board import (
    any_cell,
    candidates,
    color_of,
    fingerprint,
    joins,
    region_at,
    take_census,
    without,
)
from tilelab._tap.kernels import outcome_of
from tilelab._tap.network import PARTS, foresee, new_reading, read_afresh
from tilelab._tap.scoring import end_points, points
from tilelab._tap.state import CENSUS, COLOR_DIGITS
from tilelab._tap.vectors import column_bits

#: Above any score.
_WIN = 1 << 23

#: Running sums of the columns' hashes, with a spare column at each side.
_COLUMN_SUMS = Layout("TapColumnSums", {"before": (np.uint64, 32 + 3)})

#: A note is a number in these low bits, under the high bits of the hash that it belongs to.
_NOTE_BITS = 28
_NOTES = 1 << 16
_NO_NOTE = -(1 << _NOTE_BITS)

#: With fewer tiles than this, no move is judged by how it did elsewhere.
_ENDGAME = 24


@kernel
def _prospect(rules: Ref, tiles: Plane) -> int:
    """The points that the network expects from a board with a move."""
    census = local(CENSUS)
    take_census(rules, tiles, census)
    return read_afresh(rules, tiles, census, 0, new_reading(tiles)) // PARTS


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
def _recall(expansion: Ref, shelf: int, subject: int) -> int:
    note = expansion.notes[shelf * _NOTES + (subject & _NOTES - 1)]
    if (note ^ subject) >> _NOTE_BITS:
        return _NO_NOTE
    return int((note & (1 << _NOTE_BITS) - 1) - (1 << _NOTE_BITS - 1))


@inline
def _remember(expansion: Ref, shelf: int, subject: int, number: int) -> None:
    stored = number + (1 << _NOTE_BITS - 1) & (1 << _NOTE_BITS) - 1
    expansion.notes[shelf * _NOTES + (subject & _NOTES - 1)] = subject & _NO_NOTE | stored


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
    return int(
        np.int64(mix(nearby + np.uint64(column_bits(group, first) << 16 | first << 8 | era)))
    )


@entry
def expand(rules: Ref, state: Ref, expansion: Ref) -> int:
    """A child's stage is the number of tiles gone, and its rank its score plus its prospect.

    Most moves are poor, and about as poor in every position of a beam that has the same columns
    around them. So the change in rank that each move made is noted, and a move that would miss the
    bar by a margin is not even played.
    """
    tiles, plan = state.tiles, expansion.style & 255
    census, sums = local(CENSUS), local(_COLUMN_SUMS)
    parent, reading = new_reading(tiles), new_reading(tiles)
    take_census(rules, tiles, census)
    _sum_columns(tiles, sums)
    rank = state.score * PARTS + read_afresh(rules, tiles, census, plan, parent)
    remaining = count(nonzero(tiles))
    margin = (expansion.style >> 8 & 1023) * PARTS * rules.factor

    joined_up, joined_right = joins(tiles)
    unseen = candidates(rules, tiles)
    found = 0
    while unseen:
        group = flood(any_cell(unseen), joined_up, joined_right)
        unseen &= ~group
        size = count(group)
        if size < rules.min_group:
            continue
        expansion.examined += 1
        stage = state.cleared + size
        bar = expansion.bars[stage]
        surroundings = _surroundings(group, sums, remaining >> 4)
        change = _recall(expansion, 0, surroundings)
        if change != _NO_NOTE and rank + change + margin <= bar and remaining - size >= _ENDGAME:
            continue

        after = without(tiles, group)
        score = state.score + points(rules, size)
        child = expansion.children[found]
        child.outcome = outcome_of(rules, after)
        if child.outcome == PLAYING:
            key = int(np.int64(fingerprint(after)))
            prospect = _recall(expansion, 1, key)
            if prospect == _NO_NOTE:
                color = color_of(tiles, group)
                census.of[color] -= size
                prospect = foresee(rules, after, census, plan, parent, reading)
                census.of[color] += size
                _remember(expansion, 1, key, prospect)
            child.rank = score * PARTS + prospect
            _remember(expansion, 0, surroundings, child.rank - rank)
            if child.rank <= bar:
                continue
            child.key, child.stage = key, stage
        else:
            child.rank = score + end_points(rules, after)
        child.move = first_spot(group)
        found += 1
    return found
