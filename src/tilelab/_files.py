"""Writing files so that a crash, a full disk or Ctrl-C never leaves half of one."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_drafts: set[Path] = set()


def real_path(path: Path) -> Path:
    """Where links lead. Unlike `Path.resolve`, it leaves a loop of them to fail as an `OSError`."""
    return Path(os.path.realpath(path))


def is_replaceable(path: Path) -> bool:
    """False for a device or a pipe, which can only be written to.

    It looks only once, since another writer may create the file between two looks.
    """
    try:
        return stat.S_ISREG(path.stat().st_mode)
    except OSError:  # it is not there yet, or writing will say what is wrong
        return True


@contextmanager
def blamed_on(path: Path) -> Iterator[None]:
    """Make an `OSError` name the user's file: a full disk names none, and a draft means nothing."""
    try:
        yield
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None


@contextmanager
def atomic_writer(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Give a stream whose bytes replace `path` only if the block ends normally."""
    given = Path(path)
    if not is_replaceable(given):
        with blamed_on(given), given.open("wb") as stream:
            yield stream
        return
    target = real_path(given)
    draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.tmp")
    _drafts.add(draft)
    try:
        with blamed_on(given):
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
    finally:
        _discard(draft)


def _discard(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()
    _drafts.discard(draft)


def discard_drafts() -> None:
    """Remove the files that are half written, for a process that is about to end abruptly."""
    for draft in list(_drafts):
        _discard(draft)


def write_atomically(path: str | os.PathLike[str], data: bytes | str) -> None:
    """Replace `path` with `data`; text is written as UTF-8."""
    with atomic_writer(path) as stream:
        stream.write(data.encode() if isinstance(data, str) else data)
