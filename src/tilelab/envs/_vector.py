"""Many environments, stepped by one kernel call. It behaves as `SyncVectorEnv` does."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from tilelab._core.kernel_table import PLAYING
from tilelab._engine.budget import MAX_JOBS
from tilelab._errors import TilelabError
from tilelab._level.values import MAX_COUNT, as_choice, as_whole
from tilelab.envs import _families as families
from tilelab.envs._batch import INFO_FIELDS, Batch
from tilelab.envs._positions import Flags, Positions
from tilelab.envs._single import METADATA, Shared
from tilelab.envs._stepper import Stepper
from tilelab.envs._stepping import LOOK, PASS, RESET, SKIP, START
from tilelab.envs._task import MOST_STEPS, Info, Levels, Observation, Outputs, Reward, Task, checked

#: By the manual's spelling, the member's name in either case, and its value.
_MODES = {
    spelling: mode
    for mode in AutoresetMode
    for spelling in (mode.name.lower().replace("_", "-"), mode.name.lower(), mode.name, mode.value)
}


class TileVectorEnv(Shared, VectorEnv[Observation, Any, Any]):
    def __init__(
        self,
        num_envs: int = 1,
        level: Levels | None = None,
        *,
        reward: Reward = "score",
        max_steps: int | None = None,
        pad_to: Levels | None = None,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        level_weights: Sequence[float] | None = None,
        compact: bool = False,
        copy: bool = True,
        jobs: int = 1,
    ) -> None:
        self.num_envs = checked("num_envs", as_whole, num_envs, 1, MAX_COUNT)
        if not isinstance(autoreset_mode, AutoresetMode):
            autoreset_mode = _MODES[checked("autoreset_mode", as_choice, autoreset_mode, _MODES)]
        self.autoreset_mode = autoreset_mode
        self._time_limit = MOST_STEPS
        if max_episode_steps not in (None, -1):  # both mean none to `gymnasium.make`
            limit = checked("max_episode_steps", as_whole, max_episode_steps, 1, MOST_STEPS)
            self._time_limit = limit
        task = Task(self._family, level, reward, max_steps, pad_to, compact)
        jobs = checked("jobs", as_whole, jobs, 1, MAX_JOBS)
        batch = Batch(Stepper(task, task.engines, level_weights), self.num_envs, jobs)
        self._set_up(batch, slice(0, self.num_envs), render_mode)
        self._reused = None if copy else task.new_outputs(self.num_envs, self.num_envs)
        self.metadata = {**METADATA, "autoreset_mode": autoreset_mode}
        self.single_observation_space = task.observation_space()
        self.single_action_space = spaces.Discrete(task.family.actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def __copy__(self) -> Self:
        twin = super().__copy__()
        twin._reused = deepcopy(self._reused)
        return twin

    def _outputs(self) -> Outputs:
        return self._reused or self._task.new_outputs(self.num_envs, self.num_envs)

    def _never_empty(self, masks: NDArray[Any]) -> NDArray[Any]:
        """A policy acts on every row, ended or not, and a softmax over no action is NaN."""
        masks[self._batch.envs["state"]["outcome"] != PLAYING, PASS] = 1
        return masks

    def _truncated(self) -> Flags:
        envs = self._batch.envs
        truncated: Flags = envs["truncated"] | (envs["steps"] >= self._time_limit)
        return truncated

    def _info(self, masks: NDArray[np.int8], envs: Flags | None = None) -> Info:
        """The info of all environments, or of some, with zeros for the rest but for their masks."""
        facts = {name: self._batch.envs[name].copy() for name in INFO_FIELDS}
        info: Info = {}
        for name, values in {**facts, "action_mask": masks}.items():
            if envs is not None and values is not masks:
                values[~envs] = 0
            info[name] = values
            info[f"_{name}"] = np.ones(self.num_envs, np.bool_) if envs is None else envs.copy()
        return info

    def _read_seeds(self, seed: Any) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if isinstance(seed, int | np.integer):
            seed = range(seed, int(seed) + self.num_envs)
        if not isinstance(seed, Sequence | np.ndarray) or len(seed) != self.num_envs:
            raise TilelabError(f"seed: expected a whole number, or a list of {self.num_envs}")
        return [n if n is None else checked("seed", as_whole, n, 0, 2**128) for n in seed]

    def _read_reset_mask(self, given: Any) -> Flags | None:
        if given is None:
            return None
        chosen = np.asarray(given)
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise TilelabError(f"reset_mask: expected an array of {self.num_envs} booleans")
        return chosen

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, Info]:
        """Start episodes: in all environments, or in those of `options["reset_mask"]`.

        One `seed` gives them `seed`, `seed + 1`, and so on.
        """
        batch, options, seeds = self._batch, options or {}, self._read_seeds(seed)
        level = batch.read_level(options, "reset_mask")
        chosen = self._read_reset_mask(options.get("reset_mask"))
        with batch.lock:
            if chosen is not None:
                batch.check_ready()
            commands = np.full(len(batch.envs), LOOK, np.int64)
            for at, env_seed in enumerate(seeds):
                if chosen is None or chosen[at]:
                    batch.prepare(at, self._seed_for(at, env_seed), level)
                    commands[at] = START
            super().reset(seed=next((seed for seed in seeds if seed is not None), None))
            return self._shown(commands, chosen)

    def _shown(self, commands: NDArray[np.int64], chosen: Flags | None) -> tuple[Observation, Info]:
        self._batch.advance(commands, outputs := self._outputs())
        return self._task.observation(outputs), self._info(self._never_empty(outputs[2]), chosen)

    def set_positions(self, positions: Positions) -> tuple[Observation, Info]:
        """Go on from these positions, one for each environment."""
        with self._batch.lock:
            self._batch.put(self._envs, positions)
            return self._shown(np.full(self.num_envs, LOOK, np.int64), None)

    def _restarting(self, ended: Flags, others: Any) -> NDArray[np.int64]:
        """The commands that start new episodes where they have ended."""
        if not self._has_assigned_generator:
            return np.where(ended, RESET, others)
        for at in np.flatnonzero(ended).tolist():
            self._batch.prepare(at, self._seed_for(at, None), None)
        return np.where(ended, START, others)

    def step(self, actions: Any) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Info]:
        """Play one action in each environment."""
        batch, mode = self._batch, self.autoreset_mode
        with batch.lock:
            envs = batch.envs
            ended = envs["terminated"] | self._truncated()
            if mode is AutoresetMode.DISABLED and ended.any():
                raise ResetNeeded(f"environment {ended.argmax()} has ended: reset it first")
            commands, outputs = self._task.read_actions(actions, ended), self._outputs()
            batch.check_ready()
            batch.advance(self._restarting(ended, commands), outputs)
            rewards, terminated = envs["reward"].copy(), envs["terminated"].copy()
            truncated, finals = self._truncated(), {}
            if mode is AutoresetMode.SAME_STEP and (ended := terminated | truncated).any():
                finals = self._finals(outputs, ended)
                batch.advance(self._restarting(ended, SKIP), outputs)
            info = self._info(self._never_empty(outputs[2])) | finals
        return self._task.observation(outputs), rewards, terminated, truncated, info

    def _finals(self, outputs: Outputs, ended: Flags) -> Info:
        observations = np.full(self.num_envs, None, object)
        for at in np.flatnonzero(ended):
            last = self._task.observation(outputs, at)
            observations[at] = {name: part.copy() for name, part in last.items()}
        return {
            "final_obs": observations,
            "_final_obs": ended.copy(),
            "final_info": self._info(outputs[2] * ended[:, None], ended),
            "_final_info": ended.copy(),
        }

    def action_masks(self) -> Flags:
        """Which actions are legal now: a row for each environment."""
        with self._batch.lock:
            return self._never_empty(self._batch.masks(self._envs))

    def bot_actions(self, bot: str = "greedy", *, seed: Any = None) -> NDArray[np.int64]:
        """What a built-in bot would play in each environment. It does not see the refills."""
        with (batch := self._batch).lock:
            batch.check_ready()
            chance = self.np_random if seed is None else seed
            return batch.stepper.bot_actions(batch.rows, bot, chance, batch.jobs)

    def move_to_action(self, move: Any) -> int:
        """The action that stands for a move, as `Game.legal_moves` spells it."""
        return self._task.action_of(move, None)

    def render(self) -> Any:
        """A frame for each environment."""
        return tuple(map(self._frame, range(self.num_envs)))


class SwapVectorEnv(TileVectorEnv):
    _family = families.Swap


class TapVectorEnv(TileVectorEnv):
    _family = families.Tap


class LinkVectorEnv(TileVectorEnv):
    _family = families.Link
