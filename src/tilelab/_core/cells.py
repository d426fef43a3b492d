"""Sets of cells on planes: single cells, their order, neighbours and flood fill."""

from typing import Any

import numpy as np

from tilelab._core.bits import count_bits, either, highest_bit, lowest_bit, without_lowest
from tilelab._core.jit import inline, noinline
from tilelab._core.planes import (
    Plane,
    block,
    columns_used,
    count,
    depth,
    down,
    filled,
    heights_used,
    layer,
    left,
    lowest,
    nonzero,
    right,
    up,
    width,
    word,
)
from tilelab._core.rng import below
from tilelab._core.structs import Ref


@inline
def cell_at(like: Plane, spot: int) -> Plane:
    """The plane that holds just this spot."""
    return block(like, 1 << (spot // width(like)), 1 << (spot % width(like)))


@inline
def holds(cells: Plane, spot: int) -> bool:
    return bool(word(cells, spot >> 6) >> np.uint64(spot & 63) & np.uint64(1))


@inline
def equal_to(numbers: Plane, number: int) -> Plane:
    """The cells that hold `number`."""
    return ~nonzero(numbers ^ filled(numbers, number))


@inline
def number_at(numbers: Plane, cell: Plane) -> int:
    number = 0
    for digit in range(depth(numbers)):
        number |= bool(layer(numbers, digit) & cell) << digit
    return number


@inline
def assigned(numbers: Plane, cells: Plane, number: int) -> Plane:
    """The numbers, with `number` written in `cells`."""
    return (numbers & ~cells) | (filled(numbers, number) & cells)


@inline
def around(cells: Plane) -> Plane:
    """The neighbours of `cells`."""
    return up(cells) | down(cells) | left(cells) | right(cells)


@inline
def first_in_rows(cells: Plane, height_bits: int) -> int:
    """The spot of the leftmost cell in the one row named by `height_bits`."""
    column = lowest_bit(columns_used(cells & block(cells, -1, height_bits)))
    return int(column * width(cells) + lowest_bit(height_bits))


@inline
def first_spot(cells: Plane) -> int:
    """The first spot in reading order, of a plane that is not empty."""
    return first_in_rows(cells, 1 << highest_bit(heights_used(cells)))


@inline
def bottom_left_spot(cells: Plane) -> int:
    """The bottom-most, then leftmost spot, of a plane that is not empty."""
    return first_in_rows(cells, 1 << lowest_bit(heights_used(cells)))


@inline
def first_by_columns(cells: Plane) -> Plane:
    """The lowest cell of the leftmost column that has any."""
    used = columns_used(cells)
    return lowest(cells) & block(cells, used & -used, -1)


@inline
def nth_spot(cells: Plane, index: int) -> int:
    """The spot with `index` others before it: by columns, each from the bottom up."""
    found: Any = np.uint64(0)
    start = skip = 0
    for at in range(width(cells) * width(cells) // 64):
        bits = word(cells, at)
        found, start = either(index >= 0, bits, found), either(index >= 0, at * 64, start)
        skip = either(index >= 0, index, skip)
        index -= count_bits(bits)
    # Up to seven cells are skipped by selection, since a loop's end would be mispredicted.
    while skip >= 8:
        found, skip = without_lowest(found), skip - 1
    for stride in (1, 2, 4):
        further = found
        for _ in range(stride):
            further = without_lowest(further)
        found = either(skip & stride, further, found)
    return int(start + lowest_bit(found))


@noinline
def random_cell(generator: Ref, cells: Plane) -> Plane:
    """One of `cells`, each equally likely. It draws nothing if there are none."""
    return cell_at(cells, nth_spot(cells, below(generator, count(cells)))) if cells else cells


@inline
def flood(cells: Plane, joined_up: Plane, joined_right: Plane) -> Plane:
    """Everything connected to `cells`: breadth-first search, on all of the frontier at once.

    `joined_up` holds the cells connected to the one above; `joined_right`, to the one on the right.
    """
    while True:
        grown = cells | up(cells & joined_up) | (down(cells) & joined_up)
        grown |= right(grown & joined_right) | (left(grown) & joined_right)
        if not grown ^ cells:
            return cells
        cells = grown
