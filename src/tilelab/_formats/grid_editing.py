"""Changing cells of a grid, and keeping the way that it is written."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, chain, pairwise
from typing import Any

from rich.cells import cell_len

from tilelab._formats.syntax import spliced
from tilelab._level.cells import EMPTY, HOLE, characters, plain_text

Rows = Sequence[Sequence[str]]
Span = tuple[int, int]
#: The cell that something written stands for.
Meaning = Callable[[Any], str]

_QUOTED = r""""[^"]*"|'[^']*'"""
#: The ways to divide a line: at spaces, at separators, and as an array or a game ID.
_CELLS = [
    re.compile(pattern)
    for pattern in (
        r'("[^"]*"|\S+)',
        r'(?:^|(?<=[,;\t|，；、])) *+("[^"]*"|[^,;\t|，；、]*?) *+(?=[,;\t|，；、]|$)',
        rf"({_QUOTED}|[^\s,;\[\]{{}}()]+)",
        r"""([^\s,;:"'\[\]{}()]+)""",
    )
]
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,8})")


def _divisions(line: str) -> Iterator[list[Span]]:
    for pattern in _CELLS:
        yield [match.span(1) for match in pattern.finditer(line)]
    yield list(pairwise(accumulate(map(len, characters(line)), initial=0)))


def _read(token: str, meaning: Meaning) -> str | None:
    token = plain_text(token)
    with suppress(ValueError):
        return meaning(token[1:-1] if re.fullmatch(_QUOTED, token) else token)
    return None


def _located(line: str, start: int, row: Sequence[str], meaning: Meaning, last: bool) -> list[Span]:
    """Where the cells of `row` stand in a line, which may also have labels and comments."""
    for spans in _divisions(line[start:]):
        spans = [(start + left, start + right) for left, right in spans]
        cells = [_read(line[left:right], meaning) for left, right in spans]
        for first in sorted(range(len(cells) - len(row) + 1), reverse=last):
            if cells[first : first + len(row)] == list(row):
                return spans[first : first + len(row)]
    raise ValueError("the row is not written in a way that can be edited")


def _speller(typed: Sequence[Sequence[Any]], old: Rows, meaning: Meaning) -> Callable[[str], Any]:
    """Spells a cell as the grid does elsewhere, or else in its manner."""
    pairs = Counter(zip(chain(*old), chain(*typed), strict=True))
    # A blank would be lost at the end of a row.
    known = {cell: token for (cell, token), _ in reversed(pairs.most_common()) if token != ""}
    tokens = [token for token in known.values() if token != HOLE]
    numbers = tokens and all(re.fullmatch(r"-?[0-9][0-9.e+]*", str(token)) for token in tokens)
    unquoted = any(isinstance(token, int | float) for token in tokens)
    quotes = {token[0] for token in map(str, tokens) if re.fullmatch(_QUOTED, token)}

    def spelled(cell: str) -> Any:
        if cell in known:
            return known[cell]
        number = {EMPTY: "0", HOLE: "-1"}.get(cell, cell)
        text = number if numbers and _read(number, meaning) == cell else cell
        if unquoted and _NUMBER.fullmatch(text):
            return int(text)
        return f"{min(quotes)}{text}{min(quotes)}" if quotes else text

    return spelled


def _in_columns(lines: Sequence[str], spans: list[list[Span]], side: int) -> bool:
    """Whether the cells' left (0) or right (1) edges are one above another."""
    edges = zip(lines, spans, strict=True)
    return len({tuple(cell_len(line[: span[side]]) for span in row) for line, row in edges}) == 1


def _replacement(line: str, span: Span, token: str, side: int | None) -> tuple[int, int, str]:
    """A splice that takes spaces from, or gives them to, the side that is not aligned."""
    start, end = span
    growth = cell_len(token) - cell_len(line[start:end])
    if side == 0 and (gap := re.match(r" +(?=\S)", line[end:])):
        return start, end + len(gap[0]), token + " " * max(1, len(gap[0]) - growth)
    if side == 1:
        spaces = start - len(line[:start].rstrip(" "))
        return start - spaces, end, " " * max(int(0 < spaces < start), spaces - growth) + token
    return start, end, token


