"""Routes that read and write level files and read screenshots. None names a file on the server."""

import re
from itertools import islice
from typing import Any, Literal

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel

from tilelab._errors import LevelError
from tilelab._formats.reading import Entry, parse
from tilelab._formats.writing import dumps
from tilelab._level import Level
from tilelab._web.jobs import run_job
from tilelab._web.schemas import FILE_BODY, LevelData, LevelRequest

router = APIRouter(tags=["levels"])


class Read(BaseModel):
    level: LevelData
    warnings: list[str]


class WriteRequest(LevelRequest):
    format: Literal["toml", "json", "jsonl"] = "toml"


class Written(BaseModel):
    text: str


class Scanned(BaseModel):
    level: LevelData


def _first_entries(
    content: bytes, for_any: dict[str, Any], for_grids: dict[str, Any]
) -> list[Entry]:
    entries = list(islice(parse(content, **for_any), 2))
    if for_grids["rules"] and "a bare grid needs rules" in (entries[0].error or ""):
        return list(islice(parse(content, **for_any, **for_grids), 2))
    return entries


@router.post("/read", openapi_extra=FILE_BODY)
async def read(
    request: Request,
    name: str = Query("", max_length=255, description="For messages; its suffix counts."),
    rules: str | None = Query(None, description="For a bare grid. A level keeps its own."),
    empty: str | None = Query(None, description="For a bare grid: its only empty cell."),
    wall: str | None = Query(None, description="For a bare grid: how it spells a wall or hole."),
    encoding: str | None = Query(None, max_length=255, description="The text's encoding."),
) -> Read:
    """Read the body as a level file or a bare grid."""
    content = await request.body()
    for_any = {"name": name, "encoding": encoding}
    for_grids = {"rules": rules, "empty": empty, "wall": wall}
    first, *more = await run_job(request, lambda _: _first_entries(content, for_any, for_grids))
    if first.level is None:
        raise LevelError(first.error)
    several = ["there are several levels here; this is the first"] if more else []
    return Read(level=first.level.to_dict(), warnings=[*first.warnings, *several])


@router.post("/write")
def write(asked: WriteRequest) -> Written:
    """The text of a level file."""
    return Written(text=dumps(Level(**asked.level), asked.format))


def _numbers(text: str | None) -> list[int] | None:
    return None if text is None else [int(number) for number in re.split("[x,]", text)]


@router.post("/scan", openapi_extra=FILE_BODY)
async def scan(
    request: Request,
    rules: str,
    size: str | None = Query(None, pattern="^[0-9]{1,4}x[0-9]{1,4}$", description="As in 8x18."),
    crop: str | None = Query(None, pattern="^([0-9]{1,6},){3}[0-9]{1,6}$", description="X,Y,W,H."),
) -> Scanned:
    """Read the body as a screenshot, as `tilelab scan` does."""
    from tilelab._scan import reading  # it needs an extra that the rest of the page does not

    image = await request.body()
    level = await run_job(
        request,
        lambda _: reading.scan(image, rules=rules, size=_numbers(size), crop=_numbers(crop)),
    )
    return Scanned(level=level.to_dict())
