"""Compiling side by side. Numba compiles one kernel at a time, so this takes other processes.

They only fill the cache. If one fails, its kernels are compiled here, where they are needed.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from tempfile import TemporaryFile
from typing import Any

from tilelab._core.cache import awaited

#: Within `side_by_side`, the processes that it has started.
_started: list[subprocess.Popen[bytes]] | None = None


def processors() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def start(work: Callable[[], object]) -> subprocess.Popen[bytes]:
    """Run something that pickles in a silent process, which imports what this one would."""
    with TemporaryFile() as orders:
        pickle.dump(work, orders)
        orders.seek(0)
        code = "import gc, pickle, sys; gc.disable(); pickle.load(sys.stdin.buffer)()"
        return subprocess.Popen(
            [sys.executable, "-P", "-c", code],
            stdin=orders,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        )


def stop(processes: Sequence[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.kill()
        process.wait()


@contextmanager
def side_by_side() -> Iterator[None]:
    """Let `compile_ahead` start processes, which a library must not do unasked."""
    global _started
    started = _started = []
    try:
        yield
    finally:
        _started = None
        stop(started)


def _compile(module: str, name: str, arguments: tuple[Any, ...]) -> None:
    getattr(import_module(module), name).compile(arguments)


def compile_ahead(entry_point: Any, arguments: tuple[Any, ...]) -> None:
    """Start on an entry that takes long to compile, if it is not cached and a processor is free."""
    if _started is None or arguments in entry_point.overloads:
        return
    busy = 1 + sum(process.poll() is None for process in _started)
    if busy < processors() and (path := entry_point._cache.vacancy(arguments)):
        work = partial(_compile, entry_point.__module__, entry_point.__name__, arguments)
        _started.append(process := start(work))
        awaited[path] = process