def edited_lines(
    lines: list[str], places: Sequence[int], old: Rows, new: Rows, meaning: Meaning, last: bool
) -> list[str]:
    """`lines` with `new` for the rows at `places`. Raises `ValueError` if that cannot be done.

    `last` takes a line's last run of cells that fits for the row, in case a label is the first.
    """
    spans: list[list[Span]] = []
    for index, (place, row) in enumerate(zip(places, old, strict=True)):
        start = spans[-1][-1][1] if index and places[index - 1] == place else 0
        spans.append(_located(lines[place], start, row, meaning, last))
    own = [lines[place] for place in places]
    typed = [[line[a:b] for a, b in row] for line, row in zip(own, spans, strict=True)]
    spelled = _speller(typed, old, meaning)
    tokens = _respelled(typed, old, new, spelled)
    gaps = Counter(
        line[left[1] : right[0]]
        for line, row in zip(own, spans, strict=True)
        for left, right in pairwise(row)
    )
    gap = gaps.most_common(1)[0][0] if gaps else " "
    is_padded = any(len(text) > 1 and text.isspace() for text in gaps)
    side = next((side for side in (0, 1) if is_padded and _in_columns(own, spans, side)), None)
    is_cramped = not gap and any(len(characters(token)) > 1 for token in chain(*tokens))
    is_resized = len(old) != len(new) or len(old[0]) != len(new[0])
    if is_resized and len(set(places)) < len(places):
        raise ValueError("rows that share a line cannot be added or removed")
    widest = max(map(cell_len, chain(*tokens)))
    splices: dict[int, list[tuple[int, int, str]]] = {place: [] for place in places}
    added = []
    for index, row in enumerate(tokens):
        model = min(index, len(old) - 1)
        line, cells = own[model], spans[model]
        if is_cramped:
            text = " ".join(token + " " * (widest - cell_len(token)) for token in row).rstrip()
            edits = [(cells[0][0], cells[-1][1], text)]
        else:
            shared = min(len(row), len(cells))
            edits = [
                _replacement(line, cells[n], row[n], side if side or n < len(row) - 1 else None)
                for n in range(shared)
                if row[n] != typed[model][n]
            ]
            more = "".join(
                (gap if side is None else " " * (widest + 1 - cell_len(pair[side]))) + pair[1]
                for pair in pairwise(row[shared - 1 :])
            )
            edits.append((cells[shared - 1][1], cells[-1][1], more))
        if index == model:
            splices[places[index]] += edits
        else:
            added.append(spliced(line, edits))
    result = [[spliced(line, splices.get(place, []))] for place, line in enumerate(lines)]
    for place in places[len(new) :]:
        result[place] = []
    result[places[-1]] += added
    return list(chain(*result))


def _respelled(
    typed: Sequence[Sequence[Any]], old: Rows, new: Rows, spelled: Callable[[str], Any]
) -> list[list[Any]]:
    def token(row: int, col: int, cell: str) -> Any:
        is_kept = row < len(old) and col < len(old[row]) and old[row][col] == cell
        return typed[row][col] if is_kept else spelled(cell)

    return [[token(r, c, cell) for c, cell in enumerate(row)] for r, row in enumerate(new)]


def edited_grid(given: Any, old: Rows, new: Rows, meaning: Meaning) -> Any:
    """A string, a list of row strings or a list of lists that reads as `old`, changed to `new`."""
    if not isinstance(given, str) and not isinstance(given[0], str):
        return _respelled(given, old, new, _speller(given, old, meaning))
    lines = given.split("\n") if isinstance(given, str) else given
    places = [place for place, line in enumerate(lines) if line.strip()]
    lines = edited_lines(lines, places, old, new, meaning, last=False)
    return "\n".join(lines) if isinstance(given, str) else lines
