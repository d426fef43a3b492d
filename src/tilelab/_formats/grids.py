"""Boards without keys, as docs/levels.md gives them: tables, arrays and Simon Tatham's game IDs."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice, pairwise
from urllib.parse import unquote

from tilelab._formats.drafts import Draft, Reading, Unreadable, fault
from tilelab._level.cells import EMPTY, MAX_NAME_LENGTH, OWN_SPELLINGS, characters
from tilelab._level.field_errors import at_cell, place_of, short_repr
from tilelab._level.grid import LONGEST_SIDE, check_size
from tilelab._level.options import PRESETS
from tilelab._level.rows import WORD, counts_up, filled_width, is_unseparated, split_line, tidy_rows
from tilelab._messages import Message, message_of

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
        code = "taken_for_comment" if lines[number][0][:1] == "#" else "taken_for_title"
        notes.append((number, Message(code, text=short_repr(text[number - 1]))))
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
            notes.append((first, Message("size_line")))
    return rows


def _joins(rows: Lines, text: list[str]) -> Iterator[tuple[int, str]]:
    """Where what stands between the rows may part two boards."""
    steps = {below: below - above for above, below in pairwise(rows)}
    if steps and text[min(rows)].strip():  # a rule or a comment under the first row
        del steps[min(steps)]
    if len(set(steps.values())) > 1:
        yield max(steps, key=steps.__getitem__), Message("joined_rows")
    for number in [n for n, row in rows.items() if not any(row)][:1]:
        yield number, Message("blank_row")


def read_table(text: str) -> Reading:
    if next(islice(re.finditer(r"[\S\t].*", text), _MOST_LINES, None), None):
        return fault("long_table", most=LONGEST_SIDE)
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > _LONGEST_LINE:
        return fault("wide_table", lines.index(longest) + 1, most=LONGEST_SIDE)
    if not (found := _split(lines)):
        return fault("no_cells")
    for number, row in found.items() if _SPREADSHEET_ERROR.search(text) else ():
        for cell in filter(_SPREADSHEET_ERROR.fullmatch, row):
            return fault("sheet_error", number, cell=cell)
    notes: Notes = []
    unlabelled = _without_labels(found)
    rows = _rows_among(unlabelled or found, lines, notes)
    try:
        board = tidy_rows(list(rows.values()))
    except ValueError as error:
        return Unreadable(message_of(error), list(rows)[place_of(error)[1] or 0])
    if "nan" in text.lower() and not _names(set(chain(*board))):  # a gap, to NumPy and pandas
        board = [[EMPTY if cell.lower() == "nan" else cell for cell in row] for row in board]
    notes += _joins(rows, lines)
    typed = [] if unlabelled else [lines[n - 1] for n in rows]
    return Draft({"board": board}, guesses=notes, bare=True, row_lines=list(rows), typed=typed)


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
    r"\.\.\.": "array_elided",
    r"\b(?:[Tt]rue|[Ff]alse)\b": "array_booleans",
    r"[\[{(,]\s*,": "array_comma",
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
        for pattern, code in _FAULTS.items():
            if re.search(pattern, unquoted):
                return fault(code, line)
        items = _ITEM.findall(row[0][1:-1])
        rows.append([*map(_cell, items)])
        lines.append(line)
    if not flat:
        return Draft({"board": rows}, bare=True, row_lines=lines)
    if all(len(item) > 3 and _cell(item) not in (item, "") for item in items):
        return Draft({"board": rows[0]}, bare=True, row_lines=lines * len(items))
    return fault("array_flat", line)


def read_literals(text: str) -> list[Reading]:
    """The arrays in `text`; none if its brackets are only those of a title or of tile names."""
    if not re.search(r"[\[{(]", text):
        return []
    for noise in (_COMMENT, _HASH_COMMENT, _TYPE_NAME) if re.search("[/#a-z]", text) else ():
        text = noise.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)

    def line_at(match: re.Match[str], group: int = 0) -> int:
        return text.count("\n", 0, match.start(group)) + 1

    if broken := _BROKEN.search(_ARRAY.sub(lambda array: " " * len(array[0]), text)):
        code = "array_elided" if "..." in text else "array_broken"
        return [fault(code, line_at(broken))]
    if arrays := list(_ARRAY.finditer(text)):
        is_call = len(arrays) == 1 and arrays[0][0][0] == "(" and _ROW.fullmatch(arrays[0][1])
        return [_grid(array[1], line_at(array, 1), bool(is_call)) for array in arrays]
    if rows := _ROW_LINES.search(text):
        title, below = text[: rows.start()].strip(), text[rows.end() :].strip()
        if below or "\n" in title or (title and not WORD.search(title)):
            return [fault("array_mixed", line_at(rows))]
        return [_grid(rows[0], line_at(rows), False)]
    return [_grid(flat[1], line_at(flat), True) for flat in _FLAT.finditer(text)]


_NUMBER = "([0-9]{1,9})"
#: H defaults to W, and S to 2. An ID stands alone, or after the `#` of a web address.
_ID = re.compile(
    rf"(?:https?://[^#]*#)?{_NUMBER}(?:x{_NUMBER})?(?:c{_NUMBER})?(?:s{_NUMBER})?r?(?:([:#])(.*))?"
)
#: What tells an ID from a row of tiles or a title.
_TELLTALE = re.compile(r"https?://\S*#\d|\d+x\d+c\d|\d[\dxcsr]*:\d+,[\d, ]*$")


def _read_id(text: str, line: int) -> Reading:
    """`WxHcCsS:v,v,...`: W columns, H rows, C colours, scoring S, and cells in reading order."""
    if not (parts := _ID.fullmatch(unquote(text))):
        return fault("tatham_id", line)
    cols, colors, scoring = int(parts[1]), int(parts[3] or 9), int(parts[4] or 2)
    rows = int(parts[2] or cols)
    if parts[5] != ":":
        return fault("tatham_seed" if parts[5] else "tatham_size", line)
    if scoring not in (1, 2):
        return fault("tatham_scoring", line, scoring=scoring)
    try:
        check_size(rows, cols, PRESETS["samegame"].family)
    except ValueError as error:
        return Unreadable(message_of(error), line)
    cells = [cell.strip() for cell in parts[6].rstrip(", ").split(",")]
    if len(cells) != rows * cols:
        return fault(
            "tatham_count", line, cols=cols, rows=rows, cells=rows * cols, count=len(cells)
        )
    for index, cell in enumerate(cells):
        if not re.fullmatch("[0-9]{1,9}", cell) or int(cell) > colors:
            problem = Message("tatham_cell", colors=colors, given=short_repr(cell))
            return Unreadable(at_cell(*divmod(index, cols), problem), line)
    board = [cells[start : start + cols] for start in range(0, len(cells), cols)]
    return Draft(
        {"rules": "samegame", "options": {"scoring": f"tatham{scoring}"}, "board": board}, line
    )


def read_tatham_ids(text: str) -> Iterable[Reading]:
    """The IDs of a text, one a line, if one is among its first lines."""
    if text.startswith("SAVEFILE:"):
        return [fault("tatham_save", 1)]
    first = (line[0] for line in islice(re.finditer(r"\S.*", text), 3))
    if not any(map(_TELLTALE.match, first)) and not re.fullmatch(r"\s*\d+x\d+\s*", text):
        return []
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    return (_read_id(line, number) for number, line in lines if line and line[0] != "#")
