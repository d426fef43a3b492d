"""Where things can ever go on a swap board, if play is as lucky as can be.

Every set here errs on the large side, so what lies outside one is proved out of reach.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import chain, pairwise, product

from tilelab._lab.checks.supply import Supply
from tilelab._level.chains import DOWN
from tilelab._level.model import Cell, Level, resolved
from tilelab._level.pieces import Piece
from tilelab._level.specials import COMBINATIONS, FUSES, PROPELLER, THRESHOLDS, Blast, square

Cells = set[Cell]


def neighbours(cell: Cell) -> list[Cell]:
    row, col = cell
    return [(row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)]


def _around(cells: Cells) -> Cells:
    return set(chain.from_iterable(map(neighbours, cells)))


def closure(start: Iterable[Cell], steps: Callable[[Cell], Iterable[Cell]]) -> Cells:
    found = set(start)
    waiting = list(found)
    while waiting:
        for cell in steps(waiting.pop()):
            if cell not in found:
                found.add(cell)
                waiting.append(cell)
    return found


@lru_cache(maxsize=64)
def _offsets(blast: Blast, radius: int, rows: int, cols: int) -> list[Cell]:
    """Where a blast and its fuse hit, counted from its centre. `radius` is 0 if it has none."""
    blast = replace(blast, area=square(radius)) if radius else blast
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
        #: For each cell, all cells of the block that is written there.
        self.bodies = {cell: {cell} for cell in self.playable}
        for (row, col), piece in spec.rectangles:
            body = set(product(range(row, row + piece.size[0]), range(col, col + piece.size[1])))
            self.bodies |= dict.fromkeys(body, body)
        self.supply = Supply(level)
        self._tiles = self.holding("random", "plain", *(row.name for row in spec.specials))
        blocks = spec.placed("block").items()
        self._loose = self._tiles | {at for at, (p, _) in blocks if p.falls or p.becomes}
        intact = {
            piece: set(cells)
            for piece, cells in self.layers.items()
            if piece.locks or (piece.slot == "block" and not piece.falls)
        }
        while True:
            self._survey(intact)
            left = {
                piece: cells if piece.endless else self.beyond(piece, self.damaged(piece)) & cells
                for piece, cells in intact.items()
            }
            if left == intact:
                break
            intact = left

    def holding(self, *occupants: str) -> Cells:
        return {cell for cell, written in self.cells.items() if written.occupant in occupants}

    def damaged(self, piece: Piece, *, by_blasts: bool = True) -> Cells:
        """Where a piece can take damage."""
        hit = self.hit if by_blasts else self.matched
        if piece.slot == "floor":
            return hit - self.fixed
        causes = {
            # A block is in no match, and has no colour for a rainbow to take.
            "hit": hit if piece.slot == "cover" else self._blasted if by_blasts else set(),
            "beside": _around(self._taken if by_blasts else self.matched),
            "cleared": _around(hit & self._occupied),
        }
        cells: Cells = set().union(*(causes[cause] for cause in piece.hurt_by))
        return cells - self._locked if piece.slot == "block" else cells

    def beyond(self, piece: Piece, cells: Cells) -> Cells:
        """The written cells of a piece from which it never comes to lie on one of `cells`."""

        def places(at: Cell) -> Cells:
            if piece.falls:
                return self.travel({at})
            return self.bodies[at] if piece.slot == "block" else {at}

        return {at for at in self.layers[piece] if cells.isdisjoint(places(at))}

    def _survey(self, intact: dict[Piece, Cells]) -> None:
        """Work out the sets for the blockers that are left."""
        #: The cells of the blockers that nothing can break.
        self.fixed: Cells = set().union(*intact.values())
        self._locked = {at for piece in intact if piece.locks for at in intact[piece]}
        shelled = {at for piece in intact if piece.covering == "shell" for at in intact[piece]}
        self._open = self.playable - self.fixed
        #: Where new tiles can come.
        self.fed = closure(self.spawners & self._open, self._falls)
        self._occupied = closure(self._loose & self._open, self._falls) | self.fed
        self._tiled = self._occupied | (self._tiles - shelled)
        #: The cells that a match can hold.
        self.matched = self._in_groups(self._options.min_match) | self._squares()
        blasts = self._blasts()
        self._taken = self._tiled if any(blast.color for blast in blasts) else self.matched
        self._blasted = self._in_areas(blasts)
        #: Those that a match or a blast can.
        self.hit = self._taken | self._blasted

    def _falls(self, cell: Cell) -> list[Cell]:
        """Where an occupant can drop or slide in one step."""
        row, col = cell
        flow = self.spec.flow
        steps = [(row + 1, col - 1), (row + 1, col + 1)] if self._options.slide else []
        steps = [step for step in steps if flow[cell] == flow.get(step) == DOWN]
        return [step for step in (self._below.get(cell, cell), *steps) if step in self._open]

    def travel(self, start: Cells) -> Cells:
        """Where an occupant can get to by falls, slides and swaps."""

        swappable = self._occupied if self._options.move == "swap" else set()

        def steps(cell: Cell) -> list[Cell]:
            return self._falls(cell) + [n for n in neighbours(cell) if n in swappable]

        return closure(start & self._open, steps)

    def _can_form(self, group: Cells) -> bool:
        """One tile of a group must be able to move, unless the game may start with it."""
        return self._options.start == "cascade" or not group.isdisjoint(self._open)

    def _fitting(self, shape: list[Cell]) -> Cells:
        """The cells that a group of this shape can hold."""
        groups = ({(r + down, c + across) for down, across in shape} for r, c in self._tiled)
        return set().union(*(g for g in groups if g <= self._tiled and self._can_form(g)))

    def _runs(self, size: int, down: int, across: int) -> Cells:
        return self._fitting([(i * down, i * across) for i in range(size)])

    def _squares(self) -> Cells:
        return self._fitting([(0, 0), (0, 1), (1, 0), (1, 1)]) if self._options.square else set()

    def _in_groups(self, size: int) -> Cells:
        """The cells that a run or a region this large can hold."""
        if self._options.match == "line":
            return self._runs(size, 0, 1) | self._runs(size, 1, 0)
        found: Cells = set()
        unseen = set(self._tiled)
        while unseen:
            region = closure([unseen.pop()], lambda c: self._tiled.intersection(neighbours(c)))
            unseen -= region
            if len(region) >= size and self._can_form(region):
                found |= region
        return found

    def can_make(self, goal: str) -> bool:
        """Whether play can make the specials that a goal counts."""
        if goal != "rainbows" and self.supply.specials(goal) and self._most("rainbows"):
            return True  # combining the two converts a whole colour
        options = self._options
        if not options.specials:
            return False
        if goal == PROPELLER.goal:
            return bool(self._squares())
        if options.match == "region":
            size = getattr(options, f"{goal.removesuffix('s')}_at")
            return bool(size and self._in_groups(size))
        size = THRESHOLDS["line"][goal]
        if goal == "bombs":
            across, down = self._runs(size, 0, 1), self._runs(size, 1, 0)
            return bool(across and down if options.square else across & down)  # a 2x2 may join them
        return bool(self._in_groups(size))

    def _most(self, goal: str) -> int:
        return 2 if self.can_make(goal) else int(min(self.supply.specials(goal), 2))

    def specials(self) -> Counter[str]:
        """By goal, how many there can be; 2 stands for any more than one."""
        goals = dict.fromkeys(row.goal for row in self.spec.specials)
        return +Counter({goal: self._most(goal) for goal in goals})

    def _blasts(self) -> list[Blast]:
        counts = self.specials()
        alone = [row.blast for row in self.spec.specials if row.goal in counts]
        return alone + [blast for pair, blast in COMBINATIONS.items() if Counter(pair) <= counts]

    def _in_areas(self, blasts: list[Blast]) -> Cells:
        if any(blast.targets for blast in blasts):
            return self.playable
        offsets: Cells = set()
        for blast in blasts:
            radius = getattr(self._options, blast.radius) if blast.radius else 0
            offsets.update(_offsets(blast, radius, *self.level.shape))
        centres = self._tiled if (0, 0) in offsets else set()
        return centres | {
            (row, col)
            for row, col in (self.playable - centres if offsets else ())
            if any((row - r, col - c) in offsets for r, c in self._tiled)
        }
