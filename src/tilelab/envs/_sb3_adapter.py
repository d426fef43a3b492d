"""Stable-Baselines3's `VecEnv`, over a vector environment that resets in the same step."""

from importlib import import_module
from typing import Any

import numpy as np

from tilelab._errors import TilelabError
from tilelab.envs._batch import INFO_FIELDS
from tilelab.envs._task import Info, Observation
from tilelab.envs._vector import TileVectorEnv

# By name, so that type checking gives one answer whether or not the library is installed.
_VecEnv: Any = import_module("stable_baselines3.common.vec_env").VecEnv


def _each(info: Info) -> list[Info]:
    """A vector environment's info, as one for each environment."""
    columns = [info["action_mask"], *(info[name].tolist() for name in INFO_FIELDS)]
    names = ("action_mask", *INFO_FIELDS)
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


class Adapter(_VecEnv):  # type: ignore[misc]
    def __init__(self, env: TileVectorEnv) -> None:
        self.env = env
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)
        self.metadata["render_fps"] = env.metadata["render_fps"]

    def reset(self) -> Observation:
        if any(options != self._options[0] for options in self._options):
            raise TilelabError("all environments of a batch take the same options")
        observation, info = self.env.reset(seed=self._seeds, options=self._options[0])
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = _each(info)
        return observation

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, Any, Any, list[Info]]:
        observation, rewards, terminated, truncated, info = self.env.step(self._actions)
        ended, infos = terminated | truncated, _each(info)
        if ended.any():
            last_infos = _each(info["final_info"])
            for at in np.flatnonzero(ended):
                self.reset_infos[at], infos[at] = infos[at], last_infos[at]
                infos[at]["terminal_observation"] = info["final_obs"][at]
        for each, cut_short in zip(infos, (truncated & ~terminated).tolist(), strict=True):
            each["TimeLimit.truncated"] = cut_short
        return observation, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.env.close()

    def get_images(self) -> Any:
        return self.env.render() if self.render_mode == "rgb_array" else [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        own = getattr(self.env, f"single_{attr_name}", None) or getattr(self.env, attr_name)
        return [own for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        if len(set(self._get_indices(indices))) < self.num_envs:
            raise TilelabError("the environments of a batch share their attributes")
        setattr(self.env, attr_name, value)

    def env_method(
        self, method_name: str, *arguments: Any, indices: Any = None, **keywords: Any
    ) -> list[Any]:
        if method_name in ("reset", "step"):
            raise TilelabError(f"call {method_name}() on the whole batch")
        result = getattr(self.env, method_name)(*arguments, **keywords)
        is_each = method_name in ("action_masks", "render")
        return [result[at] if is_each else result for at in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
