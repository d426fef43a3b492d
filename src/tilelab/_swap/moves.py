"""Legal moves: finding them all at once, listing them, and picking one."""

from typing import Any

import numpy as np

from tilelab._core.bits import either, lowest_bit, without_lowest
from tilelab._core.cells import cell_at, equal_to, first_spot, holds, nth_spot
from tilelab._core.jit import cold, entry, inline, noinline
from tilelab._core.kernel_table import ILLEGAL, NO_SPOT
from tilelab._core.planes import Plane, count, down, left, nothing, right, up, width, word
from tilelab._core.rng import scale
from tilelab._core.structs import Ref
from tilelab._swap.matching import alike, in_groups, like_neighbors
from tilelab._swap.state import (
    RAINBOW,
    SPOT_BITS,
    SPOT_MASK,
    loose_plain_tiles,
    loose_specials,
    movable,
    trimmed,
    visible_colors,
)
from tilelab._swap.taps import listed_taps, random_tap


@inline
def exchanged(rules: Ref, numbers: Plane, pair: Plane, _: Plane) -> Plane:
    """The numbers, with those in two neighbouring cells exchanged. It is a step for `carry`."""
    vertical = (numbers ^ down(numbers)) & (pair & down(pair))
    horizontal = (numbers ^ left(numbers)) & (pair & left(pair))
    return numbers ^ (vertical | up(vertical) | horizontal | right(horizontal))


@inline
def _joins_three(ahead: Plane, one_side: Plane, other_side: Plane, may_bend: Plane) -> Plane:
    """The tiles that a step brings between two like tiles, given where those lie."""
    return (one_side & other_side) | (ahead & (one_side | other_side) & may_bend)


@inline
def _swaps_making_three(region: bool, color: Plane) -> tuple[Plane, Plane]:
    """A tile that steps to a neighbouring cell meets three others: one ahead and one each side.

    It makes three if two of those are like it, or if one is and already has a like neighbour.
    Under the line rule, only straight arrangements count.
    """
    like_up, like_right = like_neighbors(color)
    like_down, like_left = up(like_up), right(like_right)
    may_bend = nothing(like_up)
    if region:
        like_up = like_down = like_left = like_right = like_up | like_down | like_left | like_right
        may_bend = ~may_bend

    beside = left(color)
    two_up, two_right = alike(color, down(down(color))), alike(color, left(beside))
    up_right, down_right = alike(color, down(beside)), alike(color, up(beside))
    two_down, two_left = up(up(two_up)), right(right(two_right))
    down_left, up_left = up(right(up_right)), down(right(down_right))

    pair_right, pair_left = left(like_right), right(like_left)
    rising = _joins_three(two_up, up_left, up_right, may_bend) | (two_up & down(down(like_up)))
    rising |= (up_left & down(pair_left)) | (up_right & down(pair_right))
    sinking = _joins_three(two_down, down_left, down_right, may_bend)
    sinking |= (two_down & up(up(like_down))) | (down_left & up(pair_left))
    sinking |= down_right & up(pair_right)

    pair_up, pair_down = down(like_up), up(like_down)
    rightward = _joins_three(two_right, up_right, down_right, may_bend)
    rightward |= (two_right & left(pair_right)) | (up_right & left(pair_up))
    rightward |= down_right & left(pair_down)
    leftward = _joins_three(two_left, up_left, down_left, may_bend) | (two_left & right(pair_left))
    leftward |= (up_left & right(pair_up)) | (down_left & right(pair_down))
    return rising | down(sinking), rightward | left(leftward)


@inline
def _swaps_making_squares(color: Plane) -> tuple[Plane, Plane]:
    """A tile steps into the one cell that three like it leave open in a 2×2."""
    like_up, like_right = like_neighbors(color)
    like_down, like_left = up(like_up), right(like_right)
    two_up, two_right = alike(color, down(down(color))), alike(color, left(left(color)))
    up_right, down_right = alike(color, down(left(color))), alike(color, up(left(color)))
    down_left, up_left = up(right(up_right)), down(right(down_right))

    rising = (up_left & down(down(like_left))) | (up_right & down(down(like_right)))
    sinking = (down_left & up(up(like_left))) | (down_right & up(up(like_right)))
    rightward = (up_right & left(left(like_up))) | (down_right & left(left(like_down)))
    leftward = (up_left & right(right(like_up))) | (down_left & right(right(like_down)))
    vertical = (rising & two_up) | (down(sinking) & up(two_up))
    return vertical, (rightward & two_right) | (left(leftward) & right(two_right))


@cold
def _confirmed(rules: Ref, color: Plane, swaps: Plane, vertical: bool) -> Plane:
    """Those of `swaps` that make a group, found by trying each."""
    untried = swaps
    while untried:
        cell = cell_at(swaps, first_spot(untried))
        untried ^= cell
        pair = cell | (up(cell) if vertical else right(cell))
        if not in_groups(rules, exchanged(rules, color, pair, pair)):
            swaps ^= cell
    return swaps


