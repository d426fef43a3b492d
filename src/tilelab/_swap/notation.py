"""The codes of a swap level's tiles, specials and pieces, and the names of its events."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilelab._core import log
from tilelab._core.kernel_table import HOLE_CODE
from tilelab._engine.notation import Labels, Notation
from tilelab._level.cells import EMPTY, HOLE
from tilelab._level.model import Cell, Level
from tilelab._level.pieces import Piece
from tilelab._level.specials import (
    COMBINATIONS,
    FUSES,
    NO_COLOR,
    ONE_COLOR,
    PROPELLER,
    SPECIALS,
    Blast,
)
from tilelab._swap.state import KIND_SHIFT, LAYERS_SHIFT, PIECE_SHIFT, RAINBOW

#: By kind: its spelling, and the blast that it fires.
KINDS: list[tuple[str, Blast]] = [("{}", Blast("")), *((s.spelling, s.blast) for s in SPECIALS)]
KINDS[RAINBOW + 1 : RAINBOW + 1] = [*FUSES.items(), (PROPELLER.spelling, PROPELLER.blast)]
KIND_OF = {spelling: kind for kind, (spelling, _) in enumerate(KINDS)}
BLASTS = [*(blast for _, blast in KINDS), ONE_COLOR, *COMBINATIONS.values()]


class SwapNotation(Notation):
    """`pieces` are those in play, in the kernels' order."""

    def __init__(self, level: Level, pieces: Sequence[Piece]) -> None:
        super().__init__(level)
        self.pieces, self.code = pieces, cache(self._code)

    def grid(self, cells: Iterable[Cell], values: Any = 1) -> NDArray[np.int64]:
        """The board's shape, with these values in these cells and 0 elsewhere."""
        grid = np.zeros(self._shape, np.int64)
        if places := tuple(zip(*cells, strict=True)):
            grid[places] = values
        return grid

    def _code(self, name: str) -> int:
        cell = self._spec.read(name)
        if cell.piece is not None:
            return cell.layers << LAYERS_SHIFT | self.pieces.index(cell.piece) << PIECE_SHIFT
        color = 0 if cell.color is None else self._spec.palette.index(cell.color) + 1
        return color | KIND_OF[cell.special.spelling if cell.special else "{}"] << KIND_SHIFT

    @cached_property
    def spellings(self) -> Mapping[int, str]:
        """A declared floor or cover goes by its name, whatever its layers, and others by none."""
        found = {}
        for kind, (spelling, _) in enumerate(KINDS):
            for color, name in enumerate((NO_COLOR, *self._spec.palette)):
                found[color | kind << KIND_SHIFT] = spelling.format(name)
        for index, piece in enumerate(self.pieces):
            for layers in range(1, piece.max_layers + 1):
                code = layers << LAYERS_SHIFT | index << PIECE_SHIFT
                name = piece.name * piece.declared
                found[code] = piece.spelled(layers) if piece.slot == "block" else name
        return found | {HOLE_CODE: HOLE, 0: EMPTY}

    @cached_property
    def labels(self) -> Labels:
        found = dict(super().labels)
        for index, blast in enumerate(BLASTS):
            found[log.FIRE, index] = "fire", blast.name
        for index, piece in enumerate(self.pieces):
            found[log.LAYER, index] = piece.event, piece.name if piece.declared else ""
        return found
