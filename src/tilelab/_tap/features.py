"""What the network sees of a board: two patterns for each tile, and a few counts.

Colours are told apart only by their role. The *main* colour is being saved for one large group,
and the *second* for another.

A *variant* is a number. Its lowest digits name the two colours that are favoured for saving (0 for
none), and the next says whether the first is hoarded. From bit 16, the search adds a number that
picks a row of noise, which distorts the network, so that another run takes another path.
"""

from functools import cache
from itertools import permutations

import numpy as np

from tilelab._core import planes
from tilelab._core.bits import count_bits, highest_bit
from tilelab._core.cells import equal_to
from tilelab._core.jit import inline
from tilelab._core.planes import Plane, Planes, down, left, nonzero, right, up
from tilelab._core.structs import Layout, Ref
from tilelab._tap.board import alike, joins, paired
from tilelab._tap.state import COLOR_DIGITS, COLOR_SLOTS
from tilelab._tap.vectors import at_or_below, column_bits, stack

COLOR_MASK = (1 << COLOR_DIGITS) - 1
HOARDING = 1 << 2 * COLOR_DIGITS

#: How far behind the best a choice of colours may be, in tiles of the main colour.
_MOST_DOUBT = 6


def variant_of(main: int, second: int, *, hoarding: bool) -> int:
    return main | second << COLOR_DIGITS | HOARDING * hoarding


def variants_for(census: list[int]) -> list[int]:
    """The most promising first: large colours to save, and different main ones before long."""
    counts = dict(enumerate(census, 1))
    ranking = sorted(counts, key=lambda color: -counts[color])

    def doubt(pair: tuple[int, int]) -> int:
        main, second = pair
        return 3 * [color for color in ranking if color != main].index(second) - counts[main]

    pairs = sorted(permutations(ranking, 2), key=doubt)
    pairs = [pair for pair in pairs if doubt(pair) <= doubt(pairs[0]) + _MOST_DOUBT]
    # A colour that is thinly spread cannot be gathered, so it is no use hoarding it.
    hoarding = 6 * max(census) >= sum(census)
    return [variant_of(*pair, hoarding=hoarding) for pair in pairs] or [0]


PATTERN_BITS = 12
MEASURES = 6
PRIZES = 4

#: A *fact* is a small count with a meaning, and has its own row of weights. These are the first
#: rows of each meaning.
_FACT_ROWS = 16
_MAIN, _SECOND, _OTHER, _STRAYS, _WIDTH, _RULES, FACTS = range(0, 7 * _FACT_ROWS, _FACT_ROWS)

#: Sums over a board with more tiles are scaled down to this many.
_FULL_BOARD = 225


@cache
def features_layout(width: int) -> Layout:
    return Layout(
        f"TapFeatures{width}",
        {
            "tiles": Planes(width, COLOR_DIGITS),
            "shapes": Planes(width, PATTERN_BITS),
            "settings": Planes(width, PATTERN_BITS),
            "measures": (np.float32, MEASURES),
            "prizes": (np.float32, PRIZES),  # the points of which the network predicts shares
            "shrink": np.float32,
            "facts": (np.int32, COLOR_SLOTS + 4),
            "fact_count": np.int32,
        },
    )


@inline
def commonest(rules: Ref, census: Ref, favoured: int, besides: int) -> int:
    """The colour with most tiles, where the favoured one counts half as much again."""
    best = 0
    for color in range(1, rules.colors + 1):
        weight = census.of[color] * (3 if color == favoured else 2) * (color != besides)
        best = max(best, weight << COLOR_DIGITS | color if weight else 0)
    return best & COLOR_MASK


@inline
def _at_or_above(cells: Plane) -> Plane:
    return cells | (planes.nothing(cells) - cells)


@inline
def _with_kin_in_reach(rules: Ref, tiles: Plane) -> Plane:
    """The tiles with another of their colour in the same column or the next."""
    found = planes.nothing(nonzero(tiles))
    for color in range(1, rules.colors + 1):
        cells = equal_to(tiles, color)
        holding, twice = planes.columns(cells), planes.columns(cells ^ planes.lowest(cells))
        found |= cells & (twice | left(holding) | right(holding))
    return found


