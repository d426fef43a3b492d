"""`Batch`: the memory of some environments, which one kernel call steps."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilelab._core.records import Layout, Record, aligned_rows
from tilelab._core.sight import MARGIN
from tilelab._engine.base import Engine
from tilelab._errors import TilelabError
from tilelab._game.game import Game
from tilelab._game.positions import game_at
from tilelab._level.model import MAX_SEED
from tilelab._level.refusals import suggestion
from tilelab._level.values import as_whole
from tilelab.envs import _stepping as stepping
from tilelab.envs._task import SPARE_STEPS, Observation, Task, checked

_SLOTS = ("start", "legal", "play", "observe", "action")

#: The fields of a lane that `info` gives, beside the mask.
INFO_FIELDS = ("illegal_action", "is_success", "score", "level")


def _table(count: int, layout: Layout) -> tuple[NDArray[np.uint8], NDArray[np.void]]:
    """Rows of records, as kernels see them and as NumPy does."""
    rows = aligned_rows(count, layout.size)
    return rows, rows[:, : layout.size].view(layout.dtype)[:, 0]


class Batch:
    """`size` lanes, which play the task's levels or else those of `engines`."""

    def __init__(self, task: Task, size: int, engines: list[Engine] | None = None) -> None:
        self.task, self.engines = task, engines or task.engines
        family = task.family
        self._course_rows, courses = _table(len(self.engines), stepping.COURSE)
        for course, engine in zip(courses, self.engines, strict=True):
            course["machine"] = engine.machine(*_SLOTS).address
            course["max_steps"] = task.max_steps or family.most_moves(engine.level) + SPARE_STEPS
            course["unlisted_move"] = family.unlisted_move(engine.level)
            course["sight"] = (family.rows, family.cols, task.colours, *engine.level.shape, 0)
        self.lane_rows, self.lanes = _table(size, stepping.LANE)
        self.results = self.lanes[["reward", "terminated", "truncated", "move", *INFO_FIELDS]]
        self.states = aligned_rows(size + 1, max(engine.layout.size for engine in self.engines))
        most_moves = max(engine.max_moves for engine in self.engines) + 1
        self._moves = np.zeros((size, 2, most_moves), np.int32)
        self._boards_shape = size, int(np.prod(task.shape))
        self._canvas = aligned_rows(1, self._boards_shape[1] + MARGIN)
        self._masks_shape = size, family.actions

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch, (self.task, len(self.lanes)), (self.lane_rows, self.states, self._moves)

    def __setstate__(self, memory: tuple[NDArray[Any], ...]) -> None:
        self.lane_rows[:], self.states[:], self._moves[:] = memory

    def new_outputs(self) -> tuple[NDArray[np.uint8], NDArray[np.float32], NDArray[np.int8]]:
        """Memory for the boards, the figures and the masks."""
        return (
            np.empty(self._boards_shape, np.uint8),
            np.empty((self._masks_shape[0], self.task.figure_count), np.float32),
            np.empty(self._masks_shape, np.int8),
        )

    def advance(self, orders: NDArray[np.int64], outputs: tuple[NDArray[Any], ...]) -> None:
        """Give each lane an action or another order, and write what it then shows."""
        memory = self._course_rows, self.lane_rows, self.states, self._moves, self._canvas
        undealt = stepping.advance(self.task.record, *memory, orders, *outputs)
        if undealt >= 0:
            self.task.undealt(undealt)

    def observation(self, outputs: tuple[NDArray[Any], ...], lanes: Any) -> Observation:
        """The observation of one lane, or of a slice of them."""
        boards, figures, _ = outputs
        observation = {"board": boards.reshape(-1, *self.task.shape)[lanes]}
        for name, part in self.task.figures.items():
            observation[name] = figures[lanes, part]
        return observation

    def masks(self) -> NDArray[np.bool_]:
        masks = np.empty(self._masks_shape, np.int8)
        stepping.write_masks(self.lane_rows, self._moves, masks)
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
        stepping.choose_episode(self.lane_rows, at, len(self.engines))
        if seed is not None:
            lane["seed"] = lane["stream"]
        if level is not None:
            lane["level"] = level

    def position(self, at: int) -> Game:
        """A lane's game, without its past."""
        engine = self.engines[self.lanes["level"][at]]
        state = Record(engine.layout, self.states[at]).copy()
        return game_at(engine, state, int(self.lanes["seed"][at]))
