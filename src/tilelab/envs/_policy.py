"""`PolicyBot`: a policy over batches, as a bot for the level lab."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilelab._core.kernel_table import OUT_OF_MOVES, WON
from tilelab._engine.base import Engine
from tilelab._errors import IllegalMoveError
from tilelab._game.game import Game
from tilelab._level.model import Move
from tilelab._search.playouts import (
    CODE,
    NO_OVERTIME,
    NOT_WON,
    Batch,
    BatchBot,
    Plays,
    game_seed,
    is_sampled,
)
from tilelab.envs._positions import Flags, Positions, positions_in
from tilelab.envs._stepper import Stepper, records, stepper_for
from tilelab.envs._stepping import START, STATE_AT
from tilelab.envs._task import Observation, Task

#: Takes observations and masks, and returns an action for each.
Policy = Callable[[Observation, Flags], Any]
Numbers = NDArray[np.int64]


class PolicyBot(BatchBot):
    def __init__(self, task: Task, policy: Policy, batch_size: int) -> None:
        if not callable(policy):
            raise TypeError("a policy is a function of a batch's observations and masks")
        self._task, self._policy, self.batch_size = task, policy, batch_size
        self.__name__ = getattr(policy, "__name__", type(policy).__name__)

    def __call__(self, game: Game) -> Move:
        chosen = self._policy(*positions_in(self._task, [game]).observe())
        return self._task.family.move(self._task.read_actions(chosen, np.zeros(1, bool)).item())

    def playouts(
        self, engine: Engine, seed: int, cap: int, overtime_limit: int, same_deal: bool
    ) -> Plays:
        stepper = stepper_for(self._task, (engine,))
        return _Playouts(stepper, self._policy, seed, cap, overtime_limit, same_deal)


@dataclass(frozen=True)
class _Playouts:
    """All games of a batch make their nth move together."""

    stepper: Stepper
    policy: Policy
    seed: int
    cap: int
    overtime_limit: int
    same_deal: bool

    def _step(
        self, games: Positions, actions: Any, numbers: Numbers, places: Numbers
    ) -> NDArray[Any]:
        """`games` are those at these `places` of a batch. Returns the whole batch's move codes."""
        games.step(actions)
        if (refused := games.illegal_action).any():
            at = refused.argmax()
            raise IllegalMoveError(
                f"game {numbers[places[at]]}, move {games.moves_played[at]}: "
                f"the policy chose action {int(actions[at])}, which the mask lacks"
            )
        codes = np.zeros(len(numbers), CODE)
        codes[places] = games._envs["move"]
        return codes

    def _play_on(
        self, games: Positions, numbers: Numbers, until: int, stopped: Callable[[], bool]
    ) -> list[NDArray[Any]]:
        """Play each to its end, or to move `until`. Returns each turn's codes, where it had one."""
        turns, places, going = [], np.arange(len(games)), games
        while not stopped():
            if (over := going.ended | (going.moves_played >= until)).any():
                games._rows[places[over]] = going._rows[over]
                going, places = going[~over], places[~over]
            if not len(places):
                break
            turns.append(self._step(going, self.policy(*going.observe()), numbers, places))
        return turns

    def _overtime(
        self, games: Positions, last: Numbers, numbers: Numbers, stopped: Callable[[], bool]
    ) -> Numbers:
        """The move at which each wins, from just before its `last` action within the limit."""
        states = games._envs["state"]
        states["move_limit"] = self.overtime_limit
        games.step(last)
        self._play_on(games, numbers, self.cap, stopped)
        return np.where(states["outcome"] == WON, states["moves_played"], NOT_WON)

    def play(self, first: int, end: int, stopped: Callable[[], bool]) -> Batch:
        (engine,), numbers = self.stepper.engines, np.arange(first, end)
        rows = self.stepper.new_rows(len(numbers))
        records(rows)["seed"] = self.seed if self.same_deal else game_seed(self.seed, numbers)
        self.stepper.tell_all(rows, START)
        games, late = Positions(self.stepper, rows), np.full(len(rows), NO_OVERTIME)
        states, limit = games._envs["state"], engine.level.move_limit or 0

        turns = self._play_on(
            games, numbers, limit - 1 if self.overtime_limit else self.cap, stopped
        )
        if self.overtime_limit and len(places := np.flatnonzero(~games.ended)) and not stopped():
            # A game that has ended cannot be reopened, so overtime repeats the last move.
            before, after = games[places], games[places]
            last = np.asarray(self.policy(*after.observe()))
            turns.append(self._step(after, last, numbers, places))
            games[places] = after
            more = (states["outcome"][places] == OUT_OF_MOVES) & is_sampled(numbers[places])
            places = places[more]
            late[places] = self._overtime(before[more], last[more], numbers[places], stopped)

        count, size = 0 if stopped() else len(rows), engine.state_size
        endings = np.zeros((count, engine.layout.size), np.uint8)
        endings[:, :size] = rows[:count, STATE_AT : STATE_AT + size]
        codes = np.array(turns, CODE).reshape(len(turns), len(rows)).T
        lengths = states["moves_played"][:count].tolist()
        lines = tuple(line[:length].tobytes() for line, length in zip(codes, lengths, strict=False))
        return Batch(first, records(endings, engine.layout), late[:count], lines)
