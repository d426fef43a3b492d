"""What single and vector environments both offer."""

from copy import copy, deepcopy
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from tilelab._game.game import Game, position_of
from tilelab._level.model import MAX_SEED, Level, Move
from tilelab._level.values import as_choice
from tilelab.envs._batch import Batch
from tilelab.envs._families import Family
from tilelab.envs._stepping import LOOK
from tilelab.envs._task import Observation, checked

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 2}


class Shared:
    _family: ClassVar[type[Family]]
    render_mode: str | None
    np_random: Any
    _np_random: np.random.Generator | None
    _np_random_seed: int | None

    def _set_up(self, batch: Batch, render_mode: str | None) -> None:
        if render_mode is not None:
            checked("render_mode", as_choice, render_mode, METADATA["render_modes"])
        self.render_mode = render_mode
        self._task, self._batch = batch.task, batch

    def __copy__(self) -> Self:
        """An independent environment with the same future."""
        twin = object.__new__(type(self))
        with self._batch.lock:
            own = {"_batch": copy(self._batch), "_np_random": deepcopy(self._np_random)}
        vars(twin).update(vars(self), **own)
        return twin

    @property
    def _has_assigned_generator(self) -> bool:
        return self._np_random_seed == -1  # Gymnasium's mark

    def _seed_for(self, at: int, seed: int | None) -> int | None:
        """The seed of an environment's next episode; None if an earlier seed decides it."""
        if seed is None and (self._has_assigned_generator or not self._batch.envs["episode"][at]):
            return int(self.np_random.integers(MAX_SEED))
        return seed

    @property
    def levels(self) -> tuple[Level, ...]:
        """The levels that episodes are drawn from. `info["level"]` is an index of these."""
        return tuple(engine.level for engine in self._task.engines)

    @property
    def plane_names(self) -> tuple[str, ...]:
        """What each plane of `observation["board"]` shows."""
        colors = (f"{self._family.tile_noun}_{n + 1}" for n in range(self._task.colors))
        return *colors, *self._task.planes

    @property
    def goal_names(self) -> tuple[str, ...]:
        """What each entry of `observation["goals"]` counts."""
        return self._task.goals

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
        batch.envs["steps"] = 1  # a game that is over has no first step to pass on
        outputs = batch.new_outputs()
        batch.advance(np.array([LOOK], np.int64), outputs)
        return batch.observation(outputs, 0), outputs[2][0].view(np.bool_)

    def _frame(self, at: int) -> Any:
        if self.render_mode is None:
            return None
        with self._batch.lock:
            game = self._batch.position(at)
        if self.render_mode == "ansi":
            return f"{game}\n"
        from tilelab._render.picture import padded_image

        return np.array(padded_image(game, self.levels))
