"""Colouring cells so that no group forms: the deal, shuffles, and the end of a capped turn.

Stored records depend on every draw made here. docs/randomness.md gives their order.
"""

from functools import cache
from typing import Any

import numpy as np

from tilelab._core import kernel_table
from tilelab._core.cells import around, assigned, equal_to, first_by_columns, random_cell
from tilelab._core.jit import Emitter, cold, entry, inline, instruction, noinline
from tilelab._core.kernel_table import HEAD, KERNEL_TABLE
from tilelab._core.planes import Plane, Planes, count, down, left, nonzero, nothing, right, up
from tilelab._core.rng import below
from tilelab._core.structs import Layout, Ref, local, view
from tilelab._swap.matching import would_match
from tilelab._swap.moves import find_moves
from tilelab._swap.state import COLOR_SLOTS, movable, visible_colors

# How a deal can end, from worst to best.
FAILED, NO_MOVE, DEALT = range(3)

_ATTEMPTS = 48
_UNPLANTED_ATTEMPTS = 4
_PLANTING_TRIES = 128
#: A fill that fails, repairs included, takes about as long as this many waves for each cell.
_WORK_A_CELL = 3

#: The colours' weights. In a `finite` bag they are counts of tiles, and each is used once.
_BAG = Layout("SwapBag", {"finite": np.int64, "weights": (np.int32, COLOR_SLOTS)})


@inline
def _weight(bag: Ref, color: int, refused: int) -> int:
    """A colour's weight, or 0 if its bit in `refused` is set."""
    return int(bag.weights[color] & (refused >> color & 1) - 1)


@cold
def _heaviest_color(bag: Ref, refused: int) -> int:
    best = 0
    for color in range(1, COLOR_SLOTS):
        if _weight(bag, color, refused) > bag.weights[best]:
            best = color
    return best


@inline
def _pick_color(state: Ref, bag: Ref, refused: int) -> int:
    """A colour that is not refused, by weight; 0 if there is none."""
    total = 0
    for color in range(1, COLOR_SLOTS):
        total += _weight(bag, color, refused)
    if total == 0:
        return 0
    chance, picked = below(state, total), 1
    for color in range(1, COLOR_SLOTS):  # to the end: an early exit would be mispredicted
        chance -= _weight(bag, color, refused)
        picked += chance >= 0
    return picked


@inline
def _put(rules: Ref, state: Ref, bag: Ref, cell: Plane, color: int) -> bool:
    """Colour a blank cell, unless that makes a group or the bag has no such tile."""
    if bag.weights[color] == 0:
        return False
    is_free = False
    if rules.extended:
        is_free = rules.collapses or bool(cell & state.shelled)
    if not is_free and would_match(rules, equal_to(visible_colors(rules, state), color), cell):
        return False
    state.color = assigned(state.color, cell, color)
    bag.weights[color] -= bag.finite
    return True


@noinline
def _take_back(state: Ref, bag: Ref, cells: Plane) -> None:
    for color in range(1, COLOR_SLOTS if bag.finite else 0):
        bag.weights[color] += count(cells & equal_to(state.color, color))
    state.color &= ~cells


@cold
def _plant(rules: Ref, state: Ref, bag: Ref, free: Plane, loose: Plane) -> bool:
    """Try once to lay out a legal move: a group with a gap, and the missing tile beside the gap."""
    color = _pick_color(state, bag, 0)
    usable = free | equal_to(state.color, color)
    if rules.extended:
        usable, loose = usable & ~state.shelled, loose & ~state.iced
    if rules.extended and rules.collapses:  # the group is whole, as if its tile were in the gap
        gap = mover = random_cell(state, loose & usable)
        vertical = False
    else:
        gap = random_cell(state, loose & around(loose & usable))
        mover = random_cell(state, around(gap) & loose & usable)
        vertical = below(state, 2) == 0
    group = gap
    for _ in range(rules.min_match - 1):
        if rules.region:
            ends = around(group)
        else:
            ends = up(group) | down(group) if vertical else left(group) | right(group)
        cell = random_cell(state, ends & usable & ~(group | mover))
        if not cell:
            return False
        group |= cell
    blank = (group ^ gap | mover) & free
    while blank:
        cell = first_by_columns(blank)
        if not _put(rules, state, bag, cell, color):
            _take_back(state, bag, free)
            return False
        blank ^= cell
    return True


@inline
def _fill(rules: Ref, state: Ref, bag: Ref, free: Plane, checkered: bool) -> bool:
    """Colour the blank cells of `free` one by one. Where no colour fits, redo the neighbours.

    Two colours, or a bag that is mostly one, seldom work out by chance. A `checkered` fill gives
    alternate cells the heaviest colour first, since those cells never touch.
    """
    blank = free & ~nonzero(state.color)
    repairs = 2 * count(free) + 16
    while blank:
        first = blank & rules.checkerboard if checkered and blank & rules.checkerboard else blank
        cell = first_by_columns(first)
        refused = 0
        while True:
            color = _heaviest_color(bag, refused) if checkered else _pick_color(state, bag, refused)
            if color == 0:
                neighbors = around(cell) & free & ~blank
                repairs -= 1
                if repairs < 0 or not neighbors:
                    return False
                _take_back(state, bag, neighbors)
                blank |= neighbors
                refused = 0
            elif _put(rules, state, bag, cell, color):
                break
            else:
                refused |= 1 << color
        blank ^= cell
    return True


@cache
def _request_layout(width: int) -> Layout:
    fields = {"free": Planes(width), "permute": np.bool_, "needs_move": np.bool_}
    return Layout(f"SwapDealRequest{width}", fields)


@instruction
def _new_request(like: Any) -> tuple[Any, Emitter]:
    return local(_request_layout(like.width))  # type: ignore[no-any-return]


@inline
def deal(rules: Ref, state: Ref, free: Plane, permute: bool, needs_move: bool) -> int:
    """Colour `free` anew, by the level's weights or by permuting the colours that it holds.

    After NO_MOVE the board has no group, and no legal move. After FAILED it is as it was.
    """
    request = _new_request(free)
    request.free, request.permute, request.needs_move = free, permute, needs_move
    return int(
        kernel_table.deal(view(rules.kernel_table, KERNEL_TABLE), state, view(request, HEAD))
    )


@entry
def deal_cells(rules: Ref, state: Ref, given: Ref) -> int:
    request = view(given, _new_request(state.fixed))
    free, permute, needs_move = request.free, request.permute, request.needs_move
    loose = movable(rules, state) | (free & ~state.fixed)
    kept, result = state.color, FAILED
    bag = local(_BAG)
    bag.finite = permute
    for color in range(COLOR_SLOTS):
        bag.weights[color] = 0 if permute else rules.weights[color]
    for attempt in range(_ATTEMPTS):
        _take_back(state, bag, free)
        # Where moves are rare, waiting for one to appear by chance would take without bound.
        if result == NO_MOVE and attempt >= _UNPLANTED_ATTEMPTS:
            tries = 0
            while tries < _PLANTING_TRIES and not _plant(rules, state, bag, free, loose):
                tries += 1
            state.extra_work += tries
            if tries == _PLANTING_TRIES:
                continue
        if _fill(rules, state, bag, free, attempt % _UNPLANTED_ATTEMPTS == 3):
            if find_moves(rules, state) or not needs_move:
                return DEALT
            kept, result = state.color, NO_MOVE
        state.extra_work += _WORK_A_CELL * count(free)
    state.color = kept
    state.vertical_swaps = state.horizontal_swaps = nothing(free)
    return result
