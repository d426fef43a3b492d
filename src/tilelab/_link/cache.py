"""A bounded cache of results, keyed by Zobrist hashes of positions. Threads may share one."""

from collections import OrderedDict
from collections.abc import Hashable
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")


class PositionCache(Generic[T]):
    """Keeps the most recently used values whose weights add up to `capacity` at most."""

    def __init__(self, capacity: int) -> None:
        self._room, self._lock = capacity, Lock()
        self._entries: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: T, weight: int = 1) -> None:
        with self._lock:
            self._room += self._entries.pop(key, (value, 0))[1] - weight
            self._entries[key] = value, weight
            while self._room < 0:
                self._room += self._entries.popitem(last=False)[1][1]
