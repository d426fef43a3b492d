"""Sharing a trial's games out among threads, or the workers of any executor."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager

from tilelab._errors import TilelabError
from tilelab._lab.build import BUILD, OTHER_BUILD
from tilelab._lab.tally import Tally
from tilelab._lab.trial import Trial, play_timed

#: How long a task should take. Sending one to a cluster costs some 20 ms.
_THREAD_SECONDS, _EXECUTOR_SECONDS = 0.2, 1.0
_POLL_SECONDS = 0.05
#: Tasks are added up in order, so more must be out than there are workers.
_TASKS_A_WORKER = 3
_FIRST_SIZE, _GROWTH = 2, 32
#: How many workers an executor is taken to have, if `jobs` does not say.
_ASSUMED_WORKERS = 8


def processors() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


class Workers:
    """Where games are played. The sizes of its tasks follow the clock; its results do not."""

    def __init__(self, executor: Executor, count: int, own: bool, cancel: threading.Event) -> None:
        self._executor, self._count, self._own = executor, count, own
        self.cancel = cancel
        self._size = _FIRST_SIZE
        self._games_a_task = 0.0

    def prepare(self, trial: Trial) -> None:
        """Compile what the trial needs, if it is to be played in this process."""
        if self._own:
            trial.play(0, 0)

    def extend(
        self, trial: Trial, tally: Tally, games: int, report: Callable[[Tally], None]
    ) -> Tally:
        """Add to the tally of a trial's first games until it has `games`, or the run is cancelled.

        Every tally that is reported or returned is of games 0, 1, 2, ... with none left out, so
        stopping early does not favour the games that end soon.
        """
        if not tally.games:
            self._size, self._games_a_task = _FIRST_SIZE, 0.0
        abandoned = threading.Event()
        stop = (abandoned.is_set,) if self._own else ()  # an event cannot leave its process
        pending: deque[Future[tuple[Tally, float, str]]] = deque()
        sent = tally.games
        try:
            while tally.games < games and not self.cancel.is_set():
                while sent < games and len(pending) < self._count * _TASKS_A_WORKER:
                    end = sent + self._next_size(games - sent)
                    pending.append(self._executor.submit(play_timed, trial, sent, end, *stop))
                    sent = end
                wait([pending[0]], _POLL_SECONDS)
                if pending[0].done():
                    part, seconds, *build = pending.popleft().result()  # 0.1.0 names no build
                    if build != [BUILD]:
                        raise TilelabError(f"a worker {OTHER_BUILD}")
                    self._learn(part.games, seconds)
                    tally += part
                    report(tally)
        finally:
            abandoned.set()
            for future in pending:
                future.cancel()
        return tally

    def _learn(self, games: int, seconds: float) -> None:
        wanted = _THREAD_SECONDS if self._own else _EXECUTOR_SECONDS
        self._games_a_task = games * wanted / max(seconds, 1e-6)
        self._size = max(1, min(int(self._games_a_task), games * _GROWTH))

    def _next_size(self, remaining: int) -> int:
        """Tasks shrink toward the end, so that the workers finish together."""
        share = max(remaining // self._count, int(self._games_a_task / 16), 1)
        return min(self._size, share, remaining)


@contextmanager
def workers_for(
    jobs: int | None, executor: Executor | None, cancel: threading.Event | None
) -> Iterator[Workers]:
    """The caller's executor, which is left open, or else `jobs` threads."""
    cancel = cancel or threading.Event()
    if executor is not None:
        yield Workers(executor, jobs or max(_ASSUMED_WORKERS, processors()), False, cancel)
        return
    count = jobs or processors()
    pool = ThreadPoolExecutor(count, "tilelab")
    try:
        yield Workers(pool, count, True, cancel)
    finally:
        # An abandoned task ends with its current move, which on a huge board can take long.
        pool.shutdown(wait=False)
