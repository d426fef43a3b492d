"""What brushes do to cells, and resizing the board."""

from collections.abc import Iterable
from copy import deepcopy
from itertools import chain, product
from typing import Any

from pydantic import BaseModel

from tilelab._errors import LevelError
from tilelab._level import Level
from tilelab._level.cells import HOLE, RANDOM
from tilelab._level.field_errors import place_of
from tilelab._level.grid import check_size
from tilelab._level.keys import VERSION_2_KEYS
from tilelab._level.model import Cell
from tilelab._level.pieces import PIECES
from tilelab._level.resolved import GRID_OF, Resolved
from tilelab._level.specials import PROPELLER
from tilelab._messages import Message, message_of
from tilelab._web.editing.edit import Edit
from tilelab._web.editing.mending import BLANKS, mended
from tilelab._web.editing.spelling import Keys

#: For the grid of a cover or a floor, the others whose pieces take the same place in a cell.
_RIVALS = {
    key: other
    for piece in PIECES
    if piece.slot != "block"
    for key, other in ((piece.spelling, GRID_OF[piece.slot]), (GRID_OF[piece.slot], piece.spelling))
}


class Brush(BaseModel, extra="forbid"):
    #: A grid, or `portals`; or `layers` to remove all of those, or `all` to leave a random cell.
    key: str
    #: None erases. For `portals`, the entry of the portal that leads to the painted cell.
    value: int | str | Cell | None = None
    #: What the page takes a cell of the board to be, as the legend names it.
    occupant: str | None = None


def paint(edit: Edit, brush: Brush, cells: Iterable[Cell], *, dragged: bool = False) -> str | None:
    """Paint each cell that can be painted. Returns the first reason why one could not."""
    is_new = brush.key in VERSION_2_KEYS or brush.occupant == PROPELLER.name
    if is_new and brush.value is not None:
        edit.upgrade()
        edit.settle()
    reasons, (rows, cols) = [], edit.level.shape
    for row, col in cells:
        if not (0 <= row < rows and 0 <= col < cols):
            continue
        keys = deepcopy(edit.keys)
        try:
            _apply(keys, edit.spec, brush, (row, col), dragged)
            # What lay on the cell gives way to a new occupant.
            yields = (*BLANKS, "portals") if brush.key in ("board", "all") else ()
            edit.level, edit.keys = mended(keys, yields.__contains__), keys
        except ValueError as error:
            reasons.append(_reason(error))
    return next(iter(reasons), None)


def _reason(error: ValueError) -> str:
    if place_of(error)[0].endswith((".colors", ".color")):
        return Message("color_needed")
    return getattr(error, "problem", message_of(error))


def _apply(keys: Keys, spec: Resolved, brush: Brush, at: Cell, dragged: bool) -> None:
    if brush.key == "board":
        _put_occupant(keys, spec, str(brush.value), brush.occupant, at, dragged)
    elif brush.key in ("all", "layers"):
        for key in BLANKS:
            _put(keys, key, at, None)
        _remove_portals(keys, at)
        if brush.key == "all":
            _put_occupant(keys, spec, RANDOM, None, at, dragged)
    elif brush.key == "portals" and isinstance(brush.value, tuple):
        entry, exit = list(brush.value), list(at)
        others = [ends for ends in keys.get("portals", ()) if ends[0] != entry and ends[1] != exit]
        keys["portals"] = [*others, [entry, exit]]
    elif brush.key == "portals":
        _remove_portals(keys, at)
    elif brush.key in BLANKS:
        if brush.value is not None and spec.cells[at[0]][at[1]] == HOLE:
            raise LevelError(Message("layer_on_hole"))
        _put(keys, _RIVALS.get(brush.key, ""), at, None)
        _put(keys, brush.key, at, brush.value)


def _put(keys: Keys, key: str, at: Cell, value: Any) -> None:
    if value is not None and key not in keys:
        keys[key] = [[BLANKS[key]] * len(row) for row in keys["board"]]
    if key in keys:
        keys[key][at[0]][at[1]] = BLANKS[key] if value is None else value


def _remove_portals(keys: Keys, at: Cell) -> None:
    if "portals" in keys:
        keys["portals"] = [ends for ends in keys["portals"] if list(at) not in ends]


