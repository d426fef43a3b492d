"""Saving levels, and changing one in its TOML file."""

import json
import os
import re
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

from rich.cells import cell_len

from tilelab._errors import LevelError
from tilelab._files import write_atomically
from tilelab._formats.extends import inherited
from tilelab._formats.reading import bases_for
from tilelab._formats.text import MAX_BYTES, MAX_MB
from tilelab._level import Level
from tilelab._level.field_errors import at
from tilelab._level.grid import read_grid
from tilelab._level.keys import LAYER_KEYS
from tilelab._level.values import as_choice
from tilelab._messages import Message

FORMATS = ("toml", "json", "jsonl")
_GRID_KEYS = ("board", *LAYER_KEYS)
_LINE_WIDTH = 100


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def inline_toml(value: Any) -> str:
    """A value on one line. JSON's strings are TOML's, except that TOML escapes DEL."""
    if isinstance(value, dict):
        pairs = ", ".join(_toml_pair(key, item) for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline_toml, value)) + "]"
    if value is None:
        raise LevelError(Message("toml_none"))
    return _json(value).replace("\x7f", "\\u007f")


def _toml_pair(key: str, value: Any) -> str:
    spelled = key if re.fullmatch("[A-Za-z0-9_-]+", key) else inline_toml(key)
    return f"{spelled} = {inline_toml(value)}"


def _aligned(grid: list[list[Any]]) -> str | None:
    """A grid as lines of text, or None if its names would not read back from them."""
    rows = [[str(cell) for cell in row] for row in grid]
    widths = {name: cell_len(name) for row in rows for name in set(row)}
    widest = max(widths.values())
    padded = {name: name + " " * (widest - width) for name, width in widths.items()}
    lines = [" ".join(padded[name] for name in row).rstrip() for row in rows]
    if not all(line.isprintable() and '"' not in line and "\\" not in line for line in lines):
        return None
    try:
        same = list(map(list, read_grid(lines, empty="."))) == rows
    except ValueError:
        return None
    return "\n".join(lines) if same else None


def _wrapped(items: list[str], indent: str, one_a_line: bool) -> str:
    """A list over several lines, in the syntax that TOML and JSON share."""
    lines: list[str] = []
    for item in items:
        if one_a_line or not lines or len(indent + lines[-1] + item) + 5 > _LINE_WIDTH:
            lines.append(item)
        else:
            lines[-1] += f", {item}"
    return "[\n" + ",\n".join(f"{indent}  {line}" for line in lines) + f"\n{indent}]"


def _is_long_list(key: str, value: Any) -> bool:
    return key in _GRID_KEYS or (isinstance(value, list) and len(_json(value)) > _LINE_WIDTH - 20)


def toml_value(key: str, value: Any) -> str:
    if key in _GRID_KEYS and (text := _aligned(value)):
        return f'"""\n{text}\n"""'
    if _is_long_list(key, value):
        return _wrapped([inline_toml(item) for item in value], "", key in _GRID_KEYS)
    return inline_toml(value)


def _json_value(key: str, value: Any) -> str:
    if _is_long_list(key, value):
        return _wrapped([_json(item) for item in value], "  ", key in _GRID_KEYS)
    return _json(value)


def _json_object(texts: dict[str, str]) -> str:
    return "{\n" + ",\n".join(f"  {_json(key)}: {text}" for key, text in texts.items()) + "\n}\n"


def dumps(level: Level, format: str = "toml") -> str:
    """The text of a level file: `toml`, `json`, or `jsonl` for one line."""
    data = level.to_dict()
    if as_choice(format, FORMATS) == "jsonl":
        return _json(data) + "\n"
    if format == "json":
        return _json_object({key: _json_value(key, value) for key, value in data.items()})
    tables = {key: data.pop(key) for key in ("pieces", "meta") if key in data}
    lines = [f"{key} = {toml_value(key, value)}" for key, value in data.items()]
    for name, table in tables.items():
        lines += ["", f"[{name}]", *(_toml_pair(key, value) for key, value in table.items())]
    return "\n".join(lines) + "\n"


def dumps_wrapped(level: Level, wrapper: dict[str, Any], format: str) -> bytes:
    """`wrapper` as `json` or `jsonl`, with `level` under its key "level"."""
    if format == "jsonl":
        text = _json(wrapper | {"level": level.to_dict()}) + "\n"
    else:
        inner = dumps(level, format).rstrip().replace("\n", "\n  ")
        text = _json_object({key: _json(item) for key, item in wrapper.items()} | {"level": inner})
    return text.encode(errors="backslashreplace")  # half a surrogate pair, as JSON spells it


def format_of(path: str | os.PathLike[str]) -> str:
    """The format that `save` would write. Raises `LevelError` for an unknown suffix."""
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise LevelError(f"{os.fspath(path)}: a level is saved as .toml, .json or .jsonl")
    return format


def save(level: Level, path: str | os.PathLike[str]) -> None:
    """Write a level as TOML, JSON or one JSON line, by the path's suffix.

    The file is replaced whole or not at all.
    """
    if not isinstance(level, Level):
        raise TypeError("save takes a Level and then a path; for a game, save game.record()")
    data = dumps(level, format_of(path)).encode()
    if len(data) > MAX_BYTES:
        problem = f"a level has at most {MAX_MB} MB, so this one would not load again"
        raise LevelError(at(os.fspath(path), problem))
    write_atomically(path, data)


def _update(table: MutableMapping[str, Any], old: Any, new: Any, *, top: bool = False) -> None:
    """Change the keys of a parsed table that differ between `old` and `new`."""
    import tomlkit

    for key in old.keys() - new.keys():
        table.pop(key, None)
    for key, value in new.items():
        if value == old.get(key):
            continue
        if isinstance(value, dict) and isinstance(table.get(key), dict) and key in old:
            _update(table[key], old[key], value)
        else:
            text = toml_value(key, value) if top else inline_toml(value)
            table[key] = tomlkit.value(text)


def _describes(keys: dict[str, Any], level: Level) -> bool:
    try:
        return Level(**keys) == level
    except LevelError:
        return False


def rewrite(original: str, level: Level, folder: Path | None = None) -> str:
    """The TOML text of another level, edited to describe `level`. Comments and layout stay.

    So does `extends`, if `folder` says where the text lies and the edit can be made without it.
    """
    import tomlkit  # slow to load

    text = original.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    try:
        document = tomlkit.parse(text)
    except tomlkit.exceptions.TOMLKitError as error:
        raise LevelError(Message("bad_toml", error=str(error))) from None
    keys = document.unwrap()
    bases = bases_for(None).of(keys, folder) if folder else []
    try:
        # The file may have been read with rules from outside, which must now go into it.
        whole = inherited(keys, bases) if bases else keys
        old = Level(**{**whole, "rules": level.rules}).to_dict() | {"rules": whole.get("rules")}
    except LevelError:
        old = keys
    _update(document, old, level.to_dict(), top=True)
    if bases and not _describes(inherited(document.unwrap(), bases), level):
        return rewrite(original, level)
    edited = tomlkit.dumps(document)
    return edited.replace("\n", "\r\n") if "\r\n" in original else edited
