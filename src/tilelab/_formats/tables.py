"""Bare grids as people type them and spreadsheets save them: one row a line."""

import re
from collections import Counter
from itertools import chain, islice

from tilelab._formats.captions import (
    count_titles,
    counts_up,
    find_comments,
    is_labelled,
    is_lettered,
)
from tilelab._formats.drafts import Draft, Unreadable, bare_grid
from tilelab._level.cells import EMPTY, MAX_NAME_LENGTH
from tilelab._level.grid import MAX_SIDE
from tilelab._level.refusals import place_of, shown
from tilelab._level.rows import split_line, tidy_rows

_DECORATION = re.compile(r"sep=.|(?=[-=+|:─ ]*(?:---|===|───))[-=+|:─ ]++")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A\b|NAME\?|(?:DIV/0|NULL|NUM|REF|SPILL|VALUE)!)")
_NAN = ("nan", "NaN")
_MOST_LINES = 2 * MAX_SIDE["link"] + 10  # a table may have a rule under every row
_LONGEST_LINE = 2 * MAX_SIDE["link"] * MAX_NAME_LENGTH


def _split_lines(lines: list[str]) -> dict[int, list[str]]:
    """The cells of each line by its index, without blank lines and the rules of a table."""
    rows = {
        index: row
        for index, line in enumerate(lines)
        if (line.strip() or "\t" in line) and (row := split_line(line))
    }
    ruled = {index for index in rows if _DECORATION.fullmatch(lines[index].strip())}
    widths = Counter(len(row) for index, row in rows.items() if index not in ruled)
    width = max(widths, key=widths.__getitem__, default=1)
    last = max(
        (i for i, row in rows.items() if any(row) and (width == 1 or i not in ruled)), default=-1
    )
    return {
        index: row
        for index, row in rows.items()
        if index <= last and (width == 1 or index not in ruled)
        if any(row) or len(row) >= width
    }


def read_table(text: str) -> Draft | Unreadable:
    if next(islice(re.finditer(r"[\S\t].*", text), _MOST_LINES, None), None):
        return Unreadable(f"a board has at most {MAX_SIDE['link']:,} rows")
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > _LONGEST_LINE:
        problem = f"a board has at most {MAX_SIDE['link']:,} columns, and this line is far longer"
        return Unreadable(problem, lines.index(longest) + 1)
    found = _split_lines(lines)
    if not found:
        return Unreadable("there is no level here: the text has no cells")
    if _SPREADSHEET_ERROR.search(text):
        for index, row in found.items():
            for cell in filter(_SPREADSHEET_ERROR.fullmatch, row):
                return Unreadable(f"{cell} is a spreadsheet's error, not a cell", index + 1)
    # Among numbers, NaN is how NumPy and pandas write a gap. Among names, it is a name.
    if any(nan in text for nan in _NAN):
        gapped = {i: [EMPTY if cell in _NAN else cell for cell in row] for i, row in found.items()}
        draft = _grid_among(gapped, lines)
        if isinstance(draft, Draft) and not any(map(is_lettered, set(chain(*draft.keys["board"])))):
            return draft
    return _grid_among(found, lines)


def _grid_among(found: dict[int, list[str]], lines: list[str]) -> Draft | Unreadable:
    """The grid that is left of split lines without their titles, labels and comments."""

    def skipped(number: int, noun: str) -> tuple[int, str]:
        return number, f"{shown(lines[number - 1])} was taken for a {noun}, not a row"

    numbers, rows = [index + 1 for index in found], list(found.values())
    comments = find_comments(rows)
    guesses = [skipped(numbers[index], "comment") for index, fits in comments.items() if fits]
    for index in reversed(comments):
        del numbers[index], rows[index]
    titles, unsure = count_titles(rows)
    if len({len(lines[number - 1]) for number in numbers}) == 1:  # perhaps spaces are cells
        unsure = list(range(titles))
    guesses += [skipped(numbers[index], "title") for index in unsure]
    numbers, rows = numbers[titles:], rows[titles:]
    if is_labelled(rows):
        numbers, rows = numbers[1:], [row[1:] for row in rows[1:]]
    elif len(rows[0]) > 3 and rows[0][0] == "0" and counts_up(rows[0]):
        guesses.append((numbers[0], "this was read as a row; if it numbers the columns, delete it"))
    try:
        return bare_grid(tidy_rows(rows), numbers, guesses)
    except ValueError as error:
        return Unreadable(str(error), numbers[place_of(error)[1] or 0])
