"""Bare grids, one row a line, in the grammar that docs/levels.md gives."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from tilelab._formats.drafts import Draft, Reading, Unreadable
from tilelab._level.cells import EMPTY, MAX_NAME_LENGTH, OWN_SPELLINGS, characters
from tilelab._level.field_errors import place_of, short_repr
from tilelab._level.grid import LONGEST_SIDE
from tilelab._level.rows import WORD, counts_up, filled_width, is_unseparated, split_line, tidy_rows

Row = list[str]
#: Split lines, by their numbers.
Lines = dict[int, Row]
Notes = list[tuple[int, str]]

_RULE = re.compile(r"sep=.|(?=[-=+|:─ ]*(?:---|===|───))[-=+|:─ ]++")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A\b|NAME\?|(?:DIV/0|NULL|NUM|REF|SPILL|VALUE)!)")
#: Numbers, and the format's own spellings. Any other cell is a name.
_NOT_A_NAME = re.compile(rf"-?[0-9]+(?:\.[0-9]*(?:[eE][-+][0-9]+)?)?|{OWN_SPELLINGS}|nan|NaN|")
_MOST_LINES = 2 * LONGEST_SIDE + 10  # a table may have a rule under every row
_LONGEST_LINE = 2 * LONGEST_SIDE * MAX_NAME_LENGTH


def _names(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if not _NOT_A_NAME.fullmatch(cell)]


def _split(lines: list[str]) -> Lines:
    """The cells of each line, without blank lines, `//` comments and the rules of a table."""
    kept = {
        n: line
        for n, line in enumerate(lines, 1)
        if line.strip(" \f\v") and not line.lstrip().startswith("//")
    }
    bars = [line.count("|") for line in kept.values() if "|" in line]
    boxed = any(line.strip()[:1] == line.strip()[-1:] == "|" for line in kept.values())
    if 2 * len(bars) > len(kept) and len(set(bars)) == 1 and not boxed:
        kept = {n: line.replace("|", "\t") for n, line in kept.items()}
    rows = {n: row for n, line in kept.items() if (row := split_line(line))}
    unruled = {n: row for n, row in rows.items() if not _RULE.fullmatch(lines[n - 1].strip())}
    [(width, _)] = Counter([*map(len, unruled.values())] or [1]).most_common(1)
    if width > 1:  # else `---` may be three cells
        rows = unruled
    last = max((n for n, row in rows.items() if any(row)), default=0)
    return {n: row for n, row in rows.items() if n <= last and (any(row) or len(row) >= width)}


def _lone_names(rows: Iterable[Row]) -> set[str]:
    """Tiles come in numbers, so the names that occur only once are likely to be prose."""
    return set(_names(cell for cell, count in Counter(chain(*rows)).items() if count == 1))


def _usual_shape(lines: Lines) -> tuple[bool, int]:
    """Whether most lines have a cell for each character, and how many cells they have."""
    rows = [*reversed(lines.values())]  # a tie goes to the lowest
    unseparated = [characters(row[0]) for row in rows if is_unseparated(row)]
    votes: dict[tuple[bool, int], float] = defaultdict(float)
    for by_character, voters in (True, unseparated), (False, [row for row in rows if row[1:]]):
        lone = _lone_names(voters)
        for row in voters:
            prose = len(lone.intersection(row)) / (len(row) - row.count("") or 1)
            votes[by_character, len(row)] += 1.1 - prose - (row[0][:1] == "#") / 20
    return max(votes, key=votes.__getitem__)


def _captions(lines: Lines) -> Iterator[tuple[int, bool]]:
    """The titles and comments, each with whether it could have been a row."""
    by_character, width = _usual_shape(lines)
    spaced = {n for n, row in lines.items() if by_character and not is_unseparated(row)}
    if by_character:
        lines = {n: characters(" ".join(row).strip()) or [""] for n, row in lines.items()}
    fitting = {n for n, row in lines.items() if filled_width(row) <= width <= len(row)} - spaced
    cells = {n: [cell for cell in row if cell.strip("# ")] for n, row in lines.items()}
    lone = _lone_names(map(cells.__getitem__, fitting))
    rows = {n for n in fitting if 2 * len(lone.intersection(cells[n])) < (len(cells[n]) or 1)}
    if 2 * len(rows) < len(fitting):  # a small board of many kinds
        rows = fitting
    known = set(chain(*map(cells.__getitem__, rows)))
    has_names, above = bool(_names(known)), True
    for number, row in lines.items():
        if not any(row) or not (above or row[0][:1] == "#"):
            continue
        foreign = _names(cell for cell in cells[number] if cell not in known)
        worded = bool(WORD.search(("" if by_character else " ").join(row)))
        shared = sum(cell in known for cell in cells[number])
        if number in fitting:
            is_caption = len(foreign) > 2 or (worded and not by_character) or not has_names
            is_caption &= bool(foreign) and max(len(fitting), width) > 2
            doubtful = has_names or filled_width(row) > 1
        else:
            near, alike = abs(filled_width(row) - width) <= 1, 2 * shared > len(cells[number])
            is_caption = (bool(foreign) and not (near and alike)) or (number in spaced and worded)
            doubtful = alike or (near and (shared > 0 or has_names))
        above &= is_caption
        if is_caption:
            yield number, doubtful or not worded


def _without_labels(lines: Lines) -> Lines | None:
    """The lines from a row of column labels on, if the rows below it are labelled as well."""
    for start, row in enumerate(islice(lines.values(), 6)):
        top, below = row[row[0] == "" :], dict(islice(lines.items(), start + 1, None))
        is_wider = all(len(row) == len(top) + 1 for row in below.values())
        if counts_up(top) and is_wider and counts_up([row[0] for row in below.values()]):
            return dict(islice(lines.items(), start)) | {n: row[1:] for n, row in below.items()}
    return None


def _rows_among(lines: Lines, text: list[str], notes: Notes) -> Lines:
    """The lines that are rows. Whatever is left out in doubt goes into `notes`."""
    captions = dict(_captions(lines))
    for number in filter(captions.get, captions):
        noun = "comment" if lines[number][0][:1] == "#" else "title"
        notes.append((number, f"{short_repr(text[number - 1])} was taken for a {noun}, not a row"))
    rows = {n: row for n, row in lines.items() if n not in captions} or lines
    first = next(n for n, row in rows.items() if any(row))
    if captions and min(captions) < first:  # a spreadsheet's blank rows around its title
        rows = {n: row for n, row in rows.items() if n >= first}
    below = [row for n, row in rows.items() if n > first]
    width = len(characters(below[0][0])) if below and all(map(is_unseparated, below)) else 0
    size = [str(len(below)), str(width or max(map(filled_width, below), default=0))]
    if below and sorted(filter(None, rows[first])) == sorted(size):  # as in programming contests
        if len(rows[first]) != len(below[0]):
            del rows[first]
        elif len(below) > 1:
            notes.append((first, "this was read as a row; if it gives the size, delete it"))
    return rows


def _joins(rows: Lines, text: list[str]) -> Iterator[tuple[int, str]]:
    """Where what stands between the rows may part two boards."""
    steps = {below: below - above for above, below in pairwise(rows)}
    if steps and text[min(rows)].strip():  # a rule or a comment under the first row
        del steps[min(steps)]
    if len(set(steps.values())) > 1:
        problem = "this row and those above the gap were joined into one board"
        advice = "if they are two, give each a file of its own; else close the gap"
        yield max(steps, key=steps.__getitem__), f"{problem}; {advice}"
    for number in [n for n, row in rows.items() if not any(row)][:1]:
        yield number, "this blank line was read as a row of empty cells; write 0s, or delete it"


def read_table(text: str) -> Reading:
    if next(islice(re.finditer(r"[\S\t].*", text), _MOST_LINES, None), None):
        return Unreadable(f"a board has at most {LONGEST_SIDE:,} rows")
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > _LONGEST_LINE:
        problem = f"a board has at most {LONGEST_SIDE:,} columns, and this line is far longer"
        return Unreadable(problem, lines.index(longest) + 1)
    if not (found := _split(lines)):
        return Unreadable("there is no level here: the text has no cells")
    for number, row in found.items() if _SPREADSHEET_ERROR.search(text) else ():
        for cell in filter(_SPREADSHEET_ERROR.fullmatch, row):
            return Unreadable(f"{cell} is a spreadsheet's error, not a cell", number)
    notes: Notes = []
    unlabelled = _without_labels(found)
    rows = _rows_among(unlabelled or found, lines, notes)
    try:
        board = tidy_rows(list(rows.values()))
    except ValueError as error:
        return Unreadable(str(error), list(rows)[place_of(error)[1] or 0])
    if "nan" in text.lower() and not _names(set(chain(*board))):  # a gap, to NumPy and pandas
        board = [[EMPTY if cell.lower() == "nan" else cell for cell in row] for row in board]
    notes += _joins(rows, lines)
    typed = [] if unlabelled else [lines[n - 1] for n in rows]
    return Draft({"board": board}, guesses=notes, bare=True, row_lines=list(rows), typed=typed)
