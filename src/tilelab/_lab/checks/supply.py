"""The most of each occupant that a swap game can ever hold. `inf` stands for no limit."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, count
from math import inf
from typing import Any, NamedTuple

from tilelab._level.cells import SwapCell
from tilelab._level.model import Level, resolved
from tilelab._level.pieces import Piece
from tilelab._level.specials import START_SPECIALS

Amounts = Mapping[SwapCell, float]


class Entry(NamedTuple):
    """Occupants that spawners bring."""

    #: The level's key that asks for them.
    key: str
    cell: SwapCell
    most: float = 1
    #: None for all.
    columns: tuple[int, ...] | None = None


def most_firings(level: Level, rule: Any) -> float:
    """How often a spawn rule can fire."""
    spawners = [col for _, col in resolved(level).spawners]
    has_spawner = rule.columns is None or any(col in rule.columns for col in spawners)
    if not (has_spawner and (rule.min or rule.percent)) or rule.max == 0:
        return 0
    most: float = inf if rule.total is None else rule.total
    return min(most, 1 + level.move_limit // rule.gap) if rule.gap and level.move_limit else most


def _entries(level: Level) -> Iterator[Entry]:
    spec = resolved(level)
    yield from (Entry("refill", spec.read(name)) for name in level.refill)
    for column, queue in enumerate(level.queues or ()):
        yield from (Entry("queues", spec.read(name), 1, (column,)) for name in queue)
    for rule in level.spawns or ():
        if rule.cell and (most := most_firings(level, rule)):
            yield Entry("spawns", spec.read(rule.cell), most, rule.columns)
    if level.ingredients:
        most = max(0, level.ingredients.total - sum(row.count("$") for row in spec.cells))
        if level.move_limit:
            turns = level.move_limit + (spec.settings.start == "cascade")
            most = min(most, 1 + (turns - 1) // max(1, level.ingredients.min_gap))
        yield Entry("ingredients", spec.read("$"), most)


def units_of(piece: Piece, amounts: Amounts) -> float:
    """How much of a block there is, as its goal counts: whole declared pieces, or else layers."""
    return sum(
        n * (1 if piece.declared else cell.layers)
        for cell, n in amounts.items()
        if cell.piece == piece
    )


class Supply:
    """It leaves out random tiles, and the specials that groups and rainbows make."""

    def __init__(self, level: Level) -> None:
        self._spec = spec = resolved(level)
        #: A block grows by at most one cell on each move, and what the last move adds is too late.
        self._most_growth = level.move_limit - 1 if level.move_limit else inf
        self.entries = list(_entries(level))
        given: dict[SwapCell, float] = defaultdict(int)
        for cell in map(spec.read, chain(*spec.cells)):
            given[cell] += not cell.piece or cell.piece.size == (1, 1)
        for (row, col), _ in spec.rectangles:
            given[spec.read(spec.cells[row][col])] += 1
        for word in level.start_specials or ():
            given[spec.read(START_SPECIALS[word])] += 1
        for entry in self.entries:
            given[entry.cell] += entry.most
        #: What blocks can become or grow, and the total with what is written or enters.
        self.made: Amounts = {}
        self.total: Amounts = dict(given)
        for step in count():
            made = self._made_from(self.total)
            rising = {cell: n for cell, n in made.items() if n > self.made.get(cell, 0)}
            if not rising:
                break
            is_cycle = step > 2 * len(spec.pieces)
            self.made = {**self.made, **(dict.fromkeys(rising, inf) if is_cycle else rising)}
            self.total = given | {cell: given.get(cell, 0) + n for cell, n in self.made.items()}

    def _made_from(self, amounts: Amounts) -> Amounts:
        made: dict[SwapCell, float] = defaultdict(int)
        read, growing = self._spec.read, set()
        for cell, n in amounts.items():
            if n and (piece := cell.piece):
                growing |= {piece, piece.source_of and read(piece.source_of).piece}
                if piece.hurt_by and not piece.endless:
                    for successor in dict.fromkeys(map(read, piece.becomes)):
                        made[successor] += n
        for piece in self._spec.pieces:
            if piece.spreads and piece in growing:
                made[read(piece.spelled(piece.layers))] += self._most_growth
        return made

    def specials(self, goal: str) -> float:
        """How many of the specials that a goal counts."""
        return sum(n for c, n in self.total.items() if c.special and c.special.goal == goal)
