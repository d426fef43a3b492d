"""The records of a swap game, and the sets of cells that follow from them."""

from functools import cache

import numpy as np

from tilelab._core.cells import equal_to
from tilelab._core.jit import inline
from tilelab._core.kernel_table import HEAD_FIELDS
from tilelab._core.planes import Plane, Planes, filled, layer, nonzero
from tilelab._core.structs import Layout, Ref

#: Colours are numbered from 1; 0 is no colour.
COLOR_SLOTS = 10

# A cell's `kind`. The coloured ones come first, so they are those whose top digit is clear.
PLAIN, ROW_LASER, COLUMN_LASER, BOMB, RAINBOW, INGREDIENT, SMALL_FUSE, LARGE_FUSE = range(8)

# What a goal can count. 1 to 9 are the tiles of each colour.
SCORE = 0
JELLY, CRATES, LOCKS, CHOCOLATE, INGREDIENTS, LASERS, BOMBS, RAINBOWS = range(10, 18)
CHOCOLATE_NET = 18  # removed less grown, which is what "none left" needs
TALLIES = 19

#: A move's code is `from | to << SPOT_BITS`.
SPOT_BITS = 10
SPOT_MASK = (1 << SPOT_BITS) - 1

#: The `refill` list, of any length: `colour | kind << 4` for each cell.
SCRIPT = Layout("SwapScript", {"cells": (np.uint8, 1 << 30)})

GOAL = Layout("SwapGoal", {"tally": np.int64, "amount": np.int64, "worth": np.float64})


@cache
def rules_layout(width: int) -> Layout:
    """What play never changes."""
    plane = Planes(width)
    fields = {
        "region": np.bool_,
        "specials": np.bool_,
        "fuses": np.bool_,
        "depth_first": np.bool_,
        "slide": np.bool_,
        "shuffle": np.bool_,
        # Whether a level can ever have them. Where it cannot, their planes are left untouched.
        "has_kinds": np.bool_,
        "has_layers": np.bool_,
        "has_ingredients": np.bool_,
        "has_color_goals": np.bool_,
        "has_planned_spawns": np.bool_,
        "weighted": np.bool_,
        # Whether, but for fixed occupants, settling is just random tiles pushing in from the top.
        "pours": np.bool_,
        "min_match": np.int32,
        "max_waves": np.int32,
        "move_bonus": np.int32,
        "drawn_colors": np.int32,
        "colors": np.int32,
        "longest_gap": np.int32,  # the most open holes that one step of a fall passes
        "ingredient_total": np.int32,
        "ingredient_most": np.int32,
        "ingredient_gap": np.int32,
        "goal_count": np.int32,
        "script": np.int64,  # the address of a SCRIPT
        "script_length": np.int64,
        "weights": (np.int32, COLOR_SLOTS),  # out of 65,536
        "tie_order": (np.int8, COLOR_SLOTS),  # the colours, in the order of their names
        "goals": (GOAL, TALLIES),
        "playable": plane,
        "gaps": plane,  # open holes with playable cells both above and below
        "spawners": plane,
        "exits": plane,
        "random": plane,
        "chequer": plane,
        "authored": state_layout(width),
    }
    return Layout(f"SwapRules{width}", fields, constant=True)


@cache
def state_layout(width: int) -> Layout:
    """A position."""
    plane = Planes(width)
    fields = {
        **HEAD_FIELDS,
        "script_at": np.int64,
        "color": Planes(width, 4),
        # The legal swaps, each marked on its lower or its left cell.
        "upright_swaps": plane,
        "level_swaps": plane,
        "fixed": plane,
        "fed": plane,  # the cells with a spawner at or above them in their segment
        "kind": Planes(width, 3),
        "chocolate": plane,
        "crates": Planes(width, 3),
        "locks": Planes(width, 4),
        "jelly": Planes(width, 4),
        "tally": (np.int64, TALLIES),
        "ingredients_entered": np.int64,
        "next_ingredient": np.int64,  # the first move on which one may enter at random
        "last_random_spawn": np.int64,  # the move on which a tile last entered at random
    }
    return Layout(f"SwapState{width}", fields)


@inline
def trimmed(rules: Ref, color: Plane) -> Plane:
    """The same colours. It shows the compiler that seven colours need only three digits."""
    return color & filled(color, 7) if rules.colors <= 7 else color


@inline
def movable(state: Ref) -> Plane:
    return (nonzero(state.color) | nonzero(state.kind)) & ~state.fixed


@inline
def tiles(state: Ref) -> Plane:
    return nonzero(state.color) | equal_to(state.kind, RAINBOW)


@inline
def loose_plain_tiles(state: Ref) -> Plane:
    return nonzero(state.color) & ~nonzero(state.kind) & ~state.fixed


@inline
def colored_specials(kind: Plane) -> Plane:
    """Lasers and bombs."""
    return nonzero(kind) & ~layer(kind, 2)


@inline
def loose_specials(state: Ref) -> Plane:
    return (colored_specials(state.kind) | equal_to(state.kind, RAINBOW)) & ~state.fixed


@inline
def fuses(state: Ref) -> Plane:
    return layer(state.kind, 2) & layer(state.kind, 1)
