"""Taps: on boosters, and where groups collapse, on regions too."""

import numpy as np

from tilelab._core.cells import around, cell_at, equal_to, first_spot, flood, nth_spot
from tilelab._core.jit import inline, noinline
from tilelab._core.planes import Plane, count, nonzero, nothing
from tilelab._core.rng import mix, scale
from tilelab._core.structs import Ref
from tilelab._swap.matching import like_neighbors
from tilelab._swap.state import BOMB, PROPELLER, RAINBOW, loose_specials, visible_colors

#: After so many cells that the list of legal moves leaves out, a random tap is taken from the list.
_REJECTIONS = 8


@inline
def _region(rules: Ref, state: Ref, cell: Plane) -> Plane:
    joined_up, joined_right = like_neighbors(visible_colors(rules, state))
    return flood(cell, joined_up, joined_right)


@inline
def _partner(state: Ref, cell: Plane) -> Plane:
    """The strongest special beside `cell`, if there is one."""
    near = around(cell) & loose_specials(state)
    best = near & equal_to(state.kind, RAINBOW)
    if not best:
        best = near & equal_to(state.kind, BOMB)
    if not best:
        best = near & ~equal_to(state.kind, PROPELLER)
    if not best:
        best = near
    return cell_at(best, first_spot(best)) if best else best


@inline
def tapped(rules: Ref, state: Ref, cell: Plane) -> tuple[Plane, Plane]:
    """The group that a tap takes, and the cells that count as swapped."""
    if not rules.collapses:
        return nothing(cell), cell
    if cell & nonzero(state.kind):
        return nothing(cell), cell | _partner(state, cell)
    return _region(rules, state, cell), cell


@noinline
def listed_taps(rules: Ref, state: Ref) -> Plane:
    """All taps that differ: any cell of a region will do, unless it is to hold a new special."""
    listed = state.taps & nonzero(state.kind)
    rest = state.taps ^ listed
    while rest:
        cell = cell_at(rest, first_spot(rest))
        region = _region(rules, state, cell)
        listed |= region & rest if count(region) >= rules.special_at else cell
        rest &= ~region
    return listed


@inline
def random_tap(rules: Ref, state: Ref, chance: np.uint64) -> int:
    """The spot of a listed tap, by rejection sampling, which floods far fewer regions."""
    for _ in range(_REJECTIONS):
        spot = nth_spot(state.taps, scale(chance, count(state.taps)))
        region = _region(rules, state, cell_at(state.taps, spot))
        if (count(region) >= rules.special_at) | (first_spot(region & state.taps) == spot):
            return spot
        chance = mix(chance)
    listed = listed_taps(rules, state)
    return nth_spot(listed, scale(chance, count(listed)))
