"""What groups and the end of a tap game score, and the most that a position can still give."""

from tilelab._core.jit import inline, noinline
from tilelab._core.planes import Plane
from tilelab._core.structs import Ref, local
from tilelab._tap.board import take_census
from tilelab._tap.state import CENSUS, POPSTAR, SAMEGAME


@inline
def points(rules: Ref, size: int) -> int:
    """The score of a group."""
    return int(rules.factor * (size - rules.offset) * (size - rules.offset))


@inline
def _leftover_points(rules: Ref, leftovers: Ref) -> int:
    remaining = penalty = 0
    for color in range(1, rules.colors + 1):
        tiles = leftovers.of[color]
        remaining += tiles
        penalty += (tiles - 2) * (tiles - 2) if tiles else 0
    if rules.scoring == SAMEGAME:
        return -penalty if remaining else 1000
    if rules.scoring == POPSTAR and remaining < 10:
        return 2000 - 20 * remaining * remaining
    return 0


@noinline
def end_points(rules: Ref, tiles: Plane) -> int:
    """The bonus or penalty of a game that ends on this board."""
    census = local(CENSUS)
    take_census(rules, tiles, census)
    return _leftover_points(rules, census)


@inline
def most_points(rules: Ref, tiles: Plane) -> int:
    """No line from this board gains more.

    At best a colour goes in one group, since merging groups of two or more never loses points, or
    else tile by tile where that is allowed. A colour with too few tiles for a group stays for
    good, and further leftovers never make the end score more.
    """
    census = local(CENSUS)
    take_census(rules, tiles, census)
    total = 0
    for color in range(1, rules.colors + 1):
        size = census.of[color]
        if size >= rules.min_group:
            one_by_one = size * points(rules, 1) if rules.min_group == 1 else 0
            total += max(points(rules, size), one_by_one)
            census.of[color] = 0
    return total + _leftover_points(rules, census)
