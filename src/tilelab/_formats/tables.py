"""Bare grids as people type them and spreadsheets save them: one row a line."""

import re
from collections import Counter
from itertools import chain
from string import ascii_uppercase

from tilelab._formats.drafts import Draft, Unreadable, bare_grid
from tilelab._level.grid import MAX_SIDE
from tilelab._level.refusals import place_of, shown
from tilelab._level.rows import (
    WORD,
    characters,
    filled_width,
    is_unseparated,
    split_line,
    tidy_rows,
)

Row = list[str]

_MOST_TITLES = 5
_DECORATION = re.compile(r"sep=.|(?=.*(?:---|===|───))[-=+|:─ ]++")
_LETTER = re.compile(r"[^\W\d_]")
_SWAP_CELL = re.compile(r"[0-9]+[hvb]|x[1-5]")


def _lettered(cell: str) -> bool:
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
    strange = [cell for cell in filled if cell not in known and _lettered(cell)]
    unlike = any(map(WORD.search, strange)) and not any(map(WORD.search, known))
    if 2 * len(strange) >= len(filled) and not any(map(_lettered, known)):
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


def _counts_up(cells: Row) -> bool:
    numbers = [str(number) for number in range(len(cells) + 1)]
    return len(cells) > 1 and cells in (numbers[:-1], numbers[1:], [*ascii_uppercase[: len(cells)]])


def _is_labelled(rows: list[Row]) -> bool:
    """Whether rows and columns are numbered, as in a data frame or a printed board."""
    top = rows[0][1:] if rows[0][:1] == [""] else rows[0]
    return (
        _counts_up(top)
        and all(len(row) == len(top) + 1 for row in rows[1:])
        and _counts_up([row[0] for row in rows[1:]])
    )


def _count_titles(rows: list[Row]) -> tuple[int, list[int]]:
    """How many lines stand above the grid, and which of them could have been rows."""
    # The grid's lower part shows what a row looks like. Going up from it, find the first title.
    for index in reversed(range(min(_MOST_TITLES, max(len(rows) - 2, len(rows) // 2)))):
        body = [row for row in rows[index + 1 :] if any(row)]
        verdict = _title_verdict(rows[index], body) if body else "row"
        if verdict != "row" and all(
            not any(above) or _title_verdict(above, body) != "row" for above in rows[:index]
        ):
            if _is_labelled(rows[index:]):  # letters over the columns
                return index, []
            count = index + 1
            while not any(rows[count]):  # a spreadsheet's blank row under the title
                count += 1
            return count, [index] if verdict == "likely" else []
    return 0, []


def read_table(text: str) -> Draft | Unreadable:
    lines = text.split("\n")
    if sum(1 for line in lines if line.strip()) > 2 * MAX_SIDE["link"] + 10:
        return Unreadable(f"a board has at most {MAX_SIDE['link']:,} rows")
    numbered = [
        (number, row)
        for number, line in enumerate(lines, 1)
        if (line.strip() or "\t" in line) and (row := split_line(line))
    ]
    ruled = {number for number, _ in numbered if _DECORATION.fullmatch(lines[number - 1].strip())}
    widths = Counter(len(row) for number, row in numbered if number not in ruled)
    width = max(widths, key=widths.__getitem__, default=1)
    numbered = [
        (number, row)
        for number, row in numbered
        if width == 1 or number not in ruled
        if any(row) or len(row) >= width
    ]
    while numbered and not any(numbered[-1][1]):
        numbered.pop()
    if not numbered:
        return Unreadable("there is no level here: the text has no cells")
    numbers, rows = [number for number, _ in numbered], [row for _, row in numbered]
    titles, unsure = _count_titles(rows)
    if len({len(lines[number - 1]) for number in numbers}) == 1:  # perhaps spaces are cells
        unsure = list(range(titles))
    guesses = [
        (numbers[index], f"{shown(lines[numbers[index] - 1])} was taken for a title, not a row")
        for index in unsure
    ]
    numbers, rows = numbers[titles:], rows[titles:]
    if _is_labelled(rows):
        numbers, rows = numbers[1:], [row[1:] for row in rows[1:]]
    elif len(rows[0]) > 3 and rows[0][0] == "0" and _counts_up(rows[0]):
        guesses.append((numbers[0], "this was read as a row; if it numbers the columns, delete it"))
    try:
        return bare_grid(tidy_rows(rows), numbers, guesses)
    except ValueError as error:
        return Unreadable(str(error), numbers[place_of(error)[1] or 0])
