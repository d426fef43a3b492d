"""Groups, under the region rule and the line rule."""

from tilelab._core.cells import cell_at, first_spot, flood
from tilelab._core.jit import cold, inline
from tilelab._core.log import MATCH
from tilelab._core.planes import Plane, count, down, left, nonzero, nothing, right, up
from tilelab._core.structs import Ref
from tilelab._swap.log import note
from tilelab._swap.state import visible_colors


@inline
def alike(color: Plane, other: Plane) -> Plane:
    """The cells that have a colour, and the same one in `other`."""
    return nonzero(color) & ~nonzero(color ^ other)


@inline
def like_neighbors(color: Plane) -> tuple[Plane, Plane]:
    """The tiles whose colour is that of the tile above; those like the one on their right."""
    return alike(color, down(color)), alike(color, left(color))


@inline
def run_starts(like_above: Plane, like_right: Plane, length: int) -> tuple[Plane, Plane]:
    """The cells from which `length` like tiles run upward; those from which they run right."""
    for _ in range(length - 2):
        like_above &= down(like_above)
        like_right &= left(like_right)
    return like_above, like_right


@inline
def runs(like_above: Plane, like_right: Plane, length: int) -> tuple[Plane, Plane]:
    """The cells in vertical runs of `length` or more; those in horizontal runs."""
    vertical, horizontal = run_starts(like_above, like_right, length)
    for _ in range(length - 1):
        vertical |= up(vertical)
        horizontal |= right(horizontal)
    return vertical, horizontal


@inline
def square_sides(like_above: Plane, like_right: Plane) -> tuple[Plane, Plane]:
    """The two arguments, less the pairs that are no side of a 2×2 of one colour."""
    corners = like_above & like_right & left(like_above)
    return corners | right(corners), corners | up(corners)


@inline
def _in_pairs(like_above: Plane, like_right: Plane) -> Plane:
    return like_above | up(like_above) | like_right | right(like_right)


@inline
def _in_runs_of_three(like_above: Plane, like_right: Plane) -> Plane:
    """`runs`, from their middles outward, which takes one sideways step fewer."""
    vertical, horizontal = like_above & up(like_above), like_right & right(like_right)
    vertical |= up(vertical) | down(vertical)
    return vertical | horizontal | left(horizontal) | right(horizontal)


@inline
def _in_regions_of_three(like_above: Plane, like_right: Plane) -> Plane:
    """A region has three cells exactly when one of them has two like neighbours."""
    like_below, like_left = up(like_above), right(like_right)
    hubs = (like_above & like_below) | (like_left & like_right)
    hubs |= (like_above | like_below) & (like_left | like_right)
    vertical = up(hubs & like_above) | down(hubs & like_below)
    return hubs | vertical | right(hubs & like_right) | left(hubs & like_left)


@inline
def first_group(cells: Plane, joined_up: Plane, joined_right: Plane) -> Plane:
    """The group that holds the first of `cells` in reading order."""
    return flood(cell_at(cells, first_spot(cells)), joined_up, joined_right)


@cold
def _in_long_groups(rules: Ref, like_above: Plane, like_right: Plane) -> Plane:
    if not rules.region:
        vertical, horizontal = runs(like_above, like_right, rules.min_match)
        return vertical | horizontal
    found = nothing(like_above)
    candidates = _in_regions_of_three(like_above, like_right)
    while candidates:
        region = first_group(candidates, like_above, like_right)
        if count(region) >= rules.min_match:
            found |= region
        candidates &= ~region
    return found


@inline
def in_groups(rules: Ref, color: Plane) -> Plane:
    """Every cell of every group."""
    like_above, like_right = like_neighbors(color)
    if rules.min_match > 3:
        found = _in_long_groups(rules, like_above, like_right)
    elif rules.region:
        found = _in_regions_of_three(like_above, like_right)
    else:
        found = _in_runs_of_three(like_above, like_right)
    if rules.extended and (rules.square or rules.min_match == 2):
        if rules.square:
            like_above, like_right = square_sides(like_above, like_right)
        found |= _in_pairs(like_above, like_right)
    return found


@inline
def would_match(rules: Ref, same_color: Plane, cell: Plane) -> bool:
    """Whether a tile in `cell` would be in a group with the tiles of its colour."""
    same_color |= cell
    like_above, like_right = same_color & down(same_color), same_color & left(same_color)
    if rules.extended and rules.square:
        upright, level = square_sides(like_above, like_right)
        if _in_pairs(upright, level) & cell:
            return True
    if rules.region:
        return bool(count(flood(cell, like_above, like_right)) >= rules.min_match)
    if rules.min_match == 3:
        return bool(_in_runs_of_three(like_above, like_right) & cell)
    vertical, horizontal = runs(like_above, like_right, rules.min_match)
    return bool((vertical | horizontal) & cell)


@inline
def joins(rules: Ref, state: Ref) -> tuple[Plane, Plane]:
    """The tiles that a group would join to the one above; to the one on their right."""
    like_above, like_right = like_neighbors(visible_colors(rules, state))
    if rules.region:
        return like_above, like_right
    vertical, horizontal = runs(like_above, like_right, rules.min_match)
    if rules.extended and rules.square:
        upright, level = square_sides(like_above, like_right)
        vertical, horizontal = vertical | upright, horizontal | level
    return like_above & vertical, like_right & horizontal  # runs that only touch stay apart


@cold
def note_groups(rules: Ref, state: Ref, matched: Plane, log: Ref) -> None:
    """Note each group by itself."""
    joined_up, joined_right = joins(rules, state)
    while matched:
        group = first_group(matched, joined_up, joined_right)
        note(rules, state, log, MATCH, group)
        matched &= ~group
