"""A tap position's children in a beam search, and their ranks. See docs/search.md.

Left alone, a beam fills with boards that are much alike, and all of them fail together. Two
penalties keep it varied:

- Moves in distant columns can be played in any order, and each order would take a place. So the
  beam keeps to a *focus*: the best move, and those in its columns or the two beside them.
- A board is cut into four strips, each strip's arrangement of the main colour is a *niche*, and a
  board loses rank for the boards that its bucket has already taken in its niches.
"""

import math

import numpy as np

from tilelab._core.bits import highest_bit, lowest_bit
from tilelab._core.cells import equal_to, first_by_columns, first_spot, flood
from tilelab._core.jit import entry, inline, noinline
from tilelab._core.kernel_table import PLAYING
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


#: What `expand` keeps in an expansion's scratch memory.
SCRATCH = Layout(
    "TapScratch",
    {
        "changes": HASH_CACHE,  # what moves did to the rank, by their surroundings
        "crowds": CROWDS,
        # The latest parent's: the next is much alike.
        "accumulator": network.accumulator_layout(32),
    },
)

#: Running sums of the columns' hashes, with a spare column at each side.
_COLUMN_SUMS = Layout("TapColumnSums", {"before": (np.uint64, 32 + 3)})

_MOVE = Layout(
    "TapMove",
    {
        "spot": np.int16,
        "size": np.int16,
        "change": np.int32,  # in rank, or MISSING
        "columns": np.uint32,
        "surroundings": np.int64,
    },
)

#: The position that is being expanded.
_PARENT = Layout(
    "TapParent",
    {
        "weights": np.int64,
        "variant": np.int64,
        "remaining": np.int64,  # tiles
        "prospect": np.int64,
        "census": CENSUS,
        "move_count": np.int64,
        "moves": (_MOVE, 32 * 32),
    },
)

#: With fewer tiles than this, every child is evaluated, and there is no focus.
_ENDGAME = 24
#: With more other tiles than this, none of a hoarded colour is taken.
_TOO_EARLY = 90
#: The points that a move outside the focus loses. It still gets into a bucket that has room.
OUT_OF_FOCUS = 500
#: The points that `_prospect` takes off.
_LOST_BONUS = 500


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
def _prospect(rules: Ref, tiles: Plane, parent: Ref, known: Ref, accumulator: Ref) -> int:
    """The network's figure for a board with `parent.census`, less the bonus if a colour can never
    go. Self-play seldom clears a board, so the network underrates that loss."""
    census, variant = parent.census, parent.variant
    prospect = network.evaluate(parent.weights, rules, tiles, census, variant, known, accumulator)
    spoilt = False
    for color in range(1, rules.colors + 1):
        spoilt |= 0 < census.of[color] < rules.min_group
    return prospect - _LOST_BONUS * PARTS * (spoilt and rules.scoring == SAMEGAME)


@inline
def _hoard(rules: Ref, tiles: Plane, movable: Plane, variant: int) -> Plane:
    """The tiles that may not be taken in small groups: none, if that might leave no move."""
    saved = equal_to(tiles, variant & COLOR_MASK)
    others = count(nonzero(tiles) & ~saved)
    if variant & HOARDING and others > _ENDGAME and rules.min_group <= 2 and movable & ~saved:
        return saved
    return nothing(saved)


@inline
def _list_moves(rules: Ref, tiles: Plane, parent: Ref, scratch: Ref) -> None:
    """Fill in the parent's moves, each with the change that it last made in such surroundings."""
    sums = local(_COLUMN_SUMS)
    _sum_columns(tiles, sums)
    joined_up, joined_right = board.joins(tiles)
    unseen = board.candidates(rules, tiles)
    hoard = _hoard(rules, tiles, unseen, parent.variant)
    hoarded = count(hoard)
    if parent.remaining - hoarded > _TOO_EARLY:
        unseen &= ~hoard
    listed = 0
    while unseen:
        group = flood(first_by_columns(unseen), joined_up, joined_right)
        unseen &= ~group
        size = count(group)
        if size >= rules.min_group and not (2 * size + 8 < hoarded and group & hoard):
            move = parent.moves[listed]
            move.spot, move.size, move.columns = first_spot(group), size, columns_used(group)
            move.surroundings = _surroundings(group, sums, parent.remaining >> 4)
            move.change = get(scratch.changes, move.surroundings)
            listed += 1
    parent.move_count = listed


