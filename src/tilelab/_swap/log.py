"""The events that a turn writes when it is given a log, and what it says of a cell."""

from tilelab._core.cells import cell_at, first_spot, holds, number_at
from tilelab._core.jit import cold, entry, inline
from tilelab._core.kernel_table import HOLE_CODE
from tilelab._core.log import (
    CLEAR,
    CONVERT,
    FIRE,
    FLY,
    LAYER,
    MATCH,
    SCORED,
    SWAP,
    TIMER,
    add_cell,
    add_corner,
    begin_event,
)
from tilelab._core.planes import Plane
from tilelab._core.structs import Ref, present
from tilelab._swap.state import BLOCK, COVER, FLOOR, KIND_SHIFT, LAYERS_SHIFT, PIECE_SHIFT


@inline
def _piece_at(rules: Ref, state: Ref, slot: int, cell: Plane) -> int:
    """The code of the piece in one slot of a cell, or 0."""
    code, layers = 0, number_at(state.layers[slot], cell)
    for index in range(rules.piece_count if layers else 0):
        if rules.pieces[index].slot == slot and state.pieces[index] & cell:
            code = layers << LAYERS_SHIFT | index << PIECE_SHIFT
    return code


@inline
def _code_at(rules: Ref, state: Ref, cell: Plane) -> int:
    tile = number_at(state.color, cell) | number_at(state.kind, cell) << KIND_SHIFT
    return _piece_at(rules, state, BLOCK, cell) or tile


@entry
def look(rules: Ref, state: Ref, spot: int, out: Ref) -> int:
    cell = cell_at(rules.playable, spot)
    out.occupant = _code_at(rules, state, cell) if holds(rules.playable, spot) else HOLE_CODE
    out.floor, out.cover = (
        _piece_at(rules, state, FLOOR, cell),
        _piece_at(rules, state, COVER, cell),
    )
    out.floor_layers = out.floor >> LAYERS_SHIFT & 15
    out.cover_layers = out.cover >> LAYERS_SHIFT & 15
    if rules.extended:
        out.carpet, out.timer = holds(state.carpet, spot), number_at(state.timers, cell)
    return 0


@cold
def _write_cells(rules: Ref, state: Ref, log: Ref, kind: int, cells: Plane) -> None:
    while cells:
        spot = first_spot(cells)
        cell, value = cell_at(cells, spot), 0
        if kind < CLEAR:
            value = log.targets[spot]
        elif CONVERT <= kind < MATCH:
            value = _code_at(rules, state, cell)
        add_cell(log, spot, value)
        cells ^= cell


@cold
def _write_event(rules: Ref, state: Ref, log: Ref, kind: int, name: int, cells: Plane) -> None:
    if cells:
        begin_event(log, kind, number_at(state.color, cells) if kind == MATCH else name, 0, 0)
        _write_cells(rules, state, log, kind, cells)


@inline
def note(rules: Ref, state: Ref, log: Ref, kind: int, cells: Plane) -> None:
    """Note an event, unless it has no cells. One that fills cells is noted after it has."""
    if present(log):
        _write_event(rules, state, log, kind, 0, cells)


@inline
def note_layer(rules: Ref, state: Ref, log: Ref, piece: int, cells: Plane) -> None:
    if present(log):
        _write_event(rules, state, log, LAYER, piece, cells)


@inline
def note_blast(
    rules: Ref, state: Ref, log: Ref, blast: int, depth: int, origin: int, cells: Plane
) -> None:
    if present(log):
        begin_event(log, FIRE, blast, depth, 1)
        add_corner(log, origin)
        _write_cells(rules, state, log, FIRE, cells)


@inline
def note_flight(log: Ref, origin: int, target: int) -> None:
    if present(log):
        begin_event(log, FLY, 0, 0, 2)
        add_corner(log, origin)
        add_corner(log, target)


@inline
def note_timer(log: Ref, spot: int, timer: int) -> None:
    if present(log):
        begin_event(log, TIMER, 0, timer, 0)
        add_cell(log, spot, 0)


@inline
def note_score(log: Ref, points: int) -> None:
    if present(log) and points:
        begin_event(log, SCORED, 0, points, 0)


@inline
def note_swap(log: Ref, source: int, target: int) -> None:
    if present(log):
        begin_event(log, SWAP, 0, 0, 0)
        add_cell(log, source, target)
        add_cell(log, target, source)


@inline
def note_wave(log: Ref, wave: int) -> None:
    """Later events belong to this wave; or with 0, to none."""
    if present(log):
        log.wave = wave
