"""--scheduler: a Dask cluster in place of threads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, TypeVar

from tilelab._cli.output import tell
from tilelab._errors import TilelabError
from tilelab._extras import require_extra

R = TypeVar("R")

#: Calls `playtest` or `tune` with the arguments that say where its games are played.
Runner = Callable[[Callable[..., R]], R]

_CONNECT_SECONDS = 5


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
        try:
            if not (threads := sum(client.nthreads().values())):
                tell(f"Waiting for a worker to join {address}.")
            return work(executor=client.get_executor(pure=False), jobs=jobs or threads or None)
        except TilelabError:
            raise
        except Exception as error:  # a cluster can fail in ways that share no narrower class
            raise TilelabError(
                f"the cluster failed ({type(error).__name__}: {error}); its scheduler and workers "
                "must be running, with this version of tilelab installed"
            ) from None

    try:
        yield run
    finally:
        with suppress(OSError):
            client.close(timeout=_CONNECT_SECONDS)
