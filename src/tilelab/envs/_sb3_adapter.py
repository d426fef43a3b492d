"""Stable-Baselines3's `VecEnv`, over a vector environment that resets in the same step."""

from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from gymnasium.envs.registration import load_env_creator

from tilelab.envs._batch import INFO_FIELDS
from tilelab.envs._single import TileEnv
from tilelab.envs._task import Info, Observation
from tilelab.envs._vector import TileVectorEnv

# By name, so that type checking gives one answer whether or not the library is installed.
_DummyVecEnv: Any = import_module("stable_baselines3.common.vec_env").DummyVecEnv
_BATCH_ARGUMENTS = {"num_envs", "vectorization_mode", "autoreset_mode", "max_episode_steps"}
_BATCH_ARGUMENTS |= {"copy", "jobs"}


def _each(info: Info) -> list[Info]:
    """A vector environment's info, as one for each environment."""
    columns = [info["action_mask"], *(info[name].tolist() for name in INFO_FIELDS)]
    names = ("action_mask", *INFO_FIELDS)
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _single(env: TileVectorEnv, at: int) -> TileEnv:
    """One environment of the batch, with all that a single one offers."""
    spec: Any = env.spec
    kind: Any = load_env_creator(spec.entry_point)
    single: TileEnv = object.__new__(kind)
    single._set_up(env._batch, slice(at, at + 1), env.render_mode)
    single.observation_space = env.single_observation_space
    single.action_space = env.single_action_space
    arguments = {key: value for key, value in spec.kwargs.items() if key not in _BATCH_ARGUMENTS}
    single.spec = replace(spec, kwargs=arguments)
    return single


class Adapter(_DummyVecEnv):  # type: ignore[misc]
    """A `DummyVecEnv` whose environments live in one batch, and so can be stepped together."""

    def __init__(self, env: TileVectorEnv) -> None:
        self.env = env
        env._batch.keep_pasts()
        super().__init__([partial(_single, env, at) for at in range(env.num_envs)])

    def reset(self) -> Observation:
        if self.env._has_assigned_generator:
            self._seeds: list[int | None] = [
                self.env._seed_for(at, seed) for at, seed in enumerate(self._seeds)
            ]
        return dict(super().reset())

    def step_wait(self) -> tuple[Observation, Any, Any, list[Info]]:
        observation, rewards, terminated, truncated, info = self.env.step(self.actions)
        ended, infos = terminated | truncated, _each(info)
        if ended.any():
            last_infos = _each(info["final_info"])
            for at in np.flatnonzero(ended):
                self.reset_infos[at], infos[at] = infos[at], last_infos[at]
                infos[at]["terminal_observation"] = info["final_obs"][at]
                if self.envs[at]._has_assigned_generator:  # which the batch knows nothing of
                    first, self.reset_infos[at] = self.envs[at].reset()
                    for name, part in first.items():
                        observation[name][at] = part
        for each, cut_short in zip(infos, (truncated & ~terminated).tolist(), strict=True):
            each["TimeLimit.truncated"] = cut_short
        return observation, rewards.astype(np.float32), ended, infos

    def env_method(
        self, method_name: str, *arguments: Any, indices: Any = None, **keywords: Any
    ) -> Any:
        if method_name == "action_masks" and indices is None:  # asked for on every step
            return list(self.env.action_masks(*arguments, **keywords))
        return super().env_method(method_name, *arguments, indices=indices, **keywords)

    def close(self) -> None:
        self.env.close()
