"""A level's keys, other than its grids, as a map's custom properties."""

import json
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from tilelab._errors import LevelError
from tilelab._formats.editing import same
from tilelab._formats.extends import MERGED
from tilelab._formats.tiled.documents import Document, Scalar
from tilelab._formats.writing import GRID_KEYS
from tilelab._level.field_errors import at, short_repr
from tilelab._level.model import KEYS
from tilelab._messages import Message

Data = dict[str, Any]
KeyPath = tuple[str, ...]

_KEYS = [*KEYS, "extends"]
_TEXT_KEYS = "name", "rules", "empty", "extends"
#: These get a property for each value. Not `pieces`: its order counts, and Tiled sorts properties.
_DOTTED_KEYS = "options", "goals", "ingredients"
_LARGEST_INT = 2**31 - 1  # Tiled cuts larger ones short
_ABSENT = object()


def _key_of(name: str) -> str:
    return name.strip().partition(".")[0]


def _path_of(name: str) -> KeyPath:
    """Where a property goes in a level. The designer's own go in `meta`."""
    return tuple(name.strip().split(".", 2)) if _key_of(name) in _KEYS else ("meta", name)


def _value_of(name: str, text: Any) -> Any:
    """A list or a table is typed into a string, in JSON or TOML."""
    is_text = _key_of(name) in _TEXT_KEYS or _key_of(name) not in _KEYS
    if is_text or not (isinstance(text, str) and text.lstrip().startswith(("[", "{"))):
        return text
    with suppress(ValueError):
        return tomllib.loads(f"value = {text.strip()}")["value"]
    try:
        return json.loads(text)
    except ValueError as error:
        raise LevelError(at(name, Message("map_bad_value", problem=str(error)))) from None


def read_keys(properties: Data) -> tuple[Data, list[str]]:
    """The keys that a map's properties give, and warnings."""
    keys: Data = {}
    warnings: list[str] = []
    for name in sorted(properties, key=lambda name: len(_path_of(name))):
        table, (*outer, last) = keys, _path_of(name)
        for part in outer:
            table = table.setdefault(part, {}) if isinstance(table, dict) else table
        if not isinstance(table, dict) or last in table:
            raise LevelError(Message("key_twice", given=short_repr(name)))
        table[last] = _value_of(name, properties[name])
        key = _key_of(name)
        if key not in _KEYS and (nearest := get_close_matches(key.lower(), _KEYS, 1, 0.8)):
            warnings.append(Message("map_own_property", given=short_repr(name), key=nearest[0]))
    return keys, warnings


def _spelled(value: Any, key: str) -> Scalar:
    if key == "pieces" and isinstance(value, dict) and len(value) > 1:
        lines = (json.dumps({k: v}, ensure_ascii=False)[1:-1] for k, v in value.items())
        return "{\n" + ",\n".join(lines) + "\n}"
    if isinstance(value, str | float) or (isinstance(value, int) and abs(value) <= _LARGEST_INT):
        return value
    return json.dumps(value, ensure_ascii=False)


def _at(data: Any, path: KeyPath) -> Any:
    for name in path:
        data = data.get(name, _ABSENT) if isinstance(data, dict) else _ABSENT
    return data


def _unwritten(path: KeyPath, value: Any, written: set[KeyPath]) -> Iterator[tuple[KeyPath, Any]]:
    """The parts of a value that no property holds."""
    if path in written:
        return
    is_dotted = path[0] in _DOTTED_KEYS or any(other[: len(path)] == path for other in written)
    if isinstance(value, dict) and value and is_dotted:
        for name, item in value.items():
            yield from _unwritten((*path, name), item, written)
    else:
        yield path, value


def write_keys(document: Document, properties: Data, old: Data, new: Data) -> None:
    """Change those `properties` for which `new` differs from `old`, which the map now gives."""
    written = set()
    for item in list(document.properties(document.root)):
        path = _path_of(item.name)
        value = _at(new, path)
        if same(value, _at(old, path)) and (old or value is not _ABSENT):
            written.add(path)
        elif value is _ABSENT or path[0] in GRID_KEYS:
            item.remove()
        else:
            written.add(path)
            if not same(value, _value_of(item.name, properties[item.name])):
                item.replace(_spelled(value, path[0]))
    for key, whole in new.items():
        if key not in GRID_KEYS and not same(whole, old.get(key)):
            for path, value in _unwritten((key,), whole, written):
                if not (key in MERGED and same(value, _at(old, path))):  # else it is inherited
                    document.add_property(".".join(path), _spelled(value, key))
