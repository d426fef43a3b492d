"""`Positions`: many positions of an environment, for planners."""

from collections.abc import Sequence
from threading import Lock
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from tilelab._core.kernel_table import PLAYING, WON
from tilelab._errors import TilelabError
from tilelab._game.game import Game, position_of
from tilelab._level.values import as_whole
from tilelab.envs._stepper import Rows, Stepper, read_seeds, records, stepper_for
from tilelab.envs._stepping import GOALS, LOOK, PASS, SHOW, START, STATE_AT
from tilelab.envs._task import MOST_STEPS, Observation, Task, checked

Flags = NDArray[np.bool_]


class Positions:
    """Copies of positions, which `env.positions()` gives. Each method handles all in one kernel.

    Indexing copies some of them, as it would rows of an array, and assigning puts some back.
    A `seed` is a number, a NumPy generator, or an array with a seed for each position.
    """

    def __init__(self, stepper: Stepper, rows: Rows) -> None:
        if not isinstance(stepper, Stepper):
            raise TypeError("get positions from an environment, with env.positions()")
        self._stepper, self._rows, self._envs, self._lock = stepper, rows, records(rows), Lock()

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<Positions: {len(self):,}, of which {self.ended.sum():,} have ended>"

    def __getitem__(self, index: Any) -> "Positions":
        with self._lock:
            if isinstance(index, slice):
                return Positions(self._stepper, self._rows[index].copy())
            places = _read_index(index)
            pick = self._rows.compress if places.dtype == bool else self._rows.take
            if places.dtype == bool and len(places) != len(self):
                raise IndexError(f"expected {len(self)} booleans, not {len(places)}")
            return Positions(self._stepper, pick(places, 0))

    def __setitem__(self, index: Any, positions: "Positions") -> None:
        rows = rows_of(positions, self._stepper)
        with self._lock:
            self._rows[index if isinstance(index, slice) else _read_index(index)] = rows

    def __copy__(self) -> "Positions":
        return self[:]

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            data = self._rows.tobytes()
        return _unpickled, (self._stepper, data, _checksum(self._stepper, data))

    @property
    def ended(self) -> Flags:
        """Whether each game is over."""
        return np.asarray(self._envs["state"]["outcome"] != PLAYING)

    @property
    def won(self) -> Flags:
        return np.asarray(self._envs["state"]["outcome"] == WON)

    @property
    def scores(self) -> NDArray[np.int64]:
        return np.array(self._envs["state"]["score"])

    @property
    def moves_played(self) -> NDArray[np.int64]:
        return np.array(self._envs["state"]["moves_played"], np.int64)

    @property
    def illegal_action(self) -> Flags:
        """Whether each one's action was refused in the last `step`."""
        return np.array(self._envs["illegal_action"])

    def _shown(self, boards: int) -> tuple[Observation, Flags]:
        task = self._stepper.task
        outputs = task.new_outputs(boards, len(self))
        with self._lock:
            self._stepper.tell_all(self._rows, SHOW, outputs)
            outputs[2][self.ended, PASS] = 1
        return task.observation(outputs), outputs[2].view(np.bool_)

    def observe(self) -> tuple[Observation, Flags]:
        """The observations and the masks, as a vector environment gives them."""
        return self._shown(len(self))

    def action_masks(self) -> Flags:
        """A game that has ended offers only action 0."""
        return self._shown(0)[1]

    def hashes(self, *, chance: bool = False) -> NDArray[np.uint64]:
        """64 bits for what a player sees of each future; with `chance`, for the refills too."""
        with self._lock:
            return self._stepper.hashes(self._rows, bool(chance))

    def redraw(self, seed: Any = None) -> None:
        """Draw the refills and shuffles anew, so that a planner cannot foresee them."""
        with self._lock:
            self._stepper.redraw(self._rows, read_seeds(seed, len(self)))

    def step(self, actions: Any) -> NDArray[np.float64]:
        """Play an action in each game that has not ended, and return the rewards."""
        stepper = self._stepper
        with self._lock:
            commands = stepper.task.read_actions(actions, ended := self.ended)
            commands[ended] = LOOK
            stepper.advance(self._rows, commands, stepper.no_outputs)
            return np.array(self._envs["reward"])

    def bot_actions(self, bot: str = "greedy", *, seed: Any = None) -> NDArray[np.int64]:
        """What a built-in bot would play in each."""
        with self._lock:
            return self._stepper.bot_actions(self._rows, bot, seed)

    def rollout(
        self, bot: str = "random", *, moves: int | None = None, seed: Any = None
    ) -> NDArray[np.float64]:
        """Let a bot play on, for `moves` or to the episode's end. Returns the summed rewards."""
        if moves is not None:
            moves = checked("moves", as_whole, moves, 0, MOST_STEPS)
        with self._lock:
            self._stepper.roll_out(self._rows, bot, moves, seed)
            return np.array(self._envs["reward"])

    def to_game(self, index: int) -> Game:
        """One position as a `Game` with no past."""
        with self._lock:
            return self._stepper.game(self._rows[int(index)])


def _read_index(given: Any) -> NDArray[Any]:
    index = np.atleast_1d(given)
    if index.ndim != 1 or isinstance(given, tuple):
        raise IndexError("positions have one axis")
    return index if len(index) else index.astype(int)


def _checksum(stepper: Stepper, data: bytes) -> int:
    return crc32(data, crc32(repr(stepper.fingerprints).encode()))


def _unpickled(stepper: Stepper, data: bytes, checksum: int) -> Positions:
    if checksum != _checksum(stepper, data):
        raise TilelabError("these positions are damaged, or were saved by another tilelab")
    rows = np.frombuffer(data, np.uint8).reshape(-1, stepper.new_rows(0).shape[1])
    return Positions(stepper, rows.copy())


def rows_of(positions: Positions, stepper: Stepper) -> Rows:
    """A copy of the rows, if `stepper` can run them."""
    if not isinstance(positions, Positions):
        raise TypeError("this takes what env.positions() returned")
    own = positions._stepper
    if own.engines != stepper.engines and own.fingerprints != stepper.fingerprints:
        raise TilelabError("these positions are of other levels")
    with positions._lock:
        return positions._rows.copy()


def positions_in(task: Task, games: Sequence[Game]) -> Positions:
    found = [position_of(game) for game in games]
    numbers = {engine: at for at, engine in enumerate(dict.fromkeys(each[0] for each in found))}
    stepper = stepper_for(task, tuple(numbers))
    envs = records(rows := stepper.new_rows(len(games)))
    envs["level"] = [numbers[engine] for engine, _ in found]
    if task.record["reward"] == GOALS:  # a share of what the level asks for at its start
        stepper.tell_all(rows, START)
    for row, (engine, state) in zip(rows, found, strict=True):
        row[STATE_AT : STATE_AT + engine.state_size] = state.bytes[: engine.state_size]
    envs["seed"] = np.array([game.seed for game in games], np.uint64)
    envs["steps"] = 1  # a game that is over has no first step to pass on
    stepper.tell_all(rows, LOOK)
    return Positions(stepper, rows)
