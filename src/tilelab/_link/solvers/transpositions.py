"""The transposition table of the searches under gravity: a bounded set of positions' keys.

It is an array that starts as zeros, and whose length is a power of two. A key belongs in a bucket
of two slots, where it displaces the one that was stored longer ago.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilelab._core.jit import inline
from tilelab._core.rng import mix
from tilelab._core.structs import prefetch

#: The key of the position where a search begins. An empty slot holds 0.
ROOT_KEY = 1
#: A table starts small, to be quick to clear, and grows to 128 MB.
_FIRST_SLOTS, _MOST_SLOTS = 2**15, 2**24
_GROWTH = 8
_ODD = np.uint64(0x9E3779B97F4A7C15)


@inline
def key_change(tile: int, other: int) -> np.uint64:
    """What taking two tiles does to a key. The tiles that are left decide where each one lies."""
    return mix(tile + 1) ^ mix(other + 1)


@inline
def _bucket(table: Any, key: Any) -> Any:
    """Not a key's own bits: where those of a few moves cancel, whole subtrees would collide."""
    return key * _ODD >> np.uint64(32) & np.uint64(len(table) - 2)


@inline
def expect(table: Any, key: np.uint64) -> None:
    """Start the slow read of a key's bucket."""
    prefetch(table, _bucket(table, key))


@inline
def holds(table: Any, key: np.uint64) -> bool:
    slot = _bucket(table, key)
    return bool((table[slot] == key) | (table[slot + np.uint64(1)] == key))


@inline
def store(table: Any, key: np.uint64) -> None:
    slot = _bucket(table, key)
    newer, older = table[slot], table[slot + np.uint64(1)]
    table[slot], table[slot + np.uint64(1)] = key, older if newer == key else newer


def new_table() -> NDArray[np.uint64]:
    return np.zeros(_FIRST_SLOTS, np.uint64)


def with_room(table: NDArray[np.uint64], nodes: int) -> NDArray[np.uint64]:
    """The table, or a larger one with its keys, for a search that has visited so many positions."""
    if len(table) >= min(4 * nodes, _MOST_SLOTS):
        return table
    larger = np.zeros(_GROWTH * len(table), np.uint64)
    for way in range(2):
        keys = table[way::2][table[way::2] != 0]
        larger[way:][_bucket(larger, keys)] = keys
    return larger
