"""Telling the user why a first run is slow."""

from collections.abc import Iterator
from contextlib import contextmanager

from tilelab._cli.status import status_line


@contextmanager
def announced() -> Iterator[None]:
    """Within this block or command, the status line shows each compilation. It loads Numba."""
    from tilelab._core.jit import announcing

    with announcing(status_line.compilation):
        yield
