"""Levels in TOML and JSON, and Tatham's game IDs."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from tilelab._errors import LevelError
from tilelab._formats.drafts import Draft, Unreadable
from tilelab._level.values import shown

TATHAM_ID = re.compile(r"([0-9]{1,9})x([0-9]{1,9})c([0-9]{1,9})s([0-9]{1,9})r?([:#])(.*)")
_CONTENT = re.compile(r"\S")
_ROW_PER_LINE = re.compile(r"""[^\n]*?[=:]\s*?(\"\"\"|'''|\[)[ \t]*\n""")
_TOO_BIG = "the text is nested too deeply, or holds a huge number"


def _line_of(text: str, key: str, row: int | None) -> int | None:
    """Find a dotted key in TOML or JSON by its spelling: the parsers keep no positions."""
    found, start = None, 0
    for part in filter(None, key.split(".")):
        name = re.escape(part.strip("'"))
        spelling = rf"""(?:^|(?<=[{{,.]))[ \t]{{0,80}}\[?["']?{name}["']?[ \t]*[=:.\]]"""
        if match := re.compile(spelling, re.MULTILINE).search(text, start):
            found = start = match.start()
    if found is None:
        return None
    line = text.count("\n", 0, found) + 1
    if row is None or not (opening := _ROW_PER_LINE.match(text, found)):
        return line
    below = enumerate(text[opening.end() :].split("\n"), line + 1)
    rows = [(number, content) for number, content in below if content.strip()]
    one_row_a_line = row < len(rows) and rows[0][1].strip() != "["
    return rows[row][0] if one_row_a_line else line


def _plain_spaces(match: re.Match[str]) -> str:
    return re.sub("[\xa0\u3000]", " ", match[0])


def read_toml(text: str) -> Draft | Unreadable:
    # Web pages and word processors put other spaces around the equals sign.
    text = re.sub(r"(?m)^(\w++)[ \xa0\u3000]*+=[ \xa0\u3000]*+", _plain_spaces, text)
    try:
        return Draft(tomllib.loads(text), locate=partial(_line_of, text))
    except tomllib.TOMLDecodeError as error:
        place = re.fullmatch(r"(.*) \(at line (\d+), (column \d+)\)", str(error))
        if place is None:
            return Unreadable(f"not valid TOML: {error}", text.rstrip().count("\n") + 1)
        advice = "; text needs quotes" if place[1] == "Invalid value" else ""
        return Unreadable(f"not valid TOML at {place[3]}: {place[1]}{advice}", int(place[2]))
    except (ValueError, RecursionError):
        return Unreadable(_TOO_BIG)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise LevelError(f"the key {shown(key)} is given twice")
    return table


_JSON = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _json_fault(error: Exception, line: int | None = None) -> Unreadable:
    if isinstance(error, json.JSONDecodeError):
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        return Unreadable(
            f"not valid JSON at column {error.colno}: {problem}", line or error.lineno
        )
    return Unreadable(str(error) if isinstance(error, LevelError) else _TOO_BIG, line)


def _from_json(value: Any, line: int | None) -> Draft | Unreadable:
    if isinstance(value, list):
        return Draft({"board": value}, line, bare=True)
    if not isinstance(value, dict):
        return Unreadable(f"expected a level, {{...}}, not {shown(value)}", line)
    if value.keys() == {"error"}:
        return Unreadable(f"an earlier command left an error here: {value['error']!r:.300}", line)
    # Test cases and the output of `tune` wrap a level in other keys.
    return Draft(value["level"] if isinstance(value.get("level"), dict) else value, line)


def read_json_line(text: str, line: int) -> Draft | Unreadable:
    try:
        return _from_json(_JSON.decode(text.rstrip()), line)
    except (ValueError, RecursionError) as error:
        return _json_fault(error, line)


def read_json(text: str) -> Iterator[Draft | Unreadable]:
    """One level, a list of levels, or several one after another."""
    end, line = 0, 1
    while content := _CONTENT.search(text, end):
        first, start = end == 0, content.start()
        line += text.count("\n", end, start)
        try:
            value, end = _JSON.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            yield _json_fault(error)
            return
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield from (_from_json(item, None) for item in value)
        else:
            alone = first and not _CONTENT.search(text, end)
            draft = _from_json(value, None if alone else line)
            if alone and isinstance(draft, Draft):
                draft = draft._replace(locate=partial(_line_of, text))
            yield draft
        line += text.count("\n", start, end)


def read_tatham_id(text: str, line: int) -> Draft | Unreadable:
    """`WxHcCsS:v,v,...`: W columns, H rows, C colours, scoring S, and cells in reading order."""
    if not (parts := TATHAM_ID.fullmatch(text.strip())):
        return Unreadable("expected a Same Game ID, such as 2x2c2s2:1,1,2,2", line)
    cols, rows, colors, scoring = map(int, parts.groups()[:4])
    if parts[5] == "#":
        return Unreadable("this is a random seed; copy the game ID, which has a colon", line)
    if scoring not in (1, 2):
        return Unreadable(f"the ID's scoring is s1 or s2, not s{scoring}", line)
    cells = [cell.strip() for cell in parts[6].rstrip(", ").split(",")]
    if len(cells) != rows * cols:
        problem = f"a {cols}x{rows} ID has {rows * cols} cells, but this one has {len(cells)}"
        return Unreadable(problem, line)
    for index, cell in enumerate(cells):
        if not re.fullmatch("[0-9]{1,9}", cell) or int(cell) > colors:
            problem = f"cell {divmod(index, cols)}: expected 0 to {colors}, not {shown(cell)}"
            return Unreadable(problem, line)
    board = [cells[start : start + cols] for start in range(0, len(cells), cols)]
    return Draft(
        {"rules": "samegame", "options": {"scoring": f"tatham{scoring}"}, "board": board}, line
    )
