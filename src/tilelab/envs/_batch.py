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
from tilelab.envs._stepping import LANE, LOOK, NO_MOVE, RESET, START
from tilelab.envs._task import SPARE_STEPS, Observation, Task, checked

_SLOTS = ("start", "legal", "play", "observe", "action")

#: The fields of a lane that `info` gives, beside the mask.
INFO_FIELDS = ("illegal_action", "is_success", "score", "level")
_RESET_FIRST = "call reset() first"


def _table(count: int, layout: Layout) -> tuple[NDArray[np.uint8], NDArray[np.void]]:
    """Rows of records, as kernels see them and as NumPy does."""
    rows = aligned_rows(count, layout.size)
    return rows, rows[:, : layout.size].view(layout.dtype)[:, 0]


class Batch:
    """`size` lanes, which play the task's levels or else those of `engines`.

    Kernels run without the GIL, so whoever reads or changes the lanes holds `lock`.
    """

    def __init__(self, task: Task, size: int, engines: list[Engine] | None = None) -> None:
        self.task, self.engines = task, engines or task.engines
        family = task.family
        self._course_rows, courses = _table(len(self.engines), stepping.COURSE)
        for course, engine in zip(courses, self.engines, strict=True):
            course["kernel_table"] = engine.kernel_table(*_SLOTS).address
            course["max_steps"] = task.max_steps or family.most_moves(engine.level) + SPARE_STEPS
            course["unlisted_move"] = family.unlisted_move(engine.level)
            course["obs_layout"] = (family.rows, family.cols, task.colors, *engine.level.shape, 0)
        self.lock = RLock()
        #: For each lane, if they are kept, the codes of the episode's moves. They begin with
        #: NO_MOVE once its chance has been redrawn, as they no longer replay.
        self._pasts: list[array[int]] = []
        self._lane_rows, self.lanes = _table(size, LANE)
        self.results = self.lanes[["reward", "terminated", "truncated", *INFO_FIELDS]]
        self._played = self.lanes["move"]
        state_size = max(engine.layout.size for engine in self.engines)
        self.states, self._spare = aligned_rows(size, state_size), aligned_rows(1, state_size)
        most_moves = max(engine.max_moves for engine in self.engines) + 1
        self._moves = np.zeros((size, 2, most_moves), np.int32)
        self._boards_shape = size, int(np.prod(task.shape))
        self._canvas = aligned_rows(1, self._boards_shape[1] + MARGIN)
        self._masks_shape = size, family.actions

    def keep_pasts(self) -> None:
        """Note every move, for `game`. It must be called before the first episode."""
        self._pasts = [array("i") for _ in self.lanes]

    def __reduce__(self) -> tuple[Any, ...]:
        with self.lock:
            saved = {at: self.save(at) for at in np.flatnonzero(self.lanes["ready"]).tolist()}
        return Batch, (self.task, len(self.lanes)), (bool(self._pasts), saved)

    def __setstate__(self, state: tuple[bool, dict[int, State]]) -> None:
        has_pasts, saved = state
        if has_pasts:
            self.keep_pasts()
        orders = np.full(len(self.lanes), stepping.SKIP, np.int64)
        for at, moment in saved.items():
            self.restore(at, moment)
            orders[at] = LOOK
        self.advance(orders, self.new_outputs())

    def __copy__(self) -> "Batch":
        *_, state = Batch.__reduce__(self)
        twin = Batch(self.task, len(self.lanes))
        twin.__setstate__(state)
        return twin

    @property
    def is_ready(self) -> bool:
        """Whether every lane has a game: not before the first reset, nor after one cut short."""
        return bool(self.lanes["ready"].all())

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

    def advance(self, orders: NDArray[np.int64], outputs: tuple[NDArray[Any], ...]) -> None:
        """Give each lane an action or another order, and write what it then shows."""
        memory = self._lane_rows, self.states, self._moves, self._spare, self._canvas
        result = stepping.advance(self.task.record, self._course_rows, *memory, orders, *outputs)
        if result == stepping.NOT_READY:
            raise ResetNeeded(_RESET_FIRST)
        for at, past in enumerate(self._pasts):
            order = orders.item(at)
            if order in (RESET, START):
                del past[:]
            elif order >= 0 and (move := self._played.item(at)) != NO_MOVE:
                past.append(move)
        if result != stepping.DONE:
            self.task.undealt(result)

    def observation(self, outputs: tuple[NDArray[Any], ...], lanes: Any) -> Observation:
        """The observation of one lane, or of a slice of them."""
        boards, figures, _ = outputs
        observation = {"board": boards.reshape(-1, *self.task.shape)[lanes]}
        for name, part in self.task.figures.items():
            observation[name] = figures[lanes, part]
        return observation

    def masks(self) -> NDArray[np.bool_]:
        masks = np.empty(self._masks_shape, np.int8)
        if stepping.write_masks(self._lane_rows, self._moves, masks) == stepping.NOT_READY:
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
        """Choose a lane's next episode, for the order START. A given seed is also its game's."""
        lane = self.lanes[at]
        if seed is not None:
            lane["stream"], lane["episode"] = seed & MAX_SEED, 0
        stepping.choose_episode(self._lane_rows, at, len(self.engines))
        if seed is not None:
            lane["seed"] = lane["stream"]
        if level is not None:
            lane["level"] = level

    def _engine(self, at: int) -> Engine:
        if not self.lanes["ready"][at]:
            raise ResetNeeded(_RESET_FIRST)
        engine: Engine = self.engines[self.lanes["level"][at]]
        return engine

    def position(self, at: int) -> Game:
        """A lane's game, without its past."""
        engine = self._engine(at)
        state = Struct(engine.layout, self.states[at]).copy()
        return game_at(engine, state, int(self.lanes["seed"][at]))

    def game(self, at: int) -> Game:
        """A lane's game, with its past if that still replays."""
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
        engine, number = self._engine(at), self.lanes["level"].item(at)
        lane = bytearray(self._lane_rows[at, : LANE.size].data)
        lane[LANE.offsets["ready"]] = False  # its legal moves are not saved
        position = self.states[at, : engine.state_size].data
        data = b"".join((lane, position, *self._pasts[at : at + 1]))
        return State(engine.level, number, data, crc32(data, self.task.fingerprints[number]))

    def restore(self, at: int, state: State, seed: int | None = None) -> None:
        """Put a saved moment in a lane, for the order LOOK. A seed redraws its chance."""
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
        saved, end = np.frombuffer(data, np.uint8), LANE.size + engine.state_size
        self._lane_rows[at, : LANE.size] = saved[: LANE.size]
        self.states[at, : engine.state_size] = saved[LANE.size : end]
        if self._pasts:
            self._pasts[at][:] = array("i", data[end:] if chance is None else [NO_MOVE])
        if chance is not None:
            engine.kernels["resample_hidden"](
                engine.rules, Struct(engine.layout, self.states[at]), chance
            )


class Lane(Batch):
    """One lane of a batch, as a batch of one that shares its memory and its lock."""

    def __init__(self, whole: Batch, at: int) -> None:
        vars(self).update(vars(whole))
        self._place = whole, at
        for name in ("_pasts", "_lane_rows", "lanes", "results", "_played", "states", "_moves"):
            setattr(self, name, getattr(whole, name)[at : at + 1])
        self._boards_shape = 1, whole._boards_shape[1]
        self._masks_shape = 1, whole._masks_shape[1]

    def __reduce__(self) -> tuple[Any, ...]:
        return Lane, self._place
