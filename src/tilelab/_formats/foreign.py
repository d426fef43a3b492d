"""Telling a game's own level file from one of ours with a mistake in it."""

import difflib
import re
from typing import Any

from tilelab._level.keys import LEVEL_KEYS
from tilelab._level.options import PRESETS

#: Unity's YAML, XML and Godot's resources.
_SIGNATURE = re.compile(
    r"\s*+(?:%YAML |--- !u!|<\?xml |\[gd_(?:resource|scene) |<[!A-Za-z](?=(?s:.*?)(?:</\w|/>)))"
)
#: A line of YAML, an INI file or a script that sets a value.
_SETTING = re.compile(r"(?m)^[ \t]{0,40}[A-Za-z_]\w{2,40}(?::[ \t]|:$|[ \t]?=)")
_OUR_NAMES = [
    *LEVEL_KEYS,
    *(name for key in LEVEL_KEYS.values() for name in key.type.schema.get("properties", ())),
    "extends",
    "$schema",
]


def has_foreign_signature(text: str) -> bool:
    return bool(_SIGNATURE.match(text))


def has_settings(text: str) -> bool:
    """Whether a text that is no grid is rather a list of settings."""
    return len(_SETTING.findall(text, 0, 10_000)) > 2


def foreign_keys(keys: dict[str, Any]) -> list[str]:
    """If it names none of our rules, the keys that no slip of the finger explains."""
    if "extends" in keys or str(keys.get("rules")) in PRESETS:
        return []
    names = list(keys)[:20]
    strange = [n for n in names if not difflib.get_close_matches(n[:40], _OUR_NAMES, 1, 0.75)]
    return strange if len(strange) > 1 or strange == names else []
