"""Writing files so that a crash, a full disk or Ctrl-C never leaves half of one."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def atomic_writer(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Give a stream whose bytes replace `path` only if the block ends normally."""
    given = Path(path)
    if given.exists() and not given.is_file():  # a device or a pipe cannot be replaced
        with given.open("wb") as stream:
            yield stream
        return
    target = given.resolve()
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(given)
        raise
    finally:
        if draft.exists():
            draft.unlink()


def write_atomically(path: str | os.PathLike[str], data: bytes | str) -> None:
    """Replace `path` with `data`; text is written as UTF-8."""
    with atomic_writer(path) as stream:
        stream.write(data.encode() if isinstance(data, str) else data)
