"""Routes that open files for the page, and give them back. They are private."""

import base64
from pathlib import PurePosixPath
from typing import Any

from fastapi import APIRouter
from pydantic import Base64Bytes, BaseModel, Field

from tilelab._formats import packs, sources
from tilelab._formats.editing import with_line_feeds
from tilelab._formats.packs import Kept, PackSource
from tilelab._formats.sources import Source
from tilelab._web.schemas import LevelData, with_codes

router = APIRouter(include_in_schema=False)


class File(BaseModel):
    name: str
    base64: Base64Bytes


class OpenRequest(BaseModel):
    files: list[File] = []
    text: str = ""
    rules: str | None = None
    options: dict[str, Any] | None = None
    empty: str | int | None = None
    wall: str | int | None = None


class Origin(BaseModel):
    level: LevelData
    source: Source | None = None
    file: str | None = None


class ApplyRequest(BaseModel):
    text: str
    source: Source | None = None


class Pack(BaseModel):
    name: str | None = None
    source: PackSource | None = None


class DownloadRequest(BaseModel):
    levels: list[Origin] = Field(min_length=1)
    pack: Pack | None = None


def origin_of(source: Source) -> dict[str, Any]:
    return {"level": source.sent, "source": vars(source), "file": source.name or None}


@router.post("/_open")
def open_files(asked: OpenRequest) -> dict[str, Any]:
    """The levels of some files or of a pasted text, each with its source."""
    files = [(file.name, file.base64) for file in asked.files]
    chosen = asked.model_dump(include={"rules", "options", "empty", "wall"})
    how = {key: value for key, value in chosen.items() if value not in (None, "", {})}
    levels, pack, warnings = packs.open_files(files or asked.text, how)
    name = PurePosixPath(files[0][0]).stem if len(files) == 1 else "levels"
    return with_codes({"warnings": warnings}) | {
        "levels": list(map(origin_of, levels)),
        "pack": pack and {"name": name, "source": pack},
    }


@router.post("/_text")
def text(asked: Origin) -> dict[str, str]:
    """What the level's file now holds."""
    level = sources.exact_level(asked.level, asked.source)
    file = sources.written(level, asked.source, alone=False)
    return {"text": with_line_feeds(file.text).removeprefix("\ufeff")}


@router.post("/_apply")
def apply(asked: ApplyRequest) -> dict[str, Any]:
    """The level after its text was edited."""
    source, warnings = sources.applied(asked.source, asked.text)
    return with_codes({"warnings": list(warnings)}) | {"level": source.sent, "source": vars(source)}


@router.post("/_download")
def download(asked: DownloadRequest) -> dict[str, str]:
    """One level's file, or a whole pack."""
    levels = [Kept(one.level, one.source, one.file) for one in asked.levels]
    if asked.pack or levels[1:]:
        pack = asked.pack or Pack()
        name, content = packs.pack_file(pack.name or "levels", levels, pack.source)
    else:
        name, content = packs.level_file(levels[0])
    return {"file": name, "base64": base64.b64encode(content).decode()}
