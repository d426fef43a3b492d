"""What single and vector environments both offer."""

from typing import Any, ClassVar

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from tilelab._game.game import Game, position_of
from tilelab._level.model import Level, Move
from tilelab._level.values import as_choice
from tilelab.envs._batch import Batch
from tilelab.envs._families import Family
from tilelab.envs._stepping import LOOK
from tilelab.envs._task import Observation, Task, checked

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 2}


class Shared:
    _family: ClassVar[type[Family]]
    render_mode: str | None

    def _set_up(self, task: Task, size: int, render_mode: str | None) -> None:
        if render_mode is not None:
            checked("render_mode", as_choice, render_mode, METADATA["render_modes"])
        self.render_mode = render_mode
        self._task, self._batch, self._is_reset = task, Batch(task, size), False

    def _check_reset(self) -> None:
        if not self._is_reset:
            raise ResetNeeded("call reset() first")

    @property
    def levels(self) -> tuple[Level, ...]:
        """The levels that episodes are drawn from. `info["level"]` is an index of these."""
        return tuple(engine.level for engine in self._task.engines)

    @property
    def plane_names(self) -> tuple[str, ...]:
        """What each plane of `observation["board"]` shows."""
        hues = (f"{self._family.hue}_{n + 1}" for n in range(self._task.colours))
        return *hues, *self._family.planes

    @property
    def goal_names(self) -> tuple[str, ...]:
        """What each entry of `observation["goals"]` counts."""
        return self._family.goals

    def action_to_move(self, action: Any) -> Move:
        """The move that an action stands for, legal or not."""
        return self._task.family.move(self._task.read_action(action))

    def observe(self, game: Game) -> tuple[Observation, NDArray[np.bool_]]:
        """The observation and the mask of any game whose level fits this environment's spaces.

        It makes a policy into a bot for `tilelab.playtest`, and leaves the environment as it is.
        """
        if not isinstance(game, Game):
            raise TypeError("observe takes a tilelab.Game")
        engine, state = position_of(game)
        self._task.check_fits(engine)
        batch = Batch(self._task, 1, [engine])
        batch.states[0, : len(state.bytes)] = state.bytes
        outputs = batch.new_outputs()
        batch.advance(np.array([LOOK], np.int64), outputs)
        return batch.observation(outputs, 0), outputs[2][0].view(np.bool_)

    def _frame(self, at: int) -> Any:
        if self.render_mode is None:
            return None
        self._check_reset()
        game = self._batch.position(at)
        if self.render_mode == "ansi":
            return f"{game}\n"
        from tilelab.envs._frames import frame_of

        return frame_of(game, self.levels)
