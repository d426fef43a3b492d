"""From a level to the struct that the kernels read."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from itertools import accumulate, chain, pairwise, product
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilelab._core.planes import write_grid
from tilelab._core.structs import Struct
from tilelab._level.cells import HOLE, RANDOM, name_order
from tilelab._level.model import Cell, Level, resolved
from tilelab._level.pieces import Piece, Slot
from tilelab._level.specials import COMBINATIONS, ONE_COLOR, SPECIALS, THRESHOLDS
from tilelab._swap import state
from tilelab._swap.notation import BLASTS, KIND_OF, KINDS, Notation
from tilelab._swap.spawning import CHANCE_BITS

#: By the kernels' numbers.
SLOTS: tuple[Slot, ...] = ("floor", "block", "cover")
_CHOICES = (None, "commonest", "partner")
#: For bots: a guess at the work of one point and of one tile of a given colour, in tiles cleared.
_POINT_WORK, _COLOR_WORK = 0.04, 3.0
_SPECIAL_GOALS = list(dict.fromkeys(special.goal for special in SPECIALS))
_FIRST_PIECE_TALLY = state.COLOR_SLOTS + len(KINDS)
#: Observations have these pieces' planes first, in this order.
_RELEASED_PLANES = ("ingredient", "crate", "chocolate", "lock", "jelly")


class Target(NamedTuple):
    """A goal, as the kernels count it."""

    name: str
    color: str | None
    tally: int
    amount: int
    work: float
    piece: Piece | None = None
    is_all: bool = False


def _whole_weights(weights: Iterable[float]) -> list[int]:
    """Shares of 2 ** CHANCE_BITS, in exact arithmetic."""
    totals = list(accumulate(map(Fraction, weights), initial=Fraction(0)))
    bounds = [ceil(total * (1 << CHANCE_BITS) / totals[-1]) for total in totals]
    return [high - low for low, high in pairwise(bounds)]


@cache
def _blast_table(width: int, leaves_fuses: bool) -> NDArray[np.void]:
    table = np.zeros(len(BLASTS), state.blast_layout(width).dtype)
    offsets = range(1 - width, width)
    for row, blast in zip(table, BLASTS, strict=True):
        row["stencil"][:-1] = [
            sum(blast.hits(-up, across) << bit for bit, up in enumerate(offsets))
            for across in offsets
        ]
        row["chooses"], row["chains"] = _CHOICES.index(blast.color), blast.chains
        row["fuse"] = KIND_OF[blast.fuse] if blast.fuse and leaves_fuses else state.PLAIN
    for special in SPECIALS:
        tally = state.COLOR_SLOTS + _SPECIAL_GOALS.index(special.goal)
        table[KIND_OF[special.spelling]]["tally"] = tally
    return table


@cache
def _combination_table() -> NDArray[np.int8]:
    table = np.zeros((len(KINDS), len(KINDS)), np.int8)
    table[state.RAINBOW] = table[:, state.RAINBOW] = BLASTS.index(ONE_COLOR)
    for first, second in product(SPECIALS, repeat=2):
        if blast := COMBINATIONS.get((first.goal, second.goal)):
            kinds = KIND_OF[first.spelling], KIND_OF[second.spelling]
            table[kinds] = table[kinds[::-1]] = BLASTS.index(blast)
    return table


class Setup:
    """A level's rules struct, with the memory that it points to."""

    def __init__(self, level: Level) -> None:
        self._level, self._spec = level, resolved(level)
        self._goals = {key: n for key, n in vars(level.goals).items() if n} if level.goals else {}
        self._placed = {slot: self._spec.placed(slot) for slot in SLOTS}
        entering = {*level.refill, *"$" * bool(level.ingredients)}
        self._occupants = [*map(self._spec.read, entering.union(*self._spec.cells))]
        self.notation = Notation(level, self._pieces_in_play())
        laser, bomb, rainbow = THRESHOLDS["line"].values()
        sizes = self.notation.width, len(KINDS), len(BLASTS), len(self._spec.pieces)
        self.variant = state.Variant(*sizes, runs=(laser, bomb, rainbow))
        self.rules = Struct(state.rules_layout(self.variant))
        self._script = np.fromiter(map(self.notation.code, level.refill), np.int32)
        self.targets = list(self._targets())
        self._write_options()
        self._write_spawning()
        self._write_pieces()
        self._write_goals()
        self._write_shape()
        self._write_tiles()

    def _pieces_in_play(self) -> list[Piece]:
        found = {cell.piece for cell in self._occupants}
        found |= {placed.piece for slot in self._placed.values() for placed in slot.values()}
        return [piece for piece in self._spec.pieces if piece in found or piece.goal in self._goals]

    def _grid(self, cells: Iterable[Cell], values: Any = 1) -> NDArray[np.int64]:
        grid = np.zeros(self._level.shape, np.int64)
        if places := tuple(zip(*cells, strict=True)):
            grid[places] = values
        return grid

    def _targets(self) -> Iterator[Target]:
        pieces = {piece.goal: piece for piece in self.notation.pieces}
        for name, wanted in self._goals.items():
            if name == "score":
                yield Target(name, None, state.SCORE, wanted, _POINT_WORK)
            elif name == "colors":
                for color, amount in wanted.items():
                    yield Target(name, color, self.notation.code(color), amount, _COLOR_WORK)
            elif piece := pieces.get(name):
                tally = _FIRST_PIECE_TALLY + 2 * self.notation.pieces.index(piece)
                if is_all := wanted == "all":
                    placed = self._placed[piece.slot].values()
                    tally, wanted = tally + 1, sum(n for own, n in placed if own is piece)
                yield Target(name, None, tally, wanted, piece.work, piece, is_all)
            else:
                work = next(special.work for special in SPECIALS if special.goal == name)
                tally = state.COLOR_SLOTS + _SPECIAL_GOALS.index(name)
                yield Target(name, None, tally, wanted, work)

    def _write_options(self) -> None:
        rules, options = self.rules, self._spec.settings
        for name in ("specials", "slide", "shuffle", "min_match", "max_waves", "move_bonus"):
            rules[name] = getattr(options, name)
        rules["region"] = options.match == "region"
        rules["depth_first"] = options.chain == "depth"
        rules["laser_at"], rules["bomb_at"], rules["rainbow_at"] = THRESHOLDS["region"].values()
        rules["has_kinds"] = options.specials or any(cell.special for cell in self._occupants)
        rules["blasts"] = _blast_table(self.variant.width, options.bomb_blasts == 2)
        rules["combinations"] = _combination_table()

    def _write_spawning(self) -> None:
        level, rules, palette = self._level, self.rules, self._spec.palette
        weights = _whole_weights(level.weights or [1] * len(self._spec.drawn_colors))
        rules["colors"], rules["drawn_colors"] = len(palette), len(weights)
        rules["weights"][1 : len(weights) + 1] = weights
        rules["weighted"] = len(set(level.weights or ())) > 1
        by_name = sorted(palette, key=name_order)
        rules["tie_order"][: len(palette)] = [palette.index(name) + 1 for name in by_name]

        rules["script"], rules["script_length"] = self._script.ctypes.data, len(self._script)
        rules["has_planned_spawns"] = bool(level.refill or level.ingredients)
        if level.ingredients is not None:
            rules["ingredient"] = self.notation.code("$")
            rules["ingredient_total"] = level.ingredients.total
            rules["ingredient_most"] = level.ingredients.max_on_board
            rules["ingredient_gap"] = level.ingredients.min_gap
            if entered := sum(row.count("$") for row in self._spec.cells):
                rules["authored"]["ingredients_entered"] = entered
                rules["authored"]["next_ingredient"] = level.ingredients.min_gap

    def _write_pieces(self) -> None:
        rules, pieces = self.rules, self.notation.pieces
        rules["piece_count"] = len(pieces)
        rules["takes_damage"] = any(piece.hurt_by for piece in pieces)
        falling = [index for index, piece in enumerate(pieces) if piece.falls]
        rules["falling_count"], rules["falling"][: len(falling)] = len(falling), falling
        rules["carries_layers"] = any(pieces[index].max_layers > 1 for index in falling)
        for index, piece in enumerate(pieces):
            row = rules["pieces"][index]
            row["exits"], row["spreads"] = piece.exits, piece.spreads
            row["by_hit"], row["by_beside"] = "hit" in piece.hurt_by, "beside" in piece.hurt_by
            row["fixed"] = piece.slot != "floor" and not piece.falls
            row["slot"], row["tally"] = SLOTS.index(piece.slot), _FIRST_PIECE_TALLY + 2 * index
            row["code"] = self.notation.code(piece.spelled()) if piece.spreads else 0
            cells = [at for at, (own, _) in self._placed[piece.slot].items() if own is piece]
            write_grid(rules["authored"]["pieces"][index], self._grid(cells))
        for slot, placed in enumerate(self._placed.values()):
            if placed:
                grid = self._grid(placed, [layers for _, layers in placed.values()])
                write_grid(rules["authored"]["layers"][slot], grid)

    def _write_goals(self) -> None:
        """The goals, and where an observation shows them, the specials and the pieces."""
        rules, pieces, every = self.rules, self.notation.pieces, self._spec.pieces
        colors = [f"color_{number}" for number in range(1, state.COLOR_SLOTS)]
        self.goal_names = ("score", *colors, *(piece.goal for piece in every), *_SPECIAL_GOALS)
        rules["goal_count"] = len(self.targets)
        rules["has_color_goals"] = "colors" in self._goals
        for index, (name, color, tally, amount, work, piece, _) in enumerate(self.targets):
            shown_at = self.goal_names.index(name) if color is None else tally
            number = -1 if piece is None else pieces.index(piece)
            rules["goals"][index] = tally, amount, 100 * work, number, shown_at

        by_name = {piece.name: piece for piece in every}
        planes = [by_name[name] for name in dict.fromkeys([*_RELEASED_PLANES, *by_name])]
        self.plane_names = {
            **{special.title.replace(" ", "_"): 1 for special in SPECIALS},
            **{piece.name: piece.max_layers for piece in planes},
            **dict.fromkeys(("playable", "spawner", "exit"), 1),
        }
        shown = [KIND_OF[special.spelling] for special in SPECIALS]
        shown += [pieces.index(piece) if piece in pieces else -1 for piece in planes]
        rules["shown_specials"], rules["shown_planes"] = len(SPECIALS), len(shown)
        rules["shown"][: len(shown)] = shown

    def _write_shape(self) -> None:
        spec, rules = self._spec, self.rules
        gaps = [
            [(row, above[1]) for row in range(above[0] + 1, below[0])]
            for cells in spec.chains
            for above, below in pairwise(cells)
        ]
        rules["longest_gap"] = max(map(len, gaps), default=0)
        cells = np.array(spec.cells, object)
        planes = {
            "playable": cells != HOLE,
            "random": cells == RANDOM,
            "gaps": self._grid(chain(*gaps)),
            "spawners": self._grid(spec.spawners),
            "exits": self._grid(spec.exits),
            "checkerboard": np.indices(cells.shape).sum(axis=0) % 2 == 0,
        }
        for name, grid in planes.items():
            write_grid(rules[name], grid)
        tops = {cells[0] for cells in spec.chains}
        whole_columns = len({col for _, col in tops}) == len(tops) and not any(gaps)
        rules["pours"] = whole_columns and spec.spawners == tops

    def _write_tiles(self) -> None:
        authored = self.rules["authored"]
        codes = np.array([[*map(self.notation.code, row)] for row in self._spec.cells])
        write_grid(authored["color"], codes & 15)
        write_grid(authored["kind"], codes >> state.KIND_SHIFT & 15)
        authored["move_limit"] = self._level.move_limit or 0
