"""The geometry of a new board: its symmetry, its outline, and patterns to lay pieces in."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby, product
from math import hypot
from random import Random

from tilelab._lab.checks.reach import closure, neighbours
from tilelab._level.chains import STEPS
from tilelab._level.model import Cell

#: Ranks cells. Those with the lowest values make a figure, which grows as more are taken.
Field = Callable[[Cell], float]
#: A distance, from how far a cell lies to the side of a point and how far below it.
Metric = Callable[[float, float], float]

_FIGURES: dict[str, Metric] = {
    "diamond": lambda x, y: abs(x) + abs(y),
    "square": lambda x, y: max(abs(x), abs(y)),
    "disc": lambda x, y: int(hypot(x, y) + 0.6),
    "slab": lambda x, y: max(abs(x) - 1, abs(y)),
    "tower": lambda x, y: max(abs(x), abs(y) - 2),
}
_LINES: dict[str, Metric] = {
    "rows": lambda x, y: abs(y),
    "columns": lambda x, y: abs(x),
    "cross": lambda x, y: min(abs(x), abs(y)),
    "saltire": lambda x, y: abs(abs(x) - abs(y)),
    "roof": lambda x, y: abs(y - abs(x) + 1),
    "valley": lambda x, y: abs(y + abs(x) - 1),
}
#: Each with how often it is chosen.
SYMMETRIES = {"mirror": 6, "double mirror": 3, "half turn": 1}
#: The share of its cells that a board keeps.
_LEAST_PLAYABLE = 0.68
#: The share of those that may end up in lanes and teeth.
_MOST_NARROWED = 0.1
_RUN = 3


class Frame:
    """A board as seen with its tiles falling downward, folded by a symmetry."""

    def __init__(self, shape: tuple[int, int], arrow: str, symmetry: str = "mirror") -> None:
        down, across = STEPS[arrow]
        #: How far each cell lies to the side of the centre, and how far below it.
        self.points: dict[Cell, tuple[float, float]] = {}
        self._folded: dict[Cell, tuple[float, float]] = {}
        self._orbits: dict[tuple[float, float], list[Cell]] = {}
        for cell in product(range(shape[0]), range(shape[1])):
            row, col = (at - (side - 1) / 2 for at, side in zip(cell, shape, strict=True))
            x, y = self.points[cell] = (col, row * down) if down else (row, col * across)
            folded = abs(x), abs(y) if symmetry == "double mirror" else y
            self._folded[cell] = max((x, y), (-x, -y)) if symmetry == "half turn" else folded
            self._orbits.setdefault(self._folded[cell], []).append(cell)
        self.right, self.bottom = max(self.points.values())

    def orbit(self, cell: Cell) -> list[Cell]:
        """The cell and its mirror images."""
        return self._orbits[self._folded[cell]]

    def symmetrical(self, cells: Iterable[Cell]) -> set[Cell]:
        """Those of the cells whose images are among them too."""
        cells = set(cells)
        return {cell for cell in cells if cells.issuperset(self.orbit(cell))}

    def depth(self, cell: Cell) -> float:
        """How many rows lie above a cell."""
        return self.points[cell][1] + self.bottom

    def around(self, x: float, y: float, metric: Metric, radius: int = 0) -> Field:
        """The distance from a point, or from a ring around it."""

        @cache
        def field(cell: Cell) -> float:
            images = map(self.points.__getitem__, self.orbit(cell))
            return abs(min(metric(across - x, down - y) for across, down in images) - radius)

        return field

    def is_even(self, cell: Cell) -> bool:
        """The colour of the cell on a chessboard that has the board's symmetry."""
        x, y = self._folded[cell]
        return int(x + y + self.right + self.bottom) % 2 == 0

    def field(self, rng: Random) -> Field:
        """A random figure, ring or line, in the middle, on an edge or halfway between."""
        halfway = self.right - (self.right + 1) // 2
        x = rng.choice([0, 0, 0, halfway, self.right])
        y = rng.choice([0, 0, 1, self.bottom - 2, self.bottom - 1, self.bottom, self.bottom, -2])
        if rng.random() < 0.3:
            name = rng.choice(list(_LINES))
            return self.around(x if name == "columns" else 0, y, _LINES[name])
        radius = 0 if x == halfway else rng.choice([0, 0, 0, 2, 3, int(self.right)])
        return self.around(x, y, rng.choice(list(_FIGURES.values())), radius)

    def holes(self, rng: Random) -> set[Cell]:
        """Cuts at the corners, notches in the edges, and sometimes windows inside."""
        right, bottom = self.right, self.bottom
        size = max(1, round(min(right, bottom) * 0.75))
        halfway, level = right - (right + 1) // 2, rng.choice([-1, 0, 0, 1, 2]) + bottom % 1
        corners = [rng.randint(1, size) for _ in range(2)]
        figures = [rng.choice(["diamond", "diamond", "diamond", "square", "slab"]) for _ in corners]
        if rng.random() < 0.4:
            corners, figures = corners[:1] * 2, figures[:1] * 2
        cuts = [
            (0.7, right, -bottom, figures[0], corners[0]),
            (0.7, right, bottom, figures[1], corners[1]),
            (0.3, right, level, rng.choice(["diamond", "square", "tower"]), rng.randint(1, 2)),
            (0.25, 0, -bottom, rng.choice(["diamond", "slab"]), rng.randint(1, 2)),
            (0.25, 0, bottom, rng.choice(["diamond", "slab", "tower"]), rng.randint(1, 2)),
            (0.1, halfway, rng.choice([-bottom, bottom]), "diamond", 1),
            (0.15, 0, level, rng.choice(["diamond", "square", "slab"]), rng.randint(1, 2)),
            (0.12, halfway, level, "diamond", 1),
        ]
        fields = [
            (self.around(x, y, _FIGURES[figure]), reach)
            for chance, x, y, figure, reach in cuts
            if rng.random() < chance
        ]
        return {at for at in self.points if any(field(at) < reach for field, reach in fields)}


