"""Routes that list, read, write and explain levels. No request names a file on the server."""

from functools import cache
from itertools import islice
from typing import Any, Literal, get_args, get_origin, get_type_hints

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from tilelab._errors import LevelError
from tilelab._formats import bundled
from tilelab._formats.reading import Entry, load, parse
from tilelab._formats.writing import dumps
from tilelab._level import Level
from tilelab._level.options import OPTION_MODELS, PRESETS, Family, settings_of
from tilelab._web.jobs import run_job
from tilelab._web.legend import Meaning, legend_of
from tilelab._web.schemas import LevelData, LevelRequest

router = APIRouter(tags=["levels"])

#: For `openapi_extra`, where the body is a file's bytes.
FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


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
    levels: list[Bundled]
    opened: LevelData | None = Field(description="The level that `tilelab serve` was given.")


class Read(BaseModel):
    level: LevelData
    warnings: list[str]


class Legend(BaseModel):
    legend: dict[str, Meaning] | None = Field(description="Null if the keys do not make a level.")
    reason: str | None = Field(default=None, description="Why they do not.")


class WriteRequest(LevelRequest):
    format: Literal["toml", "json", "jsonl"] = "toml"


class Written(BaseModel):
    text: str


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


@router.get("/catalog")
def catalog(request: Request) -> Catalog:
    """The presets with their options, and the bundled levels."""
    opened: Level | None = request.app.state.opened
    rules = {name: _rules(name) for name in PRESETS}
    return Catalog(rules=rules, levels=_bundled(), opened=opened.to_dict() if opened else None)


def _first_entries(content: bytes, name: str, rules: str | None) -> list[Entry]:
    entries = list(islice(parse(content, name=name), 2))
    if rules and "a bare grid needs rules" in (entries[0].error or ""):
        return list(islice(parse(content, name=name, rules=rules), 2))
    return entries


@router.post("/read", openapi_extra=FILE_BODY)
async def read(
    request: Request,
    name: str = Query("", max_length=255, description="For messages; its suffix counts."),
    rules: str | None = Query(None, description="For a bare grid. A level keeps its own."),
) -> Read:
    """Read the body as a level file or a bare grid."""
    content = await request.body()
    first, *more = await run_job(request, lambda _: _first_entries(content, name, rules))
    if first.level is None:
        raise LevelError(first.error)
    several = ["there are several levels here; this is the first"] if more else []
    return Read(level=first.level.to_dict(), warnings=[*first.warnings, *several])


@router.post("/write")
def write(asked: WriteRequest) -> Written:
    """The text of a level file."""
    return Written(text=dumps(Level(**asked.level), asked.format))


@router.post("/legend")
def legend(asked: LevelRequest) -> Legend:
    """What each cell's text means in a level that is being designed."""
    try:
        return Legend(legend=legend_of(Level(**asked.level)))
    except LevelError as error:
        return Legend(legend=None, reason=str(error))
