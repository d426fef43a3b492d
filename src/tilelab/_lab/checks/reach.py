"""Where things can ever go on a swap board, if play is as lucky as can be.

Every set here errs on the large side, so what lies outside one is proved out of reach.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import chain, pairwise, product

from tilelab._level.model import Cell, Level, resolved
from tilelab._level.pieces import Piece
from tilelab._level.specials import COMBINATIONS, FUSES, THRESHOLDS, Blast

Cells = set[Cell]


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


@lru_cache(maxsize=64)
def _offsets(blast: Blast, rows: int, cols: int) -> list[Cell]:
    """Where a blast and its fuse hit, counted from its centre."""
    blasts = [blast, FUSES[blast.fuse]] if blast.fuse else [blast]
    offsets = product(range(1 - rows, rows), range(1 - cols, cols))
    return [offset for offset in offsets if any(each.hits(*offset) for each in blasts)]


class Reach:
    """Breaks every blocker that can be reached, and looks again, until no more can be."""

    def __init__(self, level: Level) -> None:
        self.level, self.spec = level, resolved(level)
        spec, self._options = self.spec, self.spec.settings
        self.cells = {(r, c): spec.read(spec.cells[r][c]) for r, c in chain(*spec.chains)}
        self.playable = set(self.cells)
        self.spawners, self.exits = spec.spawners & self.playable, spec.exits & self.playable
        self._below = dict(chain(*map(pairwise, spec.chains)))
        #: Each piece's layers by cell.
        self.layers: dict[Piece, dict[Cell, int]] = {}
        for slot in ("floor", "cover", "block"):
            self.layers |= {piece: {} for piece in spec.pieces if piece.slot == slot}
            for cell, (piece, layers) in spec.placed(slot).items():
                self.layers[piece][cell] = layers
        #: Everything that is written on the board or in the refill list.
        self.supply = Counter([*self.cells.values(), *map(spec.read, level.refill)])
        #: For each goal of specials, the names of those that it counts.
        self.special_names = {
            row.goal: [other.name for other in spec.specials if other.goal == row.goal]
            for row in spec.specials
        }
        self._tiles = self.holding("random", "plain", *chain(*self.special_names.values()))
        self._loose = self._tiles | self.holding(*(p.name for p in spec.pieces if p.falls))
        intact = {p: set(at) for p, at in self.layers.items() if p.slot != "floor" and not p.falls}
        while True:
            #: The cells of the blockers that nothing can break.
            self.fixed: Cells = set().union(*intact.values())
            self._survey()
            left = {piece: cells - self.damaged(piece) for piece, cells in intact.items()}
            if left == intact:
                break
            intact = left

    def holding(self, *occupants: str) -> Cells:
        return {cell for cell, written in self.cells.items() if written.occupant in occupants}

    def written(self, *occupants: str) -> int:
        """How many of these the board and the refill list hold, counting every layer."""
        supply = self.supply.items()
        return sum(n * max(cell.layers, 1) for cell, n in supply if cell.occupant in occupants)

    def damaged(self, piece: Piece, *, by_blasts: bool = True) -> Cells:
        """Where a piece can lose a layer."""
        causes = self._causes if by_blasts else self._causes_by_matches
        return set().union(*(causes[cause] for cause in piece.hurt_by))

    def _survey(self) -> None:
        """Work out the sets for the blockers that are left."""
        self._open = self.playable - self.fixed
        #: Where new tiles can come.
        self.fed = _closure(self.spawners & self._open, self._falls)
        self._occupied = _closure(self._loose & self._open, self._falls) | self.fed
        self._tiled = self._occupied | self._tiles
        #: The cells that a match can hold.
        self.matched = self._in_groups(self._options.min_match)
        blasts = self._blasts()
        taken = self._tiled if any(blast.color for blast in blasts) else self.matched
        #: Those that a match or a blast can.
        self.hit = taken | self._blasted(blasts)
        self._causes = {"hit": self.hit, "beside": _around(taken)}
        self._causes_by_matches = {"hit": self.matched, "beside": _around(self.matched)}

    def _falls(self, cell: Cell) -> list[Cell]:
        """Where an occupant can drop or slide in one step."""
        row, col = cell
        steps = [(row + 1, col - 1), (row + 1, col + 1)] if self._options.slide else []
        return [step for step in (self._below.get(cell, cell), *steps) if step in self._open]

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

    def can_make(self, goal: str) -> bool:
        """Whether play can make the specials that a goal counts."""
        rows = self.spec.specials
        has_color = any(row.has_color for row in rows if row.goal == goal)
        rainbows = self.written(*(row.name for row in rows if row.blast.color))
        if has_color and rainbows and self.written(*self.special_names[goal]):
            return True  # swapping the two converts a whole colour
        size = THRESHOLDS[self._options.match].get(goal)
        if not (self._options.specials and size):
            return False
        if (goal, self._options.match) == ("bombs", "line"):
            return bool(self._runs(size, 0, 1) & self._runs(size, 1, 0))
        return bool(self._in_groups(size))

    def specials(self) -> Counter[str]:
        """By goal, how many there can be; 2 stands for any number that play can make."""
        names = self.special_names
        return +Counter({g: 2 if self.can_make(g) else self.written(*names[g]) for g in names})

    def _blasts(self) -> list[Blast]:
        counts = self.specials()
        alone = [row.blast for row in self.spec.specials if row.goal in counts]
        return alone + [blast for pair, blast in COMBINATIONS.items() if Counter(pair) <= counts]

    def _blasted(self, blasts: list[Blast]) -> Cells:
        offsets = set().union(*(_offsets(blast, *self.level.shape) for blast in blasts))
        centres = self._tiled if (0, 0) in offsets else set()
        return centres | {
            (row, col)
            for row, col in (self.playable - centres if offsets else ())
            if any((row - r, col - c) in offsets for r, c in self._tiled)
        }
