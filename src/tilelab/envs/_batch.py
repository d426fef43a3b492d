"""`Batch`: some environments in the middle of their episodes."""

from array import array
from collections.abc import Mapping
from contextlib import suppress
from threading import RLock
from typing import Any
from zlib import crc32

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from tilelab._errors import IllegalMoveError, TilelabError
from tilelab._game.game import Game, game_at, position_of, seed_for
from tilelab._level.field_errors import suggestion
from tilelab._level.model import MAX_SEED
from tilelab._level.values import as_whole
from tilelab.envs._positions import Positions, rows_of
from tilelab.envs._state import State
from tilelab.envs._stepper import Rows, Stepper, read_weights, records
from tilelab.envs._stepping import NO_MOVE, RESET, SHOW, START, STATE_AT
from tilelab.envs._task import Levels, Outputs, checked

#: The fields of an environment that `info` gives, beside the mask.
INFO_FIELDS = ("illegal_action", "is_success", "score", "level")
_RESET_FIRST = "call reset() first"


class Batch:
    """Kernels run without the GIL, so whoever reads or changes the environments holds `lock`."""

    def __init__(self, stepper: Stepper, size: int, jobs: int = 1) -> None:
        self.task, self.jobs, self.lock = stepper.task, min(jobs, size), RLock()
        #: For each environment, if they are kept, the codes of the episode's moves. They begin with
        #: NO_MOVE once its chance has been redrawn, as they no longer replay.
        self._pasts: list[array[int]] = []
        self._use(stepper, stepper.new_rows(size))

    def _use(self, stepper: Stepper, rows: Rows) -> None:
        envs = records(rows)
        results = envs[["reward", "terminated", "truncated", *INFO_FIELDS]]
        self.stepper, self.rows, self.envs, self.results = stepper, rows, envs, results
        self._ready, self._played = envs["ready"], envs["move"]

    def keep_pasts(self) -> None:
        """Note every move, for `game`. It must be called before the first episode."""
        self._pasts = [array("i") for _ in self.envs]

    def __reduce__(self) -> tuple[Any, ...]:
        with self.lock:
            saved = {at: self.save(at) for at in np.flatnonzero(self._ready).tolist()}
        return Batch, (self.stepper, len(self.envs), self.jobs), (bool(self._pasts), saved)

    def __setstate__(self, state: tuple[bool, dict[int, State]]) -> None:
        has_pasts, saved = state
        if has_pasts:
            self.keep_pasts()
        for at, moment in saved.items():
            self.restore(at, moment)

    def is_ready(self, at: int) -> bool:
        """Whether it has a game: not before its first reset, nor after an interrupted one."""
        return bool(self._ready.item(at))

    def check_ready(self, envs: slice = slice(None)) -> None:
        if not self._ready[envs].all():
            raise ResetNeeded(_RESET_FIRST)

    def check_one_ready(self, at: int) -> None:
        if not self._ready.item(at):
            raise ResetNeeded(_RESET_FIRST)

    def advance(self, commands: NDArray[np.int64], outputs: Outputs, first: int = 0) -> None:
        """Give each environment from `first` an action or a command, and write its outputs."""
        envs = slice(first, first + len(commands))
        try:
            self.stepper.advance(self.rows[envs], commands, outputs, min(self.jobs, len(commands)))
        finally:
            for at, past in enumerate(self._pasts[envs]):
                command = commands.item(at)
                if command in (RESET, START):
                    del past[:]
                elif command >= 0 and (move := self._played.item(first + at)) != NO_MOVE:
                    past.append(move)

    def masks(self, envs: slice) -> NDArray[np.bool_]:
        self.check_ready(envs)
        outputs = self.task.new_outputs(0, len(self.rows[envs]))
        self.stepper.tell_all(self.rows[envs], SHOW, outputs)
        return outputs[2].view(np.bool_)

    def set_levels(self, levels: Levels | None, weights: Any) -> None:
        """A level that is dropped while it is being played stays at the end, with no weight."""
        old = self.stepper.engines
        new = old if levels is None else self.task.engines_for(levels)
        weights, numbers = read_weights(weights, len(new)), self.envs["level"]
        places = np.arange(len(old))
        if levels is not None:
            known = [(engine.level, [*engine.level.pieces]) for engine in new]
            for number in np.unique(numbers[self._ready]).tolist():
                # Equal levels may number their pieces differently.
                if (own := (old[number].level, [*old[number].level.pieces])) not in known:
                    new, weights, known = (*new, old[number]), (*weights, 0), [*known, own]
                places[number] = known.index(own)
        stepper = Stepper(self.task, new, weights)
        rows = stepper.new_rows(len(self.rows))
        width = min(rows.shape[1], self.rows.shape[1])
        rows[:, :width] = self.rows[:, :width]
        records(rows)["level"] = np.where(self._ready, places[numbers], 0)
        self._use(stepper, rows)

    def read_level(self, options: Mapping[str, Any], *other_keys: str) -> int | None:
        """The level that the options of a reset ask for."""
        known = ("level", *other_keys)
        for key in options:
            if key not in known:
                raise TilelabError(f"unknown option {key!r}; {suggestion(key, known)}")
        if options.get("level") is None:
            return None
        return int(checked("level", as_whole, options["level"], 0, len(self.stepper.engines) - 1))

    def prepare(self, at: int, seed: int | None, level: int | None) -> None:
        """Choose a next episode, for the command START. A given seed is also its game's."""
        env = self.envs[at]
        if seed is not None:
            env["stream"], env["episode"] = seed & MAX_SEED, 0
        self.stepper.choose_episode(self.rows, at)
        if seed is not None:
            env["seed"] = env["stream"]
        if level is not None:
            env["level"] = level

    def position(self, at: int) -> Game:
        """An environment's game, without its past."""
        self.check_one_ready(at)
        return self.stepper.game(self.rows[at])

    def game(self, at: int) -> Game:
        """An environment's game, with its past if that still replays."""
        position, past = self.position(at), self._pasts[at]
        if NO_MOVE in past[:1]:
            return position
        engine, _ = position_of(position)
        game = game_at(engine, engine.start(position.seed), position.seed)
        with suppress(IllegalMoveError):
            for code in past:
                game.play(engine.decode(code))
        # Ctrl-C can fall between a move and its being noted.
        return game if (game.score, game.board) == (position.score, position.board) else position

    def positions(self, envs: slice) -> Positions:
        self.check_ready(envs)
        return Positions(self.stepper, self.rows[envs].copy())

    def put(self, envs: slice, positions: Positions) -> None:
        """Put positions in environments, for the command LOOK. Later episodes stay their own."""
        rows, count = rows_of(positions, self.stepper), len(self.rows[envs])
        if len(rows) != count:
            raise TilelabError(f"expected {count} positions, not {len(rows)}")
        for field in "stream", "episode":
            records(rows)[field] = self.envs[field][envs]
        self.rows[envs] = rows
        for past in self._pasts[envs]:
            past[:] = array("i", [NO_MOVE])

    def save(self, at: int) -> State:
        self.check_one_ready(at)
        number = self.envs["level"].item(at)
        engine = self.stepper.engines[number]
        row = self.rows[at, : STATE_AT + engine.state_size].data
        data = b"".join((row, *self._pasts[at : at + 1]))
        return State(engine.level, number, data, crc32(data, self.stepper.fingerprints[number]))

    def restore(self, at: int, state: State, seed: int | None = None) -> None:
        """Put a saved moment in an environment. A seed redraws its chance."""
        if not isinstance(state, State):
            raise TypeError("set_state takes what get_state returned")
        number, data, engines = state._number, state._data, self.stepper.engines
        if number not in range(len(engines)) or (
            (engine := engines[number]).level is not state._level and engine.level != state._level
        ):
            raise TilelabError("this state was saved by an environment with other levels")
        if crc32(data, self.stepper.fingerprints[number]) != state._checksum:
            raise TilelabError("this state is damaged, or was saved by another version of tilelab")
        chance = None if seed is None else np.array([seed_for(engine.level, seed)], np.uint64)
        end = STATE_AT + engine.state_size
        self.rows[at, :end] = np.frombuffer(data, np.uint8, end)
        if self._pasts:
            self._pasts[at][:] = array("i", data[end:] if chance is None else [NO_MOVE])
        if chance is not None:
            self.stepper.redraw(self.rows[at : at + 1], chance)