def _cramped(playable: set[Cell]) -> set[Cell]:
    """The cells in spurs and in narrow lanes, where matches are rare."""

    def in_run(cell: Cell, down: int, across: int) -> bool:
        line = [(cell[0] + n * down, cell[1] + n * across) for n in range(1 - _RUN, _RUN)]
        return any(playable.issuperset(line[n : n + _RUN]) for n in range(_RUN))

    def in_square(row: int, col: int) -> bool:
        corners = product((row - 1, row + 1), (col - 1, col + 1))
        return any(playable >= {(r, c), (row, c), (r, col)} for r, c in corners)

    return {
        at for at in playable if not (in_square(*at) and (in_run(at, 0, 1) or in_run(at, 1, 0)))
    }


def _roomy(playable: set[Cell]) -> set[Cell]:
    """The cells in squares that have room for a run both ways."""
    squares = (set(product(range(r, r + _RUN), range(c, c + _RUN))) for r, c in playable)
    return {cell for square in squares if square <= playable for cell in square}


def can_cut(whole: set[Cell], holes: set[Cell]) -> bool:
    """Whether the holes leave a board roomy, of its full size, and in no more parts."""
    left = whole - holes

    def part(cells: set[Cell]) -> set[Cell]:
        return closure([min(left)], lambda at: cells.intersection(neighbours(at)))

    def lines(cells: set[Cell]) -> set[tuple[int, int]]:
        return {line for cell in cells for line in enumerate(cell)}

    return (
        len(left) >= _LEAST_PLAYABLE * len(whole)
        and lines(left) == lines(whole)
        and part(left) == part(whole) - holes
        and len(_roomy(whole) - holes - _roomy(left)) <= _MOST_NARROWED * len(left)
        and _cramped(left) <= _cramped(whole)
    )


def bands(field: Field, free: set[Cell], count: float) -> list[list[Cell]]:
    """The field's lowest contours, each whole, that come nearest to `count` cells."""
    found: list[list[Cell]] = []
    for _, cells in groupby(sorted(sorted(free), key=field), field):
        band = list(cells)
        if found and len(band) > 2 * count:
            break
        found.append(band)
        count -= len(band)
    return found


def spots(
    frame: Frame, field: Field, free: set[Cell], count: int, size: tuple[int, int]
) -> list[list[Cell]]:
    """About `count` rectangles that do not touch, each with its images, where the field is low."""
    rows, cols = size
    bodies = [set(product(range(r, r + rows), range(c, c + cols))) for r, c in sorted(free)]
    bodies = [body for body in bodies if body <= free]
    found: list[list[Cell]] = []
    free = set(free)
    for body in sorted(bodies, key=lambda body: sum(map(field, body))):
        cells = {image for cell in body for image in frame.orbit(cell)}
        rim = {near for cell in body for near in neighbours(cell)} - body
        copies = len(cells) // len(body)
        is_apart = len(cells) % len(body) == 0 and rim.isdisjoint(cells)
        if is_apart and cells <= free and copies <= (count if found else max(count, 2)):
            found.append(sorted(cells))
            free -= cells | {near for cell in cells for near in neighbours(cell)}
            count -= copies
    return found
