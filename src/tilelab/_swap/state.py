"""The structs of a swap game, and the sets of cells that follow from them.

The kernels know no piece by name. Each piece in play is a plane of cells and a PIECE that holds
its properties, and each of a cell's three slots has a stack of planes that counts its layers.

Version 2 levels have `extended` layouts. Code under `if rules.extended` is compiled only for them.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from tilelab._core.cells import assigned, equal_to
from tilelab._core.jit import inline
from tilelab._core.kernel_table import HEAD_FIELDS
from tilelab._core.planes import Plane, Planes, filled, nonzero
from tilelab._core.structs import Layout, Ref, view

#: Colours are numbered from 1; 0 is no colour.
COLOR_SLOTS = 10

#: A tile's `kind`. Further specials take the numbers after these.
PLAIN, ROW_LASER, COLUMN_LASER, BOMB, RAINBOW, SMALL_FUSE, LARGE_FUSE, PROPELLER = range(8)

FLOOR, BLOCK, COVER = range(3)

#: A tally is what a goal counts: the score, or from 1 the cleared tiles of a colour. Each piece
#: and each goal for specials has a tally after those.
SCORE = 0
#: The options of version 2 could otherwise make a score of any size.
HIGHEST_SCORE = 2**53

#: A move's code is `from | to << SPOT_BITS`. A tap has its cell as both.
SPOT_BITS = 10
SPOT_MASK = (1 << SPOT_BITS) - 1

#: An occupant's code is its colour, with its kind, its piece and its layers shifted by these.
#: It is a block if it has layers.
KIND_SHIFT, LAYERS_SHIFT, PIECE_SHIFT = 4, 8, 12

#: The codes of `refill`, and then of a level's other lists of cells, which may have any length.
SCRIPT = Layout("SwapScript", {"codes": (np.int32, 1 << 28)})

#: How a blast chooses its cells: by its stencil, or as the tiles of one colour.
BY_SHAPE, COMMONEST_COLOR, PARTNER_COLOR = range(3)

#: A list within the SCRIPT.
SPAN = Layout("SwapSpan", {"first": np.int32, "length": np.int32}, constant=True)

SPAWN_RULE = Layout(
    "SwapSpawnRule",
    {
        **dict.fromkeys(("code", "timer", "total", "most", "gap", "least", "percent"), np.int32),
        "columns": np.int64,  # a bit for each
    },
    constant=True,
)

PIECE = Layout(
    "SwapPiece",
    {
        **dict.fromkeys(("fixed", "exits", "spreads", "by_hit", "by_beside"), np.bool_),
        **dict.fromkeys(("by_cleared", "locks", "shell", "ice"), np.bool_),
        **dict.fromkeys(("declared", "endless", "stops_lasers"), np.bool_),
        **dict.fromkeys(("slot", "color", "rows", "cols"), np.int8),
        "becomes": SPAN,
        "sources": np.int32,  # a bit for each piece that it grows from, itself included
        "code": np.int32,  # of the block that it grows as
        "tally": np.int32,  # counts those removed; the next tally is that less those added
    },
    constant=True,
)

GOAL = Layout(
    "SwapGoal",
    {
        "tally": np.int64,
        "amount": np.int64,
        "worth": np.float64,
        "piece": np.int32,  # -1 if it counts no piece
        "shown_at": np.int32,  # its place among an observation's counts
    },
    constant=True,
)


class Variant(NamedTuple):
    """All that the layouts depend on. The kernels are compiled once for each variant."""

    width: int
    kinds: int
    blasts: int
    pieces: int
    #: Under the line rule, the runs that make a laser, a bomb and a rainbow.
    runs: tuple[int, int, int]
    extended: bool
    spawn_rules: int

    @property
    def tallies(self) -> int:
        return COLOR_SLOTS + self.kinds + 2 * self.pieces


@cache
def blast_layout(width: int) -> Layout:
    fields = {
        # Its area as columns of bits, with the centre at bit and column `width` - 1.
        "stencil": (np.uint32 if width == 16 else np.uint64, 2 * width),
        "chooses": np.int8,
        "chains": np.bool_,
        **dict.fromkeys(("rows", "columns", "targets"), np.int8),
        "fuse": np.int8,  # the kind that it leaves at its centre
        "tally": np.int8,  # counts the special that fires it; 0 for none
    }
    return Layout(f"SwapBlast{width}", fields, constant=True)


def _extended_rules(variant: Variant) -> dict[str, Any]:
    width = variant.width
    return {
        **dict.fromkeys(("square", "boosters", "collapses", "starts_cascade"), np.bool_),
        **dict.fromkeys(("has_timers", "has_carpet", "has_stoppers", "has_successors"), np.bool_),
        "flows": np.bool_,  # whether any chain is other than part of a column, from the top down
        "spawns_in_order": np.bool_,  # whether spawners must take their turns one by one
        **dict.fromkeys(("tile_points", "wave_bonus", "depth_bonus"), np.int32),
        **dict.fromkeys(("layer_points", "special_points"), np.int32),
        "special_at": np.int32,  # the least region that makes a special
        "start_specials": SPAN,
        "queues": (SPAN, width),
        "spawn_count": np.int32,
        "spawns": (SPAWN_RULE, variant.spawn_rules),
        "flow": Planes(width, 3),  # 1 is down
        **dict.fromkeys(("downward", "portal_entries", "portal_exits"), Planes(width)),
        # By spot: its neighbours in its chain, or -1; how many cells follow it there; and the
        # bottom left spot of its large block.
        **dict.fromkeys(("next", "previous", "cells_after", "corner"), (np.int16, width * width)),
    }


def _extended_state(variant: Variant) -> dict[str, Any]:
    width = variant.width
    return {
        "taps": Planes(width),  # the cells that can be tapped
        **dict.fromkeys(("locked", "shelled", "iced", "carpet"), Planes(width)),
        "timers": Planes(width, 6),
        "queue_at": (np.int32, width),
        # For each spawn rule: how often it has fired, and the first move on which it may again.
        **dict.fromkeys(("fired", "reopens"), (np.int32, variant.spawn_rules)),
    }


@cache
def rules_layout(variant: Variant) -> Layout:
    """What play never changes."""
    plane = Planes(variant.width)
    fields = {
        **dict.fromkeys(("region", "specials", "depth_first", "slide", "shuffle"), np.bool_),
        # Whether a level can ever have them. Where it cannot, their planes are left untouched.
        "has_kinds": np.bool_,
        "carries_layers": np.bool_,  # a block that falls may have several
        "takes_damage": np.bool_,
        "has_color_goals": np.bool_,
        "has_planned_spawns": np.bool_,
        "weighted": np.bool_,
        # Whether, but for fixed occupants, every column is one segment that is fed from its top.
        "pours": np.bool_,
        **dict.fromkeys(("min_match", "max_waves", "move_bonus"), np.int32),
        **dict.fromkeys(("laser_at", "bomb_at", "rainbow_at"), np.int32),
        **dict.fromkeys(("drawn_colors", "colors", "piece_count", "goal_count"), np.int32),
        "longest_gap": np.int32,  # the most open holes that one step of a fall passes
        "ingredient": np.int32,  # its code
        **dict.fromkeys(("ingredient_total", "ingredient_most", "ingredient_gap"), np.int32),
        "kernel_table": np.int64,  # its address
        "script": np.int64,  # the address of a SCRIPT
        "script_length": np.int64,
        "weights": (np.int32, COLOR_SLOTS),  # out of 65,536
        "tie_order": (np.int8, COLOR_SLOTS),  # the colours, in the order of their names
        "playable": plane,
        "gaps": plane,  # open holes with playable cells both above and below
        **dict.fromkeys(("spawners", "exits", "random", "checkerboard"), plane),
        "pieces": (PIECE, variant.pieces),
        "falling_count": np.int32,
        "falling": (np.int8, variant.pieces),  # the pieces that fall
        "goals": (GOAL, variant.tallies),
        # The blast of two kinds that are swapped together, or 0. A kind's own blast has its number.
        "combinations": (np.int8, variant.kinds, variant.kinds),
        "blasts": (blast_layout(variant.width), variant.blasts),
        # An observation's planes: the kind of each special, and then the piece of each, or -1.
        "shown_specials": np.int32,
        "shown_planes": np.int32,
        "shown": (np.int8, variant.kinds + variant.pieces),
        "authored": state_layout(variant),
        **(_extended_rules(variant) if variant.extended else {}),
    }
    statics = dict(zip(("laser_run", "bomb_run", "rainbow_run"), variant.runs, strict=True))
    statics |= {"extended": variant.extended, "carpet_tally": COLOR_SLOTS + variant.kinds - 1}
    return Layout(f"SwapRules{tuple(variant)}", fields, constant=True, statics=statics)


@cache
def state_layout(variant: Variant) -> Layout:
    """A position."""
    plane = Planes(variant.width)
    fields = {
        **HEAD_FIELDS,
        "script_at": np.int64,
        "color": Planes(variant.width, 4),
        # The legal swaps, each marked on its lower or its left cell.
        "vertical_swaps": plane,
        "horizontal_swaps": plane,
        "fixed": plane,
        "fed": plane,  # the cells with a spawner at or above them in their segment
        "kind": Planes(variant.width, (variant.kinds - 1).bit_length()),
        "layers": (Planes(variant.width, 4), 3),
        "pieces": (plane, variant.pieces),
        "tally": (np.int64, variant.tallies),
        "ingredients_entered": np.int64,
        "next_ingredient": np.int64,  # the first move on which one may enter at random
        "last_random_spawn": np.int64,  # the move on which a tile last entered at random
        **(_extended_state(variant) if variant.extended else {}),
    }
    return Layout(f"SwapState{tuple(variant)}", fields)


@inline
def trimmed(rules: Ref, color: Plane) -> Plane:
    """The same colours. It shows the compiler that seven colours need only three digits."""
    return color & filled(color, 7) if rules.colors <= 7 else color


@inline
def visible_colors(rules: Ref, state: Ref) -> Plane:
    """The colours that count: a tile under a shell has none."""
    if rules.extended:
        return state.color & ~state.shelled
    return state.color


@inline
def movable(rules: Ref, state: Ref) -> Plane:
    occupied = nonzero(state.color)
    if rules.has_kinds:
        occupied |= nonzero(state.kind)
    if rules.falling_count:
        occupied |= nonzero(state.layers[BLOCK])
    return occupied & ~state.fixed


@inline
def fuses(state: Ref) -> Plane:
    return equal_to(state.kind, SMALL_FUSE) | equal_to(state.kind, LARGE_FUSE)


@inline
def loose_specials(state: Ref) -> Plane:
    return nonzero(state.kind) & ~fuses(state) & ~state.fixed


@inline
def loose_plain_tiles(state: Ref) -> Plane:
    return nonzero(state.color) & ~nonzero(state.kind) & ~state.fixed


@inline
def loose_tiles(state: Ref) -> Plane:
    return (nonzero(state.color) & ~state.fixed) | loose_specials(state)


@inline
def still_needed(state: Ref, goal: Ref) -> int:
    done = state.score if goal.tally == SCORE else state.tally[goal.tally]
    return int(max(0, goal.amount - done))


@inline
def carry(rules: Ref, state: Ref, step: Callable[..., Plane], first: Any, second: Any) -> None:
    """Move occupants with all that they carry. `step(rules, planes, first, second)` moves each."""
    state.color = step(rules, state.color, first, second)
    carry_rest(rules, state, step, first, second)


@inline
def carry_rest(rules: Ref, state: Ref, step: Callable[..., Plane], first: Any, second: Any) -> None:
    """`carry`, for a caller that moves the colours itself."""
    if rules.has_kinds:
        state.kind = step(rules, state.kind, first, second)
    if rules.extended and rules.has_timers:
        state.timers = step(rules, state.timers, first, second)
    if rules.carries_layers:
        state.layers[BLOCK] = step(rules, state.layers[BLOCK], first, second)
    for at in range(rules.falling_count):
        index = rules.falling[at]
        before = state.pieces[index]
        state.pieces[index] = after = step(rules, before, first, second)
        if not rules.carries_layers:  # each has one layer, so only the lowest digit changes
            state.layers[BLOCK] ^= filled(state.layers[BLOCK], 1) & (before ^ after)


@inline
def put(rules: Ref, state: Ref, cell: Plane, code: int) -> None:
    """Put an occupant in a cell that holds no block."""
    state.color = assigned(state.color, cell, code & 15)
    state.kind = assigned(state.kind, cell, code >> KIND_SHIFT & 15)
    index, layers = code >> PIECE_SHIFT, code >> LAYERS_SHIFT & 15
    if rules.extended:
        state.timers &= ~cell
    if layers:
        state.layers[BLOCK] = assigned(state.layers[BLOCK], cell, layers)
        state.pieces[index] |= cell
        if rules.extended and rules.pieces[index].declared:
            layers = 1
        state.tally[rules.pieces[index].tally + 1] -= layers


@inline
def scripted(rules: Ref, span: Ref, index: int) -> int:
    """A code from one of the level's lists."""
    return int(view(rules.script, SCRIPT).codes[span.first + index])
