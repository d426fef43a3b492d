"""A *shelf* is a small table of numbers by hash, in which a new note replaces whatever is there."""

import numpy as np

from tilelab._core.jit import inline
from tilelab._core.structs import Ref

#: A note is a number in these low bits, under the high bits of the hash that it belongs to.
_NOTE_BITS = 28
_PLACES = 1 << 15
NO_NOTE = -(1 << _NOTE_BITS)

SHELF = (np.int64, _PLACES)


@inline
def recall(shelf: Ref, subject: int) -> int:
    note = shelf[subject & _PLACES - 1]
    number = (note & (1 << _NOTE_BITS) - 1) - (1 << _NOTE_BITS - 1)
    return NO_NOTE if (note ^ subject) >> _NOTE_BITS else int(number)


@inline
def remember(shelf: Ref, subject: int, number: int) -> None:
    stored = number + (1 << _NOTE_BITS - 1) & (1 << _NOTE_BITS) - 1
    shelf[subject & _PLACES - 1] = subject & NO_NOTE | stored
