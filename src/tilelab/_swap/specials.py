"""Which special each group makes, and where."""

from tilelab._core.bits import count_bits
from tilelab._core.cells import assigned, bottom_left_spot, cell_at
from tilelab._core.jit import inline, noinline
from tilelab._core.planes import Plane, columns_used, count, down, heights_used, left, nothing
from tilelab._core.structs import Ref
from tilelab._swap.layout import BOMB, COLUMN_LASER, PLAIN, RAINBOW, ROW_LASER, loose_plain_tiles
from tilelab._swap.matching import first_group, like_neighbours, runs


@inline
def _kind_for(rules: Ref, group: Plane, joined_up: Plane, joined_right: Plane) -> int:
    size = count(group)
    if size < 4:
        return PLAIN
    if size == 4:  # under either rule, too few for anything but a laser
        is_wide = count_bits(columns_used(group)) > count_bits(heights_used(group))
        return COLUMN_LASER if is_wide else ROW_LASER
    if rules.region:
        return RAINBOW if size >= 7 else BOMB
    upright, level = runs(joined_up & group, joined_right & group, 5)
    return RAINBOW if upright | level else BOMB


@noinline
def _from_groups(
    rules: Ref, state: Ref, seeds: Plane, joined_up: Plane, joined_right: Plane, swapped: Plane
) -> Plane:
    made = nothing(state.kind)
    while seeds:
        group = first_group(seeds, joined_up, joined_right)
        seeds &= ~group
        kind = _kind_for(rules, group, joined_up, joined_right)
        places = group & loose_plain_tiles(state)
        if places & swapped:
            places &= swapped
        if kind != PLAIN and places:
            made = assigned(made, cell_at(places, bottom_left_spot(places)), kind)
    return made


@inline
def new_specials(rules: Ref, state: Ref, matched: Plane, swapped: Plane) -> Plane:
    """The kinds of the specials that this wave's groups make, each in its cell."""
    joined_up, joined_right = like_neighbours(state.color)
    seeds = matched
    if not rules.region:
        upright, level = runs(joined_up, joined_right, 3)
        joined_up &= upright
        joined_right &= level
        # Most waves hold only plain threes: look no further unless runs cross or reach four.
        seeds = (upright & level) | (joined_up & down(joined_up) & down(down(joined_up)))
        seeds |= joined_right & left(joined_right) & left(left(joined_right))
    if not seeds:
        return nothing(state.kind)
    return _from_groups(rules, state, seeds, joined_up, joined_right, swapped)
