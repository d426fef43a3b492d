"""The files that commands write: refused before the work, and replaced whole after it."""

import errno
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from tilelab._cli import interrupt
from tilelab._cli.inputs import is_read
from tilelab._cli.output import failures_postponed, tell
from tilelab._errors import TilelabError
from tilelab._files import atomic_writer, blamed_on, descriptor_of, is_replaceable, real_path
from tilelab._formats.file_names import file_of, numbered
from tilelab._formats.reading import Entry
from tilelab._formats.saving import encoder
from tilelab._formats.writing import format_of
from tilelab._level import Level
from tilelab._text import counted


def check_writable(path: Path) -> None:
    """Refuse now what would fail only after the work is done."""
    if (number := descriptor_of(path)) is not None:
        with blamed_on(path):
            if not os.get_inheritable(number):  # the shell did not open it: this process did
                raise OSError(errno.EBADF, os.strerror(errno.EBADF))
            os.write(number, b"")
        return
    folder = real_path(path).parent
    needed = [path] * path.exists() + [folder] * is_replaceable(path)
    if path.is_dir():
        problem = errno.EISDIR
    elif is_replaceable(path) and not folder.is_dir():
        problem = errno.ENOENT
    elif not all(os.access(place, os.W_OK) for place in needed):
        problem = errno.EACCES
    else:
        return
    raise OSError(problem, os.strerror(problem), str(path))


def check_not_read(path: Path, files: Sequence[str]) -> None:
    if is_read(path, files):
        raise TilelabError(f"{path} is being read, or is in a folder that is: write elsewhere")


def check_output(path: Path, files: Sequence[str]) -> None:
    check_writable(path)
    check_not_read(path, files)


def check_keeps_game(path: Path | None, files: Sequence[str], level: Level, resume: bool) -> None:
    """Refuse to play a record from its start, if the result is to replace it."""
    if level.moves and not resume and path and path.exists() and is_read(path, files):
        raise TilelabError(
            f"saving would replace the moves in {path}: give --resume, or another name"
        )


def unused(path: Path) -> Path:
    """`path`, numbered if that name is taken."""
    return next(name for name in numbered(path) if not os.path.lexists(name))


def destination(path: Path) -> Path:
    """Where a result for `path` goes: work that Ctrl-C cut short replaces no earlier work."""
    return unused(path) if interrupt.requested.is_set() and is_replaceable(path) else path


class Spool(ExitStack):
    """Gathers a file's text in a file with no name, which no way of ending leaves behind."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        with blamed_on(path):
            folder = real_path(path).parent if is_replaceable(path) else None
            self._stream = TemporaryFile(dir=folder)  # noqa: SIM115
        self.callback(self._close)

    def _close(self) -> None:
        with suppress(OSError):  # it repeats a write that has failed
            self._stream.close()

    def write(self, data: bytes) -> None:
        with blamed_on(self._path):
            self._stream.write(data)

    def publish(self) -> Path:
        """Write the file, and say where."""
        path = destination(self._path)
        with interrupt.deferred(), atomic_writer(path) as stream:
            self._stream.seek(0)
            shutil.copyfileobj(self._stream, stream)
        return path


def encoder_for(path: Path, origin: Entry, files: Sequence[str] = ()) -> Callable[[Level], bytes]:
    """What a level that comes from `origin`, an entry of `files`, becomes in `path`."""
    if origin.place is not None and is_read(path, [str(file_of(origin.where))]):
        raise TilelabError(f"{path} is the game's own file, and this is saved in tilelab's format")
    source = path if "-" in files and is_read(path, ["-"]) else file_of(origin.where)
    return encoder(path, origin, source)


@contextmanager
def saving(
    path: Path | None, files: Sequence[str], several: bool
) -> Iterator[Callable[[Level, Entry], None]]:
    """Give a function that takes each level, with its origin. Without any, `path` is left alone."""
    if path is None:
        yield lambda level, origin: None
        return
    check_writable(path)
    if format_of(path) != "jsonl" and several:
        raise TilelabError(f"{path}: several levels are saved as .jsonl")
    if several:  # the bad levels of a batch, and those that Ctrl-C cuts off, would be lost
        check_not_read(path, files)
    kept = 0

    def keep(level: Level, origin: Entry) -> None:
        nonlocal kept
        spool.write(encoder_for(path, origin, files)(level))
        kept += 1

    with failures_postponed(), Spool(path) as spool:
        yield keep
        if kept:
            saved = spool.publish()
            tell(f"Saved {counted(kept, 'level')} to {saved}." if several else f"Saved {saved}.")
