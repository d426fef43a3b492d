"""The steps by which a level gets more or fewer blockers, or thicker or thinner ones.

A step changes a cell together with its mirror images, so a symmetrical layout stays so.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import product

from tilelab._lab.checks.reach import neighbours
from tilelab._lab.layout import SLOTS, Edits, layers_by_piece
from tilelab._level import Level
from tilelab._level.cells import RANDOM
from tilelab._level.model import Cell, resolved
from tilelab._level.pieces import Piece, Placed

Symmetry = Callable[[Cell], Cell]

#: How many layers a piece may gain.
_MOST_ADDED_LAYERS = 3
#: Blockers may grow to this multiple of their number, and to this share of the free cells.
_MOST_GROWTH, _MOST_FILLED = 3, 0.5


class Group:
    """Pieces that change together: those of one kind, or kinds that mirror each other."""

    def __init__(self, level: Level, placed: dict[Cell, Placed]) -> None:
        self.placed = placed
        bottom, right = (side - 1 for side in level.shape)
        mirrors: list[Symmetry] = [
            lambda at: at,
            lambda at: (at[0], right - at[1]),
            lambda at: (bottom - at[0], at[1]),
            lambda at: (bottom - at[0], right - at[1]),
        ]
        self.symmetries = [image for image in mirrors if set(map(image, placed)) == set(placed)]
        self._bodies = {cell: [cell] for cell in placed}
        for (row, col), piece in resolved(level).rectangles:
            if (row, col) in placed and placed[row, col].piece == piece:
                body = [*product(range(row, row + piece.size[0]), range(col, col + piece.size[1]))]
                self._bodies |= dict.fromkeys(body, body)

    def touching(self, cell: Cell) -> list[Cell]:
        return [near for near in neighbours(cell) if near in self.placed]

    def orbits(self) -> list[list[Cell]]:
        """Each piece with its mirror images, from the edge of a cluster to its middle."""
        found, seen = [], set[Cell]()
        for cell in sorted(self.placed, key=lambda at: (len(self.touching(at)), at)):
            if cell not in seen:
                cells = {at for image in self.symmetries for at in self._bodies[image(cell)]}
                found.append(sorted(cells - seen))
                seen |= cells
        return found


def _groups(level: Level, wanted: Callable[[Piece], bool]) -> list[Group]:
    groups = [
        (piece.slot, Group(level, {at: Placed(piece, n) for at, n in layers.items()}))
        for piece, layers in layers_by_piece(level).items()
        if wanted(piece)
    ]
    found = [group for _, group in groups if len(group.symmetries) > 1]
    for slot in SLOTS:
        lopsided = [group for own, group in groups if own == slot and group not in found]
        if placed := {at: each for group in lopsided for at, each in group.placed.items()}:
            found.append(Group(level, placed))
    return found


def _interleaved(series: Iterable[list[Edits]]) -> list[Edits]:
    """The steps of all, in an order that keeps the groups in proportion."""
    timed = [((n + 0.5) / len(steps), step) for steps in series for n, step in enumerate(steps)]
    return [step for _, step in sorted(timed, key=lambda pair: pair[0])]


def blocker_groups(level: Level) -> list[Group]:
    """Blocks and covers that are in the player's way. In a level with none, its floors."""
    spec = resolved(level)

    def blocks(piece: Piece) -> bool:
        helps = piece.endless or any(spec.read(name).special for name in piece.becomes)
        return piece.slot != "floor" and not (piece.exits or helps)

    return _groups(level, blocks) or _groups(level, lambda piece: piece.slot == "floor")


def removals(groups: list[Group]) -> list[Edits]:
    """Some of each kind always stay, since a goal or another piece may need them."""

    def steps(group: Group) -> Iterator[Edits]:
        left = dict(group.placed)
        for cells in group.orbits():
            others = {each.piece for at, each in left.items() if at not in cells}
            if all(left[at].piece in others for at in cells):
                yield {(left.pop(at).piece, at): 0 for at in cells}

    return _interleaved(list(steps(group)) for group in groups)


def additions(level: Level, groups: list[Group]) -> list[Edits]:
    """New blockers go on random cells near those of their kind, and clear of where tiles enter."""
    spec = resolved(level)
    taken = {*spec.timers, *spec.spawners, *spec.portals, *spec.portals.values()}
    taken |= {at for group in groups for at in group.placed} | spec.placed("cover").keys()
    free = {at for at in spec.flow if spec.cells[at[0]][at[1]] == RANDOM} - taken
    total = sum(len(group.placed) for group in groups)
    growth = min(_MOST_GROWTH - 1, _MOST_FILLED * len(free) / total)

    def steps(group: Group) -> Iterator[Edits]:
        small = [at for at, each in group.placed.items() if each.piece.size == (1, 1)]

        def nearest(cell: Cell) -> tuple[int, Cell]:
            return min((abs(cell[0] - r) + abs(cell[1] - c), (r, c)) for r, c in small)

        def rank(cell: Cell) -> tuple[int, ...]:
            return nearest(cell)[0], -len(group.touching(cell)), -cell[0], cell[1]

        room = growth * len(group.placed)
        for cell in sorted(free, key=rank) if small else ():
            model = nearest(cell)[1]
            copies = {image(cell): group.placed[image(model)] for image in group.symmetries}
            if room > 0 and copies.keys() <= free:
                free.difference_update(copies)
                room -= len(copies)
                yield {(piece, at): layers for at, (piece, layers) in copies.items()}

    return _interleaved(list(steps(group)) for group in groups)


def layered_groups(level: Level) -> list[Group]:
    return _groups(level, lambda p: p.max_layers > 1 and bool(p.hurt_by) and not p.endless)


def _restacked(group: Group, orbits: list[list[Cell]], by: int) -> Iterator[Edits]:
    """Give each orbit in turn `by` more layers than it was written with, if it can have them."""
    for cells in orbits:
        wanted = {(group.placed[at].piece, at): group.placed[at].layers + by for at in cells}
        if step := {key: n for key, n in wanted.items() if 1 <= n <= key[0].max_layers}:
            yield step


def thinnings(groups: list[Group]) -> list[Edits]:
    def steps(group: Group) -> Iterator[Edits]:
        for by in range(1, max(each.layers for each in group.placed.values())):
            yield from _restacked(group, group.orbits(), -by)

    return _interleaved(list(steps(group)) for group in groups)


def thickenings(groups: list[Group]) -> list[Edits]:
    def steps(group: Group) -> Iterator[Edits]:
        for by in range(1, _MOST_ADDED_LAYERS + 1):
            yield from _restacked(group, group.orbits()[::-1], by)

    return _interleaved(list(steps(group)) for group in groups)