@inline
def _describe_tiles(rules: Ref, tiles: Plane, main: Plane, second: Plane, out: Ref) -> None:
    """A tile's *shape* says where its colour lies nearby; its *setting*, what else does."""
    occupied = nonzero(tiles)
    above, beside = joins(tiles)
    grouped = paired(above, beside)
    single = occupied & ~grouped
    removable = grouped & ~main

    next_column = left(tiles)
    up_right, down_right = alike(tiles, down(next_column)), alike(tiles, up(next_column))
    up_left, down_left = down(right(down_right)), up(right(up_right))
    two_above = alike(tiles, down(down(tiles)))
    two_below = up(up(two_above))
    leap_up, leap_down = alike(tiles, down(down(next_column))), alike(tiles, up(up(next_column)))
    across_removable = two_above & ~above & down(removable)
    out.shapes = stack(
        single,
        # A single has no neighbour of its colour, so for it these four digits look further.
        above | single & two_above,
        up(above) | single & two_below,
        beside | single & (leap_up | down(down(right(leap_down)))),
        right(beside) | single & (leap_down | up(up(right(leap_up)))),
        up_right,
        down_right,
        up_left,
        down_left,
        across_removable | up(up(across_removable)),
        main,
        second,
    )

    can_drop = _at_or_above(removable)
    out.settings = occupied & stack(
        single,
        up_right | down_right | up_left | down_left | two_above | two_below,
        _with_kin_in_reach(rules, tiles),
        up(can_drop),
        left(can_drop) | right(can_drop),
        up(_at_or_above(main)),
        down(at_or_below(main)),
        left(main) | right(main),
        ~(left(occupied) & right(occupied)),
        # Two digits tell the heights 0, 1 to 2, 3 to 6, and higher apart.
        planes.block(occupied, -1, 0b1111110),
        planes.block(occupied, -1, ~0b111),
        main,
    )


@inline
def _longest_chain(cells: Plane, used: int) -> int:
    """The most of `cells` in a run of columns that each touch the next with one of them."""
    touching = planes.columns_used(cells & right(cells))
    longest = chain = 0
    for column in range(used):
        chain = (chain & -(touching >> column & 1)) + count_bits(column_bits(cells, column))
        longest = max(longest, chain)
    return longest


@inline
def _note_fact(out: Ref, meaning: int, number: int) -> None:
    out.facts[out.fact_count] = meaning + min(number, _FACT_ROWS - 1)
    out.fact_count += 1


@inline
def _prize(rules: Ref, size: int) -> int:
    excess = max(size - rules.offset, 0)
    return int(excess * excess)


@inline
def describe(rules: Ref, tiles: Plane, census: Ref, variant: int, out: Ref) -> None:
    """Fill in `out` for a board that is not empty."""
    main = commonest(rules, census, variant & COLOR_MASK, 0)
    second = commonest(rules, census, variant >> COLOR_DIGITS & COLOR_MASK, main)
    occupied = nonzero(tiles)
    main_cells, second_cells = equal_to(tiles, main), equal_to(tiles, second) & occupied
    out.tiles = tiles
    _describe_tiles(rules, tiles, main_cells, second_cells, out)

    used = highest_bit(planes.columns_used(occupied)) + 1
    mains, seconds = census.of[main], census.of[second]
    strays = mains - _longest_chain(main_cells, used)
    out.fact_count = 0
    _note_fact(out, _MAIN, mains)
    _note_fact(out, _SECOND, seconds)
    _note_fact(out, _STRAYS, strays)
    _note_fact(out, _WIDTH, used)
    _note_fact(out, _RULES, 4 * rules.scoring + min(rules.min_group, 4) - 1)
    others = other_prizes = 0
    for color in range(1, rules.colors + 1):
        if color != main and color != second:
            _note_fact(out, _OTHER, census.of[color])
            others += census.of[color]
            other_prizes += _prize(rules, census.of[color])

    out.shrink = _FULL_BOARD / max(mains + seconds + others, _FULL_BOARD)
    second_chain = _longest_chain(second_cells, used)
    for at, measure in enumerate((mains, seconds, others, strays, second_chain, used)):
        out.measures[at] = measure
    for at, prize in enumerate((_prize(rules, mains), _prize(rules, seconds), other_prizes, 500)):
        out.prizes[at] = prize
