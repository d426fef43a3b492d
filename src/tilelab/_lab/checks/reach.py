"""Where things can ever go on a swap board, if play is as lucky as can be.

Every set here errs on the large side, so what lies outside one is proved out of reach.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain

from tilelab._core.planes import read_grid
from tilelab._engine.base import Engine
from tilelab._level.cells import read_swap_cell
from tilelab._level.model import Cell, resolved

Cells = set[Cell]

SPECIALS = {"lasers": ("h", "v"), "bombs": ("b",), "rainbows": ("rainbow",)}
_TILES = ("random", "plain", *chain(*SPECIALS.values()))

#: The smallest group that makes each special. A line bomb is two runs that cross.
_GROUP_SIZES = {
    "line": {"lasers": 4, "bombs": 3, "rainbows": 5},
    "region": {"lasers": 4, "bombs": 5, "rainbows": 7},
}


def neighbours(cell: Cell) -> list[Cell]:
    row, col = cell
    return [(row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)]


def _around(cells: Cells) -> Cells:
    return set(chain.from_iterable(map(neighbours, cells)))


def _closure(start: Iterable[Cell], steps: Callable[[Cell], Iterable[Cell]]) -> Cells:
    found = set(start)
    waiting = list(found)
    while waiting:
        for cell in steps(waiting.pop()):
            if cell not in found:
                found.add(cell)
                waiting.append(cell)
    return found


class Reach:
    """Breaks every blocker that can be reached, and looks again, until no more can be."""

    def __init__(self, engine: Engine) -> None:
        self.level = level = engine.level
        self._options = resolved(level).settings
        self.cells = {
            (row, col): read_swap_cell(name)
            for row, line in enumerate(resolved(level).cells)
            for col, name in enumerate(line)
        }
        self.playable = set(self.cells) - self.holding("hole")
        self.spawners, self.exits = (
            self.playable & set(self._marked(read_grid(engine.rules[name], *level.shape).tolist()))
            for name in ("spawners", "exits")
        )
        #: The layers that each goal counts, by cell.
        self.layers = {
            "jelly": self._marked(level.jelly or ()),
            "locks": self._marked(level.locks or ()),
            "crates": {cell: self.cells[cell].layers for cell in self.holding("crate")},
            "chocolate": dict.fromkeys(self.holding("chocolate"), 1),
        }
        #: Everything that is written on the board or in the refill list.
        self.supply = Counter([*self.cells.values(), *map(read_swap_cell, level.refill)])
        self._tiles = self.holding(*_TILES)
        self._brittle = self.holding("crate", "chocolate")
        #: The blockers that nothing can break.
        self.fixed = self._brittle | set(self.layers["locks"])
        while broken := self._survey() & self.fixed:
            self.fixed -= broken

    @staticmethod
    def _marked(grid: Iterable[Iterable[int]]) -> dict[Cell, int]:
        return {(r, c): n for r, line in enumerate(grid) for c, n in enumerate(line) if n}

    def holding(self, *occupants: str) -> Cells:
        return {cell for cell, written in self.cells.items() if written.occupant in occupants}

    def written(self, *occupants: str) -> int:
        """How many of these the board and the refill list hold."""
        return sum(count for cell, count in self.supply.items() if cell.occupant in occupants)

    def _survey(self) -> Cells:
        """Work out the sets for the blockers that are left, and return all that can be damaged."""
        self._open = self.playable - self.fixed
        #: Where new tiles can come.
        self.fed = _closure(self.spawners & self._open, self._falls)
        loose = (self._tiles | self.holding("ingredient")) & self._open
        self._occupied = _closure(loose, self._falls) | self.fed
        self._tiled = self._occupied | self._tiles
        matchable = self._in_groups(self._options.min_match)
        #: What matches can damage, and what anything can.
        self.matched = matchable | (_around(matchable) & self._brittle)
        self.hit = self.matched | self._blasted()
        return self.hit

    def _falls(self, cell: Cell) -> list[Cell]:
        """Where an occupant can drop or slide in one step."""
        row, col = cell
        steps = [(row + 1, col - 1), (row + 1, col + 1)] if self._options.slide else []
        below = row + 1, col
        while self._options.holes == "open" and below in self.cells and below not in self.playable:
            below = below[0] + 1, col
        return [step for step in (below, *steps) if step in self._open]

    def travel(self, start: Cells) -> Cells:
        """Where an occupant can get to by falls, slides and swaps."""

        def steps(cell: Cell) -> list[Cell]:
            return self._falls(cell) + [n for n in neighbours(cell) if n in self._occupied]

        return _closure(start, steps)

    def _runs(self, size: int, down: int, across: int) -> Cells:
        runs = ({(r + i * down, c + i * across) for i in range(size)} for r, c in self._tiled)
        return set().union(*(run for run in runs if run <= self._tiled and run & self._open))

    def _in_groups(self, size: int) -> Cells:
        """The cells that a group this large can hold. One of its tiles must be able to move."""
        if self._options.match == "line":
            return self._runs(size, 0, 1) | self._runs(size, 1, 0)
        found: Cells = set()
        unseen = set(self._tiled)
        while unseen:
            region = _closure([unseen.pop()], lambda c: self._tiled.intersection(neighbours(c)))
            unseen -= region
            if len(region) >= size and region & self._open:
                found |= region
        return found

    def can_make(self, special: str) -> bool:
        """Whether play can make lasers, bombs or rainbows."""
        if special != "rainbows" and self.written("rainbow") and self.written(*SPECIALS[special]):
            return True  # swapping the two converts a whole colour
        if not self._options.specials:
            return False
        if (special, self._options.match) == ("bombs", "line"):
            return bool(self._runs(3, 0, 1) & self._runs(3, 1, 0))
        return bool(self._in_groups(_GROUP_SIZES[self._options.match][special]))

    def specials(self) -> set[str]:
        """Those that are written, or that play can make."""
        return {s for s in SPECIALS if self.written(*SPECIALS[s]) or self.can_make(s)}

    def _blasted(self) -> Cells:
        there_are = self.specials()
        hit: Cells = set()
        if "rainbows" in there_are:
            if self.written("rainbow") > 1 or self.can_make("rainbows"):
                return self.playable  # two swapped together hit every cell
            hit |= self._tiled | (_around(self._tiled) & self._brittle)
        if "bombs" in there_are:
            near = range(-2, 3)
            hit |= {(r + i, c + j) for r, c in self._tiled for i in near for j in near}
        if "lasers" in there_are:
            spread = (-1, 0, 1) if "bombs" in there_are else (0,)
            rows, cols = (
                {cell[axis] + i for cell in self._tiled for i in spread} for axis in (0, 1)
            )
            hit |= {(row, col) for row, col in self.playable if row in rows or col in cols}
        return hit & self.playable
