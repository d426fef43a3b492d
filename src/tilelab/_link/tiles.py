"""A level's cells as numbers: its kinds, their suits, and the bag that fills its `?` cells."""

import heapq
from collections import Counter
from itertools import chain
from operator import mul
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilelab._errors import LevelError
from tilelab._level import Level, cells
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
    #: How many pairs of tiles match, wherever they lie.
    pairs: int


def read_tiles(level: Level) -> Tiles:
    if level.family != "link":
        raise LevelError(f"this needs a link level, not one with the rules {level.rules!r}")
    written = list(chain.from_iterable(level._cells))
    leaders = {name: names[0] for names in level._settings.alike for name in names}
    copies = Counter(written)
    bag = _bag(level, written, leaders) if cells.RANDOM in copies else []
    if bag:
        copies.update(bag)
    for symbol in _SYMBOLS:
        copies.pop(symbol, None)
    names, suit_of, sizes = list(copies), list(range(len(copies))), list(copies.values())
    numbers = dict(zip(names, suit_of, strict=True), **_SYMBOLS)
    grid = np.fromiter(map(numbers.__getitem__, written), np.int32, len(written))
    if leaders:
        suits: dict[str, int] = {}
        suit_of = [suits.setdefault(leaders.get(name, name), len(suits)) for name in names]
        sizes = np.bincount(suit_of, sizes).astype(int).tolist() if names else []
    pairs = (sum(map(mul, sizes, sizes)) - sum(sizes)) // 2
    return Tiles(names, grid.reshape(level.shape), suit_of, [numbers[n] for n in bag], pairs)


def turn_limit(level: Level) -> int:
    limit = level._settings.max_turns
    return ANY_TURNS if limit == "any" else min(int(limit), ANY_TURNS)


def _bag(level: Level, written: list[str], leaders: dict[str, str]) -> list[str]:
    """A twin for each odd suit; then pairs, each of the kind that is furthest below its share."""
    wanted = written.count(cells.RANDOM)
    counts = Counter(name for name in written if name not in _SYMBOLS)
    totals: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for name, count in counts.items():
        totals[leaders.get(name, name)] += count
        examples.setdefault(leaders.get(name, name), name)
    bag = [examples[suit] for suit, total in totals.items() if total % 2]
    counts.update(bag)
    weights = level.weights or (1.0,) * len(level._drawn_colors)
    queue = [
        (counts[name] / weight, order, name, weight)
        for order, (name, weight) in enumerate(zip(level._drawn_colors, weights, strict=True))
        if weight
    ]
    heapq.heapify(queue)
    while len(bag) < wanted:
        _, order, name, weight = queue[0]
        bag += name, name
        counts[name] += 2
        heapq.heapreplace(queue, (counts[name] / weight, order, name, weight))
    return bag[:wanted]
