"""Finding a level's engine. A family is imported only when a level needs it."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import cast

from tilelab._engine.base import Engine
from tilelab._level import Level


@cache
def engine_class(family: str) -> type[Engine]:
    module = import_module(f"tilelab._{family}.engine")
    found: type[Engine] = getattr(module, f"{family.title()}Engine")
    return found


def engine_for(level: Level) -> Engine:
    """Raises `LevelError` if the level cannot be played."""
    return cast("Callable[[Level], Engine]", engine_class(level.family))(level)
