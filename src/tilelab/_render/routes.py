"""The routes that occupants take between two scenes: round the bends of a flow, through portals."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from math import dist
from typing import NamedTuple

from tilelab._engine.results import Event
from tilelab._level.chains import STEPS
from tilelab._level.model import Cell, Level, resolved

#: A row and a column, which need not be whole.
Point = tuple[float, float]


class Leg(NamedTuple):
    start: Point
    end: Point
    #: False while a new occupant waits its turn to enter.
    visible: bool = True


def point_on(route: list[Leg], travelled: float) -> Point | None:
    """Where an occupant is after this share of its route. None if it has not yet entered."""
    left = travelled * sum(dist(leg.start, leg.end) for leg in route)
    for start, end, visible in route:
        if left < (length := dist(start, end)):
            row, col = (a + (b - a) * left / length for a, b in zip(start, end, strict=True))
            return (row, col) if visible else None
        left -= length
    return route[-1].end


class Routes:
    """For one level."""

    def __init__(self, level: Level) -> None:
        self._spec = spec = resolved(level)
        self._portals = spec.portals
        self._chains = spec.chains if spec.traits.has_pieces else []
        self._places = {at: (cells, n) for cells in self._chains for n, at in enumerate(cells)}

    def _ahead(self, cell: Cell, distance: float) -> Point:
        down, across = STEPS[self._spec.flow[cell]]
        return cell[0] + down * distance, cell[1] + across * distance

    def _along(self, cells: list[Cell]) -> Iterator[Leg]:
        for cell, to in pairwise(cells):
            if cell in self._portals:
                yield Leg(cell, self._ahead(cell, 0.5))
                yield Leg(self._ahead(to, -0.5), to)
            else:
                yield Leg(cell, to)

    def _step(self, kind: str, cell: Cell, to: Cell) -> Iterable[Leg]:
        if kind != "fall" or not self._chains:
            return [Leg(cell, to)]
        cells, first = self._places[cell]
        return self._along(cells[first : self._places[to][1] + 1])

    def _entering(self, spawned: set[Cell]) -> Iterator[tuple[Cell, list[Leg]]]:
        """New occupants come in single file, through the first of the cells that they fill."""
        for cells in self._chains:
            for run in (
                list(run) for is_new, run in groupby(cells, spawned.__contains__) if is_new
            ):
                door = self._ahead(run[0], -1)
                for depth, cell in enumerate(run):
                    waiting = Leg(self._ahead(run[0], depth - len(run)), door, visible=False)
                    yield cell, [waiting, Leg(door, run[0]), *self._along(run[: depth + 1])]

    def of(self, events: Iterable[Event]) -> dict[Cell, list[Leg]]:
        """The route of each occupant that these events move, by the cell where it ends."""
        routes: dict[Cell, list[Leg]] = {}
        for event in events:
            if event.kind == "spawn":
                routes.update(self._entering(set(event.cells)))
            elif event.to:
                routes |= {
                    to: [*routes.pop(cell, ()), *self._step(event.kind, cell, to)]
                    for cell, to in zip(event.cells, event.to, strict=True)
                }
        return routes
