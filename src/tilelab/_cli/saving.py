"""The files that --out and --gif name."""

import errno
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import typer

from tilelab._errors import TilelabError
from tilelab._files import atomic_writer
from tilelab._formats.writing import dumps, format_of, save
from tilelab._level import Level


def check_writable(path: Path) -> None:
    """Refuse now what would fail only after the work is done."""
    if path.is_dir():
        problem = errno.EISDIR
    elif not path.parent.is_dir():
        problem = errno.ENOENT
    elif not os.access(path if path.exists() else path.parent, os.W_OK):
        problem = errno.EACCES
    else:
        return
    raise OSError(problem, os.strerror(problem), str(path))


def _publish(spool: IO[bytes], path: Path) -> None:
    if spool.tell():
        spool.seek(0)
        with atomic_writer(path) as stream:
            shutil.copyfileobj(spool, stream)


@contextmanager
def saving(path: Path | None, several: bool) -> Iterator[Callable[[Level], object]]:
    """Give a function that takes each level for `path`. Without any, `path` is left alone."""
    if path is None:
        yield lambda level: None
        return
    check_writable(path)
    if format_of(path) != "jsonl" and several:
        raise TilelabError(f"{path}: several levels are saved as .jsonl")
    if not several:
        yield lambda level: save(level, path)
        return
    # A file with no name leaves nothing behind, however the process ends.
    with TemporaryFile() as spool:
        try:
            yield lambda level: spool.write(dumps(level, "jsonl").encode())
        except typer.Exit:  # the batch ran to its end, though some of its levels were bad
            _publish(spool, path)
            raise
        _publish(spool, path)
