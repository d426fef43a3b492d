"""The log in which kernels write a turn's events. They are complete: readers need no rule.

An event is its kind, wave, name and amount, and its numbers of corners and of cells. Then come a
spot and a value for each corner of its path, and for each cell. A cell's value is where its
occupant goes, or the code of what it now holds.
"""

import numpy as np

from tilelab._core.jit import cold
from tilelab._core.structs import Layout, Ref

# Events that move occupants; that empty cells; that fill them; and the others.
SWAP, FALL, SLIDE = range(3)
CLEAR, BURN, COLLECT = range(3, 6)
CONVERT, DAMAGE, PLACE, SPAWN, SPREAD, RECOLOR, SHUFFLE = range(6, 13)
MATCH, FIRE, LAYER, SCORED, FLY, TAP, CARPET, TIMER, TICK, LINK = range(13, 23)

#: By number. A lost layer's event is named by its piece.
KINDS = (
    *("swap", "fall", "slide", "clear", "burn", "collect"),
    *("convert", "damage", "place", "spawn", "spread", "recolor", "shuffle"),
    *("match", "fire", "", "score", "fly", "tap", "carpet", "timer", "tick", "link"),
)

HEADER_WORDS = 6

LOG = Layout(
    "Log",
    {
        "used": np.int64,  # it counts on past `capacity`, to tell the caller how much room to make
        "capacity": np.int64,
        "wave": np.int64,
        "cells_at": np.int64,  # the word that counts the latest event's cells
        "targets": (np.int16, 32 * 32),  # by spot, for swap's next event that moves occupants
        "words": (np.int64, 1 << 27),
    },
)


@cold
def _write(log: Ref, first: int, second: int) -> None:
    log.used += 2
    if log.used <= log.capacity:
        log.words[log.used - 2], log.words[log.used - 1] = first, second


@cold
def begin_event(log: Ref, kind: int, name: int, amount: int, corners: int) -> None:
    """Its `corners` must follow at once, and then any cells."""
    _write(log, kind, log.wave)
    _write(log, name, amount)
    _write(log, corners, 0)
    log.cells_at = log.used - 1


@cold
def add_corner(log: Ref, spot: int) -> None:
    _write(log, spot, 0)


@cold
def add_cell(log: Ref, spot: int, value: int) -> None:
    _write(log, spot, value)
    if log.used <= log.capacity:
        log.words[log.cells_at] += 1
