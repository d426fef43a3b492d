"""--scheduler: a Dask cluster in place of threads."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, TypeVar

from tilelab._cli.output import tell
from tilelab._errors import TilelabError
from tilelab._extras import require_extra
from tilelab._lab.build import BUILD, OTHER_BUILD

R = TypeVar("R")

#: Calls `playtest` or `tune` with the arguments that say where its games are played.
Runner = Callable[[Callable[..., R]], R]

_CONNECT_SECONDS = 5
_WATCH_SECONDS = 1.0


@contextmanager
def _failures_explained() -> Iterator[None]:
    try:
        yield
    except TilelabError:
        raise
    except Exception as error:  # a cluster can fail in ways that share no narrower class
        raise TilelabError(
            f"the cluster failed ({type(error).__name__}: {error}); its scheduler and workers "
            "must be running, with this version of tilelab installed"
        ) from None


def _check_builds(client: Any) -> None:
    """Refuse before the work. A worker that joins later is found out by its first result."""

    def build() -> str | None:  # a local function is sent whole, so it runs without tilelab too
        try:
            return str(import_module("tilelab._lab.build").BUILD)
        except ImportError:
            return None

    for worker, found in sorted(client.run(build, on_error="ignore").items()):
        if found != BUILD:
            raise TilelabError(f"the worker at {worker} {OTHER_BUILD}")


def _watch(client: Any, address: str, has_workers: bool, over: threading.Event) -> None:
    """Dask waits for ever for a worker, in silence."""
    with suppress(Exception):  # the work itself reports a scheduler that has gone
        while not over.wait(_WATCH_SECONDS):
            before, has_workers = has_workers, bool(client.nthreads())
            if before and not has_workers:
                tell(f"warning: the last worker has left {address}; waiting for another to join.")
            elif has_workers and not before:
                tell(f"A worker has joined {address}.")


@contextmanager
def runner_for(address: str | None, jobs: int | None) -> Iterator[Runner[Any]]:
    if address is None:
        yield lambda work: work(jobs=jobs)
        return
    require_extra("dask", "distributed")
    distributed = import_module("distributed")

    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TilelabError(f"cannot reach a Dask scheduler at {address}: {error}") from None

    def run(work: Callable[..., R]) -> R:
        with _failures_explained():
            threads = sum(client.nthreads().values())
            return work(executor=client.get_executor(pure=False), jobs=jobs or threads or None)

    over = threading.Event()
    try:
        with _failures_explained():
            if not (has_workers := bool(client.nthreads())):
                tell(f"Waiting for a worker to join {address}.")
            _check_builds(client)
        threading.Thread(
            target=_watch, args=(client, address, has_workers, over), daemon=True
        ).start()
        yield run
    finally:
        over.set()
        with suppress(OSError):
            client.close(timeout=_CONNECT_SECONDS)
