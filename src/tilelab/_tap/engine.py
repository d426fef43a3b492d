"""`TapEngine`: translates between a level's cells and the kernels' planes."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from tilelab._core.planes import count_cells, read_grid, width_for, write_grid
from tilelab._core.structs import Struct
from tilelab._engine.base import Engine, Undone
from tilelab._engine.results import Event
from tilelab._errors import IllegalMoveError
from tilelab._level.cells import EMPTY, RANDOM
from tilelab._level.model import Cell, Level, Move, resolved
from tilelab._messages import Message
from tilelab._tap import evaluation, moves, observation, turn
from tilelab._tap.features import variants_for
from tilelab._tap.network import trained
from tilelab._tap.state import SAMEGAME, SCORINGS, rules_layout, state_layout


def _rules(level: Level, width: int) -> Struct:
    spec, rules = resolved(level), Struct(rules_layout(width))
    codes = {EMPTY: 0, RANDOM: 0} | {name: code for code, name in enumerate(spec.palette, 1)}
    write_grid(rules["authored"], [[codes[cell] for cell in row] for row in spec.cells])
    write_grid(rules["random_cells"], [[cell == RANDOM for cell in row] for row in spec.cells])
    # Each drawn colour's running share of 2³², in exact arithmetic.
    totals = list(accumulate(map(Fraction, level.weights or (1,) * len(spec.drawn_colors))))
    rules["thresholds"][1 : len(totals) + 1] = [total * 2**32 // totals[-1] for total in totals]
    rules["colors"], rules["min_group"] = len(spec.palette), spec.settings.min_group
    rules["scoring"], rules["factor"], rules["offset"] = SCORINGS[spec.settings.scoring]
    key = rules["scoring"], rules["min_group"], rules["colors"], width
    rules["network"] = trained("samegame" if key == (SAMEGAME, 2, 5, 16) else "general").address
    return rules


def _cells_of(grid: NDArray[np.int64]) -> list[Cell]:
    return [(row, col) for row, col in np.argwhere(grid).tolist()]


def _by_columns(grid: NDArray[np.int64]) -> list[Cell]:
    """The tiles column by column: an order that neither dropping nor closing up changes."""
    return [(row, col) for col, row in _cells_of(grid.T)]


class TapEngine(Engine):
    kernels: ClassVar[Mapping[str, Any]] = {
        "start": turn.start,
        "legal": moves.legal,
        "play": turn.play,
        "random_move": moves.random_move,
        "resample_hidden": turn.resample_hidden,
        "key": evaluation.key,
        "observe": observation.observe,
        "action": observation.action,
        "bound": turn.bound,
        "rate": evaluation.rate,
        "value": evaluation.value,
        "expand": evaluation.expand,
    }
    expert_budget = 40_000

    def __init__(self, level: Level) -> None:
        self._rows, self._cols = level.shape
        self._width = width_for(*level.shape)
        self._names = (EMPTY, *resolved(level).palette)
        super().__init__(level, _rules(level, self._width), state_layout(self._width))

    @property
    def max_moves(self) -> int:
        return max(1, int(self._rows * self._cols // resolved(self.level).settings.min_group))

    def encode(self, state: Struct, move: object) -> int:
        row, col = cell = self.read_cell(move)
        spot = col * self._width + self._rows - 1 - row
        size, _ = turn.isolate(self.rules, state.copy(), spot)
        if not size:
            raise IllegalMoveError(Message("play_empty", cell=cell))
        if size < (needed := resolved(self.level).settings.min_group):
            raise IllegalMoveError(Message("tap_small_region", cell=cell, size=size, needed=needed))
        return spot

    def decode(self, code: int) -> Move:
        col, height = divmod(int(code), self._width)
        return self._rows - 1 - height, col

    def events(self, state: Struct, code: int) -> tuple[Event, ...]:
        alone, after = state.copy(), state.copy()
        size, points = turn.isolate(self.rules, alone, code)
        self.play(after, code)
        group = self._grid(alone)
        cells = tuple(_cells_of(group))
        events = [
            Event("match", 1, cells, name=self._names[group.max()]),
            Event("clear", 1, cells, tiles=(EMPTY,) * size),
            Event("score", 1, amount=points),
        ]
        places = _by_columns(self._grid(state) - group), _by_columns(self._grid(after))
        if falls := [(old, new) for old, new in zip(*places, strict=True) if old != new]:
            sources, targets = zip(*falls, strict=True)
            events.append(Event("fall", 1, sources, targets))
        if end_points := int(after["score"] - state["score"]) - points:
            events.append(Event("score", 0, amount=end_points))
        return tuple(events)

    def board(self, state: Struct) -> list[list[str]]:
        return [[self._names[code] for code in row] for row in self._grid(state).tolist()]

    def undone(self, states: NDArray[np.void]) -> Undone:
        occupied = np.bitwise_or.reduce(states["tiles"], axis=1)
        left = np.bitwise_count(occupied).sum(axis=1, dtype=np.int64)
        return Undone([left], count_cells(states["tiles"], *self.level.shape))

    def variants(self, state: Struct) -> list[int]:
        return variants_for(self.census(state))

    def census(self, state: Struct) -> list[int]:
        """How many tiles there are of each colour."""
        counts = np.bincount(self._grid(state).ravel(), minlength=len(self._names))
        return list(counts[1:].tolist())

    def _grid(self, state: Struct) -> NDArray[np.int64]:
        return read_grid(state["tiles"], self._rows, self._cols)
