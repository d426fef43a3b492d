"""One environment."""

from copy import copy
from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from tilelab._core.records import Record
from tilelab._errors import TilelabError
from tilelab._game.game import Game, seed_for
from tilelab._game.positions import game_at
from tilelab._level.model import MAX_SEED, Level
from tilelab.envs import _families as families
from tilelab.envs._shared import METADATA, Shared
from tilelab.envs._stepping import LOOK, START
from tilelab.envs._task import Info, Levels, Observation, Reward, Task

Step = tuple[Observation, float, bool, bool, Info]


@dataclass(frozen=True, slots=True, repr=False)
class State:
    """A saved moment of an environment. Only `set_state` reads it."""

    _level: Level
    _number: int
    _lane: bytes
    _position: bytes
    _codes: list[int] | None


class TileEnv(Shared, gymnasium.Env[Observation, Any]):
    metadata = METADATA

    def __init__(
        self,
        level: Levels | None = None,
        *,
        reward: Reward = "score",
        max_steps: int | None = None,
        pad_to: Levels | None = None,
        render_mode: str | None = None,
    ) -> None:
        """`level` is a level, a file, a folder, a bundled level's name, or a list of those.

        `reward` is `score`, `goals` or `win`. An episode is truncated after `max_steps` steps: by
        default 1,000 more than the level's longest game. The spaces also fit the levels of
        `pad_to`, which are not played.
        """
        self._set_up(Task(self._family, level, reward, max_steps, pad_to), 1, render_mode)
        self.observation_space = self._task.observation_space()
        self.action_space = gymnasium.spaces.Discrete(self._task.family.actions)
        self._order = np.zeros(1, np.int64)
        #: The episode's moves; None once its chance has been redrawn, as they no longer replay.
        self._codes: list[int] | None = []

    def _advance(self, order: int) -> tuple[Step, int]:
        batch = self._batch
        self._order[0] = order
        outputs = batch.new_outputs()
        batch.advance(self._order, outputs)
        results: Any = batch.results.item()
        reward, terminated, truncated, code, illegal, won, score, level = results
        info = {
            "action_mask": outputs[2][0],
            "illegal_action": illegal,
            "is_success": won,
            "score": score,
            "level": level,
        }
        return (batch.observation(outputs, 0), reward, terminated, truncated, info), code

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Start an episode. With `seed`, it is the game that `tilelab.Game(level, seed)` plays.

        `options={"level": i}` picks a level of the list, in place of a random one.
        """
        level = self._batch.read_level(options or {})
        super().reset(seed=seed)
        if seed is None and not self._is_reset:
            seed = int(self.np_random.integers(MAX_SEED))
        self._batch.prepare(0, seed, level)
        self._is_reset, self._codes = True, []
        (observation, *_, info), _ = self._advance(START)
        return observation, info

    def step(self, action: Any) -> Step:
        """Play an action. One that the mask lacks does nothing, and sets `illegal_action`."""
        self._check_reset()
        result, code = self._advance(self._task.read_action(action))
        if self._codes is not None and not result[4]["illegal_action"]:
            self._codes.append(code)
        return result

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now."""
        self._check_reset()
        mask: NDArray[np.bool_] = self._batch.masks()[0]
        return mask

    def move_to_action(self, move: Any) -> int:
        """The action that stands for a move.

        A move that is legal now gives the action in the mask, however it is spelled: a swap or a
        link from either end, a tap on any cell of its region.
        """
        return self._task.action_of(move, self._batch.position(0) if self._is_reset else None)

    def to_game(self) -> Game:
        """The episode so far as a `Game` of its own, for `hint`, `solve` or `record`."""
        self._check_reset()
        position = self._batch.position(0)
        if self._codes is None:
            return position
        engine = self._task.engines[self._batch.lanes["level"][0]]
        game = game_at(engine, engine.start(position.seed), position.seed)
        for code in self._codes:
            game.play(engine.decode(code))
        return game

    def get_state(self) -> State:
        """Save this moment, with all the chance that is to come."""
        self._check_reset()
        batch = self._batch
        number = batch.lanes["level"].item()
        engine = batch.engines[number]
        position = batch.states[0, : engine.state_size].tobytes()
        return State(engine.level, number, batch.lane_rows.tobytes(), position, copy(self._codes))

    def set_state(self, state: State, *, seed: int | None = None) -> tuple[Observation, Info]:
        """Return to a saved moment of this environment, or of one with the same arguments.

        With `seed`, refills and shuffles are drawn anew, so that a planner cannot foresee them.
        """
        batch = self._batch
        if not isinstance(state, State):
            raise TypeError("set_state takes what get_state returned")
        engine = batch.engines[min(state._number, len(batch.engines) - 1)]
        if state._number >= len(batch.engines) or (
            engine.level is not state._level and engine.level != state._level
        ):
            raise TilelabError("this state was saved by an environment with other levels")
        chance = None if seed is None else np.uint64(seed_for(engine.level, seed))
        batch.lane_rows[0] = np.frombuffer(state._lane, np.uint8)
        batch.states[0, : engine.state_size] = np.frombuffer(state._position, np.uint8)
        self._is_reset, self._codes = True, copy(state._codes)
        if chance is not None:
            engine.kernels["blind"](engine.rules, Record(engine.layout, batch.states[0]), chance)
            self._codes = None
        (observation, *_, info), _ = self._advance(LOOK)
        return observation, info

    def render(self) -> Any:
        """The position as text or as an RGB array, by `render_mode`."""
        return self._frame(0)


class SwapEnv(TileEnv):
    """`tilelab/Swap-v0`: match-3. By default `classic` on 9×9, with six colours and 30 moves."""

    _family = families.Swap


class TapEnv(TileEnv):
    """`tilelab/Tap-v0`: SameGame. By default 15×15, with five colours."""

    _family = families.Tap


class LinkEnv(TileEnv):
    """`tilelab/Link-v0`: Shisen-Sho. By default solvable deals of 6×8, with twelve kinds."""

    _family = families.Link
