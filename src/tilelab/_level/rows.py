"""Splitting lines of text into cells."""

import csv
import re
from string import ascii_uppercase

from tilelab._level.cells import characters, plain_text
from tilelab._level.field_errors import at_cell, field_error, short_repr
from tilelab._messages import Message

WORD = re.compile(r"[^\W\d_]{2}")
_LOOSE = " \t,;"
_PUNCTUATION = re.compile(r'[\t,;"|]')
_QUOTED = re.compile(r'"[^"]*"')
_SPACED_CELL = re.compile(r'"([^"]+)"(?!\S)|(\S+)')
_TWO_CELLS = re.compile(r"[\s,;]")


def _separator(line: str) -> str | None:
    """What stands between the cells of a line; None for spaces."""
    bare = _QUOTED.sub("q", line) if '"' in line else line
    inner = bare.strip(_LOOSE)
    for separator in ";,\t":
        if separator in inner:
            return separator
    if " " in inner and not (WORD.search(inner) and bare.endswith((",,", ";;", "\t\t"))):
        return None
    return next((separator for separator in ";,\t" if separator in bare), None)


def split_line(line: str) -> list[str]:
    """The cells of one line. An empty spreadsheet cell is the empty string."""
    line = plain_text(line).strip(" \n")
    if not _PUNCTUATION.search(line):
        return line.split()
    if len(line) > 2 and line[0] == line[-1] == "|" and line.count("|") > 2:  # a Markdown table
        return [cell.strip() for cell in line[1:-1].split("|")]
    separator = _separator(line)
    if separator is None:
        return [quoted or bare for quoted, bare in _SPACED_CELL.findall(line.strip(_LOOSE))]
    line = line.rstrip(_LOOSE.replace(separator, ""))
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        cells = line.split(separator)
    return [cell.strip() for cell in cells]


def is_unseparated(row: list[str]) -> bool:
    """Whether a split line is one run of characters, apart from trailing separators."""
    return bool(row and row[0]) and not any(row[1:])


def filled_width(row: list[str]) -> int:
    """How many cells a row has, up to its last that is not blank."""
    width = len(row)
    while width and not row[width - 1]:
        width -= 1
    return width


def counts_up(cells: list[str]) -> bool:
    """Whether cells could be labels: 0, 1, 2; or 1, 2, 3; or A, B, C."""
    numbers = [str(number) for number in range(len(cells) + 1)]
    return len(cells) > 1 and cells in (numbers[:-1], numbers[1:], [*ascii_uppercase[: len(cells)]])


def tidy_rows(rows: list[list[str]]) -> list[list[str]]:
    """Split lines as a grid: one character a cell if none has separators, and no trailing ones."""
    if all(map(is_unseparated, rows)):
        return [characters(row[0]) for row in rows]
    width = max(map(filled_width, rows))
    for index, row in enumerate(rows):
        if not _TWO_CELLS.search("".join(row)):
            continue
        for column, cell in enumerate(row):
            if _TWO_CELLS.search(cell) and not WORD.search(cell):
                problem = Message("mixed_separators", given=short_repr(cell))
                raise field_error("", at_cell(index, column, problem), index)
    return [row[:width] for row in rows]
