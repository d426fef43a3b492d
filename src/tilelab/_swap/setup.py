"""From a level to the records that the kernels read."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, pairwise
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilelab._core.planes import width_for, write_grid
from tilelab._core.structs import Struct
from tilelab._level import Level
from tilelab._level.cells import name_order, read_swap_cell
from tilelab._level.model import resolved
from tilelab._swap import layout
from tilelab._swap.spawning import CHANCE_BITS

KINDS = {
    "h": layout.ROW_LASER,
    "v": layout.COLUMN_LASER,
    "b": layout.BOMB,
    "rainbow": layout.RAINBOW,
    "ingredient": layout.INGREDIENT,
}

#: For each goal: what it counts, and a guess at the work of one unit, in tiles cleared.
_GOALS = {
    "score": (layout.SCORE, 0.04),
    "jelly": (layout.JELLY, 4.0),
    "crates": (layout.CRATES, 4.0),
    "locks": (layout.LOCKS, 5.0),
    "chocolate": (layout.CHOCOLATE, 5.0),
    "ingredients": (layout.INGREDIENTS, 70.0),
    "lasers": (layout.LASERS, 15.0),
    "bombs": (layout.BOMBS, 25.0),
    "rainbows": (layout.RAINBOWS, 50.0),
}
_COLOR_WORK = 3.0


class Target(NamedTuple):
    """A goal, as the kernels count it."""

    name: str
    color: str | None
    tally: int
    amount: int
    work: float


def _whole_weights(level: Level) -> list[int]:
    """The drawn colours' shares of 2 ** CHANCE_BITS, in exact arithmetic."""
    given = level.weights or [1] * len(resolved(level).drawn_colors)
    totals = list(accumulate(map(Fraction, given), initial=Fraction(0)))
    bounds = [ceil(total * (1 << CHANCE_BITS) / totals[-1]) for total in totals]
    return [high - low for low, high in pairwise(bounds)]


def _targets(level: Level, grids: dict[str, NDArray[Any]]) -> Iterator[Target]:
    for name, wanted in vars(level.goals).items() if level.goals else ():
        if name == "colors":
            for color, amount in (wanted or {}).items():
                yield Target(
                    name, color, resolved(level).palette.index(color) + 1, amount, _COLOR_WORK
                )
        elif wanted == "all":
            tally, work = _GOALS[name]
            tally = layout.CHOCOLATE_NET if name == "chocolate" else tally
            yield Target(name, None, tally, int(grids[name].sum()), work)
        elif wanted is not None:
            yield Target(name, None, _GOALS[name][0], wanted, _GOALS[name][1])


def _ends(playable: NDArray[np.bool_], solid: bool) -> NDArray[np.bool_]:
    """The top playable cell of each column, or of each unbroken run if holes are solid."""
    covered = playable if solid else np.logical_or.accumulate(playable)
    ends = playable.copy()
    ends[1:] &= ~covered[:-1]
    return ends


def _longest_run(cells: NDArray[np.bool_]) -> int:
    length = 0
    while cells.any():
        cells, length = cells[1:] & cells[:-1], length + 1
    return length


