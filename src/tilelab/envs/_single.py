"""One environment, and the base that it shares with vector environments."""

from collections.abc import Callable, Sequence
from copy import copy, deepcopy
from typing import Any, ClassVar, Self

import gymnasium
import numpy as np
from numpy.typing import NDArray

from tilelab._game.game import Game
from tilelab._level.model import MAX_SEED, Level, Move
from tilelab._level.values import MAX_COUNT, as_choice, as_whole
from tilelab.envs import _families as families
from tilelab.envs._batch import Batch
from tilelab.envs._families import Family
from tilelab.envs._policy import Policy, PolicyBot
from tilelab.envs._positions import Positions, positions_in
from tilelab.envs._state import State
from tilelab.envs._stepper import Stepper
from tilelab.envs._stepping import LOOK, START
from tilelab.envs._task import Info, Levels, Observation, Reward, Task, checked

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 2}
Step = tuple[Observation, float, bool, bool, Info]


class Shared:
    """What single and vector environments both offer."""

    _family: ClassVar[type[Family]]
    render_mode: str | None
    np_random: Any
    _np_random: np.random.Generator | None
    _np_random_seed: int | None

    def _set_up(self, batch: Batch, envs: slice, render_mode: str | None) -> None:
        """`envs` are its own, among those of the batch."""
        if render_mode is not None:
            checked("render_mode", as_choice, render_mode, METADATA["render_modes"])
        self.render_mode = render_mode
        self._task, self._batch, self._envs = batch.task, batch, envs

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
        return tuple(engine.level for engine in self._batch.stepper.engines)

    @property
    def level_weights(self) -> tuple[float, ...]:
        """How likely each of `levels` is to be drawn, against the others."""
        return self._batch.stepper.weights

    def set_levels(
        self, level: Levels | None = None, *, level_weights: Sequence[float] | None = None
    ) -> None:
        """Draw later episodes from other levels, which must fit the spaces, or by other weights."""
        with self._batch.lock:
            self._batch.set_levels(level, level_weights)

    @property
    def plane_names(self) -> tuple[str, ...]:
        """What each plane of `observation["board"]` shows."""
        return *self._task.color_planes, *self._task.planes

    @property
    def goal_names(self) -> tuple[str, ...]:
        """What each entry of `observation["goals"]` counts."""
        return self._task.goals

    def action_to_move(self, action: Any) -> Move:
        """The move that an action stands for, legal or not."""
        return self._task.family.move(self._task.read_action(action))

    def observe(self, game: Game) -> tuple[Observation, NDArray[np.bool_]]:
        """The observation and the mask of any game whose level fits this environment's spaces.

        It leaves the environment as it is.
        """
        if not isinstance(game, Game):
            raise TypeError("observe takes a tilelab.Game")
        observations, masks = positions_in(self._task, [game]).observe()
        masks &= game.outcome == "playing"
        return {name: part[0] for name, part in observations.items()}, masks[0]

    def positions(self, *games: Game) -> Positions:
        """Copies to plan with: of these games, or else of where the environments now stand."""
        if games:
            return positions_in(self._task, games)
        with self._batch.lock:
            return self._batch.positions(self._envs)

    def as_bot(self, policy: Policy, *, batch_size: int = 1024) -> Callable[[Game], Move]:
        """A bot for `tilelab.playtest` that calls `policy(observations, masks)` for many games."""
        return PolicyBot(
            self._task, policy, checked("batch_size", as_whole, batch_size, 1, MAX_COUNT)
        )

    def _frame(self, at: int) -> Any:
        if self.render_mode is None:
            return None
        with self._batch.lock:
            game = self._batch.position(at)
        if self.render_mode == "ansi":
            return f"{game}\n"
        from tilelab._render.picture import padded_image

        return np.array(padded_image(game, self.levels))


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
        level_weights: Sequence[float] | None = None,
        compact: bool = False,
    ) -> None:
        """`level` is a level, a file, a folder, a bundled level's name, or a list of those.

        `reward` is `score`, `goals` or `win`. An episode is truncated after `max_steps` steps: by
        default 1,000 more than the level's longest game. The spaces also fit the levels of
        `pad_to`, which are not played. Each episode draws its level by `level_weights`. With
        `compact`, one plane holds the colours' numbers, in place of a plane for each.
        """
        task = Task(self._family, level, reward, max_steps, pad_to, compact)
        batch = Batch(Stepper(task, task.engines, level_weights), 1)
        batch.keep_pasts()
        self._set_up(batch, slice(0, 1), render_mode)
        self.observation_space = self._task.observation_space()
        self.action_space = gymnasium.spaces.Discrete(self._task.family.actions)

    @property
    def _at(self) -> int:
        at: int = self._envs.start
        return at

    def _advance(self, command: int) -> Step:
        batch, at, outputs = self._batch, self._envs.start, self._task.new_outputs(1, 1)
        batch.advance(np.array([command], np.int64), outputs, at)
        results: Any = batch.results.item(at)
        reward, terminated, truncated, illegal, won, score, level = results
        info = {
            "action_mask": outputs[2][0],
            "illegal_action": illegal,
            "is_success": won,
            "score": score,
            "level": level,
        }
        return self._task.observation(outputs, 0), reward, terminated, truncated, info

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Start an episode. With `seed`, it is the game that `tilelab.Game(level, seed)` plays.

        `options={"level": i}` picks a level of the list, in place of a random one.
        """
        level = self._batch.read_level(options or {})
        with self._batch.lock:
            super().reset(seed=seed)
            self._batch.prepare(self._at, self._seed_for(self._at, seed), level)
            observation, *_, info = self._advance(START)
        return observation, info

    def step(self, action: Any) -> Step:
        """Play an action. One that the mask lacks does nothing, and sets `illegal_action`."""
        with self._batch.lock:
            command = self._task.read_action(action)
            self._batch.check_one_ready(self._envs.start)
            return self._advance(command)

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now."""
        with self._batch.lock:
            mask: NDArray[np.bool_] = self._batch.masks(self._envs)[0]
        return mask

    def move_to_action(self, move: Any) -> int:
        """The action that stands for a move.

        A move that is legal now gives the action in the mask, however it is spelled: a swap or a
        link from either end, a tap on any cell of its region.
        """
        with self._batch.lock:
            game = self._batch.position(self._at) if self._batch.is_ready(self._at) else None
        return self._task.action_of(move, game)

    def to_game(self) -> Game:
        """The episode so far as a `Game` of its own, for `hint`, `solve` or `record`."""
        with self._batch.lock:
            return self._batch.game(self._at)

    def get_state(self) -> State:
        """Save this moment, with all the chance that is to come."""
        with self._batch.lock:
            return self._batch.save(self._at)

    def set_state(self, state: State, *, seed: int | None = None) -> tuple[Observation, Info]:
        """Return to a saved moment of this environment, or of one with the same arguments.

        With `seed`, refills and shuffles are drawn anew, so that a planner cannot foresee them.
        """
        with self._batch.lock:
            self._batch.restore(self._at, state, seed)
            observation, *_, info = self._advance(LOOK)
        return observation, info

    def set_positions(self, positions: Positions) -> tuple[Observation, Info]:
        """Go on from the one position given."""
        with self._batch.lock:
            self._batch.put(self._envs, positions)
            observation, *_, info = self._advance(LOOK)
        return observation, info

    def render(self) -> Any:
        """The position as text or as an RGB array, by `render_mode`."""
        return self._frame(self._at)


class SwapEnv(TileEnv):
    """`tilelab/Swap-v0`: match-3. By default `classic` on 9×9, with six colours and 30 moves."""

    _family = families.Swap


class TapEnv(TileEnv):
    """`tilelab/Tap-v0`: SameGame. By default 15×15, with five colours."""

    _family = families.Tap


class LinkEnv(TileEnv):
    """`tilelab/Link-v0`: Shisen-Sho. By default solvable deals of 6×8, with twelve kinds."""

    _family = families.Link
