"""Reading a command's levels, and answering each in order, in bounded memory."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from math import prod
from typing import TYPE_CHECKING, Any, TypeVar

import typer

from tilelab._cli import interrupt
from tilelab._cli.options import read_settings
from tilelab._cli.output import counted, emit, tell
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError

if TYPE_CHECKING:
    from tilelab._formats.reading import Entry
    from tilelab._level import Level

R = TypeVar("R")
T = TypeVar("T")

FOUND_FAULT, BAD_LEVEL = 1, 2
#: How far each thread may run ahead of the answer that is due, so one hard level stalls none.
#: It counts small levels; a large one takes the room of several, which bounds memory.
_AHEAD = 256
_CELLS_OF_A_SMALL_LEVEL = 256


def read_items(
    files: Iterable[str], rules: str | None, settings: list[str] | None, empty: str | None
) -> Iterator["Entry"]:
    """Stream the levels of `files`, printing their warnings."""
    from tilelab._formats.reading import read_entries

    options = read_settings(settings)
    for file in files:
        if file == "-" and sys.stdin is None:
            raise TilelabError("standard input is closed")
        source = sys.stdin if file == "-" else file
        for entry in read_entries(source, rules=rules, options=options, empty=empty):
            for warning in entry.warnings:
                tell(f"warning: {warning}")
            yield entry


def look_ahead(items: Iterator["Entry"]) -> tuple[Iterator["Entry"], bool]:
    """The same items, and whether there are several. It waits for the second one."""
    first = list(islice(items, 2))
    return chain(first, items), len(first) > 1


def read_one(
    file: str, rules: str | None, settings: list[str] | None, empty: str | None
) -> "Level":
    """The level of a file that must hold just one."""
    items, several = look_ahead(read_items([file], rules, settings, empty))
    item = next(items)
    if item.level is None:
        raise TilelabError(item.error)
    if several:
        raise TilelabError(f"{file} holds several levels, and this takes one")
    return item.level


@dataclass(frozen=True, slots=True)
class _Refusal:
    message: str


class _Intake:
    """Hands on items until Ctrl-C. Reading may wait for ever, as on a person who is typing."""

    def __init__(self, items: Iterator["Entry"]) -> None:
        self._items = items
        self.waiting = False

    def __iter__(self) -> Iterator["Entry"]:
        while not interrupt.requested.is_set():
            self.waiting = True
            try:
                with interrupt.deferred(False):
                    item = next(self._items)
            except (StopIteration, KeyboardInterrupt):
                return
            finally:
                self.waiting = False
            yield item


def _weight(item: "Entry") -> int:
    return 1 if item.level is None else 1 + prod(item.level.shape) // _CELLS_OF_A_SMALL_LEVEL


def _on_threads(
    answer: Callable[["Entry"], R],
    glance: Callable[["Entry"], R | None],
    items: Iterator["Entry"],
    jobs: int,
) -> Iterator[tuple["Entry", R]]:
    """Like `map`, on threads. After Ctrl-C it ends with the last item that had been started."""

    def begin(item: "Entry") -> Future[R]:
        if (result := glance(item)) is None:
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
    items: Iterator["Entry"],
    work: Callable[["Level"], R],
    *,
    as_json: bool,
    data: Callable[[R], dict[str, Any]],
    show: Callable[[str, R], None],
    faulty: Callable[[R], bool] = lambda _: False,
    jobs: int = 1,
    quick: Callable[["Level"], R | None] = lambda _: None,
    detail: Callable[[], str] = lambda: "",
    winds_up: bool = False,
) -> None:
    """Do `work` on each level, on `jobs` threads, and print the results in input order.

    A result is printed as `data(result)` under --json, and else by `show(where, result)`. A level
    that cannot be read, or whose work raises a `TilelabError`, gives an error in its place and
    status 2; else a `faulty` result gives status 1. `detail` adds to the progress line.
    `winds_up` says that `work` watches `interrupt.requested`, and returns the best that it has.
    `quick` may answer a level in place of `work`, where that is cheaper than a thread.
    """
    done = status = 0

    def attempt(way: Callable[["Level"], T], item: "Entry") -> T | _Refusal:
        if item.level is None:
            return _Refusal(str(item.error))
        try:
            return way(item.level)
        except TilelabError as error:
            return _Refusal(f"{item.where}: {error}")

    def progress() -> str:
        if intake.waiting:
            return ""
        parts = [f"{counted(done, 'level')} done" if done else "", detail()]
        return "; ".join(filter(None, parts)) or "Working"

    intake = _Intake(items)
    items = iter(intake)
    answers: Iterator[tuple[Entry, R | _Refusal]] = ((i, attempt(work, i)) for i in items)
    if jobs > 1:
        answers = _on_threads(lambda i: attempt(work, i), lambda i: attempt(quick, i), items, jobs)
    with status_line.progress(progress), interrupt.deferred(winds_up):
        for item, result in answers:
            done += 1
            if isinstance(result, _Refusal):
                status = BAD_LEVEL
                if as_json:
                    emit({"error": result.message})
                tell(f"error: {result.message}")
                continue
            if as_json:
                emit(data(result))
            else:
                show(item.where, result)
            if faulty(result):
                status = max(status, FOUND_FAULT)
    if status:
        raise typer.Exit(status)
