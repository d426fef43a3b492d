"""A level's keys, not yet checked, with their lines; and reading them from JSON and TOML."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tilelab._errors import LevelError
from tilelab._level.field_errors import short_repr
from tilelab._level.model import KEYS
from tilelab._messages import Message, message_of

_ROW_PER_LINE = re.compile(r"""[^\n]*?[=:]\s*?(\"\"\"|'''|\[)[ \t]*\n""")


class Draft(NamedTuple):
    keys: dict[str, Any]
    #: Where the level starts, in a file that may hold several.
    line: int | None = None
    #: Its TOML or JSON, if the file holds nothing else.
    text: str = ""
    #: Each guess that the reader made, and its line.
    guesses: Sequence[tuple[int | None, str]] = ()
    #: The JSON object that held the level under its key `level`, if one did.
    wrapper: dict[str, Any] | None = None
    #: Whether it is a grid without rules; and then its rows' lines, and its rows as typed.
    bare: bool = False
    row_lines: Sequence[int] = ()
    typed: Sequence[str] = ()
    toml: bool = False

    def line_of(self, key: str, row: int | None = None) -> int | None:
        """The line of a dotted key, or of one row of its grid. The parsers keep no positions."""
        if row is not None and row < len(self.row_lines):
            return self.row_lines[row]
        text, found = self.text, None
        for part in filter(None, key.split(".")):
            name = re.escape(part.strip("'"))
            spelling = rf"""(?m)(?:^|(?<=[{{,.]))[ \t]{{0,80}}\[?["']?{name}["']?[ \t]*[=:.\]]"""
            if match := re.compile(spelling).search(text, found or 0):
                found = match.start()
        if found is None:
            return self.line
        line = text.count("\n", 0, found) + 1
        if row is None or not (opening := _ROW_PER_LINE.match(text, found)):
            return line
        below = enumerate(text[opening.end() :].split("\n"), line + 1)
        rows = [(number, content) for number, content in below if content.strip()]
        return rows[row][0] if row < len(rows) and rows[0][1].strip() != "[" else line


class Unreadable(NamedTuple):
    problem: str
    line: int | None = None


Reading = Draft | Unreadable


def fault(code: str, line: int | None = None, /, **params: Any) -> Unreadable:
    return Unreadable(Message(code, **params), line)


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
        raise LevelError(Message("key_twice", given=short_repr(key)))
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
        return fault("json_syntax", line or error.lineno, column=error.colno, problem=problem)
    if isinstance(error, LevelError):
        return Unreadable(message_of(error), line)
    return fault("too_deep", line)


def _from_json(value: Any, line: int | None, text: str = "") -> Reading:
    if isinstance(value, list):
        return Draft({"board": value}, line, text, bare=True)
    if not isinstance(value, dict):
        return fault("not_a_level", line, given=short_repr(value))
    if value.keys() == {"error"}:
        return fault("earlier_error", line, text=repr(value["error"])[:300])
    if value.keys() >= {"layers", "tilesets"}:
        return fault("map_needs_file", line)
    # Test cases and the output of `tune` wrap a level in other keys.
    if isinstance(value.get("level"), dict):
        strays = sorted(value.keys() & KEYS - {"name", "meta", "version"} - value["level"].keys())
        guesses = [(line or 1, Message("key_beside", key=key)) for key in strays]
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


#: tomllib takes time and memory by the square of a key's parts. No row of a board has so many.
_ENDLESS_KEY = re.compile(r"""(?:^|[{\[,])(?:[ \t"']*+[\w-]++[ \t"']*+\.){600}""", re.MULTILINE)
#: Web pages and word processors put other spaces around the equals sign.
_ASSIGNMENT = re.compile(r"^\w++[ \xa0\u3000]*+=[ \xa0\u3000]*+", re.MULTILINE)
#: tomllib reads a long list far more slowly than the same cells in one string.
_LONG_REFILL = re.compile(r'(?m)^refill *= *\[((?:\s*+(?:[0-9]++|"[\w*$]++")\s*+,?+){9999,}+)\s*\]')


def read_toml(text: str) -> Reading:
    import tomllib  # a batch of JSON lines starts sooner without it

    text = _ASSIGNMENT.sub(lambda match: re.sub(r"\s", " ", match[0]), text)
    if _ENDLESS_KEY.search(text):
        return fault("too_deep")
    if (long := _LONG_REFILL.search(text)) and "\n[" not in text[: long.start()]:
        text = text.replace(long[0], "refill = '''" + long[1].replace('"', " ") + "'''")
    try:
        keys = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", str(error))
        if place is None:
            return fault("bad_toml", text.rstrip().count("\n") + 1, error=str(error))
        code = "toml_value" if place[1] == "Invalid value" else "toml_syntax"
        return fault(code, int(place[2]), column=place[3], problem=place[1])
    except (ValueError, RecursionError):
        return fault("too_deep")
    draft = Draft(keys, text=text, toml=True)
    if "[meta]" not in text or not isinstance(keys.get("meta"), dict):
        return draft
    strays = sorted(keys["meta"].keys() & KEYS - {"name", "version"} - keys.keys())
    notes = [(draft.line_of(f"meta.{key}"), Message("key_in_meta", key=key)) for key in strays]
    return draft._replace(guesses=notes)
