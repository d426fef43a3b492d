"""Reading what lies over a swap board: grids in its shape, and portals."""

from collections.abc import Callable
from typing import Any

from tilelab._level.cells import EMPTY, HOLE, SwapCell
from tilelab._level.chains import DOWN, STEPS
from tilelab._level.declared import not_declared, read_declared
from tilelab._level.field_errors import at_cell, field_error, invalid
from tilelab._level.grid import Grid, Value, map_cells, read_grid
from tilelab._level.moves import Cell, as_pair
from tilelab._level.pieces import Piece, Placed, Slot
from tilelab._level.resolved import GRID_OF, Resolved
from tilelab._level.spawns import MAX_TIMER
from tilelab._level.values import as_choice, as_whole, each
from tilelab._messages import Message

Layers = tuple[tuple[int, ...], ...]


def _read_overlay(
    given: Any,
    spec: Resolved,
    read: Callable[[str], Value],
    problem_at: Callable[[Cell, Value, str], str],
    on_holes: bool = False,
) -> tuple[tuple[Value, ...], ...]:
    """`read` of each cell, with `problem_at(cell, value, what the board has there)` raised.

    `#` may stand where the board has a hole, and is read as `.` is.
    """
    grid, board = read_grid(given, spec.family), spec.cells
    size, wanted = (f"{len(rows)}x{len(rows[0])}" for rows in (grid, board))
    if size != wanted:
        raise invalid("layer_size", size=size, wanted=wanted)
    values = map_cells(grid, lambda name: read(EMPTY if name == HOLE else name))
    nothing = read(EMPTY)
    for row, line in enumerate(values):
        for col, value in enumerate(line):
            below = board[row][col]
            if grid[row][col] == HOLE and below != HOLE:
                problem: str = Message("layer_hole" if nothing == 0 else "stray_hole")
            elif value == nothing or on_holes:
                continue
            elif below == HOLE:
                problem = Message("layer_on_hole")
            else:
                problem = problem_at((row, col), value, below)
            if problem:
                raise field_error("", at_cell(row, col, problem), row)
    return values


def _count_to(most: int) -> Callable[[str], int]:
    return lambda name: 0 if name == EMPTY else as_whole(name, 0, most)


def _anywhere(at: Cell, value: Any, below: str) -> str:
    return ""


def _misplaced(piece: Piece, other: Placed | None, below: str, under: SwapCell) -> str:
    """Why a cover or floor cannot lie in a cell, if it cannot."""
    if other:
        return Message("slot_taken", slot=piece.slot, piece=other.piece.spelling)
    if not piece.locks:
        return ""
    if piece.declared:
        is_wrong = below == EMPTY or (under.piece and under.piece.size != (1, 1))
        return Message("cannot_lock", piece=piece.name, name=below) if is_wrong else ""
    code = "not_lockable" if piece.event == "unlock" else "not_coverable"
    return Message(code, name=below) if below == EMPTY or under.piece else ""


def read_layers(given: Any, spec: Resolved, piece: Piece) -> Layers:
    taken = spec.placed(piece.slot)

    def problem_at(at: Cell, count: int, below: str) -> str:
        return _misplaced(piece, taken.get(at), below, spec.read(below))

    return _read_overlay(given, spec, _count_to(piece.max_layers), problem_at)


def read_marks(given: Any, spec: Resolved) -> Layers:
    return _read_overlay(given, spec, _count_to(1), _anywhere)


def read_timers(given: Any, spec: Resolved) -> Layers:
    def problem_at(at: Cell, count: int, below: str) -> str:
        is_plain = spec.read(below).occupant in ("plain", "random")
        return "" if is_plain else Message("cannot_time", name=below)

    return _read_overlay(given, spec, _count_to(MAX_TIMER), problem_at)


def read_pieces(given: Any, spec: Resolved, slot: Slot) -> Grid:
    """`covers` or `floors`."""
    taken, pieces = spec.placed(slot), {}

    def read(name: str) -> str:
        if name != EMPTY:
            if not (placed := read_declared(name, spec.declared, GRID_OF[slot])):
                raise ValueError(not_declared(name, spec.declared))
            pieces[name] = placed.piece
        return name

    def problem_at(at: Cell, name: str, below: str) -> str:
        return _misplaced(pieces[name], taken.get(at), below, spec.read(below))

    return _read_overlay(given, spec, read, problem_at)


def read_flow(given: Any, spec: Resolved) -> Grid:
    def read(name: str) -> str:
        return DOWN if name == EMPTY else as_choice(name, STEPS)

    return _read_overlay(given, spec, read, _anywhere, on_holes=True)


def read_portals(given: Any, spec: Resolved) -> tuple[tuple[Cell, Cell], ...]:
    rows, cols = len(spec.cells), len(spec.cells[0])
    used: dict[str, set[Cell]] = {"entry_twice": set(), "exit_twice": set()}

    def read(portal: Any) -> tuple[Cell, Cell]:
        if (ends := as_pair(portal)) is None:
            raise invalid("portal_form", given=portal)
        for (row, col), (code, seen) in zip(ends, used.items(), strict=True):
            if not (0 <= row < rows and 0 <= col < cols):
                raise ValueError(at_cell(row, col, Message("portal_outside", rows=rows, cols=cols)))
            if spec.cells[row][col] == HOLE:
                raise ValueError(at_cell(row, col, Message("layer_on_hole")))
            if (row, col) in seen:
                raise ValueError(at_cell(row, col, Message(code)))
            seen.add((row, col))
        return ends

    return each(given, read)