@inline
def find_moves(rules: Ref, state: Ref) -> bool:
    """Store the legal moves of a board that is at rest, and say whether there is one."""
    color = visible_colors(rules, state)
    if rules.extended and rules.collapses:
        regions = in_groups(rules, color) & ~state.fixed
        state.taps = (regions | loose_specials(state)) & ~state.iced
        return bool(state.taps)
    if rules.colors <= 7 and not rules.region:  # the usual case gets a leaner copy
        vertical, horizontal = _swaps_making_three(False, trimmed(rules, color))
    else:
        vertical, horizontal = _swaps_making_three(rules.region, color)
    if rules.extended and rules.square:
        upright, level = _swaps_making_squares(color)
        vertical, horizontal = vertical | upright, horizontal | level
    loose = movable(rules, state)
    vertical &= loose & down(loose)
    horizontal &= loose & left(loose)
    if rules.min_match > 3:
        vertical = _confirmed(rules, color, vertical, True)
        horizontal = _confirmed(rules, color, horizontal, False)
    if rules.has_kinds:
        special = loose_specials(state)
        rainbow, plain = special & equal_to(state.kind, RAINBOW), loose_plain_tiles(state)
        if rules.extended and rules.boosters:  # they swap with anything, as a rainbow with a tile
            rainbow, plain, state.taps = special, loose, special & ~state.iced
        vertical |= (special & down(special)) | (rainbow & down(plain)) | (plain & down(rainbow))
        horizontal |= (special & left(special)) | (rainbow & left(plain)) | (plain & left(rainbow))
    if rules.extended:
        vertical &= ~(state.iced | down(state.iced))
        horizontal &= ~(state.iced | left(state.iced))
    state.vertical_swaps, state.horizontal_swaps = vertical, horizontal
    if rules.extended:
        return bool(vertical | horizontal | state.taps)
    return bool(vertical | horizontal)


@inline
def reversible(state: Ref) -> tuple[Plane, Plane]:
    """The swaps of two specials other than rainbows, which differ by direction."""
    both = loose_specials(state) & ~equal_to(state.kind, RAINBOW)
    return both & down(both) & state.vertical_swaps, both & left(both) & state.horizontal_swaps


@inline
def swap_code(spot: int, vertical: bool, reverse: bool, plane_width: int) -> int:
    first = spot + vertical
    second: int = either(vertical, spot, spot + plane_width)
    return second | first << SPOT_BITS if reverse else first | second << SPOT_BITS


@noinline
def _list(swaps: Plane, vertical: bool, reverse: bool, out: Any, used: int) -> int:
    for at in range(width(swaps) * width(swaps) // 64):
        spots = word(swaps, at)
        while spots and used < len(out):
            out[used] = swap_code(at * 64 + lowest_bit(spots), vertical, reverse, width(swaps))
            used += 1
            spots = without_lowest(spots)
    return used


@entry
def legal(rules: Ref, state: Ref, out: Any) -> int:
    used = _list(state.vertical_swaps, True, False, out, 0)
    used = _list(state.horizontal_swaps, False, False, out, used)
    vertical, horizontal = reversible(state)
    if vertical | horizontal:
        used = _list(horizontal, False, True, out, _list(vertical, True, True, out, used))
    if rules.extended:
        taps = listed_taps(rules, state)
        while taps and used < len(out):
            spot = first_spot(taps)
            out[used], used, taps = spot | spot << SPOT_BITS, used + 1, taps ^ cell_at(taps, spot)
    return used


@entry
def encode(rules: Ref, state: Ref, source: int, target: int) -> int:
    lower, apart = min(source, target), abs(source - target)
    if lower != NO_SPOT and (apart == 1 or apart == width(state.fixed)):
        if holds(state.vertical_swaps if apart == 1 else state.horizontal_swaps, lower):
            return source | target << SPOT_BITS
    elif rules.extended and source > target == NO_SPOT and holds(state.taps, source):
        return source | source << SPOT_BITS
    return ILLEGAL


@entry
def end_of(rules: Ref, state: Ref, move: int, which: int) -> int:
    source, target = move & SPOT_MASK, move >> SPOT_BITS
    return source if which == 0 else NO_SPOT if source == target else target


@inline
def _nth_code(vertical: Plane, horizontal: Plane, index: int, reverse: bool) -> int:
    past_vertical = index - count(vertical)
    is_vertical = past_vertical < 0
    spot = nth_spot(
        either(is_vertical, vertical, horizontal), either(is_vertical, index, past_vertical)
    )
    return swap_code(spot, is_vertical, reverse, width(vertical))


@entry
def random_move(rules: Ref, state: Ref, chance: np.uint64) -> int:
    if rules.extended and rules.collapses:
        spot = random_tap(rules, state, chance)
        return spot | spot << SPOT_BITS
    forward = count(state.vertical_swaps) + count(state.horizontal_swaps)
    taps = count(state.taps) if rules.extended else 0
    index = scale(chance, forward + taps)
    if rules.has_kinds:
        vertical, horizontal = reversible(state)
        if vertical | horizontal:
            index = scale(chance, forward + taps + count(vertical) + count(horizontal))
            if index >= forward + taps:
                return _nth_code(vertical, horizontal, index - forward - taps, True)
    if rules.extended and index >= forward:
        spot = nth_spot(state.taps, index - forward)
        return spot | spot << SPOT_BITS
    return _nth_code(state.vertical_swaps, state.horizontal_swaps, index, False)
