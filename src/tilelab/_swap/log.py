"""The event log that a turn writes when it is given one. `events.py` reads it."""

import numpy as np

from tilelab._core.jit import cold, inline
from tilelab._core.planes import Plane, layer, width, word
from tilelab._core.structs import Layout, Ref, present

# What an entry tells.
WAVE, MATCH, FIRE, UNLOCK, JELLY_GONE, DAMAGE, CLEAR, BURN, SCORED = range(9)
FALL, SLIDE, COLLECT, SPREAD = range(9, 13)
# An entry that tells of new tiles follows seven DIGIT entries: the planes of colour, then of kind.
DIGIT, CONVERT, PLACE, SPAWN, RECOLOR, SHUFFLE = range(13, 19)

#: An entry is `what`, two numbers, and the words of a plane. `used` goes on counting past
#: `capacity`, which tells the caller how much room to make.
LOG = Layout("SwapLog", {"used": np.int64, "capacity": np.int64, "words": (np.int64, 1 << 27)})
ENTRY_HEAD = 3


@cold
def _write(log: Ref, what: int, first: int, second: int, cells: Plane) -> None:
    at = log.used
    plane_words = width(cells) * width(cells) // 64
    log.used += ENTRY_HEAD + plane_words
    if log.used <= log.capacity:
        log.words[at], log.words[at + 1], log.words[at + 2] = what, first, second
        for index in range(plane_words):
            log.words[at + ENTRY_HEAD + index] = word(cells, index)


@cold
def _write_tiles(log: Ref, what: int, state: Ref, cells: Plane) -> None:
    for digit in range(7):
        plane = layer(state.color, digit) if digit < 4 else layer(state.kind, digit - 4)
        _write(log, DIGIT, 0, 0, plane)
    _write(log, what, 0, 0, cells)


@inline
def note_with(log: Ref, what: int, first: int, second: int, cells: Plane) -> None:
    if present(log):
        _write(log, what, first, second, cells)


@inline
def note(log: Ref, what: int, cells: Plane) -> None:
    note_with(log, what, 0, 0, cells)


@inline
def note_tiles(log: Ref, what: int, state: Ref, cells: Plane) -> None:
    """Note `cells` with the tiles that they now hold."""
    if present(log):
        _write_tiles(log, what, state, cells)
