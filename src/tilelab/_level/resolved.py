"""`Resolved`: a level's internal interface."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import chain
from typing import Any

from tilelab._level.cells import EMPTY, HOLE, RANDOM, SwapCell, name_order, read_swap_cell
from tilelab._level.chains import chains_of
from tilelab._level.families import TRAITS
from tilelab._level.grid import Grid
from tilelab._level.moves import Cell
from tilelab._level.options import PRESETS, settings_of
from tilelab._level.pieces import PIECES, Piece, Placed, Slot
from tilelab._level.specials import SPECIALS, Special


class Resolved:
    """What follows from a level's keys. The rest of tilelab reads a level through this."""

    def __init__(self, keys: Mapping[str, Any]) -> None:
        self._keys = keys  # not the level: a cycle would keep a batch's levels in memory
        self.rules: str = keys["rules"]
        self.family = PRESETS[self.rules].family
        self.traits = TRAITS[self.family]

    @property
    def empty(self) -> str | None:
        return self._keys.get("empty")

    @cached_property
    def cells(self) -> Grid:
        """The board, also where only a size was given."""
        rows, cols = self._keys.get("size") or (0, 0)
        board: Grid = self._keys.get("board") or ((RANDOM,) * cols,) * rows
        return board

    @cached_property
    def settings(self) -> Any:
        """The preset's options with this level's overrides, as the family's options model."""
        return settings_of(self.rules, self._keys["options"])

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
        others = set(chain(*self.cells, self._keys.get("refill", ()))).difference(self.drawn_colors)
        return tuple(dict.fromkeys([*self.drawn_colors, *self.colors_in(others)]))

    @property
    def has_empty_goals(self) -> bool:
        """Whether `goals` was written, yet asks for nothing. Without the key, play is for score."""
        return "goals" in self._keys and self._keys["goals"] is None

    # The rest is for families with pieces.

    @property
    def pieces(self) -> tuple[Piece, ...]:
        """Every piece that the level may name."""
        return PIECES if self.traits.has_pieces else ()

    @property
    def specials(self) -> tuple[Special, ...]:
        return SPECIALS if self.traits.has_pieces else ()

    def read(self, name: str) -> SwapCell:
        """What a cell of this level's boards or events holds."""
        return read_swap_cell(name)

    def placed(self, slot: Slot) -> dict[Cell, Placed]:
        """The pieces that are written in one slot."""
        if slot == "block":
            read = {at: self.read(name) for at, name in _by_cell(self.cells).items() if self.pieces}
            return {at: Placed(cell.piece, cell.layers) for at, cell in read.items() if cell.piece}
        return {
            at: Placed(piece, layers)
            for piece in self.pieces
            if piece.slot == slot
            for at, layers in _by_cell(self._keys.get(piece.spelling)).items()
        }

    @cached_property
    def chains(self) -> list[list[Cell]]:
        """The playable cells, in the sequences along which occupants fall."""
        playable = [at for at, name in _by_cell(self.cells).items() if name != HOLE]
        return chains_of(playable, self.settings.holes == "solid")

    @property
    def spawners(self) -> set[Cell]:
        grid = self._keys.get("spawners")
        return set(_by_cell(grid)) if grid else {cells[0] for cells in self.chains}

    @property
    def exits(self) -> set[Cell]:
        grid = self._keys.get("exits")
        return set(_by_cell(grid)) if grid else {cells[-1] for cells in self.chains}


def _by_cell(grid: Iterable[Iterable[Any]] | None) -> dict[Cell, Any]:
    """A grid's values, without its zeros."""
    return {(r, c): n for r, line in enumerate(grid or ()) for c, n in enumerate(line) if n}
