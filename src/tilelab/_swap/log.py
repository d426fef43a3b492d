"""The events that a turn writes when it is given a log. They are complete: readers need no rule.

An event is its kind, wave, name, amount and origin, its number of cells, and then a spot and a
value for each cell. The value is where the occupant goes, or the code of what the cell now holds.
"""

import numpy as np

from tilelab._core.cells import cell_at, first_spot, number_at
from tilelab._core.jit import cold, inline
from tilelab._core.planes import Plane, count
from tilelab._core.structs import Layout, Ref, present
from tilelab._swap.state import BLOCK, KIND_SHIFT, LAYERS_SHIFT, PIECE_SHIFT, SPOT_BITS

# Events that move occupants; that empty cells; that fill them; and the others.
SWAP, FALL, SLIDE = range(3)
CLEAR, BURN, COLLECT = range(3, 6)
CONVERT, DAMAGE, PLACE, SPAWN, SPREAD, RECOLOR, SHUFFLE = range(6, 13)
MATCH, FIRE, LAYER, SCORED, FLY, TAP, CARPET, TIMER, TICK = range(13, 22)

HEADER_WORDS = 6

LOG = Layout(
    "SwapLog",
    {
        "used": np.int64,  # it counts on past `capacity`, to tell the caller how much room to make
        "capacity": np.int64,
        "wave": np.int64,
        "targets": (np.int16, 1 << SPOT_BITS),  # by spot, for the next event that moves occupants
        "words": (np.int64, 1 << 27),
    },
)


@cold
def _write(log: Ref, first: int, second: int) -> None:
    log.used += 2
    if log.used <= log.capacity:
        log.words[log.used - 2], log.words[log.used - 1] = first, second


@inline
def _code_at(rules: Ref, state: Ref, cell: Plane) -> int:
    code = number_at(state.color, cell) | number_at(state.kind, cell) << KIND_SHIFT
    layers = number_at(state.layers[BLOCK], cell)
    for index in range(rules.piece_count if layers else 0):
        if rules.pieces[index].slot == BLOCK and state.pieces[index] & cell:
            code = layers << LAYERS_SHIFT | index << PIECE_SHIFT
    return code


@cold
def _write_header(log: Ref, kind: int, name: int, amount: int, origin: int, cells: int) -> None:
    _write(log, kind, log.wave)
    _write(log, name, amount)
    _write(log, origin, cells)


@cold
def _write_cells(rules: Ref, state: Ref, log: Ref, kind: int, cells: Plane) -> None:
    while cells:
        spot = first_spot(cells)
        cell, value = cell_at(cells, spot), 0
        if kind < CLEAR:
            value = log.targets[spot]
        elif kind >= CONVERT:
            value = _code_at(rules, state, cell)
        _write(log, spot, value)
        cells ^= cell


@cold
def _write_event(rules: Ref, state: Ref, log: Ref, kind: int, name: int, cells: Plane) -> None:
    if cells:
        _write_header(log, kind, name, 0, 0, count(cells))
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
        _write_header(log, FIRE, blast, depth, origin, count(cells))
        _write_cells(rules, state, log, FIRE, cells)


@inline
def note_spot(log: Ref, kind: int, amount: int, origin: int, spot: int) -> None:
    """Note an event of one cell."""
    if present(log):
        _write_header(log, kind, 0, amount, origin, 1)
        _write(log, spot, 0)


@inline
def note_score(log: Ref, points: int) -> None:
    if present(log) and points:
        _write_header(log, SCORED, 0, points, 0, 0)


@inline
def note_swap(log: Ref, source: int, target: int) -> None:
    if present(log):
        _write_header(log, SWAP, 0, 0, 0, 2)
        _write(log, source, target)
        _write(log, target, source)


@inline
def note_wave(log: Ref, wave: int) -> None:
    """Later events belong to this wave; or with 0, to none."""
    if present(log):
        log.wave = wave
