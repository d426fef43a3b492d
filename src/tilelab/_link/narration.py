"""The events of a link move, and what lies in a cell."""

import numpy as np

from tilelab._core.jit import entry, inline
from tilelab._core.log import CLEAR, FALL, LINK, LOG, add_cell, add_corner, begin_event
from tilelab._core.log import SHUFFLE as SHUFFLED
from tilelab._core.structs import Layout, Ref, as_array, local, view
from tilelab._link.routes import COLS, MARK_ROWS, ROWS, SHAPE, find_route
from tilelab._link.rules.areas import EMPTY
from tilelab._link.rules.board import SPOTS, STRIDE, spots_of
from tilelab._link.rules.gravity import settle
from tilelab._link.rules.state import SHUFFLE

#: What `find_route` needs. A line is one word of the board's, a word of walls, and their summary.
_ROUTING = Layout(
    "LinkRouting",
    {
        "shape": SHAPE,
        "lines": (np.int64, 2, STRIDE, 3),
        "marks": (np.int32, MARK_ROWS, SPOTS),
        "path": (np.int32, SPOTS + 1),
    },
)
_ORIGINS = Layout("LinkOrigins", {"spots": (np.int16, SPOTS)})


@inline
def _note_link(board: Ref, first: int, second: int, log: Ref) -> None:
    work = local(_ROUTING)
    shape, lines, marks = work.shape, as_array(work.lines), as_array(work.marks)
    shape.height, shape.stride, shape.search, shape.effort = board.height, STRIDE, 0, 0
    for line in range(STRIDE):
        for axis, blocked in ((ROWS, board.rows[line]), (COLS, board.cols[line])):
            lines[axis, line, 0], lines[axis, line, 1] = blocked, -1
            lines[axis, line, 2] = 2 | (blocked != 0)
    for row in range(MARK_ROWS):
        for spot in range(board.height * STRIDE):
            marks[row, spot] = 0
    cells, path = as_array(board.cells), as_array(work.path)
    corners = find_route(shape, cells, lines, marks, first, second, board.max_turns, path)
    begin_event(log, LINK, 0, 0, corners)
    for corner in range(corners):
        add_corner(log, work.path[corner + 1])
    add_cell(log, first, 0)
    add_cell(log, second, 0)


@inline
def _note_falls(rules: Ref, board: Ref, first: int, second: int, log: Ref) -> None:
    """Let the tiles' spots fall in place of the tiles."""
    origins, size = local(_ORIGINS).spots, board.height * STRIDE
    for spot in range(size):
        origins[spot] = spot if board.cells[spot] >= 0 else board.cells[spot]
    origins[first] = origins[second] = EMPTY
    settle(origins, rules.upstream, size)
    begun = False
    for spot in range(size):
        if 0 <= origins[spot] != spot:
            if not begun:
                begin_event(log, FALL, 0, 0, 0)
                begun = True
            add_cell(log, origins[spot], spot)


@entry
def narrate(rules: Ref, state: Ref, move: int, after_address: int, log_address: int) -> int:
    after, log = view(after_address, state), view(log_address, LOG)
    if move != SHUFFLE:
        first, second = spots_of(move)
        log.wave = 1
        _note_link(state.board, first, second, log)
        begin_event(log, CLEAR, 0, 0, 0)
        add_cell(log, first, EMPTY)
        add_cell(log, second, EMPTY)
        if rules.has_gravity:
            _note_falls(rules, state.board, first, second, log)
    if after.shuffles > state.shuffles:
        log.wave = 0
        begin_event(log, SHUFFLED, 0, 0, 0)
        for spot in range(after.board.height * STRIDE):
            if after.board.cells[spot] >= 0:
                add_cell(log, spot, after.board.cells[spot])
    return 0


@entry
def look(rules: Ref, state: Ref, spot: int, out: Ref) -> int:
    out.occupant = max(state.board.cells[spot], EMPTY)
    return 0
