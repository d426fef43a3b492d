"""Levels in JSON."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from tilelab._errors import LevelError
from tilelab._formats.drafts import TOO_DEEP, Draft, Reading, Unreadable
from tilelab._level.field_errors import short_repr
from tilelab._level.model import KEYS

_CONTENT = re.compile(r"\S")
_BEFORE_ITEM = re.compile(r"\s*+[\[,]\s*+")
_CLOSING = r"(?:\s++|//.*+)*+(?:[\]}]|\Z)"
_STRICT = rf"""(?:[^",/]++|"(?:[^"\\\n]++|\\.)*+"?|,(?!{_CLOSING})|/(?!/))*+"""
#: A stretch of strict JSON, and then what people add to it: a comma at an end, or a comment.
_EXTRA = re.compile(rf"({_STRICT})(?:,|//.*|\Z)")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise LevelError(f"the key {short_repr(key)} is given twice")
    return table


_JSON = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _strict(text: str) -> str:
    """`text` with spaces for its comments and trailing commas, so that errors keep their place."""
    return _EXTRA.sub(lambda match: match[1].ljust(len(match[0])), text)


def is_json_level(line: str) -> bool:
    """Whether a line is a whole JSON object with something in it."""
    try:
        return line.startswith("{") and bool(json.loads(_strict(line)))
    except (ValueError, RecursionError):
        return False


def _json_fault(error: Exception, line: int | None = None) -> Unreadable:
    if isinstance(error, json.JSONDecodeError):
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        return Unreadable(
            f"not valid JSON at column {error.colno}: {problem}", line or error.lineno
        )
    return Unreadable(str(error) if isinstance(error, LevelError) else TOO_DEEP, line)


def _from_json(value: Any, line: int | None, text: str = "") -> Reading:
    if isinstance(value, list):
        return Draft({"board": value}, line, text, bare=True)
    if not isinstance(value, dict):
        return Unreadable(f"expected a level, {{...}}, not {short_repr(value)}", line)
    if value.keys() == {"error"}:
        return Unreadable(f"an earlier command left an error here: {value['error']!r:.300}", line)
    # Test cases and the output of `tune` wrap a level in other keys.
    if isinstance(value.get("level"), dict):
        advice = "stands beside the level, and was not read; move it inside"
        strays = sorted(value.keys() & KEYS - {"name", "meta", "version"} - value["level"].keys())
        guesses = [(line or 1, f"the key {key!r} {advice}") for key in strays]
        return Draft(value["level"], line, text, guesses, value)
    return Draft(value, line, text)


def _is_list_of_levels(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def read_json_line(text: str, line: int) -> Iterator[Reading]:
    try:
        try:
            value = _JSON.decode(text)
        except json.JSONDecodeError:
            value = _JSON.decode(_strict(text.rstrip()))
    except (ValueError, RecursionError) as error:
        yield _json_fault(error, line)
    else:
        for item in value if _is_list_of_levels(value) else [value]:
            yield _from_json(item, line)


def _listed_levels(text: str, start: int, line: int) -> Iterator[Reading]:
    """The items of the sound list at `start`, which is on `line`, each with its own line."""
    end = start
    while gap := _BEFORE_ITEM.match(text, end):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        item, end = _JSON.raw_decode(text, start)
        yield _from_json(item, line)


def read_json(text: str) -> Iterator[Reading]:
    """One level, a list of levels, or several one after another."""
    text, end, line = _strict(text), 0, 1
    while content := _CONTENT.search(text, end):
        first, start = end == 0, content.start()
        line += text.count("\n", end, start)
        try:
            value, end = _JSON.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            yield _json_fault(error)
            return
        if _is_list_of_levels(value):
            yield from _listed_levels(text, start, line)
        elif first and not _CONTENT.search(text, end):
            yield _from_json(value, None, text)
        else:
            yield _from_json(value, line)
        line += text.count("\n", start, end)
