"""From a level to the struct that the kernels read."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import accumulate, chain, pairwise, product
from math import ceil, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilelab._core.planes import write_grid
from tilelab._core.structs import Struct
from tilelab._level.cells import HOLE, RANDOM, name_order
from tilelab._level.model import Level, resolved
from tilelab._level.pieces import MAX_DECLARED, MAX_SPAWN_RULES, PIECES, Piece, Slot
from tilelab._level.specials import COMBINATIONS, ONE_COLOR, SPECIALS_OF, THRESHOLDS, square
from tilelab._swap import state
from tilelab._swap.extended import write_extended
from tilelab._swap.notation import BLASTS, KIND_OF, KINDS, SwapNotation
from tilelab._swap.spawning import CHANCE_BITS, UNLIMITED

#: By the kernels' numbers.
SLOTS: tuple[Slot, ...] = ("floor", "block", "cover")
_CHOICES = (None, "commonest", "partner")
#: For bots: a guess at the work of a point, a tile of one colour and a carpet, in tiles cleared.
_POINT_WORK, _COLOR_WORK, _CARPET_WORK = 0.04, 3.0, 5.0
_EXIT_WORK = next(piece.work for piece in PIECES if piece.exits)
_SPECIALS = SPECIALS_OF[2]
_SPECIAL_GOALS = list(dict.fromkeys(special.goal for special in _SPECIALS))
_FIRST_PIECE_TALLY = state.COLOR_SLOTS + len(KINDS)
#: Observations have these pieces' planes first, in this order.
_RELEASED_PLANES = ("ingredient", "crate", "chocolate", "lock", "jelly")
_EXTENDED_PLANES = {"carpet": 1, "timer": 63, "flow": 4, "portal_entry": 1, "portal_exit": 1}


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
def _blast_table(width: int, leaves_fuses: bool, **radii: int) -> NDArray[np.void]:
    table = np.zeros(len(BLASTS), state.blast_layout(width).dtype)
    offsets = range(1 - width, width)
    for row, blast in zip(table, BLASTS, strict=True):
        shaped = replace(blast, area=square(radii[blast.radius])) if blast.radius else blast
        row["rows"], row["columns"], row["targets"] = blast.rows, blast.columns, blast.targets
        row["stencil"][:-1] = [
            sum(shaped.hits(-up, across) << bit for bit, up in enumerate(offsets))
            for across in offsets
        ]
        row["chooses"], row["chains"] = _CHOICES.index(blast.color), blast.chains
        row["fuse"] = KIND_OF[blast.fuse] if blast.fuse and leaves_fuses else state.PLAIN
    for special in _SPECIALS:
        tally = state.COLOR_SLOTS + _SPECIAL_GOALS.index(special.goal)
        table[KIND_OF[special.spelling]]["tally"] = tally
    return table


@cache
def _combination_table() -> NDArray[np.int8]:
    table = np.zeros((len(KINDS), len(KINDS)), np.int8)
    table[state.RAINBOW] = table[:, state.RAINBOW] = BLASTS.index(ONE_COLOR)
    for first, second in product(_SPECIALS, repeat=2):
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
        self._occupants = [*map(self._spec.read, self._spec.entering.union(*self._spec.cells))]
        self.notation = SwapNotation(level, self._pieces_in_play())
        laser, bomb, rainbow = THRESHOLDS["line"].values()
        extended = self._spec.version > 1
        sizes = self.notation.width, len(KINDS), len(BLASTS), len(PIECES) + MAX_DECLARED * extended
        self.variant = state.Variant(*sizes, (laser, bomb, rainbow), extended, MAX_SPAWN_RULES)
        self.rules = Struct(state.rules_layout(self.variant))
        self.targets = list(self._targets())
        self._write_options()
        self._write_spawning()
        self._write_pieces()
        self._write_goals()
        self._write_shape()
        self._write_tiles()
        script = [*map(self.notation.code, level.refill)]
        if extended:
            write_extended(self.rules, level, self.notation, script)
        self.script = np.array(script, np.int32)
        self.rules["script"] = self.script.ctypes.data

    def _pieces_in_play(self) -> list[Piece]:
        found = {cell.piece for cell in self._occupants}
        found |= {placed.piece for slot in self._placed.values() for placed in slot.values()}
        declared = [piece for piece in self._spec.pieces if piece.declared]
        found |= {self._spec.read(piece.source_of).piece for piece in declared if piece.source_of}
        built_in = [piece for piece in PIECES if piece in found or piece.goal in self._goals]
        return built_in + sorted(declared, key=lambda piece: piece.name)  # the order of growth

    def _targets(self) -> Iterator[Target]:
        pieces = {piece.goal: piece for piece in self.notation.pieces}
        declared = {piece.name: piece for piece in self.notation.pieces if piece.declared}
        for name, wanted in self._goals.items():
            if name == "score":
                each = 10 / max(1, self._spec.settings.tile_points)
                yield Target(name, None, state.SCORE, wanted, _POINT_WORK * each)
            elif name == "colors":
                for color, amount in wanted.items():
                    yield Target(name, color, self.notation.code(color), amount, _COLOR_WORK)
            elif name == "pieces":
                for own, amount in wanted.items():
                    yield self._piece_target(declared[own], amount)
            elif name == "carpet":
                yield self._carpet_target(wanted)
            elif piece := pieces.get(name):
                yield self._piece_target(piece, wanted)
            else:
                work = next(special.work for special in _SPECIALS if special.goal == name)
                tally = state.COLOR_SLOTS + _SPECIAL_GOALS.index(name)
                yield Target(name, None, tally, wanted, work)

    def _piece_target(self, piece: Piece, wanted: Any) -> Target:
        tally = _FIRST_PIECE_TALLY + 2 * self.notation.pieces.index(piece)
        if is_all := wanted == "all":
            layers = [n for own, n in self._placed[piece.slot].values() if own is piece]
            wanted = len(layers) // prod(piece.size) if piece.declared else sum(layers)
        work = _EXIT_WORK if piece.exits else piece.work
        return Target(piece.goal, None, tally + is_all, wanted, work, piece, is_all)

    def _carpet_target(self, wanted: Any) -> Target:
        cells, tally = self._spec.carpet_goal_cells, _FIRST_PIECE_TALLY - 1
        wanted = len(cells) if wanted == "all" else wanted
        self.carpet_goal_cells = self.notation.grid(cells)
        self.rules["authored"]["tally"][tally] = len(cells & self._spec.carpet)
        return Target("carpet", None, tally, wanted, _CARPET_WORK)

    def _write_options(self) -> None:
        rules, options = self.rules, self._spec.settings
        for name in ("specials", "slide", "shuffle", "min_match", "max_waves", "move_bonus"):
            rules[name] = getattr(options, name)
        rules["region"] = options.match == "region"
        rules["depth_first"] = options.chain == "depth"
        for name in ("laser_at", "bomb_at", "rainbow_at"):
            rules[name] = getattr(options, name) or UNLIMITED
        written = self._level.start_specials or any(cell.special for cell in self._occupants)
        rules["has_kinds"] = bool(options.specials or written)
        radii = {"bomb_radius": options.bomb_radius, "combo_radius": options.combo_radius}
        rules["blasts"] = _blast_table(self.variant.width, options.bomb_blasts == 2, **radii)
        rules["combinations"] = _combination_table()

    def _write_spawning(self) -> None:
        level, rules, palette = self._level, self.rules, self._spec.palette
        weights = _whole_weights(level.weights or [1] * len(self._spec.drawn_colors))
        rules["colors"], rules["drawn_colors"] = len(palette), len(weights)
        rules["weights"][1 : len(weights) + 1] = weights
        rules["weighted"] = len(set(level.weights or ())) > 1
        by_name = sorted(palette, key=name_order)
        rules["tie_order"][: len(palette)] = [palette.index(name) + 1 for name in by_name]

        rules["script_length"] = len(level.refill)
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
            row["fixed"] = piece.locks or (piece.slot == "block" and not piece.falls)
            row["slot"], row["tally"] = SLOTS.index(piece.slot), _FIRST_PIECE_TALLY + 2 * index
            row["code"] = piece.layers << state.LAYERS_SHIFT | index << state.PIECE_SHIFT
            cells = [at for at, (own, _) in self._placed[piece.slot].items() if own is piece]
            write_grid(rules["authored"]["pieces"][index], self.notation.grid(cells))
        for slot, placed in enumerate(self._placed.values()):
            if placed:
                grid = self.notation.grid(placed, [layers for _, layers in placed.values()])
                write_grid(rules["authored"]["layers"][slot], grid)

    def _write_goals(self) -> None:
        """The goals, and where an observation shows them, the specials and the pieces."""
        rules, pieces, specials = self.rules, self.notation.pieces, self._spec.specials
        declared = [piece for piece in self._spec.pieces if piece.declared]
        numbered = [f"piece_{n + 1}" for n in range(MAX_DECLARED if self.variant.extended else 0)]
        self.goal_names = (
            "score",
            *(f"color_{number}" for number in range(1, state.COLOR_SLOTS)),
            *(piece.goal for piece in PIECES),
            *dict.fromkeys(special.goal for special in specials),
            *(["carpet", *numbered] if numbered else ()),
        )
        rules["goal_count"] = len(self.targets)
        rules["has_color_goals"] = "colors" in self._goals
        for index, (name, color, tally, amount, work, piece, _) in enumerate(self.targets):
            shown_as = numbered[declared.index(piece)] if piece and piece.declared else name
            shown_at = self.goal_names.index(shown_as) if color is None else tally
            number = -1 if piece is None else pieces.index(piece)
            rules["goals"][index] = tally, amount, 100 * work, number, shown_at

        by_name = {piece.name: piece for piece in PIECES}
        planes = [by_name[name] for name in dict.fromkeys([*_RELEASED_PLANES, *by_name])]
        self.plane_names = {
            **{special.title.replace(" ", "_"): 1 for special in specials},
            **{piece.name: piece.max_layers for piece in planes},
            **dict.fromkeys(numbered, 9),
            **dict.fromkeys(("playable", "spawner", "exit"), 1),
            **(_EXTENDED_PLANES if numbered else {}),
        }
        shown = [KIND_OF[special.spelling] for special in specials]
        shown += [pieces.index(piece) if piece in pieces else -1 for piece in planes + declared]
        shown += [-1] * (len(numbered) - len(declared))
        rules["shown_specials"], rules["shown_planes"] = len(specials), len(shown)
        rules["shown"][: len(shown)] = shown

    def _write_shape(self) -> None:
        spec, rules = self._spec, self.rules
        gaps = [
            [(row, above[1]) for row in range(above[0] + 1, below[0])]
            for cells in spec.chains
            for above, below in pairwise(cells)
            if above[1] == below[1]  # where chains turn, gaps are not used
        ]
        rules["longest_gap"] = max(map(len, gaps), default=0)
        cells = np.array(spec.cells, object)
        planes = {
            "playable": cells != HOLE,
            "random": cells == RANDOM,
            "gaps": self.notation.grid(chain(*gaps)),
            "spawners": self.notation.grid(spec.spawners),
            "exits": self.notation.grid(spec.exits),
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
