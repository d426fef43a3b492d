"""Gymnasium environments. Importing this registers `tilelab/Swap-v0`, `Tap-v0` and `Link-v0`.

See docs/environments.md.
"""

from tilelab._extras import require_extra as _require_extra

_require_extra("gym", "gymnasium")

from gymnasium import register as _register  # noqa: E402

from tilelab.envs._positions import Positions  # noqa: E402
from tilelab.envs._sb3 import make_sb3_vec  # noqa: E402
from tilelab.envs._single import LinkEnv, SwapEnv, TapEnv  # noqa: E402

__all__ = ["LinkEnv", "Positions", "SwapEnv", "TapEnv", "make_sb3_vec"]

for _name in ("Swap", "Tap", "Link"):
    # The environments check their own use. With no wrapper, `make` gives one with all its methods.
    _register(
        f"tilelab/{_name}-v0",
        entry_point=f"tilelab.envs:{_name}Env",
        vector_entry_point=f"tilelab.envs._vector:{_name}VectorEnv",
        order_enforce=False,
        disable_env_checker=True,
    )
