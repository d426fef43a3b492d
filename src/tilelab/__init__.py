"""A fast engine, solver and level lab for tile-matching games.

The names that `dir` lists, and `tilelab.envs`, are the whole public interface.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from tilelab._displayed import Displayed as _Displayed

if TYPE_CHECKING:
    from tilelab._compiling import compile as compile
    from tilelab._engine.results import Event as Event
    from tilelab._engine.results import Goal as Goal
    from tilelab._engine.results import Group as Group
    from tilelab._engine.results import Solution as Solution
    from tilelab._errors import IllegalMoveError as IllegalMoveError
    from tilelab._errors import LevelError as LevelError
    from tilelab._errors import TilelabError as TilelabError
    from tilelab._export.export import export as export
    from tilelab._formats.converting import convert as convert
    from tilelab._formats.reading import load as load
    from tilelab._formats.reading import load_all as load_all
    from tilelab._formats.saving import save as save
    from tilelab._game.deal import deal as deal
    from tilelab._game.game import Game as Game
    from tilelab._game.game import Turn as Turn
    from tilelab._game.replay import replay as replay
    from tilelab._lab.calibration.calibrate import calibrate as calibrate
    from tilelab._lab.check import check as check
    from tilelab._lab.compare import compare as compare
    from tilelab._lab.generating.generate import generate as generate
    from tilelab._lab.playtest import playtest as playtest
    from tilelab._lab.seeds import seeds as seeds
    from tilelab._lab.tune import tune as tune
    from tilelab._level.model import Level as Level
    from tilelab._link.index import LinkIndex as LinkIndex
    from tilelab._scan.corrections import correct as correct
    from tilelab._scan.reading import scan as scan
    from tilelab._search.hints import hint as hint
    from tilelab._search.hints import last_winnable as last_winnable
    from tilelab._search.solve import solve as solve
    from tilelab._swap.groups import groups as groups
    from tilelab._verify.verifier import verify as verify

# Each name is imported on first use, so that `tilelab --help` never loads Numba.
_EXPORTS = {
    "_compiling": ["compile"],
    "_engine.results": ["Event", "Goal", "Group", "Solution"],
    "_errors": ["IllegalMoveError", "LevelError", "TilelabError"],
    "_export.export": ["export"],
    "_formats.converting": ["convert"],
    "_formats.reading": ["load", "load_all"],
    "_formats.saving": ["save"],
    "_game.deal": ["deal"],
    "_game.game": ["Game", "Turn"],
    "_game.replay": ["replay"],
    "_lab.calibration.calibrate": ["calibrate"],
    "_lab.check": ["check"],
    "_lab.compare": ["compare"],
    "_lab.generating.generate": ["generate"],
    "_lab.playtest": ["playtest"],
    "_lab.seeds": ["seeds"],
    "_lab.tune": ["tune"],
    "_level.model": ["Level"],
    "_link.index": ["LinkIndex"],
    "_scan.corrections": ["correct"],
    "_scan.reading": ["scan"],
    "_search.hints": ["hint", "last_winnable"],
    "_search.solve": ["solve"],
    "_swap.groups": ["groups"],
    "_verify.verifier": ["verify"],
}
_HOMES = {name: home for home, names in _EXPORTS.items() for name in names}

# `from tilelab import *` must not replace Python's own `compile`.
__all__ = sorted(_HOMES.keys() - {"compile"})

_Displayed._html_of = lambda value: _import_module("tilelab._lab.reports.notebook").html_of(value)


def __dir__() -> list[str]:
    return sorted(_HOMES)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'tilelab' has no attribute {name!r}")
        value = globals()[name] = getattr(_import_module(f"tilelab.{_HOMES[name]}"), name)
        return value
