"""`Batch`: the memory of some environments, which one kernel call steps."""

from array import array
from collections.abc import Mapping
from contextlib import suppress
from threading import RLock
from typing import Any
from zlib import crc32

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from tilelab._core.observation import MARGIN
from tilelab._core.structs import Layout, Struct, aligned_rows
from tilelab._engine.base import Engine
from tilelab._errors import IllegalMoveError, TilelabError
from tilelab._game.game import Game, game_at, seed_for
from tilelab._level.field_errors import suggestion
from tilelab._level.model import MAX_SEED
from tilelab._level.values import as_whole
from tilelab.envs import _stepping as stepping
from tilelab.envs._state import State
from tilelab.envs._stepping import ENV, LOOK, NO_MOVE, RESET, START
from tilelab.envs._task import SPARE_STEPS, Observation, Task, checked

_SLOTS = ("start", "legal", "play", "observe", "action")

#: The fields of an environment that `info` gives, beside the mask.
INFO_FIELDS = ("illegal_action", "is_success", "score", "level")
_RESET_FIRST = "call reset() first"


def _table(count: int, layout: Layout) -> tuple[NDArray[np.uint8], NDArray[np.void]]:
    """Rows of records, as kernels see them and as NumPy does."""
    rows = aligned_rows(count, layout.size)
    return rows, rows[:, : layout.size].view(layout.dtype)[:, 0]


