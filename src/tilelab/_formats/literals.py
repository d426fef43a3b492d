"""Bare grids pasted from source code, or printed by a program: rows in brackets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tilelab._formats.drafts import Draft, Unreadable, bare_grid
from tilelab._level.rows import WORD

_STRING = r""""[^"\n]*"|'[^'\n]*'"""
_CELLS = rf"(?:{_STRING}|[^\n\[\]{{}}()])*+"
_COMMENT = re.compile(rf"({_STRING})|//.*|/\*(?s:.*?)(?:\*/|\Z)")
#: Between the brackets of a row, `#` is a wall.
_HASH_COMMENT = re.compile(rf"({_STRING}|\[{_CELLS}\]|\{{{_CELLS}\}}|\({_CELLS}\))|#.*")
_TOKEN = re.compile(rf"""[\[\]{{}}()]|(?:{_STRING}|[^\[\]{{}}()"']++|["'])++""")
_ITEM = re.compile(rf"{_STRING}|[^\s,;]+")
_NOISE = re.compile(r"\bnew \w+ ?(?:\[,?\])+|\b(?:list|vec!)(?=[(\[])")
_NUMPY_SCALAR = re.compile(r"\bnp\.\w+\(([^()]*)\)")
_CODE = re.compile(r"[^\W\d]|=")
_GAP = re.compile(r"(?:^|,)\s*,")
_NESTED = re.compile(
    r"[\[{(]\s*+[\[{(](?!\s*[\]})])|^[ \t]*+[\[{(].*[\]})][ \t,;]*+$", re.MULTILINE
)
_CLOSERS = {"[": "]", "{": "}", "(": ")"}
_MAX_BRACKETS = 100_000


@dataclass
class _Group:
    """What stands between two brackets."""

    opener: str
    line: int
    text: str = ""
    groups: list["_Group"] = field(default_factory=list)
    starts_line: bool = False

    @property
    def is_row(self) -> bool:
        return not self.groups and bool(self.text.strip())


def _code(text: str) -> str:
    """Source text without its comments and type names, each line staying where it was."""
    for comment in _COMMENT, _HASH_COMMENT:
        text = comment.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    return _NOISE.sub("", _NUMPY_SCALAR.sub(r"\1", text))


def _parse(code: str) -> _Group | Unreadable:
    stack, line, at_line_start = [_Group("", 1)], 1, True
    for count, match in enumerate(_TOKEN.finditer(code)):
        token, inside = match[0], stack[-1]
        if len(stack) > 20 or count > _MAX_BRACKETS:
            return Unreadable("too many brackets for a grid", line)
        if token in _CLOSERS:
            stack.append(_Group(token, line, starts_line=at_line_start))
            inside.groups.append(stack[-1])
        elif token == _CLOSERS.get(inside.opener):
            stack.pop()
        elif token in _CLOSERS.values() and inside.opener:
            return Unreadable(f"{token!r} does not close the {inside.opener!r} before it", line)
        else:
            inside.text += token
            line += token.count("\n")
        at_line_start = "\n" in token and not token.rpartition("\n")[2].strip()
    if len(stack) > 1:
        return Unreadable(f"a {stack[-1].opener!r} is never closed", stack[-1].line)
    return stack[0]


def _arrays(group: _Group) -> Iterator[_Group]:
    """Every group that holds rows, other than a call or a block of code."""
    is_code = _CODE.search(group.text)
    if group.opener and any(inner.is_row for inner in group.groups) and not is_code:
        yield group
    else:
        for inner in group.groups:
            yield from _arrays(inner)


def _cell(item: str) -> str:
    if len(item) > 1 and item[0] == item[-1] and item[0] in "\"'":
        return item[1:-1]
    return "" if item in ("None", "null", "nan", "NaN") else item


def _grid(rows: list[_Group], between: str = "") -> Draft | Unreadable:
    cells = []
    for row in rows:
        items = _ITEM.findall(row.text)
        if "..." in items or "..." in between:
            advice = "print array.tolist() to get all of it"
            return Unreadable(
                f"the array was printed with '...' for some cells; {advice}", row.line
            )
        if between.strip(" \t\n,;"):
            return Unreadable("the array has cells outside its rows", row.line)
        if not {"true", "false", "True", "False"}.isdisjoint(items):
            return Unreadable("booleans are not cells; write numbers or names", row.line)
        if row.groups:
            return Unreadable("a row holds brackets, where cells were expected", row.line)
        if _GAP.search(re.sub(_STRING, "q", row.text)):
            return Unreadable("a comma has no cell before it; write 0 for an empty cell", row.line)
        spelled = {item: _cell(item) for item in set(items)}
        cells.append([spelled[item] for item in items])
    return bare_grid(cells, [row.line for row in rows])


def _flat(group: _Group) -> Draft | Unreadable:
    """A single list is a grid only if it lists row strings."""
    items = _ITEM.findall(group.text)
    if all(len(item) > 3 and _cell(item) == item[1:-1] for item in items):
        return bare_grid([_cell(item) for item in items], [group.line] * len(items))
    problem = "one flat list does not show where its rows end; put each row in brackets of its own"
    return Unreadable(problem, group.line)


def read_literals(text: str) -> list[Draft | Unreadable]:
    """The arrays in `text`; none if its brackets are only those of a title or of tile names."""
    if not any(opener in text for opener in _CLOSERS):
        return []
    code = _code(text)
    whole = _parse(code)
    if isinstance(whole, Unreadable):
        return [whole] if _NESTED.search(code) or code.lstrip().startswith(("[", "{")) else []
    arrays = list(_arrays(whole))
    if len(arrays) == 1 and arrays[0].opener == "(" and len(arrays[0].groups) == 1:
        return [_flat(arrays[0].groups[0])]  # a call, as in array([...])
    if arrays:
        return [_grid(array.groups, array.text) for array in arrays]
    rows = [group for group in whole.groups if group.starts_line and group.is_row]
    lines = sum(1 for line in code.split("\n") if line.strip())
    if len(rows) > max(1, lines // 2):
        loose = [group for group in whole.groups if group.line >= rows[0].line]
        if extra := next((group for group in loose if not group.starts_line), None):
            problem = "a line has several brackets; give each row one pair, and a line of its own"
            return [Unreadable(problem, extra.line)]
        title, *others = whole.text.lstrip().split("\n")
        if "".join([title * (not WORD.search(title)), *others]).strip(" \t,;"):
            return [Unreadable("some rows are in brackets and some are not", rows[0].line)]
        return [_grid(loose)]
    last = whole.groups[-1] if whole.groups else None
    if last and last.is_row and code.rstrip(" \t\n;").endswith(_CLOSERS[last.opener]):
        return [_flat(last)] if last.starts_line or "=" in whole.text else []
    return []
