"""Writing levels as new files."""

import json
import os
import re
from pathlib import Path
from typing import Any, TypeGuard

from rich.cells import cell_len

from tilelab._errors import LevelError
from tilelab._formats import tiled
from tilelab._level import Level
from tilelab._level.field_errors import at
from tilelab._level.grid import read_grid
from tilelab._level.keys import LAYER_KEYS
from tilelab._level.values import as_choice
from tilelab._messages import Message

FORMATS = ("toml", "json", "jsonl")
GRID_KEYS = ("board", *LAYER_KEYS)
LINE_WIDTH = 100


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


def toml_key(key: str) -> str:
    return key if re.fullmatch("[A-Za-z0-9_-]+", key) else inline_toml(key)


def _toml_pair(key: str, value: Any) -> str:
    return f"{toml_key(key)} = {inline_toml(value)}"


def is_grid(value: Any) -> TypeGuard[list[list[Any]]]:
    """Whether a value is rows of cells. That of an invalid level may be anything."""
    if not (isinstance(value, list) and value):
        return False
    return all(isinstance(row, list) and row and {*map(type, row)} <= {str, int} for row in value)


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
        if one_a_line or not lines or len(indent + lines[-1] + item) + 5 > LINE_WIDTH:
            lines.append(item)
        else:
            lines[-1] += f", {item}"
    return "[\n" + ",\n".join(f"{indent}  {line}" for line in lines) + f"\n{indent}]"


def _is_long_list(key: str, value: Any) -> bool:
    return isinstance(value, list) and (key in GRID_KEYS or len(_json(value)) > LINE_WIDTH - 20)


def toml_value(key: str, value: Any) -> str:
    if key in GRID_KEYS and is_grid(value) and (text := _aligned(value)):
        return f'"""\n{text}\n"""'
    if _is_long_list(key, value):
        return _wrapped([inline_toml(item) for item in value], "", key in GRID_KEYS)
    return inline_toml(value)


def json_value(key: str, value: Any, indent: str = "  ") -> str:
    if _is_long_list(key, value):
        return _wrapped([_json(item) for item in value], indent, key in GRID_KEYS)
    return _json(value)


def _json_object(texts: dict[str, str]) -> str:
    return "{\n" + ",\n".join(f"  {_json(key)}: {text}" for key, text in texts.items()) + "\n}\n"


def text_of(keys: dict[str, Any], format: str, wrapper: dict[str, Any] | None = None) -> str:
    """A file with these keys, which need not make a level. JSON can go inside a `wrapper`."""
    if format == "jsonl":
        return _json(keys if wrapper is None else wrapper | {"level": keys}) + "\n"
    if format == "json":
        text = _json_object({key: json_value(key, value) for key, value in keys.items()})
        if wrapper is None:
            return text
        inner = text.rstrip().replace("\n", "\n  ")
        return _json_object({key: _json(item) for key, item in wrapper.items()} | {"level": inner})
    tables = {key: keys[key] for key in ("pieces", "meta") if isinstance(keys.get(key), dict)}
    lines = [f"{toml_key(k)} = {toml_value(k, v)}" for k, v in keys.items() if k not in tables]
    for name, table in tables.items():
        lines += ["", f"[{name}]", *(_toml_pair(key, value) for key, value in table.items())]
    return "\n".join(lines) + "\n"


def dumps(level: Level, format: str = "toml") -> str:
    """The text of a level file: `toml`, `json`, or `jsonl` for one line."""
    return text_of(level.to_dict(), as_choice(format, FORMATS))


def format_of(path: str | os.PathLike[str]) -> str:
    """The format that `save` would write. Raises `LevelError` for an unknown suffix."""
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in FORMATS and f".{format}" not in tiled.SUFFIXES:
        problem = "a level is saved as .toml, .json or .jsonl, or as a Tiled map, .tmx or .tmj"
        raise LevelError(at(os.fspath(path), problem))
    return format
