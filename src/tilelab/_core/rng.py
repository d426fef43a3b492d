"""SplitMix64, the source of all randomness. Stored records depend on it, so it never changes.

A generator is any struct with a uint64 field `rng`.
"""

from typing import Any

import numpy as np

from tilelab._core.jit import inline
from tilelab._core.structs import Ref

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST_FACTOR = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_FACTOR = np.uint64(0x94D049BB133111EB)


@inline
def mix(number: Any) -> np.uint64:
    """Scramble a word, one to one. It also serves as a Zobrist table that needs no memory."""
    word = np.uint64(number)
    word = (word ^ (word >> np.uint64(30))) * _FIRST_FACTOR
    word = (word ^ (word >> np.uint64(27))) * _SECOND_FACTOR
    return word ^ (word >> np.uint64(31))


@inline
def derive(seed: Any, index: Any) -> np.uint64:
    """Word `index`, from 0, of the stream that starts at `seed`: the seed of a new stream."""
    return mix(np.uint64(seed) + np.uint64(index + 1) * _STEP)


@inline
def draw(generator: Ref) -> np.uint64:
    """The next word. Advances the generator."""
    generator.rng += _STEP
    return mix(generator.rng)


@inline
def scale(word: Any, count: int) -> int:
    """Map a random word to 0 .. count - 1, by its top 32 bits."""
    top = np.uint64(word) >> np.uint64(32)
    return np.int64((top * np.uint64(count)) >> np.uint64(32))  # type: ignore[return-value]


@inline
def below(generator: Ref, count: int) -> int:
    """A number from 0 to count - 1. Advances the generator."""
    return scale(draw(generator), count)
