"""How long a search may run.

Kernels cannot be interrupted, so a long one keeps its place in memory and returns to Python every
few milliseconds, where its caller asks the budget whether to go on. Results must not depend on
where those pauses fall: then `nodes` repeats exactly.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event

#: The most threads that one piece of work may ask for. `--help` reads it, so this file stays light.
MAX_JOBS = 256


@dataclass
class Budget:
    """Limits on one search. Compile first, then call `begin`, so compilation is not charged."""

    seconds: float | None = None
    nodes: int | None = None
    #: If given, set it from any thread to end the search with the best that it has.
    cancel: Event | None = None
    #: Called now and then with the nodes searched and the best score so far.
    progress: Callable[[int, int], None] | None = None
    _began: float = field(default_factory=time.perf_counter, init=False)

    def begin(self) -> None:
        self._began = time.perf_counter()

    @contextmanager
    def uncharged(self) -> Iterator[None]:
        """Stop the clock, to compile a kernel that few searches need."""
        elapsed = self.elapsed
        yield
        self._began = time.perf_counter() - elapsed

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self._began

    @property
    def cancelled(self) -> bool:
        return self.cancel is not None and self.cancel.is_set()

    def spent(self, nodes: int, best_score: int = 0) -> bool:
        """Report progress, and say whether the search must stop."""
        if self.progress is not None:
            self.progress(nodes, best_score)
        return (
            self.cancelled
            or (self.nodes is not None and nodes >= self.nodes)
            or (self.seconds is not None and self.elapsed >= self.seconds)
        )
