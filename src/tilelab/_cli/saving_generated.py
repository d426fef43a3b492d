"""Saving each generated level as soon as it is made, so that even a killed run loses none."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from tilelab._cli.output import failures_postponed, tell
from tilelab._cli.saving import check_output, check_writable, unused
from tilelab._errors import TilelabError
from tilelab._files import is_replaceable, write_atomically
from tilelab._formats.file_names import names_folder
from tilelab._formats.saving import content_of
from tilelab._formats.writing import format_of
from tilelab._level import Level
from tilelab._text import counted

Keep = Callable[[Level], None]


def saving_generated(
    out: Path | None, files: Sequence[str], count: int
) -> AbstractContextManager[Keep]:
    """Give a function that takes each of up to `count` levels."""
    if out is None:
        return nullcontext(lambda _: None)
    if names_folder(out):
        return _in_folder(out, count)
    check_output(out, files)
    if format_of(out) != "jsonl" and count > 1:
        raise TilelabError(f"{out}: several levels are saved in a folder, or as .jsonl")
    return _in_file(out, count)


@contextmanager
def _in_folder(folder: Path, count: int) -> Iterator[Keep]:
    paths = [folder / f"level-{n + 1:0{max(2, len(str(count)))}}.toml" for n in range(count)]
    if taken := next(filter(os.path.lexists, paths), None):
        raise TilelabError(f"{taken} would be replaced: move it, or give --out another folder")
    folder.mkdir(exist_ok=True)
    check_writable(paths[0])
    saved = 0

    def keep(level: Level) -> None:
        nonlocal saved
        write_atomically(paths[saved], content_of(level, paths[saved]))
        saved += 1

    with failures_postponed():
        yield keep
        if saved:
            tell(f"Saved {counted(saved, 'level')} to {folder}.")


@contextmanager
def _in_file(path: Path, count: int) -> Iterator[Keep]:
    """An earlier file is replaced only by a whole run. Until then the levels are kept beside it."""
    texts: list[bytes] = []
    is_stream = not is_replaceable(path)
    draft = path if is_stream else unused(path)

    def keep(level: Level) -> None:
        texts.append(content_of(level, path))
        write_atomically(draft, texts[-1] if is_stream else b"".join(texts))

    with failures_postponed():
        yield keep
        if len(texts) == count and draft != path:
            write_atomically(path, b"".join(texts))
            draft.unlink()
        if texts:
            saved = path if len(texts) == count else draft
            tell(f"Saved {counted(len(texts), 'level')} to {saved}.")
