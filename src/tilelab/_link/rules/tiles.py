"""A level's cells as numbers: its kinds, their suits, and the bag that fills its `?` cells."""

import heapq
from collections import Counter, defaultdict
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilelab._errors import LevelError
from tilelab._level import Level, cells
from tilelab._level.model import resolved
from tilelab._link.rules.areas import EMPTY, WALL
from tilelab._link.rules.board import ANY_TURNS
from tilelab._link.rules.state import UNDEALT

_SYMBOLS = {cells.EMPTY: EMPTY, cells.HOLE: WALL, cells.RANDOM: UNDEALT}


class Tiles(NamedTuple):
    """Kinds are numbered as they first appear, in reading order and then in the bag."""

    names: list[str]
    #: A kind, `EMPTY`, `WALL` or `UNDEALT` for each cell.
    grid: NDArray[np.int32]
    #: By kind. Suits are numbered in the order of their first kinds.
    suit_of: list[int]
    bag: list[int]

    def kinds(self) -> list[int]:
        """The kind of each tile that is written, and then of each in the bag."""
        return [*self.grid[(self.grid >= 0) & (self.grid != UNDEALT)].tolist(), *self.bag]

    def suit_sizes(self) -> Counter[int]:
        return Counter(self.suit_of[kind] for kind in self.kinds())


def read_tiles(level: Level) -> Tiles:
    if level.family != "link":
        raise LevelError(f"this needs a link level, not one with the rules {level.rules!r}")
    spec = resolved(level)
    leaders = {name: names[0] for names in spec.settings.alike for name in names}
    numbers = defaultdict(count().__next__, _SYMBOLS)  # a new name takes the next number
    numbered = map(numbers.__getitem__, chain.from_iterable(spec.cells))
    grid = np.fromiter(numbered, np.int32, len(spec.cells) * len(spec.cells[0]))
    bag = []
    if any(cells.RANDOM in row for row in spec.cells):
        bag = [numbers[name] for name in _bag(level, leaders)]
    names = list(numbers)[len(_SYMBOLS) :]
    suit_of = list(range(len(names)))
    if leaders:
        suits: dict[str, int] = {}
        suit_of = [suits.setdefault(leaders.get(name, name), len(suits)) for name in names]
    return Tiles(names, grid.reshape(len(spec.cells), -1), suit_of, bag)


def spelled(names: list[str], grid: NDArray[np.int32]) -> list[list[str]]:
    """A grid of kinds, as in a level file."""
    names = [*names, cells.EMPTY, cells.HOLE]  # where EMPTY and WALL index
    return [[names[kind] for kind in row] for row in grid.tolist()]


def turn_limit(level: Level) -> int:
    limit = resolved(level).settings.max_turns
    return ANY_TURNS if limit == "any" else min(int(limit), ANY_TURNS)


def _bag(level: Level, leaders: dict[str, str]) -> list[str]:
    """A twin for each odd suit; then pairs, each of the kind that is furthest below its share."""
    spec = resolved(level)
    written = list(chain.from_iterable(spec.cells))
    wanted = written.count(cells.RANDOM)
    counts = Counter(name for name in written if name not in _SYMBOLS)
    totals: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for name, copies in counts.items():
        totals[leaders.get(name, name)] += copies
        examples.setdefault(leaders.get(name, name), name)
    bag = [examples[suit] for suit, total in totals.items() if total % 2]
    counts.update(bag)
    weights = level.weights or (1.0,) * len(spec.drawn_colors)
    queue = [
        (counts[name] / weight, order, name, weight)
        for order, (name, weight) in enumerate(zip(spec.drawn_colors, weights, strict=True))
        if weight
    ]
    heapq.heapify(queue)
    while len(bag) < wanted:
        _, order, name, weight = queue[0]
        bag += name, name
        counts[name] += 2
        heapq.heapreplace(queue, (counts[name] / weight, order, name, weight))
    return bag[:wanted]
