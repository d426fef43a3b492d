"""`LinkEngine`."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from tilelab._core.kernel_table import ILLEGAL, PLAYING
from tilelab._core.structs import Struct
from tilelab._engine.base import SolvingEngine, Undone
from tilelab._engine.budget import Budget
from tilelab._engine.results import Advice, Solution
from tilelab._errors import IllegalMoveError
from tilelab._level import Level
from tilelab._link import narration
from tilelab._link.cache import PositionCache
from tilelab._link.dealer import generate
from tilelab._link.index import Link, LinkIndex, index_over, links_of
from tilelab._link.rules import evaluation, moves, observation, turn
from tilelab._link.rules.board import STRIDE, spots_of
from tilelab._link.rules.setup import LinkNotation, Setup, decode, spelled
from tilelab._link.rules.state import SHUFFLE, STATE, state_size
from tilelab._link.solvers.solve import advise, solve_as_given, solve_position
from tilelab._messages import Message

_POSITIONS_KEPT = 20_000


def _listing(links: list[Link]) -> dict[str, Any]:
    return {
        "moves": [link.move for link in links],
        "turns": [link.turns for link in links],
        "paths": [link.path for link in links],
    }


class LinkEngine(SolvingEngine):
    kernels: ClassVar[Mapping[str, Any]] = {
        "resample_hidden": turn.resample_hidden,
        "legal": moves.legal,
        "encode": moves.encode,
        "end_of": moves.end_of,
        "look": narration.look,
        "narrate": narration.narrate,
        "random_move": moves.random_move,
        "rate": evaluation.rate,
        "value": evaluation.value,
        "key": evaluation.key,
        "observe": observation.observe,
        "action": observation.action,
        "move_of": observation.move_of,
    }
    expert_budget = 20_000
    dealer = staticmethod(generate)
    solve_as_given = staticmethod(solve_as_given)
    decode = staticmethod(decode)

    def __init__(self, level: Level) -> None:
        self._setup = setup = Setup(level)
        super().__init__(level, setup.rules, STATE, LinkNotation(level, setup.tiles.names))
        self.state_size = state_size(level.shape[0])
        self.kernels = {**self.kernels, "start": setup.start, "play": setup.play}  # type: ignore[misc]
        #: How many sets of kinds that match one another there are.
        self.suits = int(setup.rules["suits"])
        self.shuffles = setup.options.shuffles
        self.unlisted_move = SHUFFLE if self.shuffles else -1
        self._proved: PositionCache[Advice] = PositionCache(_POSITIONS_KEPT)

    @property
    def max_moves(self) -> int:
        return self._setup.max_moves

    def solve(self, state: Struct, budget: Budget, shuffles: bool) -> Solution:
        return solve_position(self._setup, state, budget, shuffles)

    def advise(self, state: Struct, budget: Budget) -> Advice:
        return advise(self._setup, self._proved, state, budget)

    def count_pairs(self, state: Struct) -> tuple[int, int, int]:
        codes: Any = np.empty(self.max_moves, np.int32)
        codes = codes[: moves.legal(self.rules, state, codes)]
        linked = np.count_nonzero(np.bincount(np.concatenate(spots_of(codes))))
        return int(state["tiles"]), int(linked), len(codes)

    def list_moves(self, state: Struct) -> dict[str, Any]:
        return _listing(self._index(state).pairs() if state["outcome"] == PLAYING else [])

    @staticmethod
    def list_written_moves(level: Level, seed: int) -> dict[str, Any]:
        return _listing(links_of(level, seed))

    def encode(self, state: Struct, move: object) -> int:
        if isinstance(move, str) and move == "shuffle":
            if not (left := self.shuffles_left(state)):
                code = "link_no_shuffles" if left is None else "link_shuffles_spent"
                raise IllegalMoveError(Message(code))
            if self._setup.play(self.rules, state.copy(), SHUFFLE, 0):
                raise IllegalMoveError(Message("link_futile_shuffle"))
            return SHUFFLE
        pair = self.read_pair(move)
        if (legal := self.code_between(state, *pair)) != ILLEGAL:
            return legal
        raise IllegalMoveError(self._index(state).why_not(*pair))

    def board(self, state: Struct) -> list[list[str]]:
        return spelled(self._setup.tiles.names, self._setup.grid(state))

    def undone(self, states: NDArray[np.void]) -> Undone:
        rows, cols = self.level.shape
        tiles = states["board"]["cells"].reshape(-1, STRIDE, STRIDE)[:, 1 : rows + 1, 1 : cols + 1]
        left = states["tiles"].astype(np.int64)
        return Undone([left], (tiles >= 0).sum(axis=0, dtype=np.int64))

    def _index(self, state: Struct) -> LinkIndex:
        return index_over(self.level, self._setup.tiles._replace(grid=self._setup.grid(state)))
