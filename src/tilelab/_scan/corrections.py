"""`correct`: a player's corrections to a board that was read from a picture."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain

from tilelab._errors import LevelError
from tilelab._level.cells import EMPTY, HOLE
from tilelab._level.model import Cell, Level, resolved
from tilelab._scan.doubts import flagged

_CELL = re.compile(r"([0-9]{1,9})\s*,\s*([0-9]{1,9})")
_FORMS = "write ROW,COL=KIND, ROW,COL=ROW,COL or KIND=KIND, as in 2,5=7"
_Board = list[list[str]]


def _cell(text: str, board: _Board) -> Cell | None:
    if not (found := _CELL.fullmatch(text)):
        return None
    row, col, last_row, last_col = int(found[1]), int(found[2]), len(board) - 1, len(board[0]) - 1
    if row > last_row or col > last_col:
        raise LevelError(f"{row},{col} is off the board, which is 0,0 to {last_row},{last_col}")
    return row, col


def _spelling(text: str, board: _Board, level: Level) -> str:
    """What the right side of a correction stands for."""
    spec = resolved(level)
    if cell := _cell(text, board):
        return board[cell[0]][cell[1]]
    if text in (EMPTY, HOLE):
        return HOLE if spec.traits.refills else text  # an empty cell would be refilled
    names = {*chain(*board, *level.board or ())}
    new = str(1 + max((int(name) for name in names if name.isdecimal()), default=0))
    special = (
        spec.specials and (read := spec.read(text)).special and read.color in {*names, None, ""}
    )
    if text in names or text == new or special:
        return text
    raise LevelError(f"the board has no kind {text}; a new kind would be {new}")


def _apply(fix: str, board: _Board, level: Level) -> list[Cell]:
    """Change `board`, and give the cells that were set."""
    sides = [side.strip() for side in unicodedata.normalize("NFKC", fix).split("=")]
    if len(sides) != 2 or not all(_CELL.fullmatch(s) or re.fullmatch(r"[^\s,]+", s) for s in sides):
        raise LevelError(_FORMS)
    wrong, right = sides
    if cell := _cell(wrong, board):
        cells = [cell]
    else:
        places = ((row, col) for row, names in enumerate(board) for col in range(len(names)))
        cells = [(row, col) for row, col in places if board[row][col] == wrong]
    if not cells:
        raise LevelError(f"the board has no kind {wrong}")
    name = _spelling(right, board, level)
    for row, col in cells:
        board[row][col] = name
    return cells


def correct(level: Level, fixes: str | Iterable[str]) -> Level:
    """A scanned level with corrections made, in order. The cells that they set are not doubtful.

    `"2,5=7"` sets the cell in row 2 and column 5 to kind 7, and `.` or `#` may stand for the kind.
    `"2,5=0,1"` makes it like another cell. `"9=7"` merges kind 9 into kind 7. No other kind changes
    its number. Raises `LevelError`, naming the correction, if one is bad.
    """
    if not isinstance(level, Level):
        raise TypeError("correct takes a Level: make one with tilelab.scan")
    if level.board is None:
        raise LevelError("the level has no board to correct")
    board, settled = list(map(list, level.board)), set()
    for fix in [fixes] if isinstance(fixes, str) else fixes:
        if not isinstance(fix, str):
            raise TypeError(f'a correction is text, as in "2,5=7", not {fix!r}')
        try:
            settled.update(_apply(fix, board, level))
        except LevelError as error:
            raise LevelError(f"correction {fix!r}: {error}") from None
    left = {
        key: [cell for cell in flagged(level, key) if cell not in settled]
        for key in ("doubtful", "specials")
        if key in level.meta
    }
    return level.replace(board=board, meta={**level.meta, **left})
