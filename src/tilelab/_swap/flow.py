"""Falling along chains that turn, rise or pass through portals, one occupant at a time."""

from tilelab._core.cells import assigned, cell_at, first_spot, holds, number_at
from tilelab._core.jit import inline, noinline
from tilelab._core.log import FALL
from tilelab._core.planes import Plane, nonzero, nothing
from tilelab._core.structs import Ref, present
from tilelab._swap.log import note
from tilelab._swap.state import BLOCK, carry_rest, movable


@inline
def _moved(rules: Ref, numbers: Plane, source: Plane, target: Plane) -> Plane:
    return assigned(numbers & ~source, target, number_at(numbers, source))


@noinline
def drop_along_chains(rules: Ref, state: Ref, log: Ref) -> Plane:
    """Let everything fall to the far end of its segment, and return the cells left empty."""
    fixed, color = state.fixed, state.color
    waiting = empty = left_empty = rules.playable & ~fixed & ~movable(rules, state)
    laden = nonzero(state.kind) | nonzero(state.layers[BLOCK]) | nonzero(state.timers)
    fallen = nothing(empty)
    while waiting:
        spot = target = first_spot(waiting)
        while spot >= 0 and not holds(fixed, spot):
            if holds(empty, spot):
                target = spot
            spot = rules.next[spot]
        spot = target
        while spot >= 0 and not holds(fixed, spot):
            source = cell_at(empty, spot)
            waiting &= ~source
            if not holds(empty, spot):
                landing = cell_at(empty, target)
                color = _moved(rules, color, source, landing)
                if holds(laden, spot):
                    carry_rest(rules, state, _moved, source, landing)
                left_empty, fallen = left_empty ^ (source | landing), fallen | source
                if present(log):
                    log.targets[spot] = target
                target = rules.previous[target]
            spot = rules.previous[spot]
    state.color = color
    note(rules, state, log, FALL, fallen)
    return left_empty


@noinline
def falling_straight(rules: Ref, state: Ref, cells: Plane) -> Plane:
    """Those of `cells` from which the rest of the segment runs down, with no portal."""
    straight, rest = rules.downward & ~rules.portal_entries, cells
    while rest:
        spot = first_spot(rest)
        cell = cell_at(rest, spot)
        rest ^= cell
        while spot >= 0 and holds(straight & ~state.fixed, spot):
            spot = rules.next[spot]
        if spot >= 0 and not holds(state.fixed, spot):
            cells ^= cell
    return cells
