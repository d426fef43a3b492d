"""Between the kernels' numbers and the cells, spellings and events that users see."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilelab._core.planes import width_for
from tilelab._engine.results import Event
from tilelab._level.cells import EMPTY
from tilelab._level.model import Cell, Level, resolved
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
from tilelab._swap import log
from tilelab._swap.state import KIND_SHIFT, LAYERS_SHIFT, PIECE_SHIFT, RAINBOW

#: By kind: its spelling, and the blast that it fires.
KINDS: list[tuple[str, Blast]] = [("{}", Blast("")), *((s.spelling, s.blast) for s in SPECIALS)]
KINDS[RAINBOW + 1 : RAINBOW + 1] = [*FUSES.items(), (PROPELLER.spelling, PROPELLER.blast)]
KIND_OF = {spelling: kind for kind, (spelling, _) in enumerate(KINDS)}
BLASTS = [*(blast for _, blast in KINDS), ONE_COLOR, *COMBINATIONS.values()]

#: By the log's numbers. A lost layer's event is named by its piece.
_EVENTS = (
    *("swap", "fall", "slide", "clear", "burn", "collect"),
    *("convert", "damage", "place", "spawn", "spread", "recolor", "shuffle"),
    *("match", "fire", "", "score", "fly", "tap", "carpet", "timer", "tick"),
)


class Notation:
    """For one level. `pieces` are those in play, in the kernels' order."""

    def __init__(self, level: Level, pieces: Sequence[Piece]) -> None:
        self._spec, self._shape, self.pieces = resolved(level), level.shape, pieces
        self.width, self._top = width_for(*level.shape), level.shape[0] - 1
        self.code, self.spelling = cache(self._code), cache(self._spelling)

    def spot(self, cell: Cell) -> int:
        return cell[1] * self.width + self._top - cell[0]

    def cell(self, spot: int) -> Cell:
        return self._top - spot % self.width, spot // self.width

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

    def _color(self, code: int) -> str:
        return self._spec.palette[(code & 15) - 1] if code & 15 else ""

    def _spelling(self, code: int) -> str:
        if layers := code >> LAYERS_SHIFT & 15:
            return self.pieces[code >> PIECE_SHIFT].spelled(layers)
        return KINDS[code >> KIND_SHIFT][0].format(self._color(code) or NO_COLOR) if code else EMPTY

    def events(self, run: Callable[[int], object]) -> Iterator[Event]:
        """Call `run` with the address of a log, again if that proves too small, and read it."""
        capacity, head = 1 << 12, log.LOG.offsets["words"] // 8
        while True:
            memory = np.empty(head + capacity, np.int64)
            memory[:3] = 0, capacity, 0
            run(memory.ctypes.data)
            if memory[0] <= capacity:
                break
            capacity = int(memory[0])
        words, end = memory[head : head + memory[0]].tolist(), 0
        while end < len(words):
            start = end + log.HEADER_WORDS
            *header, count = words[end:start]
            end = start + 2 * count
            yield self._event(header, words[start:end:2], words[start + 1 : end : 2])

    def _event(self, header: list[int], spots: list[int], values: list[int]) -> Event:
        number, wave, name, amount, origin = header
        kind, cells = _EVENTS[number], tuple(map(self.cell, spots))
        if number < log.CLEAR:
            return Event(kind, wave, cells, to=tuple(map(self.cell, values)))
        if number < log.MATCH:
            return Event(kind, wave, cells, tiles=tuple(map(self.spelling, values)))
        if number == log.MATCH:
            return Event(kind, wave, cells, name=self._color(values[0]))
        if number == log.FIRE:
            path = (self.cell(origin),)
            return Event(kind, wave, cells, path=path, name=BLASTS[name].name, amount=amount)
        if number == log.FLY:
            return Event(kind, wave, path=(self.cell(origin), *cells))
        if number == log.LAYER:
            piece = self.pieces[name]
            return Event(piece.event, wave, cells, name=piece.name if piece.declared else "")
        return Event(kind, wave, cells, amount=amount)
