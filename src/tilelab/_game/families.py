"""Finding a level's engine. A family is imported only when a level needs it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib import import_module
from typing import cast

from tilelab._engine.base import Engine
from tilelab._level import Level

_ENGINES_KEPT = 32


@cache
def engine_class(family: str) -> type[Engine]:
    module = import_module(f"tilelab._{family}.engine")
    found: type[Engine] = getattr(module, f"{family.title()}Engine")
    return found


def new_engine(level: Level) -> Engine:
    """Raises `LevelError` if the level cannot be played."""
    return cast("Callable[[Level], Engine]", engine_class(level.family))(level)


@dataclass(frozen=True)
class _ByIdentity:
    """A level as a key that is quick to hash, and that no level which is merely equal matches."""

    identity: int
    level: Level = field(compare=False)


@lru_cache(_ENGINES_KEPT)
def _kept_engine(key: _ByIdentity) -> Engine:
    return new_engine(key.level)


def engine_for(level: Level) -> Engine:
    """The engine that the level's games share, so nothing may change it."""
    return _kept_engine(_ByIdentity(id(level), level))
