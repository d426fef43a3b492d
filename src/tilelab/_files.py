"""Writing files so that a crash, a full disk or Ctrl-C never leaves half of one."""

import errno
import os
import re
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

#: Where /dev/stdout, /dev/fd/3 and their like lead: on macOS and BSD, and on Linux.
_DESCRIPTOR = re.compile(
    r"(?:/dev|/proc/(?P<process>[0-9]+)(?:/task/[0-9]+)?)/fd/(?P<number>[0-9]{1,9})"
)
_MOST_LINKS = 40

_temporary_files: set[Path] = set()


def real_path(path: Path) -> Path:
    """Where links lead. Unlike `Path.resolve`, it leaves a loop of them to fail as an `OSError`."""
    return Path(os.path.realpath(path))


def _as_descriptor(path: Path) -> re.Match[str] | None:
    """Follows links one at a time, since the last would lead on to the descriptor's file."""
    with suppress(OSError):  # it is no link
        for _ in range(_MOST_LINKS):
            path = real_path(path.parent) / path.name
            if found := _DESCRIPTOR.fullmatch(str(path)):
                return found
            path = path.parent / path.readlink()
    return None


def descriptor_of(path: Path) -> int | None:
    """The file descriptor of this process that `path` stands for, as 1 for /dev/stdout."""
    found = _as_descriptor(path)
    if found and found["process"] in (None, real_path(Path("/proc/self")).name):
        return int(found["number"])
    return None


def is_replaceable(path: Path) -> bool:
    """False for a device, a pipe or a file descriptor, which can only be written to.

    It looks only once, since another writer may create the file between two looks.
    """
    if _as_descriptor(path):
        return False
    try:
        return stat.S_ISREG(path.stat().st_mode)
    except OSError:  # it is not there yet, or writing will say what is wrong
        return True


@contextmanager
def blamed_on(path: Path) -> Iterator[None]:
    """Make an `OSError` name the user's file, where it would name a temporary file or none."""
    try:
        yield
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None


def _continued(path: Path) -> BinaryIO:
    """A descriptor is shared, not opened anew, so that what is printed there later follows on."""
    number = descriptor_of(path)
    return path.open("ab") if number is None else os.fdopen(number, "wb", closefd=False)


@contextmanager
def atomic_writer(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Give a stream whose bytes replace `path` only if the block ends normally.

    What cannot be replaced is written to, after all that it holds.
    """
    given = Path(path)
    if not is_replaceable(given):
        with blamed_on(given), _continued(given) as stream:
            yield stream
        return
    target = real_path(given)
    temporary = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.tmp")
    _temporary_files.add(temporary)
    try:
        with blamed_on(given):
            with temporary.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, temporary)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            temporary.replace(target)
    finally:
        _discard(temporary)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other runs from `path`, or fail at once. The system frees the lock of a killed run."""
    from filelock import FileLock, Timeout

    target = real_path(path)  # it may be replaced meanwhile, so a file beside it bears the lock
    marker = target.with_name(f".{target.name}.lock")
    lock = FileLock(marker, blocking=False)
    with blamed_on(path):
        try:
            lock.acquire()
        except Timeout:
            raise OSError(errno.EBUSY, "another run is writing this file") from None
    _temporary_files.add(marker)
    try:
        yield
    finally:
        _discard(marker)  # first, or it might be the next run's
        lock.release()


def _discard(temporary: Path) -> None:
    with suppress(OSError):
        temporary.unlink()
    _temporary_files.discard(temporary)


def remove_temporary_files() -> None:
    """Remove half-written files and locks, for a process that is about to end abruptly."""
    for temporary in list(_temporary_files):
        _discard(temporary)


def write_atomically(path: str | os.PathLike[str], data: bytes | str) -> None:
    """Replace `path` with `data`; text is written as UTF-8."""
    with atomic_writer(path) as stream:
        stream.write(data.encode() if isinstance(data, str) else data)
