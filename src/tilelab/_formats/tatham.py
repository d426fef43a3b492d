"""The game IDs of Same Game, in Simon Tatham's puzzle collection."""

import re
from collections.abc import Iterable
from itertools import islice
from urllib.parse import unquote

from tilelab._formats.drafts import Draft, Reading, Unreadable
from tilelab._level.field_errors import short_repr
from tilelab._level.grid import check_size
from tilelab._level.options import PRESETS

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
        return Unreadable("expected a Same Game ID, such as 2x2c2s2:1,1,2,2", line)
    cols, colors, scoring = int(parts[1]), int(parts[3] or 9), int(parts[4] or 2)
    rows = int(parts[2] or cols)
    if parts[5] != ":":
        given = "a random seed" if parts[5] else "a size with no board"
        return Unreadable(f"this is {given}; copy the game ID, which has a colon", line)
    if scoring not in (1, 2):
        return Unreadable(f"the ID's scoring is s1 or s2, not s{scoring}", line)
    try:
        check_size(rows, cols, PRESETS["samegame"].family)
    except ValueError as error:
        return Unreadable(str(error), line)
    cells = [cell.strip() for cell in parts[6].rstrip(", ").split(",")]
    if len(cells) != rows * cols:
        problem = f"a {cols}x{rows} ID has {rows * cols} cells, but this one has {len(cells)}"
        return Unreadable(problem, line)
    for index, cell in enumerate(cells):
        if not re.fullmatch("[0-9]{1,9}", cell) or int(cell) > colors:
            problem = f"cell {divmod(index, cols)}: expected 0 to {colors}, not {short_repr(cell)}"
            return Unreadable(problem, line)
    board = [cells[start : start + cols] for start in range(0, len(cells), cols)]
    return Draft(
        {"rules": "samegame", "options": {"scoring": f"tatham{scoring}"}, "board": board}, line
    )


def read_tatham_ids(text: str) -> Iterable[Reading]:
    """The IDs of a text, one a line, if one is among its first lines."""
    if text.startswith("SAVEFILE:"):
        advice = "open it there, and copy the game ID from Game > Specific"
        return [Unreadable(f"this is a saved game of Simon Tatham's puzzles; {advice}", 1)]
    first = (line[0] for line in islice(re.finditer(r"\S.*", text), 3))
    if not any(map(_TELLTALE.match, first)) and not re.fullmatch(r"\s*\d+x\d+\s*", text):
        return []
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    return (_read_id(line, number) for number, line in lines if line and line[0] != "#")