def _area(corner: Cell, size: tuple[int, int]) -> set[Cell]:
    (top, left), (rows, cols) = corner, size
    return set(product(range(top, top + rows), range(left, left + cols)))


def _large_blocks(spec: Resolved) -> list[set[Cell]]:
    return [_area(corner, piece.size) for corner, piece in spec.rectangles]


def _fill(keys: Keys, cells: Iterable[Cell], text: str) -> None:
    for row, col in cells:
        keys["board"][row][col] = text


def _put_occupant(
    keys: Keys, spec: Resolved, text: str, occupant: str | None, at: Cell, dragged: bool
) -> None:
    size, board = (1, 1), keys["board"]
    if spec.traits.has_pieces:
        cell = spec.read(text)
        if occupant not in (None, cell.occupant):  # `redh` is a colour, and no laser
            raise LevelError(Message("no_such_cell", name=text))
        size = cell.piece.size if cell.piece else size
    corner = min(at[0], len(board) - size[0]), min(at[1], len(board[0]) - size[1])
    if min(corner) < 0:
        raise LevelError(Message("block_too_large"))
    area = _area(corner, size)
    covered = [block for block in _large_blocks(spec) if block & area]
    if covered and dragged and len(area) > 1:
        return  # or a stroke would push one block along
    _fill(keys, chain(*covered), RANDOM)
    _fill(keys, area, text)
    if set(chain(*board)) == {HOLE}:
        raise LevelError(Message("last_cell"))


def resize_block(edit: Edit, name: str) -> None:
    """After a piece's size has changed: each keeps its corner, or goes if it finds no room."""
    spec, board = edit.spec, edit.keys["board"]
    cells = {at for at, placed in spec.placed("block").items() if placed.piece.name == name}
    corners = [at for at, piece in spec.rectangles if piece.name == name] or sorted(cells)
    texts = {(row, col): board[row][col] for row, col in corners}
    _fill(edit.keys, cells, RANDOM)
    size = Level(**edit.keys).pieces[name].get("size", (1, 1))
    free = {(r, c) for r, c in _area((0, 0), edit.level.shape) if board[r][c] == RANDOM}
    for corner, text in texts.items():
        if (area := _area(corner, size)) <= free:
            _fill(edit.keys, area, text)
            free -= area
        else:
            edit.lost.add("board")


def resize(edit: Edit, rows: int, cols: int) -> None:
    check_size(rows, cols, edit.level.family)
    keys, kept = edit.keys, _area((0, 0), (rows, cols))
    _fill(keys, chain(*(block for block in _large_blocks(edit.spec) if block - kept)), RANDOM)
    keys["board"] = _reshaped(keys["board"], rows, cols, RANDOM)
    if set(chain(*keys["board"])) == {HOLE}:
        raise LevelError(Message("last_cell"))
    fit_to_board(edit)
    edit.settle()


def fit_to_board(edit: Edit) -> None:
    """Give the board's shape to all that must have it."""
    keys = edit.keys
    rows, cols = len(keys["board"]), len(keys["board"][0])
    for key in keys.keys() & BLANKS.keys():
        keys[key] = _reshaped(keys[key], rows, cols, None if key == "flow" else BLANKS[key])
    if queues := keys.get("queues"):
        edit.lost |= {"queues"} if any(queues[cols:]) else set()
        keys["queues"] = [queues[col] if col < len(queues) else [] for col in range(cols)]
    for rule in keys.get("spawns", ()):
        if any(col >= cols for col in rule.get("columns", ())):
            rule["columns"] = [col for col in rule["columns"] if col < cols]
            edit.lost.add("spawns")


def _reshaped(grid: list[list[Any]], rows: int, cols: int, blank: Any) -> list[list[Any]]:
    """Without a `blank`, the cells at the edge go on."""

    def cell(row: int, col: int) -> Any:
        nearest = grid[min(row, len(grid) - 1)][min(col, len(grid[0]) - 1)]
        return nearest if blank is None or (row < len(grid) and col < len(grid[0])) else blank

    return [[cell(row, col) for col in range(cols)] for row in range(rows)]