@noinline
def _evaluate_move(rules: Ref, tiles: Plane, parent: Ref, move: Ref, scratch: Ref) -> None:
    """Set a move's change from the network, and note it. One that ends the game has none."""
    group = board.region_at(tiles, move.spot)
    after, census = board.without(tiles, group), parent.census
    if board.has_move(rules, after):
        accumulator, color = network.new_accumulator(tiles), board.color_of(tiles, group)
        known = view(scratch.accumulator, accumulator)
        census.of[color] -= move.size
        prospect = _prospect(rules, after, parent, known, accumulator)
        census.of[color] += move.size
        move.change = points(rules, move.size) * PARTS + prospect - parent.prospect
        put(scratch.changes, move.surroundings, move.change)


@inline
def _focus(rules: Ref, tiles: Plane, parent: Ref, scratch: Ref) -> int:
    """A bit for each column of the focus. Evaluates the moves that have no change yet."""
    columns, best = -1, MISSING
    for at in range(parent.move_count if parent.remaining > _ENDGAME else 0):
        move = parent.moves[at]
        if move.change == MISSING:
            _evaluate_move(rules, tiles, parent, move, scratch)
        if move.change > best:
            columns, best = move.columns, move.change
    return columns | columns << 1 | columns >> 1


@entry
def expand(rules: Ref, state: Ref, expansion: Ref) -> int:
    """A child's stage is the tiles gone. Its rank is its score and prospect, less its penalties.

    A move makes about the same change in rank in every position that has the same columns around
    it. So a child's rank is its parent's plus the noted change, and a move that would miss the
    cutoff is not even played. Errors do not add up, since the parent itself is evaluated.
    Self-play's buckets have no capacity, and it gets each child's exact rank.
    """
    tiles, variant, parent, niches = state.tiles, expansion.variant, local(_PARENT), local(NICHES)
    scratch, census = view(expansion.scratch, SCRATCH), parent.census
    known = view(scratch.accumulator, network.new_accumulator(tiles))
    board.take_census(rules, tiles, census)
    parent.weights, parent.variant = expansion.weights, variant
    parent.remaining = count(nonzero(tiles))
    parent.prospect = _prospect(rules, tiles, parent, known, known)
    _list_moves(rules, tiles, parent, scratch)
    expansion.examined += parent.move_count
    focus = _focus(rules, tiles, parent, scratch)

    rank, point = state.score * PARTS + parent.prospect, rules.factor * PARTS
    most = census.of[commonest(rules, census, 0, 0)]
    found, unit = 0, _PENALTY_TILES * 2 * most * point  # what a crowding of 1 costs
    for at in range(parent.move_count):
        move = parent.moves[at]
        stage = state.cleared + move.size
        cutoff, capacity = expansion.cutoffs[stage], expansion.capacities[stage]
        penalty = 0 if move.columns & focus else OUT_OF_FOCUS * point
        noted = move.change != MISSING and parent.remaining - move.size >= _ENDGAME
        if noted and rank + move.change - penalty <= cutoff:
            continue
        after = board.without(tiles, board.region_at(tiles, move.spot))
        child, score = expansion.children[found], state.score + points(rules, move.size)
        child.move, child.stage, child.outcome = move.spot, stage, outcome_of(rules, after)
        if child.outcome == PLAYING:
            if not (noted and capacity):
                _evaluate_move(rules, tiles, parent, move, scratch)
            penalty += int(unit * crowding(scratch.crowds, after, variant, stage, capacity, niches))
            child.rank = rank + move.change - penalty
            if child.rank <= cutoff:
                continue
            child.key = key = int(np.int64(board.fingerprint(after)))
            if capacity and not admit(scratch.crowds, niches, key, score):
                continue
        else:
            child.rank = score + end_points(rules, after)
        found += 1
    return found
