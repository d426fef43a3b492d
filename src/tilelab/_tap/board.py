"""Groups and gravity on a tap board. `tiles` is a stack of planes: each cell's colour, or 0."""

from typing import Any

import numpy as np

from tilelab._core import planes
from tilelab._core.bits import lowest_bit
from tilelab._core.cells import cell_at, equal_to, first_by_columns, flood
from tilelab._core.jit import inline
from tilelab._core.planes import Plane, count, down, left, nonzero, right, up
from tilelab._core.rng import mix
from tilelab._core.structs import Ref
from tilelab._tap.state import COLOR_DIGITS

_ODD_FACTOR = np.uint64(0xD6E8FEB86659FD93)


@inline
def alike(tiles: Plane, others: Plane) -> Plane:
    """The cells where both hold a tile of the same colour."""
    return nonzero(tiles) & ~nonzero(tiles ^ others)


@inline
def joins(tiles: Plane) -> tuple[Plane, Plane]:
    """The tiles of the same colour as the one above, and as the one on the right."""
    return alike(tiles, down(tiles)), alike(tiles, left(tiles))


@inline
def paired(joined_up: Plane, joined_right: Plane) -> Plane:
    """The tiles that have a neighbour of their colour."""
    return joined_up | up(joined_up) | joined_right | right(joined_right)


@inline
def candidates(rules: Ref, tiles: Plane) -> Plane:
    """Whole regions, among which are all that can be tapped."""
    joined_up, joined_right = joins(tiles)
    return nonzero(tiles) if rules.min_group == 1 else paired(joined_up, joined_right)


@inline
def region_at(tiles: Plane, spot: int) -> Plane:
    joined_up, joined_right = joins(tiles)
    return flood(cell_at(joined_up, spot), joined_up, joined_right)


@inline
def color_of(tiles: Plane, group: Plane) -> int:
    color = 0
    for digit in range(COLOR_DIGITS):
        color |= int(bool(planes.layer(tiles, digit) & group)) << digit
    return color


@inline
def has_move(rules: Ref, tiles: Plane) -> bool:
    unseen = candidates(rules, tiles)
    if rules.min_group <= 2:
        return bool(unseen)
    joined_up, joined_right = joins(tiles)
    while unseen:
        region = flood(first_by_columns(unseen), joined_up, joined_right)
        if count(region) >= rules.min_group:
            return True
        unseen &= ~region
    return False


@inline
def without(tiles: Plane, group: Plane) -> Plane:
    """The board once a group has gone, tiles have dropped and empty columns have closed."""
    tiles, floor = tiles & ~group, planes.block(tiles, -1, 1)
    while True:
        occupied = nonzero(tiles)
        resting = occupied & ~(occupied + floor)  # the carry stops at a column's first gap
        if not occupied ^ resting:
            break
        tiles = (tiles & resting) | down(tiles & ~resting)
    while True:
        used = planes.columns_used(nonzero(tiles))
        if not used & (used + 1):
            return tiles
        before_gap = planes.block(tiles, (1 << lowest_bit(~used)) - 1, -1)
        tiles = (tiles & before_gap) | left(tiles & ~before_gap)


@inline
def take_census(rules: Ref, tiles: Plane, census: Ref) -> None:
    """Fill in `census`. Colour 0 stands for none, and has no tiles."""
    census.of[0] = 0
    for color in range(1, rules.colors + 1):
        census.of[color] = count(equal_to(tiles, color))


@inline
def fingerprint(tiles: Plane) -> Any:
    """A 64-bit hash of a board."""
    total = np.uint64(0)
    for digit in range(COLOR_DIGITS):
        chain = np.uint64(digit + 1)
        for at in range(planes.width(tiles) * planes.width(tiles) // 64):
            chain = (chain ^ planes.word(planes.layer(tiles, digit), at)) * _ODD_FACTOR
            chain ^= chain >> np.uint64(32)
        total = total * _ODD_FACTOR + chain
    return mix(total)
