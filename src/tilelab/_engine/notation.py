"""Between the kernels' numbers and the cells, spellings and events that users see."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

import numpy as np

from tilelab._core import log
from tilelab._core.kernel_table import HOLE_CODE
from tilelab._core.planes import width_for
from tilelab._engine.results import Event
from tilelab._level.cells import EMPTY, HOLE
from tilelab._level.model import Cell, Level, resolved

#: An event's kind and name, by their numbers in the log.
Labels = Mapping[tuple[int, int], tuple[str, str]]


class Notation:
    """For one level whose board is held in planes, with a colour's code counting from 1."""

    #: Whether spots count up each column, as in a plane. Otherwise they count along the rows of the
    #: board with a ring around it. Either way, a line has `width` of them.
    by_columns = True

    def __init__(self, level: Level) -> None:
        self._spec, self._shape = resolved(level), level.shape
        self.width, self._top = width_for(*level.shape), level.shape[0] - 1

    def spot(self, cell: Cell) -> int:
        return cell[1] * self.width + self._top - cell[0]

    def cell(self, spot: int) -> Cell:
        return self._top - spot % self.width, spot // self.width

    @cached_property
    def spellings(self) -> Mapping[int, str]:
        """By code, all that a cell can hold."""
        return {HOLE_CODE: HOLE, 0: EMPTY, **dict(enumerate(self._spec.palette, 1))}

    @cached_property
    def labels(self) -> Labels:
        """Those of the events that have a name."""
        return {(log.MATCH, n): ("match", name) for n, name in enumerate(self._spec.palette, 1)}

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
            number, wave, name, amount, corners, count = words[end:start]
            end = start + 2 * (corners + count)
            cells = tuple(map(self.cell, words[start:end:2]))
            values = words[start + 2 * corners + 1 : end : 2]
            to = tuple(map(self.cell, values)) if number < log.CLEAR else ()
            has_tiles = log.CLEAR <= number < log.MATCH
            tiles = tuple(map(self.spellings.__getitem__, values)) if has_tiles else ()
            kind, name = self.labels.get((number, name), (log.KINDS[number], ""))
            yield Event(kind, wave, cells[corners:], to, tiles, cells[:corners], name, amount)