class Batch:
    """`size` environments, which play the task's levels or else those of `engines`.

    Kernels run without the GIL, so whoever reads or changes the environments holds `lock`.
    """

    def __init__(self, task: Task, size: int, engines: list[Engine] | None = None) -> None:
        self.task, self.engines = task, engines or task.engines
        family = task.family
        self._spec_rows, specs = _table(len(self.engines), stepping.LEVEL_SPEC)
        for spec, engine in zip(specs, self.engines, strict=True):
            spec["kernel_table"] = engine.kernel_table(*_SLOTS).address
            spec["max_steps"] = task.max_steps or family.most_moves(engine.level) + SPARE_STEPS
            spec["unlisted_move"] = engine.unlisted_move
            spec["obs_layout"] = (family.rows, family.cols, task.colors, *engine.level.shape, 0)
            sources = task.plane_sources(engine)
            spec["rearranged"], spec["sources"][: len(sources)] = len(sources), sources
        self.lock = RLock()
        #: For each environment, if they are kept, the codes of the episode's moves. They begin with
        #: NO_MOVE once its chance has been redrawn, as they no longer replay.
        self._pasts: list[array[int]] = []
        self._env_rows, self.envs = _table(size, ENV)
        self.results = self.envs[["reward", "terminated", "truncated", *INFO_FIELDS]]
        self._played = self.envs["move"]
        state_size = max(engine.layout.size for engine in self.engines)
        self.states, self._spare = aligned_rows(size, state_size), aligned_rows(1, state_size)
        most_moves = max(engine.max_moves for engine in self.engines) + 1
        self._moves = np.zeros((size, 2, most_moves), np.int32)
        self._boards_shape = size, int(np.prod(task.shape))
        self._scratch = aligned_rows(1, self._boards_shape[1] + MARGIN)
        self._masks_shape = size, family.actions

    def keep_pasts(self) -> None:
        """Note every move, for `game`. It must be called before the first episode."""
        self._pasts = [array("i") for _ in self.envs]

    def __reduce__(self) -> tuple[Any, ...]:
        with self.lock:
            saved = {at: self.save(at) for at in np.flatnonzero(self.envs["ready"]).tolist()}
        return Batch, (self.task, len(self.envs)), (bool(self._pasts), saved)

    def __setstate__(self, state: tuple[bool, dict[int, State]]) -> None:
        has_pasts, saved = state
        if has_pasts:
            self.keep_pasts()
        commands = np.full(len(self.envs), stepping.SKIP, np.int64)
        for at, moment in saved.items():
            self.restore(at, moment)
            commands[at] = LOOK
        self.advance(commands, self.new_outputs())

    def __copy__(self) -> "Batch":
        *_, state = Batch.__reduce__(self)
        twin = Batch(self.task, len(self.envs))
        twin.__setstate__(state)
        return twin

    @property
    def is_ready(self) -> bool:
        """Whether all have a game: not before the first reset, nor after an interrupted one."""
        return bool(self.envs["ready"].all())

    def check_ready(self) -> None:
        if not self.is_ready:
            raise ResetNeeded(_RESET_FIRST)

    def new_outputs(self) -> tuple[NDArray[np.uint8], NDArray[np.float32], NDArray[np.int8]]:
        """Memory for the boards, the figures and the masks."""
        return (
            np.empty(self._boards_shape, np.uint8),
            np.empty((self._masks_shape[0], self.task.figure_count), np.float32),
            np.empty(self._masks_shape, np.int8),
        )

    def advance(self, commands: NDArray[np.int64], outputs: tuple[NDArray[Any], ...]) -> None:
        """Give each environment an action or another command, and write what it shows."""
        memory = self._env_rows, self.states, self._moves, self._spare, self._scratch
        result = stepping.advance(self.task.record, self._spec_rows, *memory, commands, *outputs)
        if result == stepping.NOT_READY:
            raise ResetNeeded(_RESET_FIRST)
        for at, past in enumerate(self._pasts):
            command = commands.item(at)
            if command in (RESET, START):
                del past[:]
            elif command >= 0 and (move := self._played.item(at)) != NO_MOVE:
                past.append(move)
        if result != stepping.DONE:
            self.task.undealt(result)

    def observation(self, outputs: tuple[NDArray[Any], ...], envs: Any) -> Observation:
        """The observation of one environment, or of a slice of them."""
        boards, figures, _ = outputs
        observation = {"board": boards.reshape(-1, *self.task.shape)[envs]}
        for name, part in self.task.figures.items():
            observation[name] = figures[envs, part]
        return observation

    def masks(self) -> NDArray[np.bool_]:
        masks = np.empty(self._masks_shape, np.int8)
        if stepping.write_masks(self._env_rows, self._moves, masks) == stepping.NOT_READY:
            raise ResetNeeded(_RESET_FIRST)
        return masks.view(np.bool_)

    def read_level(self, options: Mapping[str, Any], *other_keys: str) -> int | None:
        """The level that the options of a reset ask for."""
        known = ("level", *other_keys)
        for key in options:
            if key not in known:
                raise TilelabError(f"unknown option {key!r}; {suggestion(key, known)}")
        if options.get("level") is None:
            return None
        return int(checked("level", as_whole, options["level"], 0, len(self.engines) - 1))

    def prepare(self, at: int, seed: int | None, level: int | None) -> None:
        """Choose a next episode, for the command START. A given seed is also its game's."""
        env = self.envs[at]
        if seed is not None:
            env["stream"], env["episode"] = seed & MAX_SEED, 0
        stepping.choose_episode(self._env_rows, at, len(self.engines))
        if seed is not None:
            env["seed"] = env["stream"]
        if level is not None:
            env["level"] = level

    def _engine(self, at: int) -> Engine:
        if not self.envs["ready"][at]:
            raise ResetNeeded(_RESET_FIRST)
        engine: Engine = self.engines[self.envs["level"][at]]
        return engine

    def position(self, at: int) -> Game:
        """An environment's game, without its past."""
        engine = self._engine(at)
        state = Struct(engine.layout, self.states[at]).copy()
        return game_at(engine, state, int(self.envs["seed"][at]))

    def game(self, at: int) -> Game:
        """An environment's game, with its past if that still replays."""
        position, past = self.position(at), self._pasts[at]
        if NO_MOVE in past[:1]:
            return position
        engine = self._engine(at)
        game = game_at(engine, engine.start(position.seed), position.seed)
        with suppress(IllegalMoveError):
            for code in past:
                game.play(engine.decode(code))
        # Ctrl-C can fall between a move and its being noted.
        return game if (game.score, game.board) == (position.score, position.board) else position

    def save(self, at: int) -> State:
        engine, number = self._engine(at), self.envs["level"].item(at)
        env = bytearray(self._env_rows[at, : ENV.size].data)
        env[ENV.offsets["ready"]] = False  # its legal moves are not saved
        position = self.states[at, : engine.state_size].data
        data = b"".join((env, position, *self._pasts[at : at + 1]))
        return State(engine.level, number, data, crc32(data, self.task.fingerprints[number]))

    def restore(self, at: int, state: State, seed: int | None = None) -> None:
        """Put a saved moment in an environment, for the command LOOK. A seed redraws its chance."""
        if not isinstance(state, State):
            raise TypeError("set_state takes what get_state returned")
        number, data = state._number, state._data
        if number not in range(len(self.engines)) or (
            (engine := self.engines[number]).level is not state._level
            and engine.level != state._level
        ):
            raise TilelabError("this state was saved by an environment with other levels")
        if crc32(data, self.task.fingerprints[number]) != state._checksum:
            raise TilelabError("this state is damaged, or was saved by another version of tilelab")
        chance = None if seed is None else np.uint64(seed_for(engine.level, seed))
        saved, end = np.frombuffer(data, np.uint8), ENV.size + engine.state_size
        self._env_rows[at, : ENV.size] = saved[: ENV.size]
        self.states[at, : engine.state_size] = saved[ENV.size : end]
        if self._pasts:
            self._pasts[at][:] = array("i", data[end:] if chance is None else [NO_MOVE])
        if chance is not None:
            engine.kernels["resample_hidden"](
                engine.rules, Struct(engine.layout, self.states[at]), chance
            )


class BatchView(Batch):
    """One environment of a batch, as a batch of one that shares its memory and its lock."""

    def __init__(self, whole: Batch, at: int) -> None:
        vars(self).update(vars(whole))
        self._place = whole, at
        for name in ("_pasts", "_env_rows", "envs", "results", "_played", "states", "_moves"):
            setattr(self, name, getattr(whole, name)[at : at + 1])
        self._boards_shape = 1, whole._boards_shape[1]
        self._masks_shape = 1, whole._masks_shape[1]

    def __reduce__(self) -> tuple[Any, ...]:
        return BatchView, self._place
