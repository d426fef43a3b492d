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
from tilelab._link.areas import EMPTY, WALL
from tilelab._link.board import ANY_TURNS
from tilelab._link.state import UNDEALT

_SYMBOLS = {cells.EMPTY: EMPTY, cells.HOLE: WALL, cells.RANDOM: UNDEALT}


class Tiles(NamedTuple):
    """Kinds are numbered as they first appear, in reading order and then in the bag."""

    names: list[str]
    #: A kind, `EMPTY`, `WALL` or `UNDEALT` for each cell.
    grid: NDArray[np.int32]
    #: By kind. Suits are numbered in the order of their first kinds.
    suit_of: list[int]
    bag: list[int]

    def count_pairs(self) -> int:
        """How many pairs of tiles match, wherever they lie."""
        kinds = [*self.grid[(self.grid >= 0) & (self.grid != UNDEALT)].tolist(), *self.bag]
        sizes = Counter(self.suit_of[kind] for kind in kinds).values()
        return sum(size * (size - 1) for size in sizes) // 2


def read_tiles(level: Level) -> Tiles:
    if level.family != "link":
        raise LevelError(f"this needs a link level, not one with the rules {level.rules!r}")
    rows, cols = level.shape
    leaders = {name: names[0] for names in resolved(level).settings.alike for name in names}
    numbers = defaultdict(count().__next__, _SYMBOLS)  # a new name takes the next number
    numbered = map(numbers.__getitem__, chain.from_iterable(resolved(level).cells))
    grid = np.fromiter(numbered, np.int32, rows * cols)
    bag = []
    if any(cells.RANDOM in row for row in resolved(level).cells):
        bag = [numbers[name] for name in _bag(level, leaders)]
    names = list(numbers)[len(_SYMBOLS) :]
    suit_of = list(range(len(names)))
    if leaders:
        suits: dict[str, int] = {}
        suit_of = [suits.setdefault(leaders.get(name, name), len(suits)) for name in names]
    return Tiles(names, grid.reshape(rows, cols), suit_of, bag)


def turn_limit(level: Level) -> int:
    limit = resolved(level).settings.max_turns
    return ANY_TURNS if limit == "any" else min(int(limit), ANY_TURNS)


def _bag(level: Level, leaders: dict[str, str]) -> list[str]:
    """A twin for each odd suit; then pairs, each of the kind that is furthest below its share."""
    written = list(chain.from_iterable(resolved(level).cells))
    wanted = written.count(cells.RANDOM)
    counts = Counter(name for name in written if name not in _SYMBOLS)
    totals: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for name, copies in counts.items():
        totals[leaders.get(name, name)] += copies
        examples.setdefault(leaders.get(name, name), name)
    bag = [examples[suit] for suit, total in totals.items() if total % 2]
    counts.update(bag)
    weights = level.weights or (1.0,) * len(resolved(level).drawn_colors)
    queue = [
        (counts[name] / weight, order, name, weight)
        for order, (name, weight) in enumerate(
            zip(resolved(level).drawn_colors, weights, strict=True)
        )
        if weight
    ]
    heapq.heapify(queue)
    while len(bag) < wanted:
        _, order, name, weight = queue[0]
        bag += name, name
        counts[name] += 2
        heapq.heapreplace(queue, (counts[name] / weight, order, name, weight))
    return bag[:wanted]
