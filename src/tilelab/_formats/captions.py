"""Telling a grid's rows from what stands around them: titles, labels and comments."""

import re
from collections import Counter
from itertools import chain
from string import ascii_uppercase

from tilelab._level.cells import characters
from tilelab._level.rows import WORD, filled_width, is_unseparated

Row = list[str]

_MOST_TITLES = 5
_LETTER = re.compile(r"[^\W\d_]")
_SWAP_CELL = re.compile(r"[0-9]+[hvb]|x[1-5]")


def is_lettered(cell: str) -> bool:
    return bool(_LETTER.search(cell)) and not _SWAP_CELL.fullmatch(cell)


def _title_verdict(line: Row, body: list[Row]) -> str:
    """Whether a line above `body` is a `title`, a `likely` title, or a `row`.

    A first row with a slip in it must stay a row, so that the slip is reported.
    """
    filled = [cell for cell in line if cell]
    if not filled:
        return "row"
    if all(map(is_unseparated, body)):
        body = [characters(row[0]) for row in body]
        if len(filled) > 1 or " " in filled[0] or ":" in filled[0]:
            worded = any(map(WORD.search, filled)) and set("".join(filled)) - set(chain(*body))
            return "title" if worded or _is_size(filled, body) else "row"
        line = filled = characters(filled[0])
    width = max(map(filled_width, body))
    if len(line) == width and all(map(str.isdigit, line)):  # spares a large board the rest
        return "row"
    known = set(chain(*body))
    strange = [cell for cell in filled if cell not in known and is_lettered(cell)]
    unlike = any(map(WORD.search, strange)) and not any(map(WORD.search, known))
    if 2 * len(strange) >= len(filled) and not any(map(is_lettered, known)):
        unlike = True
    if len(filled) == 1 and line[0] and line[0] not in known and width > 2:  # perhaps padded
        return "title" if unlike or " " in line[0] or len(line[0]) > width else _alone(line, width)
    if len(line) < width or filled_width(line) > width:
        foreign = 2 * len(strange) >= len(filled) and abs(len(filled) - width) > 1
        unlike = unlike or any(cell.endswith(":") for cell in strange)  # as in "Author: me"
        return "title" if unlike or _is_size(filled, body) else "likely" if foreign else "row"
    # It has the width of a row. Tiles come in numbers, so words that occur once are a heading.
    once = len(set(filled)) == len(filled) or len(strange) == len(filled) > 3
    repeats = 2 * len(known) <= width * len(body)
    foreign = len(strange) == len(filled) > 2 and repeats and all(map(WORD.search, strange))
    heading = (unlike and 2 * len(strange) >= len(filled) and once) or (
        foreign and len(set(filled)) == len(filled)
    )
    return "likely" if heading and len(body) > 1 else "row"


def _alone(line: Row, width: int) -> str:
    """The verdict on one short, unknown cell: a row's only tile, or a row without its spaces?"""
    return "row" if len(line) >= width or len(line[0]) in (1, width) else "likely"


def _is_size(cells: Row, body: list[Row]) -> bool:
    """Whether a line gives the grid's size, as in programming contests."""
    return sorted(cells) == sorted([str(len(body)), str(max(map(filled_width, body)))])


def counts_up(cells: Row) -> bool:
    numbers = [str(number) for number in range(len(cells) + 1)]
    return len(cells) > 1 and cells in (numbers[:-1], numbers[1:], [*ascii_uppercase[: len(cells)]])


def is_labelled(rows: list[Row]) -> bool:
    """Whether rows and columns are numbered, as in a data frame or a printed board."""
    top = rows[0][1:] if rows[0][:1] == [""] else rows[0]
    return (
        counts_up(top)
        and all(len(row) == len(top) + 1 for row in rows[1:])
        and counts_up([row[0] for row in rows[1:]])
    )


def count_titles(rows: list[Row]) -> tuple[int, list[int]]:
    """How many lines stand above the grid, and which of them could have been rows."""
    # The grid's lower part shows what a row looks like. Going up from it, find the first title.
    for index in reversed(range(min(_MOST_TITLES, max(len(rows) - 2, len(rows) // 2)))):
        body = [row for row in rows[index + 1 :] if any(row)]
        verdict = _title_verdict(rows[index], body) if body else "row"
        if verdict != "row" and all(
            not any(above) or _title_verdict(above, body) != "row" for above in rows[:index]
        ):
            if is_labelled(rows[index:]):  # letters over the columns
                return index, []
            count = index + 1
            while not any(rows[count]):  # a spreadsheet's blank row under the title
                count += 1
            return count, [index] if verdict == "likely" else []
    return 0, []


def find_comments(rows: list[Row]) -> dict[int, bool]:
    """The lines that are comments, and for each whether it could have been a row.

    `#` is also a wall. But tiles come in numbers, and most words of a comment occur once.
    """
    marked = {
        index: words
        for index, row in enumerate(rows)
        if row[0].startswith(("#", "//")) and (words := list(filter(WORD.search, row)))
    }
    others = [row for index, row in enumerate(rows) if index not in marked or len(row) == 1]
    if not (marked and others):
        return {}
    [(width, _)] = Counter(map(filled_width, reversed(others))).most_common(1)
    is_worded = width == 1 or any(map(WORD.search, others[-1]))
    copies = Counter(chain(*rows))
    comments = {}
    for index, words in marked.items():
        fits = filled_width(rows[index]) == width
        is_prose = 2 * sum(copies[word] == 1 for word in words) > len(words)
        if is_prose and not (fits and is_worded):
            comments[index] = fits
    return comments
