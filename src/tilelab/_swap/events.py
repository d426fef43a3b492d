"""From the kernels' log to events."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from tilelab._core.planes import width_for
from tilelab._engine.results import Event
from tilelab._level import Level
from tilelab._level.cells import CHOCOLATE, EMPTY, HOLE, INGREDIENT, RAINBOW, read_swap_cell
from tilelab._level.model import Cell, resolved
from tilelab._swap import blasts, layout, log

_BLASTS = {
    layout.ROW_LASER: "row",
    layout.COLUMN_LASER: "column",
    layout.BOMB: "bomb",
    layout.RAINBOW: "rainbow",
    layout.SMALL_FUSE: "fuse",
    layout.LARGE_FUSE: "fuse",
    blasts.ONE_COLOR: "rainbow",
    blasts.CROSS: "cross",
    blasts.WIDE_CROSS: "wide-cross",
    blasts.LARGE_BOMB: "big-bomb",
    blasts.EVERYTHING: "everything",
}
_LAYERS = {log.UNLOCK: "unlock", log.JELLY_GONE: "jelly"}
_REMOVALS = {log.CLEAR: "clear", log.BURN: "burn", log.COLLECT: "collect"}
_NEW_TILES = {
    log.CONVERT: "convert",
    log.PLACE: "place",
    log.SPAWN: "spawn",
    log.RECOLOR: "recolor",
    log.SHUFFLE: "shuffle",
}
#: By kind.
_SPELLINGS = ("", "h", "v", "b", RAINBOW, INGREDIENT, "@3", "@5")


def spell(level: Level, color: int, kind: int) -> str:
    """An occupant that can move, as a level file writes it."""
    return (resolved(level).palette[color - 1] if color else "") + _SPELLINGS[kind] or EMPTY


class Spots:
    """Converts between cells and the spots of a level's planes."""

    def __init__(self, level: Level) -> None:
        self.width, self._top = width_for(*level.shape), level.shape[0] - 1

    def spot(self, cell: Cell) -> int:
        return cell[1] * self.width + self._top - cell[0]

    def cell(self, spot: int) -> Cell:
        return self._top - spot % self.width, spot // self.width

    def cells(self, plane: int) -> tuple[Cell, ...]:
        """The cells of a plane that is given as one long integer, in reading order."""
        found = []
        while plane:
            spot = plane.bit_length() - 1
            found.append(self.cell(spot))
            plane ^= 1 << spot
        return tuple(sorted(found))


class Entry(NamedTuple):
    what: int
    first: int
    second: int
    plane: int


def logged(spots: Spots, run: Callable[[int], object]) -> Iterator[Entry]:
    """Call `run` with the address of a log, again if that proves too small, and read the log."""
    capacity, head = 1 << 12, log.LOG.offsets["words"] // 8
    while True:
        memory = np.empty(head + capacity, np.int64)
        memory[:head] = 0, capacity
        run(memory.ctypes.data)
        if memory[0] <= capacity:
            break
        capacity = int(memory[0])
    for words in memory[head : head + memory[0]].reshape(-1, log.ENTRY_HEAD + spots.width**2 // 64):
        plane = int.from_bytes(words[log.ENTRY_HEAD :].tobytes(), "little")
        yield Entry(int(words[0]), int(words[1]), int(words[2]), plane)


class Narrator:
    """Tells a turn's log as events, following the board as it goes."""

    def __init__(self, level: Level, board: list[list[str]], swap: tuple[Cell, Cell]) -> None:
        self._level, self._board, self._spots = level, board, Spots(level)
        self._wave = 0
        self._digits: list[int] = []
        #: Where each occupant that is falling began, by where it is now.
        self._falling: dict[Cell, Cell] = {}
        self._events: list[Event] = []
        self._move("swap", swap, swap[::-1])

    def tell(self, entries: Iterator[Entry]) -> tuple[Event, ...]:
        for entry in entries:
            if entry.what == log.FALL:
                self._fall_one_step(self._spots.cells(entry.plane))
                continue
            if self._falling:
                sources, targets = zip(
                    *sorted((a, b) for b, a in self._falling.items()), strict=True
                )
                self._falling = {}
                self._move("fall", sources, targets)
            if entry.what == log.WAVE:
                self._wave = entry.first
            elif entry.what == log.DIGIT:
                self._digits = [*self._digits[-6:], entry.plane]
            elif entry.what == log.SCORED:
                if entry.first:
                    self._events.append(Event("score", self._wave, amount=entry.first))
            elif entry.plane or entry.what == log.FIRE:
                self._tell(entry, self._spots.cells(entry.plane))
        return tuple(self._events)

    def _tell(self, entry: Entry, cells: tuple[Cell, ...]) -> None:
        what, wave = entry.what, self._wave
        if what == log.MATCH:
            color = read_swap_cell(self._at(cells[0])).color or ""
            self._events.append(Event("match", wave, cells, name=color))
        elif what == log.FIRE:
            depth, blast = divmod(entry.second, 1 << blasts.BLAST_BITS)
            origin = (self._spots.cell(entry.first),)
            name = _BLASTS[blast]
            self._events.append(Event("fire", wave, cells, path=origin, name=name, amount=depth))
        elif what in _LAYERS:
            self._events.append(Event(_LAYERS[what], wave, cells))
        elif what in _REMOVALS:
            self._put(_REMOVALS[what], cells, (EMPTY,) * len(cells))
        elif what == log.DAMAGE:
            layers = [read_swap_cell(self._at(cell)).layers - 1 for cell in cells]
            self._put("damage", cells, tuple(f"x{n}" if n > 0 else EMPTY for n in layers))
        elif what == log.SLIDE:
            self._move("slide", cells, (self._spots.cell(entry.first),))
        elif what == log.SPREAD:
            self._put("spread", cells, (CHOCOLATE,))
        else:
            self._put(_NEW_TILES[what], cells, tuple(map(self._noted_tile, cells)))

    def _at(self, cell: Cell) -> str:
        return self._board[cell[0]][cell[1]]

    def _noted_tile(self, cell: Cell) -> str:
        spot = self._spots.spot(cell)
        code = sum((plane >> spot & 1) << digit for digit, plane in enumerate(self._digits))
        return spell(self._level, code & 15, code >> 4)

    def _fall_one_step(self, cells: tuple[Cell, ...]) -> None:
        for row, col in reversed(cells):
            below = row + 1
            while self._board[below][col] == HOLE:
                below += 1
            self._falling[below, col] = self._falling.pop((row, col), (row, col))

    def _write(self, cells: tuple[Cell, ...], tiles: tuple[str, ...]) -> None:
        for (row, col), tile in zip(cells, tiles, strict=True):
            self._board[row][col] = tile

    def _put(self, kind: str, cells: tuple[Cell, ...], tiles: tuple[str, ...]) -> None:
        self._write(cells, tiles)
        self._events.append(Event(kind, self._wave, cells, tiles=tiles))

    def _move(self, kind: str, cells: tuple[Cell, ...], to: tuple[Cell, ...]) -> None:
        moving = tuple(map(self._at, cells))
        self._write(cells, (EMPTY,) * len(cells))
        self._write(to, moving)
        self._events.append(Event(kind, self._wave, cells, to=to))
