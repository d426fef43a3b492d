"""A whole game, replayed in one call."""

from typing import Any

from tilelab._core import kernel_table as slots
from tilelab._core.jit import entry
from tilelab._core.kernel_table import ILLEGAL, PLAYING
from tilelab._core.structs import Ref

UNDEALABLE = -1


@entry
def play_from_start(kernels: Ref, state: Ref, seed: Any, spots: Any) -> int:
    """Deal `state`, and play moves of two spots each, up to the first that is not legal.

    Returns how many were played, or UNDEALABLE.
    """
    if slots.start(kernels, state, seed):
        return UNDEALABLE
    for number in range(len(spots) // 2):
        if state.outcome != PLAYING:
            return number
        move = slots.encode(kernels, state, spots[2 * number], spots[2 * number + 1])
        if move == ILLEGAL or slots.play(kernels, state, move, 0):
            return number
    return len(spots) // 2
