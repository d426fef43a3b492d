"""Changing a level in its TOML file, and keeping the file's comments and layout."""

from collections.abc import MutableMapping
from typing import Any

import tomlkit

from tilelab._errors import LevelError
from tilelab._formats.writing import inline_toml, toml_value
from tilelab._level import Level


def _update(table: MutableMapping[str, Any], old: Any, new: Any, *, top: bool = False) -> None:
    """Change the keys of a parsed table that differ between `old` and `new`."""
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


def rewrite(original: str, level: Level) -> str:
    """The TOML text of another level, edited to describe `level`. Comments and layout stay."""
    text = original.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    try:
        document = tomlkit.parse(text)
    except tomlkit.exceptions.TOMLKitError as error:
        raise LevelError(f"not valid TOML: {error}") from None
    keys = document.unwrap()
    try:
        # The file may have been read with rules from outside, which must now go into it.
        old = Level(**{**keys, "rules": level.rules}).to_dict() | {"rules": keys.get("rules")}
    except LevelError:
        old = keys
    _update(document, old, level.to_dict(), top=True)
    edited = tomlkit.dumps(document)
    return edited.replace("\n", "\r\n") if "\r\n" in original else edited
