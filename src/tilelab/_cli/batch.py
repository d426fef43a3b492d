"""Answering a command's levels in order, in bounded memory."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import takewhile
from math import prod
from operator import methodcaller
from time import perf_counter
from typing import Any, Generic, TypeVar

from tilelab._cli import exits, interrupt
from tilelab._cli.output import emit, tell
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._formats.reading import Entry
from tilelab._level import Level
from tilelab._text import counted

R = TypeVar("R")
T = TypeVar("T")
#: Takes some levels, and returns work for a thread. That returns an answer or None for each.
Quick = Callable[[list[Level | None]], Callable[[], Iterable[R | None]]]

#: How far each thread may run ahead of the answer that is due, so one hard level stalls none.
#: It counts small levels; a large one takes the room of several, which bounds memory.
_AHEAD = 256
_CELLS_OF_A_SMALL_LEVEL = 256
#: Quick answers are sought for so many small levels at a time, or as many as are read this soon.
_CHUNK, _CHUNK_SECONDS, _MOST_CHUNKS = 96, 0.02, 8
#: How long a thread that has ended a search waits for the interpreter. Python's own is 5 ms.
_SWITCH_SECONDS = 0.0002


@dataclass
class _Chunk(Generic[R]):
    items: list[Entry]
    search: Callable[[], Iterable[R | None]]
    answers: Future[Iterable[R | None]]


def _weight(item: Entry) -> int:
    return 1 if item.level is None else 1 + prod(item.level.shape) // _CELLS_OF_A_SMALL_LEVEL


def _chunks(items: Iterator[Entry]) -> Iterator[list[Entry]]:
    for first in items:
        chunk, room, due = [first], _CHUNK - _weight(first), perf_counter() + _CHUNK_SECONDS
        while room > 0 and perf_counter() < due and (item := next(items, None)):
            chunk.append(item)
            room -= _weight(item)
        yield chunk


def _with_quick_answers(
    quick: Quick[R], items: Iterator[Entry], jobs: int
) -> Iterator[tuple[Entry, R | None]]:
    """This thread is one of the `jobs`. It reads and prints, and searches rather than wait."""
    if jobs == 1:
        for chunk in _chunks(items):
            yield from zip(chunk, quick([item.level for item in chunk])(), strict=True)
        return
    pending: deque[_Chunk[R]] = deque()

    def oldest() -> Iterator[tuple[Entry, R | None]]:
        for later in reversed(pending):
            if not pending[0].answers.done() and later.answers.cancel():
                later.answers = Future()
                later.answers.set_result(later.search())
        due = pending.popleft()
        return zip(due.items, due.answers.result(), strict=True)

    pool, usual = ThreadPoolExecutor(jobs - 1), sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        for chunk in _chunks(items):
            search = quick([item.level for item in chunk])
            pending.append(_Chunk(chunk, search, pool.submit(search)))
            if len(pending) > _MOST_CHUNKS or pending[0].answers.done():
                yield from oldest()
        while pending:
            yield from oldest()
    finally:
        sys.setswitchinterval(usual)
        pool.shutdown(cancel_futures=True)


def _on_threads(
    answer: Callable[[Entry], R], items: Iterator[tuple[Entry, R | None]], jobs: int
) -> Iterator[tuple[Entry, R]]:
    """Answer those that have no answer yet. After Ctrl-C it ends with the last one started."""
    pending: deque[tuple[Entry, R | Future[R]]] = deque()
    pool, room = ThreadPoolExecutor(jobs), jobs * _AHEAD
    try:
        while True:
            while room > 0 and not interrupt.requested.is_set() and (due := next(items, None)):
                item, known = due
                pending.append((item, pool.submit(answer, item) if known is None else known))
                room -= _weight(item)
                if not isinstance(pending[0][1], Future):
                    break
            if interrupt.requested.is_set():
                pool.shutdown(wait=False, cancel_futures=True)
            if not pending:
                return
            item, result = pending.popleft()
            if isinstance(result, Future) and result.cancelled():
                return
            room += _weight(item)
            yield item, result.result() if isinstance(result, Future) else result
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
    quick: Quick[R] | None = None,
    interruptible: bool = False,
) -> int:
    """Do `work` on each level, print the results in input order, and return the exit status.

    A result is printed as `data(result)` under --json, and else by `show(where, result)`. Only
    then does it go to `keep`, so that a full disk does not cost the answer. A level that cannot
    be read, or whose work raises a `TilelabError`, gives an error in its place and status 2;
    else a `faulty` result gives status 1.
    An `interruptible` `work` watches `interrupt.requested`, and returns the best that it has.
    `quick` may answer easy levels in place of `work`. It reads ahead, as several `jobs` do.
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
    known = _with_quick_answers(quick, items, jobs) if quick else ((item, None) for item in items)
    answers: Iterator[tuple[Entry, R | TilelabError]]
    if jobs > 1:
        answers = _on_threads(lambda item: attempt(work, item), known, jobs)
    else:
        known = takewhile(lambda _: not (quick and interrupt.requested.is_set()), known)
        answers = ((item, attempt(work, item) if found is None else found) for item, found in known)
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
