"""Finding a level's engine. A family is imported only when a level needs it."""

from importlib import import_module

from tilelab._engine.base import Engine
from tilelab._level import Level


def engine_for(level: Level) -> Engine:
    """Raises `LevelError` if the level cannot be played."""
    module = import_module(f"tilelab._{level.family}.engine")
    engine: Engine = getattr(module, f"{level.family.title()}Engine")(level)
    return engine
