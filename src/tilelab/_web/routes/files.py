"""Routes that open files for the page, and give them back. They are private."""

import base64
import io
import zipfile
from pathlib import Path
from typing import Any

from fastapi import APIRouter
from pydantic import Base64Bytes, BaseModel

from tilelab._errors import LevelError
from tilelab._formats.reading import only_level, parse
from tilelab._formats.writing import toml_value
from tilelab._level import Level
from tilelab._messages import has_code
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
    empty: str | None = None
    wall: str | None = None


class Origin(BaseModel):
    level: LevelData
    source: Any = None
    file: str | None = None


class ApplyRequest(BaseModel):
    text: str
    source: Any = None


class Pack(BaseModel):
    name: str
    source: Any = None


class DownloadRequest(BaseModel):
    levels: list[Origin]
    pack: Pack | None = None


def origin_of(level: Level, file: str | None = None) -> dict[str, Any]:
    return {"level": level.to_dict(), "source": None, "file": file}


@router.post("/_open")
def open_files(asked: OpenRequest) -> dict[str, Any]:
    files: list[tuple[str, str | bytes]] = [(file.name, file.base64) for file in asked.files]
    levels, warnings = [], list[str]()
    for name, content in files or [("", asked.text)]:
        entries = list(parse(content, name=name))
        if has_code(entries[0].error, "needs_rules"):
            how = asked.model_dump(include={"rules", "options", "empty", "wall"})
            entries = list(parse(content, name=name, **how))
        for entry in entries:
            if entry.level is None:
                raise LevelError(entry.error)
            levels.append(origin_of(entry.level, name or None))
            warnings += entry.warnings
    name = Path(files[0][0]).stem if files else "levels"
    pack = {"name": name, "source": None} if levels[1:] else None
    return with_codes({"levels": levels, "pack": pack, "warnings": warnings})


@router.post("/_text")
def text(asked: Origin) -> dict[str, str]:
    return {"text": "".join(f"{k} = {toml_value(k, v)}\n" for k, v in asked.level.items())}


@router.post("/_apply")
def apply(asked: ApplyRequest) -> dict[str, Any]:
    entry = only_level(parse(asked.text))
    assert entry.level
    return with_codes(origin_of(entry.level) | {"warnings": list(entry.warnings)})


@router.post("/_download")
def download(asked: DownloadRequest) -> dict[str, str]:
    texts = [text(one)["text"].encode() for one in asked.levels]
    if asked.pack is None:
        name = Path(asked.levels[0].file or "level").stem + ".toml"
        return {"file": name, "base64": base64.b64encode(texts[0]).decode()}
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for number, content in enumerate(texts, 1):
            archive.writestr(f"{number:03}.toml", content)
    return {"file": f"{asked.pack.name}.zip", "base64": base64.b64encode(data.getvalue()).decode()}
