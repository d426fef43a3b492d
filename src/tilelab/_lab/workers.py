"""Sharing a trial's games out among threads, or the workers of any executor."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from threading import Event
from typing import Any, Self, TypeVar

from tilelab._core.ahead import processors
from tilelab._engine.budget import MAX_JOBS
from tilelab._errors import TilelabError
from tilelab._lab.arguments import read_count
from tilelab._lab.build import BUILD, OTHER_BUILD
from tilelab._lab.tally import Tally
from tilelab._lab.trial import Bot, Series, Summable, Trial, play_timed
from tilelab._level import Level
from tilelab._search.playouts import BatchBot

T = TypeVar("T", bound=Summable)

#: How long a task should take. Sending one to a cluster costs some 20 ms.
_THREAD_SECONDS, _EXECUTOR_SECONDS = 0.2, 1.0
_POLL_SECONDS = 0.05
#: Tasks are added up in order, so more must be out than there are workers.
_TASKS_A_WORKER = 3
_FIRST_SIZE, _GROWTH = 2, 32
#: How many workers an executor is taken to have, if `jobs` does not say.
_ASSUMED_WORKERS = 8


class Workers:
    """Where games are played. The sizes of its tasks follow the clock; its results do not."""

    def __init__(self, jobs: Any, executor: Any, bots: list[Bot], cancel: Event | None) -> None:
        """On the caller's executor, which is left open, or else on `jobs` threads."""
        self._own, self.cancel = executor is None, cancel or Event()
        if self._own:
            # A function holds the interpreter's lock, and may not expect calls from two threads.
            usual = 1 if any(map(callable, bots)) else processors()
            self._count = read_count("jobs", jobs, MAX_JOBS) or usual
        elif isinstance(executor, Executor):
            self._count = read_count("jobs", jobs) or max(_ASSUMED_WORKERS, processors())
        else:
            raise TypeError(
                "executor takes a concurrent.futures.Executor; for Dask, client.get_executor()"
            )
        self._executor = ThreadPoolExecutor(self._count, "tilelab") if self._own else executor
        self._size, self._games_a_task = _FIRST_SIZE, 0.0
        self._least = max((bot.batch_size for bot in bots if isinstance(bot, BatchBot)), default=1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._own:  # an abandoned task ends with its move, which on a huge board can take long
            self._executor.shutdown(wait=False)

    def prepare(self, trial: Series[Summable]) -> None:
        """Compile what the trial needs, if it is to be played in this process."""
        if self._own:
            trial.play(0, 0)

    def extend(self, trial: Series[T], tally: T, games: int, report: Callable[[T], None]) -> T:
        """Add to the tally of a trial's first games until it has `games`, or the run is cancelled.

        Every tally that is reported or returned is of games 0, 1, 2, ... with none left out, so
        stopping early does not favour the games that end soon.
        """
        if not tally.games:
            self._size, self._games_a_task = _FIRST_SIZE, 0.0
        abandoned = Event()
        stop = (abandoned.is_set,) if self._own else ()  # an event cannot leave its process
        pending: deque[Future[tuple[T, float, str]]] = deque()
        sent, wanted = tally.games, _THREAD_SECONDS if self._own else _EXECUTOR_SECONDS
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
                    self._games_a_task = part.games * wanted / max(seconds, 1e-6)
                    self._size = max(1, min(int(self._games_a_task), part.games * _GROWTH))
                    tally += part
                    report(tally)
        finally:
            abandoned.set()
            for future in pending:
                future.cancel()
        return tally

    def play(
        self, level: Level, bot: Bot, seed: int, games: int, tally: Tally | None = None
    ) -> Tally:
        """The first `games` games, of which `tally` has some already, or `CancelledError`."""
        self.prepare(trial := Trial(level, bot, seed, overtime=False))
        tally = self.extend(trial, tally or Tally(), games, lambda _: None)
        if tally.games < games:
            raise CancelledError
        return tally

    def _next_size(self, remaining: int) -> int:
        """Tasks shrink toward the end, so that the workers finish together."""
        share = max(remaining // self._count, int(self._games_a_task / 16), 1)
        return min(max(min(self._size, share), self._least), remaining)
