"""The way in for Stable-Baselines3, which is imported only when it is asked for."""

from importlib.util import find_spec
from typing import Any

import gymnasium
from gymnasium.vector import AutoresetMode

from tilelab._errors import MissingExtraError, TilelabError
from tilelab._extras import install_command
from tilelab._level.model import MAX_SEED
from tilelab._level.values import as_whole
from tilelab.envs._task import checked
from tilelab.envs._vector import TileVectorEnv


def make_sb3_vec(env_id: str, num_envs: int = 1, **arguments: Any) -> Any:
    """As `gymnasium.make_vec` for a tilelab environment, but it gives Stable-Baselines3's `VecEnv`.

    `seed` is for the first reset, as in `make_vec_env`. The Gymnasium vector environment within is
    the attribute `env`.
    """
    if find_spec("stable_baselines3") is None:
        command = install_command("stable-baselines3")
        raise MissingExtraError(f"this needs Stable-Baselines3; run: {command}")
    from tilelab.envs._sb3_adapter import Adapter

    if not env_id.removeprefix("tilelab.envs:").startswith("tilelab/"):
        raise TilelabError(
            f"expected a tilelab environment, such as tilelab/Swap-v0, not {env_id!r}"
        )
    seed = arguments.pop("seed", None)
    if not arguments.get("copy", True):
        raise TilelabError("Stable-Baselines3 keeps each observation, so it needs copy=True")
    env = gymnasium.make_vec(env_id, num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **arguments)
    assert isinstance(env, TileVectorEnv)
    adapter = Adapter(env)
    if seed is not None:
        adapter.action_space.seed(checked("seed", as_whole, seed, 0, MAX_SEED))
        adapter.seed(int(seed))
    return adapter
