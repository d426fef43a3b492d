"""A fast engine, solver and level lab for tile-matching games.

The names in `__all__`, and `tilelab.envs`, are the whole public interface.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tilelab._engine.results import Event as Event
    from tilelab._engine.results import Goal as Goal
    from tilelab._engine.results import Group as Group
    from tilelab._engine.results import Solution as Solution
    from tilelab._errors import IllegalMoveError as IllegalMoveError
    from tilelab._errors import LevelError as LevelError
    from tilelab._errors import TilelabError as TilelabError
    from tilelab._formats.reading import load as load
    from tilelab._formats.reading import load_all as load_all
    from tilelab._formats.writing import save as save
    from tilelab._game.deal import deal as deal
    from tilelab._game.game import Game as Game
    from tilelab._game.game import Turn as Turn
    from tilelab._game.replay import replay as replay
    from tilelab._lab.check import check as check
    from tilelab._lab.playtest import playtest as playtest
    from tilelab._lab.tune import tune as tune
    from tilelab._level.model import Level as Level
    from tilelab._link.index import LinkIndex as LinkIndex
    from tilelab._scan.reading import scan as scan
    from tilelab._search.hints import hint as hint
    from tilelab._search.hints import last_winnable as last_winnable
    from tilelab._search.solve import solve as solve
    from tilelab._swap.groups import groups as groups

# Each name is imported on first use, so that `tilelab --help` never loads Numba.
_HOMES = {
    "Event": "_engine.results",
    "Game": "_game.game",
    "Goal": "_engine.results",
    "Group": "_engine.results",
    "IllegalMoveError": "_errors",
    "Level": "_level.model",
    "LevelError": "_errors",
    "LinkIndex": "_link.index",
    "Solution": "_engine.results",
    "TilelabError": "_errors",
    "Turn": "_game.game",
    "check": "_lab.check",
    "deal": "_game.deal",
    "groups": "_swap.groups",
    "hint": "_search.hints",
    "last_winnable": "_search.hints",
    "load": "_formats.reading",
    "load_all": "_formats.reading",
    "playtest": "_lab.playtest",
    "replay": "_game.replay",
    "save": "_formats.writing",
    "scan": "_scan.reading",
    "solve": "_search.solve",
    "tune": "_lab.tune",
}

__all__ = list(_HOMES)


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'tilelab' has no attribute {name!r}")
        value = globals()[name] = getattr(_import_module(f"tilelab.{_HOMES[name]}"), name)
        return value
