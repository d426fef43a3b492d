"""`TapEngine`: translates between a level's cells and the kernels' planes."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from tilelab._core.kernel_table import ILLEGAL
from tilelab._core.planes import count_cells, read_grid, write_grid
from tilelab._core.structs import Struct
from tilelab._engine.base import Engine, Undone
from tilelab._engine.notation import Notation
from tilelab._errors import IllegalMoveError
from tilelab._level.cells import EMPTY, RANDOM
from tilelab._level.model import Level, Move, resolved
from tilelab._messages import Message
from tilelab._tap import evaluation, expansion, moves, narration, observation, turn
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
    return rules


class TapEngine(Engine):
    kernels: ClassVar[Mapping[str, Any]] = {
        "start": turn.start,
        "legal": moves.legal,
        "play": turn.play,
        "encode": moves.encode,
        "end_of": moves.end_of,
        "look": narration.look,
        "narrate": narration.narrate,
        "random_move": moves.random_move,
        "resample_hidden": turn.resample_hidden,
        "key": evaluation.key,
        "observe": observation.observe,
        "action": observation.action,
        "move_of": observation.move_of,
        "bound": turn.bound,
        "rate": evaluation.rate,
        "value": evaluation.value,
        "expand": expansion.expand,
    }
    expert_budget = 40_000

    def __init__(self, level: Level) -> None:
        self._rows, self._cols = level.shape
        self._names, notation = (EMPTY, *resolved(level).palette), Notation(level)
        rules = _rules(level, notation.width)
        super().__init__(level, rules, state_layout(notation.width), notation)
        key = rules["scoring"], rules["min_group"], rules["colors"], notation.width
        self._network = "samegame" if key == (SAMEGAME, 2, 5, 16) else "general"
        network = trained(f"{self._network}_bots")
        rules["network"], self.referenced["network"] = network.address, network.bytes

    @property
    def max_moves(self) -> int:
        return max(1, int(self._rows * self._cols // resolved(self.level).settings.min_group))

    def encode(self, state: Struct, move: object) -> int:
        cell = self.read_cell(move)
        if (code := self.code_between(state, cell, None)) != ILLEGAL:
            return code
        if not (size := moves.group_size(state, self.notation.spot(cell))):
            raise IllegalMoveError(Message("play_empty", cell=cell))
        needed = resolved(self.level).settings.min_group
        raise IllegalMoveError(Message("tap_small_region", cell=cell, size=size, needed=needed))

    def decode(self, code: int) -> Move:
        return self.notation.cell(int(code))

    def board(self, state: Struct) -> list[list[str]]:
        return [[self._names[code] for code in row] for row in self._grid(state).tolist()]

    def undone(self, states: NDArray[np.void]) -> Undone:
        occupied = np.bitwise_or.reduce(states["tiles"], axis=1)
        left = np.bitwise_count(occupied).sum(axis=1, dtype=np.int64)
        return Undone([left], count_cells(states["tiles"], *self.level.shape))

    def variants(self, state: Struct) -> list[int]:
        return variants_for(self.census(state))

    def beam_weights(self) -> int:
        return trained(self._network).address

    def census(self, state: Struct) -> list[int]:
        """How many tiles there are of each colour."""
        counts = np.bincount(self._grid(state).ravel(), minlength=len(self._names))
        return list(counts[1:].tolist())

    def _grid(self, state: Struct) -> NDArray[np.int64]:
        return read_grid(state["tiles"], self._rows, self._cols)
