"""Answering a command's levels in order, in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from math import prod
from operator import methodcaller
from typing import Any, TypeVar

from tilelab._cli import exits, interrupt
from tilelab._cli.output import counted, emit, tell
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._formats.reading import Entry
from tilelab._level import Level

R = TypeVar("R")
T = TypeVar("T")

#: How far each thread may run ahead of the answer that is due, so one hard level stalls none.
#: It counts small levels; a large one takes the room of several, which bounds memory.
_AHEAD = 256
_CELLS_OF_A_SMALL_LEVEL = 256


def _weight(item: Entry) -> int:
    return 1 if item.level is None else 1 + prod(item.level.shape) // _CELLS_OF_A_SMALL_LEVEL


def _on_threads(
    answer: Callable[[Entry], R],
    quick: Callable[[Entry], R | None],
    items: Iterator[Entry],
    jobs: int,
) -> Iterator[tuple[Entry, R]]:
    """Like `map`, on threads. After Ctrl-C it ends with the last item that had been started."""

    def begin(item: Entry) -> Future[R]:
        if (result := quick(item)) is None:
            return pool.submit(answer, item)
        finished: Future[R] = Future()
        finished.set_result(result)
        return finished

    pending: deque[tuple[Entry, Future[R]]] = deque()
    pool, room = ThreadPoolExecutor(jobs), jobs * _AHEAD
    try:
        while True:
            while room > 0 and (item := next(items, None)) is not None:
                pending.append((item, begin(item)))
                room -= _weight(item)
            if interrupt.requested.is_set():
                pool.shutdown(wait=False, cancel_futures=True)
            if not pending or pending[0][1].cancelled():
                return
            item, future = pending.popleft()
            room += _weight(item)
            yield item, future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def run_batch(
    items: Iterator[Entry],
    work: Callable[[Level], R],
    show: Callable[[str, R], None],
    as_json: bool,
    *,
    data: Callable[[R], dict[str, Any]] = methodcaller("to_dict"),
    keep: Callable[[R, Entry], object] = lambda *_: None,
    faulty: Callable[[R], bool] = lambda _: False,
    jobs: int = 1,
    quick: Callable[[Level], R | None] = lambda _: None,
    interruptible: bool = False,
) -> int:
    """Do `work` on each level, print the results in input order, and return the exit status.

    A result is printed as `data(result)` under --json, and else by `show(where, result)`. Only
    then does it go to `keep`, so that a full disk does not cost the answer. A level that cannot
    be read, or whose work raises a `TilelabError`, gives an error in its place and status 2;
    else a `faulty` result gives status 1.
    An `interruptible` `work` watches `interrupt.requested`, and returns the best that it has.
    `quick` may answer a level in place of `work`, where that is cheaper than using a thread.
    """
    done = status = 0
    waiting = False

    def until_interrupted(items: Iterator[Entry]) -> Iterator[Entry]:
        """Reading may wait for ever, as on a person who is typing."""
        nonlocal waiting
        while not interrupt.requested.is_set():
            waiting = True
            try:
                with interrupt.deferred(False):
                    item = next(items)
            except (StopIteration, KeyboardInterrupt):
                return
            finally:
                waiting = False
            yield item

    def attempt(way: Callable[[Level], T], item: Entry) -> T | TilelabError:
        if item.level is None:
            return TilelabError(item.error)
        try:
            return way(item.level)
        except TilelabError as error:
            return TilelabError(f"{item.where}: {error}")

    def progress() -> str:
        if waiting:
            return ""
        parts = [f"{counted(done, 'level')} done" if done else "", status_line.detail]
        return "; ".join(filter(None, parts)) or "Working"

    items = until_interrupted(items)
    answers: Iterator[tuple[Entry, R | TilelabError]] = ((i, attempt(work, i)) for i in items)
    if jobs > 1:
        answers = _on_threads(lambda i: attempt(work, i), lambda i: attempt(quick, i), items, jobs)
    with status_line.progress(progress), interrupt.deferred(interruptible):
        for item, result in answers:
            done += 1
            if isinstance(result, TilelabError):
                status = exits.FAILED
                if as_json:
                    emit({"error": str(result)})
                tell(f"error: {result}")
                continue
            if as_json:
                emit(data(result))
            else:
                show(item.where, result)
            keep(result, item)
            if faulty(result):
                status = max(status, exits.FOUND_FAULT)
    return status
