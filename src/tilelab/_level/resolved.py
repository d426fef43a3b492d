"""`Resolved`: a level's internal interface."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import chain
from typing import Any

from tilelab._level.cells import EMPTY, HOLE, RANDOM, SwapCell, name_order, read_swap_cell
from tilelab._level.chains import DOWN, chains_of
from tilelab._level.declared import piece_of, read_declared, rectangles_of
from tilelab._level.families import TRAITS, MoveForm
from tilelab._level.grid import Grid
from tilelab._level.moves import Cell
from tilelab._level.options import PRESETS, settings_of
from tilelab._level.pieces import PIECES, Piece, Placed, Slot
from tilelab._level.specials import SPECIALS_OF, Special

#: The grid in which the declared pieces of each slot are written.
GRID_OF: dict[Slot, str] = {"block": "board", "cover": "covers", "floor": "floors"}


class Resolved:
    """What follows from a level's keys. The rest of tilelab reads a level through this."""

    def __init__(self, keys: Mapping[str, Any]) -> None:
        self._keys = keys  # not the level: a cycle would keep a batch's levels in memory
        self.version: int = keys.get("version", 1)
        self.rules: str = keys["rules"]
        self.family = PRESETS[self.rules].family
        self.traits = TRAITS[self.family]

    @property
    def empty(self) -> str | None:
        return self._keys.get("empty")

    @cached_property
    def cells(self) -> Grid:
        """The board, also where only a size was given. Declared blocks have their numbers."""
        rows, cols = self._keys.get("size") or (0, 0)
        board: Grid = self._keys.get("board") or ((RANDOM,) * cols,) * rows
        if self._keys.get("pieces"):
            return tuple(tuple(map(self._spelled, row)) for row in board)
        return board

    @cached_property
    def settings(self) -> Any:
        """The preset's options with this level's overrides, as the family's options model."""
        return settings_of(self.rules, self._keys["options"])

    @property
    def move_forms(self) -> tuple[MoveForm, ...]:
        if not (self.traits.has_pieces and self.settings.boosters):
            return self.traits.move_forms
        return ("cell",) if self.settings.move == "tap" else (*self.traits.move_forms, "cell")

    def colors_in(self, cells: Iterable[str]) -> list[str]:
        names = set(cells) - {EMPTY, HOLE, RANDOM}
        if self.traits.has_pieces:
            names = {color for name in names if (color := self.read(name).color)}
        return sorted(names, key=name_order)

    @cached_property
    def drawn_colors(self) -> tuple[str, ...]:
        """The colours, or kinds, that random cells draw from, in the order of `weights`."""
        count = self._keys.get("colors")
        if isinstance(count, tuple):
            return count
        if count is None:
            randoms = sum(row.count(RANDOM) for row in self.cells)
            if not randoms and (found := self.colors_in(chain(*self.cells))):
                return tuple(found)
            count = PRESETS[self.rules].colors or max(1, -(-randoms // 4))
        names = (str(number) for number in range(1, count + 2))
        return tuple(name for name in names if name != self.empty)[:count]

    @cached_property
    def palette(self) -> tuple[str, ...]:
        """Every colour or kind that can appear: the drawn ones, then those only authored."""
        others = set(chain(*self.cells, self.entering)).difference(self.drawn_colors)
        return tuple(dict.fromkeys([*self.drawn_colors, *self.colors_in(others)]))

    @property
    def has_empty_goals(self) -> bool:
        """Whether `goals` was written, yet asks for nothing. Without the key, play is for score."""
        return "goals" in self._keys and self._keys["goals"] is None

    # The rest is for families with pieces.

    @cached_property
    def declared(self) -> dict[str, Piece]:
        """The level's own pieces by name, in their written order."""
        return {name: piece_of(name, table) for name, table in self._keys.get("pieces", {}).items()}

    @property
    def pieces(self) -> tuple[Piece, ...]:
        """Every piece that the level may name."""
        return (*PIECES, *self.declared.values()) if self.traits.has_pieces else ()

    @property
    def specials(self) -> tuple[Special, ...]:
        return SPECIALS_OF[self.version] if self.traits.has_pieces else ()

    def read(self, name: str) -> SwapCell:
        """What a cell of this level's boards or events holds."""
        if self.version == 1:
            return read_swap_cell(name)
        if block := read_declared(name, self.declared, "board"):
            return SwapCell("piece", layers=block.layers, piece=block.piece)
        return read_swap_cell(name, self.version)

    def _spelled(self, name: str) -> str:
        block = read_declared(name, self.declared, "board")
        return block.piece.spelled(block.layers) if block else name

    def placed(self, slot: Slot) -> dict[Cell, Placed]:
        """The pieces that are written in one slot."""
        if slot == "block":
            cells = by_cell(self.cells if self.traits.has_pieces else None)
            read = {at: self.read(name) for at, name in cells.items()}
            return {at: Placed(cell.piece, cell.layers) for at, cell in read.items() if cell.piece}
        built_in = {
            at: Placed(piece, layers)
            for piece in PIECES
            if piece.slot == slot
            for at, layers in by_cell(self._keys.get(piece.spelling)).items()
        }
        return built_in | {
            at: placed
            for at, name in by_cell(self._keys.get(GRID_OF[slot])).items()
            if (placed := read_declared(name, self.declared, GRID_OF[slot]))
        }

    @cached_property
    def rectangles(self) -> list[tuple[Cell, Piece]]:
        """The top left cell of each large block, in reading order."""
        return rectangles_of(self.placed("block"))

    @property
    def entering(self) -> set[str]:
        """Every cell that `refill`, `queues`, `spawns`, `becomes` or `ingredients` can bring."""
        keys = self._keys
        cells = set(keys.get("refill", ()))
        if "ingredients" in keys:
            cells.update(piece.spelled() for piece in PIECES if piece.goal == "ingredients")
        if self.version == 1:
            return cells
        cells.update(*keys.get("queues", ()), *(row.becomes for row in self.declared.values()))
        cells.update(rule.cell for rule in keys.get("spawns", ()) if rule.cell)
        return set(map(self._spelled, cells))

    @cached_property
    def flow(self) -> dict[Cell, str]:
        """The arrow of every playable cell."""
        arrows = by_cell(self._keys.get("flow"))
        return {
            at: arrows.get(at, DOWN) for at, name in by_cell(self.cells).items() if name != HOLE
        }

    @property
    def portals(self) -> dict[Cell, Cell]:
        """Each entry's exit."""
        return dict(self._keys.get("portals", ()))

    @cached_property
    def chains(self) -> list[list[Cell]]:
        """The playable cells, in the sequences along which occupants fall."""
        side = max(len(self.cells), len(self.cells[0]))
        return chains_of(self.flow, self.portals, 1 if self.settings.holes == "solid" else side)

    @property
    def spawners(self) -> set[Cell]:
        grid = self._keys.get("spawners")
        return set(by_cell(grid)) if grid else {cells[0] for cells in self.chains}

    @property
    def exits(self) -> set[Cell]:
        grid = self._keys.get("exits")
        return set(by_cell(grid)) if grid else {cells[-1] for cells in self.chains}

    @property
    def carpet(self) -> set[Cell]:
        return set(by_cell(self._keys.get("carpet")))

    @property
    def carpet_goal_cells(self) -> set[Cell]:
        """Where carpet counts. A goal of "all" leaves out the cells under blocks that never go."""
        cells, goals = set(self.flow), self._keys.get("goals")
        if goals and goals.carpet == "all":
            for cell, (piece, _) in self.placed("block").items():
                if not piece.falls and (piece.endless or not piece.hurt_by):
                    cells.remove(cell)
        return cells

    @property
    def timers(self) -> dict[Cell, int]:
        return by_cell(self._keys.get("timers"))


def by_cell(grid: Iterable[Iterable[Any]] | None) -> dict[Cell, Any]:
    """A grid's values, without its zeros."""
    return {(r, c): n for r, line in enumerate(grid or ()) for c, n in enumerate(line) if n}
