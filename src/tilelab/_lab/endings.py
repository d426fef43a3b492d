"""What a batch of lost games left undone, read from each family's states."""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilelab._core.structs import Struct
from tilelab._engine.base import Engine
from tilelab._engine.results import Goal
from tilelab._lab.histogram import Numbers
from tilelab._level.cells import EMPTY, HOLE
from tilelab._level.model import resolved

States = NDArray[np.void]
Choice = NDArray[np.bool_]


class Undone(NamedTuple):
    #: For each goal, what each game still lacked.
    short: list[Numbers]
    #: For each cell, how many games left it uncleared.
    cells: Numbers


def goals_of(engine: Engine) -> list[Goal]:
    """The level's goals. Tap and link have just one: to clear the tiles."""
    if engine.level.family == "swap":
        return engine.goals(Struct(engine.layout))
    tiles = sum(cell not in (EMPTY, HOLE) for row in resolved(engine.level).cells for cell in row)
    return [Goal("tiles", 0, tiles)]


def undone(engine: Engine, states: States, lost: Choice) -> Undone:
    return _READERS[engine.level.family](engine, states, lost)


def _any_digit(planes: NDArray[Any]) -> NDArray[Any]:
    """From stacks of planes, one a game, to the columns of the cells whose number is not zero."""
    return reduce(np.bitwise_or, (planes[:, digit] for digit in range(planes.shape[1])))


def _cell_counts(columns: NDArray[Any], rows: int, cols: int) -> Numbers:
    """How many of these planes hold each cell."""
    octets = np.ascontiguousarray(columns[:, :cols], columns.dtype.newbyteorder("<")).view(np.uint8)
    counts = np.unpackbits(octets, axis=1, bitorder="little").sum(axis=0, dtype=np.uint32)
    grid: Numbers = counts.reshape(cols, -1)[:, rows - 1 :: -1].T.astype(np.int64)
    return grid


def _swap(engine: Engine, states: States, lost: Choice) -> Undone:
    from tilelab._swap.layout import INGREDIENT, SCORE

    targets = engine.rules["goals"][: engine.rules["goal_count"]]
    short = []
    for tally, amount, _ in targets.tolist():
        done = states["score"] if tally == SCORE else states["tally"][:, tally]
        short.append(np.maximum(amount - done[lost], 0))

    named = {goal.name for goal in goals_of(engine)}
    left = [_any_digit(states[name]) for name in named & {"jelly", "crates", "locks", "chocolate"}]
    if "ingredients" in named:
        kind = states["kind"]
        digits = (kind[:, at] if INGREDIENT >> at & 1 else ~kind[:, at] for at in range(3))
        left.append(reduce(np.bitwise_and, digits))
    cells = np.zeros(engine.level.shape, np.int64)
    if left:
        cells = _cell_counts(reduce(np.bitwise_or, left)[lost], *engine.level.shape)
    return Undone(short, cells)


def _tap(engine: Engine, states: States, lost: Choice) -> Undone:
    columns = _any_digit(states["tiles"])[lost]
    left = np.bitwise_count(columns).sum(axis=1, dtype=np.int64)
    return Undone([left], _cell_counts(columns, *engine.level.shape))


def _link(engine: Engine, states: States, lost: Choice) -> Undone:
    from tilelab._link.board import STRIDE

    rows, cols = engine.level.shape
    with_ring = states["board"]["cells"][:, : (rows + 2) * STRIDE].reshape(-1, rows + 2, STRIDE)
    tiles = with_ring[lost, 1 : rows + 1, 1 : cols + 1] >= 0
    left = tiles.sum(axis=(1, 2), dtype=np.int64)
    return Undone([left], tiles.sum(axis=0, dtype=np.int64))


_READERS = {"swap": _swap, "tap": _tap, "link": _link}
