"""A small table of numbers by hash, in which a new entry replaces whatever is there."""

import numpy as np

from tilelab._core.jit import inline
from tilelab._core.structs import Ref

#: A note is a number in these low bits, under the high bits of the hash that it belongs to.
_NOTE_BITS = 28
_PLACES = 1 << 15
MISSING = -(1 << _NOTE_BITS)

HASH_CACHE = (np.int64, _PLACES)


@inline
def get(table: Ref, subject: int) -> int:
    note = table[subject & _PLACES - 1]
    number = (note & (1 << _NOTE_BITS) - 1) - (1 << _NOTE_BITS - 1)
    return MISSING if (note ^ subject) >> _NOTE_BITS else int(number)


@inline
def put(table: Ref, subject: int, number: int) -> None:
    stored = number + (1 << _NOTE_BITS - 1) & (1 << _NOTE_BITS) - 1
    table[subject & _PLACES - 1] = subject & MISSING | stored
