"""Which special each group makes, and where."""

from tilelab._core.bits import count_bits
from tilelab._core.cells import assigned, bottom_left_spot, cell_at
from tilelab._core.jit import inline, noinline
from tilelab._core.planes import Plane, columns_used, count, heights_used, nothing
from tilelab._core.structs import Ref
from tilelab._swap.matching import first_group, like_neighbors, run_starts, runs, square_sides
from tilelab._swap.state import (
    BOMB,
    COLUMN_LASER,
    PLAIN,
    PROPELLER,
    RAINBOW,
    ROW_LASER,
    loose_plain_tiles,
    visible_colors,
)


@inline
def _kind_for(rules: Ref, group: Plane, joined_up: Plane, joined_right: Plane) -> int:
    if rules.region:
        size = count(group)
        rainbow, bomb = size >= rules.rainbow_at, size >= rules.bomb_at
        laser = size >= rules.laser_at
    else:
        joined_up, joined_right = joined_up & group, joined_right & group
        vertical, horizontal = run_starts(joined_up, joined_right, rules.rainbow_run)
        rainbow = bool(vertical | horizontal)
        vertical, horizontal = run_starts(joined_up, joined_right, rules.bomb_run)
        bomb, laser = bool(vertical) & bool(horizontal), True
        if rules.extended and not bomb:
            vertical, horizontal = run_starts(joined_up, joined_right, rules.laser_run)
            if not vertical | horizontal:  # so it is here for its square
                return PROPELLER
    if rainbow or bomb:
        return RAINBOW if rainbow else BOMB
    if not laser:
        return PLAIN
    is_wide = count_bits(columns_used(group)) > count_bits(heights_used(group))
    return COLUMN_LASER if is_wide else ROW_LASER


@noinline
def _from_groups(
    rules: Ref, state: Ref, seeds: Plane, joined_up: Plane, joined_right: Plane, moved: Plane
) -> Plane:
    made = nothing(state.kind)
    while seeds:
        group = first_group(seeds, joined_up, joined_right)
        seeds &= ~group
        kind = _kind_for(rules, group, joined_up, joined_right)
        places = group & loose_plain_tiles(state)
        if places & moved:
            places &= moved
        if kind != PLAIN and places:
            made = assigned(made, cell_at(places, bottom_left_spot(places)), kind)
    return made


@inline
def new_specials(rules: Ref, state: Ref, matched: Plane, moved: Plane) -> Plane:
    """The kinds of the specials that this wave's groups make, each in its cell."""
    joined_up, joined_right = like_neighbors(visible_colors(rules, state))
    seeds = matched
    if not rules.region:
        vertical, horizontal = runs(joined_up, joined_right, 3)
        if rules.extended:
            upright, level = square_sides(joined_up, joined_right)
        joined_up &= vertical
        joined_right &= horizontal
        # Most waves hold only plain threes: look no further unless runs cross or make a laser.
        tall, wide = run_starts(joined_up, joined_right, rules.laser_run)
        seeds = (vertical & horizontal) | tall | wide
        if rules.extended and rules.square:
            seeds, joined_up, joined_right = (
                seeds | level,
                joined_up | upright,
                joined_right | level,
            )
    if not seeds:
        return nothing(state.kind)
    return _from_groups(rules, state, seeds, joined_up, joined_right, moved)
