"""The events of a tap move, and what lies in a cell."""

from tilelab._core.bits import lowest_bit
from tilelab._core.cells import cell_at, first_spot, number_at
from tilelab._core.jit import entry, inline, noinline
from tilelab._core.log import CLEAR, FALL, LOG, MATCH, SCORED, add_cell, begin_event
from tilelab._core.planes import Plane, block, columns_used, count, nonzero
from tilelab._core.structs import Ref, view
from tilelab._tap.board import region_at
from tilelab._tap.turn import points


@noinline
def _note_cells(log: Ref, kind: int, name: int, cells: Plane) -> None:
    begin_event(log, kind, name, 0, 0)
    while cells:
        spot = first_spot(cells)
        add_cell(log, spot, 0)
        cells ^= cell_at(cells, spot)


@noinline
def _top_left(cells: Plane) -> int:
    """The highest spot of the leftmost column that has any."""
    return first_spot(cells & block(cells, 1 << lowest_bit(columns_used(cells)), -1))


@inline
def _note_falls(log: Ref, before: Plane, after: Plane) -> None:
    """Neither dropping nor closing up changes the order of the tiles, taken column by column."""
    begun = False
    while before:
        source, target = _top_left(before), _top_left(after)
        if source != target:
            if not begun:
                begin_event(log, FALL, 0, 0, 0)
                begun = True
            add_cell(log, source, target)
        before, after = before ^ cell_at(before, source), after ^ cell_at(after, target)


@entry
def narrate(rules: Ref, state: Ref, move: int, after_address: int, log_address: int) -> int:
    after, log = view(after_address, state), view(log_address, LOG)
    group = region_at(state.tiles, move)
    gain = points(rules, count(group))
    log.wave = 1
    _note_cells(log, MATCH, number_at(state.tiles, group), group)
    _note_cells(log, CLEAR, 0, group)
    begin_event(log, SCORED, 0, gain, 0)
    _note_falls(log, nonzero(state.tiles) & ~group, nonzero(after.tiles))
    log.wave = 0
    if after.score != state.score + gain:
        begin_event(log, SCORED, 0, after.score - state.score - gain, 0)
    return 0


@entry
def look(rules: Ref, state: Ref, spot: int, out: Ref) -> int:
    out.occupant = number_at(state.tiles, cell_at(state.tiles, spot))
    return 0
