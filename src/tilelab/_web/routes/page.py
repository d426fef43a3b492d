"""Routes that only the page needs. They are private, and may change with it."""

from functools import cache
from typing import Any, Literal, get_args, get_origin, get_type_hints

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from tilelab._errors import LevelError
from tilelab._formats import bundled
from tilelab._formats.reading import load
from tilelab._level import Level
from tilelab._level.options import OPTION_MODELS, PRESETS, Family, settings_of
from tilelab._search.bot_names import BOTS
from tilelab._web.legend import Meaning, legend_of, piece_rows, special_rows
from tilelab._web.schemas import LevelData, LevelRequest

router = APIRouter(include_in_schema=False)


class Bundled(BaseModel):
    id: str
    family: Family
    level: LevelData
    legend: dict[str, Meaning]


class Rules(BaseModel):
    family: Family
    colors: int | None = Field(description="How many colours random cells draw from by default.")
    options: dict[str, Any] = Field(description="The preset's value of each option.")
    choices: dict[str, list[str]] = Field(description="For each option that takes a word.")


class Catalog(BaseModel):
    rules: dict[str, Rules]
    pieces: list[dict[str, Any]] = Field(default_factory=piece_rows)
    specials: list[dict[str, Any]] = Field(default_factory=special_rows)
    levels: list[Bundled]
    bots: list[str] = Field(default=list(BOTS), description="From the weakest to the strongest.")
    opened: LevelData | None = Field(description="The level that `tilelab serve` was given.")


class Legend(BaseModel):
    legend: dict[str, Meaning] | None = Field(description="Null if the keys do not make a level.")
    reason: str | None = Field(default=None, description="Why they do not.")


class Status(BaseModel):
    compiling: bool = Field(description="Kernels compile on first use, and answers wait for them.")
    jobs: int = Field(description="How many are running or waiting.")


def _rules(name: str) -> Rules:
    preset = PRESETS[name]
    choices = {
        option: list(get_args(hint))
        for option, hint in get_type_hints(OPTION_MODELS[preset.family]).items()
        if get_origin(hint) is Literal
    }
    options = vars(settings_of(name, {}))
    return Rules(family=preset.family, colors=preset.colors, options=options, choices=choices)


@cache
def _bundled() -> list[Bundled]:
    levels = {name: load(bundled.path(name)) for name in bundled.names()}
    return [
        Bundled(id=name, family=level.family, level=level.to_dict(), legend=legend_of(level))
        for name, level in levels.items()
    ]


@router.get("/_catalog")
def catalog(request: Request) -> Catalog:
    """The presets with their options, the bundled levels and the bots."""
    opened: Level | None = request.app.state.opened
    rules = {name: _rules(name) for name in PRESETS}
    return Catalog(rules=rules, levels=_bundled(), opened=opened.to_dict() if opened else None)


@router.post("/_legend")
def legend(asked: LevelRequest) -> Legend:
    """What each cell's text means in a level."""
    try:
        return Legend(legend=legend_of(Level(**asked.level)))
    except LevelError as error:
        return Legend(legend=None, reason=str(error))


@router.get("/_status")
async def status(request: Request) -> Status:
    """What the server is busy with."""
    return Status(compiling=request.app.state.compiling, jobs=len(request.app.state.jobs))
