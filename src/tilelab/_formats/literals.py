"""Bare grids pasted from source code, or printed by a program: rows in brackets."""

import json
import re
from functools import lru_cache

from tilelab._formats.drafts import Draft, Reading, Unreadable
from tilelab._level.rows import WORD

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*'"""
_BRACKETED = r"\[{0}\]|\{{{0}\}}|\({0}\)"
_ROW = re.compile(_BRACKETED.format(rf"""(?:[^\[\]{{}}()"']++|{_STRING}|["'])*+"""))
_ROW_ON_A_LINE = _BRACKETED.format(rf"""(?:[^\n\[\]{{}}()"']++|{_STRING}|["'])*+""")
_ARRAY = re.compile(rf"[\[{{(]\s*+((?:(?:{_ROW.pattern})[\s,;]*+)++)[\]}})]")
_ROW_LINES = re.compile(rf"(?m)(?:^[ \t]*+(?:{_ROW.pattern})[ \t,;]*+$(?:\s*\n)?){{2,}}+")
_FLAT = re.compile(rf"(?m)(?:^|=)[ \t]*+({_ROW.pattern})[\s;]*+\Z")
#: Brackets that hold rows, and are left over when the sound arrays are taken away.
_BROKEN = re.compile(r"[\[{][\s,]*+[\[{(](?!\s*[\]})])|\A\s*+[\[{].*[\]}][ \t,]*+[\[{]")
_COMMENT = re.compile(rf"({_STRING})|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_HASH_COMMENT = re.compile(f"({_STRING}|{_ROW_ON_A_LINE})|#.*")  # in a row, `#` is a wall
_TYPE_NAME = re.compile(r"\bnew \w+ ?(?:\[,?\])+|\b(?:list|vec!)(?=[(\[])|\bnp\.\w+\(([^()\[]*)\)")
_ITEM = re.compile(rf"{_STRING}|[^\s,;]+")
_ESCAPED = re.compile(r'"(?:[ !#-\[\]-\U0010ffff]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"')
_FAULTS = {
    r"\.\.\.": "the array was printed with '...' for some cells; print array.tolist() instead",
    r"\b(?:[Tt]rue|[Ff]alse)\b": "booleans are not cells; write numbers or names",
    r"[\[{(,]\s*,": "a comma has no cell before it; write 0 for an empty cell",
}


@lru_cache(maxsize=4096)
def _cell(item: str) -> str:
    if _ESCAPED.fullmatch(item):
        return str(json.loads(item))
    if len(item) > 1 and item[0] == item[-1] and item[0] in "\"'":
        return item[1:-1]
    return "" if item in ("None", "null", "nan", "NaN") else item


def _grid(text: str, line: int, flat: bool) -> Reading:
    """The rows in `text`, which starts on `line`. A `flat` list is a grid of row strings."""
    rows, lines, end = [], [], 0
    for row in _ROW.finditer(text):
        line, end = line + text.count("\n", end, row.start()), row.start()
        unquoted = re.sub(_STRING, "q", row[0])
        for fault, problem in _FAULTS.items():
            if re.search(fault, unquoted):
                return Unreadable(problem, line)
        items = _ITEM.findall(row[0][1:-1])
        rows.append([*map(_cell, items)])
        lines.append(line)
    if not flat:
        return Draft({"board": rows}, bare=True, row_lines=lines)
    if all(len(item) > 3 and _cell(item) not in (item, "") for item in items):
        return Draft({"board": rows[0]}, bare=True, row_lines=lines * len(items))
    problem = "one flat list does not show where its rows end; put each row in brackets of its own"
    return Unreadable(problem, line)


def read_literals(text: str) -> list[Reading]:
    """The arrays in `text`; none if its brackets are only those of a title or of tile names."""
    if not re.search(r"[\[{(]", text):
        return []
    for noise in (_COMMENT, _HASH_COMMENT, _TYPE_NAME) if re.search("[/#a-z]", text) else ():
        text = noise.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)

    def line_at(match: re.Match[str], group: int = 0) -> int:
        return text.count("\n", 0, match.start(group)) + 1

    if broken := _BROKEN.search(_ARRAY.sub(lambda array: " " * len(array[0]), text)):
        problem = "an array is rows in brackets, each closed, with nothing but commas between them"
        advice = _FAULTS[r"\.\.\."] if "..." in text else problem
        return [Unreadable(advice, line_at(broken))]
    if arrays := list(_ARRAY.finditer(text)):
        is_call = len(arrays) == 1 and arrays[0][0][0] == "(" and _ROW.fullmatch(arrays[0][1])
        return [_grid(array[1], line_at(array, 1), bool(is_call)) for array in arrays]
    if rows := _ROW_LINES.search(text):
        title, below = text[: rows.start()].strip(), text[rows.end() :].strip()
        if below or "\n" in title or (title and not WORD.search(title)):
            return [Unreadable("some rows are in brackets and some are not", line_at(rows))]
        return [_grid(rows[0], line_at(rows), False)]
    return [_grid(flat[1], line_at(flat), True) for flat in _FLAT.finditer(text)]