class Setup:
    """A level's rules record, with the memory that it points to."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self.width = width_for(*level.shape)
        self.rules = Struct(layout.rules_layout(self.width))
        codes = {name: self._code(name) for name in set(level.refill)}
        self._script = np.fromiter(map(codes.__getitem__, level.refill), np.uint8)
        grids = self._read_board()
        self.targets = list(_targets(level, grids))
        self._write_options(grids)
        self._write_shape(grids)
        self._write_authored(grids)

    def _code(self, name: str) -> int:
        cell = read_swap_cell(name)
        color = 0 if cell.color is None else resolved(self._level).palette.index(cell.color) + 1
        return color | KINDS.get(cell.occupant, layout.PLAIN) << 4

    def _read_board(self) -> dict[str, NDArray[Any]]:
        level = self._level
        names, at = np.unique(np.array(resolved(level).cells, object), return_inverse=True)
        cells = [read_swap_cell(name) for name in names]
        codes = np.array([self._code(name) for name in names])[at]
        occupants = np.array([cell.occupant for cell in cells])[at]
        return {
            "color": codes & 15,
            "kind": codes >> 4,
            "crates": np.array([cell.layers * (cell.occupant == "crate") for cell in cells])[at],
            "chocolate": occupants == "chocolate",
            "jelly": np.array(level.jelly or np.zeros(level.shape, int)),
            "locks": np.array(level.locks or np.zeros(level.shape, int)),
            "playable": occupants != "hole",
            "random": occupants == "random",
        }

    def _write_options(self, grids: dict[str, NDArray[Any]]) -> None:
        level, rules, options = self._level, self.rules, resolved(self._level).settings
        for name in ("specials", "slide", "shuffle", "min_match", "max_waves", "move_bonus"):
            rules[name] = getattr(options, name)
        rules["region"] = options.match == "region"
        rules["fuses"] = options.bomb_blasts == 2
        rules["depth_first"] = options.chain == "depth"

        palette, weights = resolved(level).palette, _whole_weights(level)
        rules["colors"], rules["drawn_colors"] = len(palette), len(weights)
        rules["weights"][1 : len(weights) + 1] = weights
        rules["weighted"] = len(set(level.weights or ())) > 1
        by_name = sorted(palette, key=name_order)
        rules["tie_order"][: len(palette)] = [palette.index(name) + 1 for name in by_name]

        rules["script"], rules["script_length"] = self._script.ctypes.data, len(self._script)
        kinds = {*grids["kind"].flat, *np.unique(self._script >> 4)} - {layout.PLAIN}
        if level.ingredients is not None:
            kinds.add(layout.INGREDIENT)
            rules["ingredient_total"] = level.ingredients.total
            rules["ingredient_most"] = level.ingredients.max_on_board
            rules["ingredient_gap"] = level.ingredients.min_gap
        rules["has_kinds"] = options.specials or bool(kinds)
        rules["has_ingredients"] = layout.INGREDIENT in kinds
        rules["has_planned_spawns"] = bool(level.refill or level.ingredients)
        rules["has_layers"] = any(grids[n].any() for n in ("jelly", "locks", "crates", "chocolate"))

        rules["goal_count"] = len(self.targets)
        rules["has_color_goals"] = any(target.color is not None for target in self.targets)
        for index, target in enumerate(self.targets):
            rules["goals"][index] = (target.tally, target.amount, 100 * target.work)

    def _write_shape(self, grids: dict[str, NDArray[Any]]) -> None:
        level, playable = self._level, grids["playable"]
        solid = resolved(level).settings.holes == "solid"
        covered = np.logical_or.accumulate(playable)
        floored = np.logical_or.accumulate(playable[::-1])[::-1]
        gaps = covered & floored & ~playable & (not solid)
        self.rules["longest_gap"] = _longest_run(gaps)
        planes = {
            "playable": playable,
            "gaps": gaps,
            "random": grids["random"],
            "spawners": np.array(level.spawners or _ends(playable, solid)) > 0,
            "exits": np.array(level.exits or _ends(playable[::-1], solid)[::-1]) > 0,
            "chequer": np.indices(level.shape).sum(axis=0) % 2 == 0,
        }
        for name, grid in planes.items():
            write_grid(self.rules[name], grid)
        unbroken = np.array_equal(playable, covered & floored)
        fed_from_top = np.array_equal(planes["spawners"], _ends(playable, False))
        by_chance = not (self.rules["has_planned_spawns"] or self.rules["has_ingredients"])
        self.rules["pours"] = unbroken and fed_from_top and by_chance

    def _write_authored(self, grids: dict[str, NDArray[Any]]) -> None:
        state = self.rules["authored"]
        for name in ("color", "kind", "crates", "chocolate", "jelly", "locks"):
            write_grid(state[name], grids[name])
        state["move_limit"] = self._level.move_limit or 0
        state["ingredients_entered"] = (grids["kind"] == layout.INGREDIENT).sum()
        if state["ingredients_entered"]:
            state["next_ingredient"] = self.rules["ingredient_gap"]
