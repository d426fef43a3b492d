"""Saving tuned levels, with the comments and layout of the files that they came from."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tilelab._cli.lab.options import is_read
from tilelab._cli.output import tell
from tilelab._cli.saving import check_writable, saving
from tilelab._errors import TilelabError
from tilelab._files import write_atomically
from tilelab._formats import bundled
from tilelab._formats.reading import Entry
from tilelab._formats.rewriting import rewrite
from tilelab._formats.text import decoded, lines_of
from tilelab._formats.writing import format_of, save
from tilelab._level import Level


def _file_of(item: Entry) -> Path:
    name = re.sub(r", line [0-9]+$", "", item.where)
    return (
        bundled.path(name) if name in bundled.names() and not Path(name).is_file() else Path(name)
    )


def _save(level: Level, source: Path, path: Path) -> None:
    if source.suffix.lower() == path.suffix.lower() == ".toml" and source.is_file():
        with source.open("rb") as stream:
            text = decoded("".join(lines_of(stream))).replace("\r\n", "\n")
        if b"\r\n" in source.read_bytes().replace(b"\0", b""):  # UTF-16 too
            text = text.replace("\n", "\r\n")
        write_atomically(path, rewrite(text, level))
    else:
        save(level, path)
    tell(f"Saved {path}.")


def _names_in_folder(sources: list[Path]) -> list[str]:
    """A level keeps its file's name, and is numbered if it shares that with others."""
    names = [
        s.name if s.suffix.lower() in (".toml", ".json") else f"{s.stem}.toml" for s in sources
    ]
    uses, digits = Counter(names), len(str(len(names)))
    return [
        name if uses[name] == 1 else f"{Path(name).stem}-{number:0{digits}}{Path(name).suffix}"
        for number, name in enumerate(names, 1)
    ]


@contextmanager
def saving_tuned(
    out: Path | None, files: list[str], items: list[Entry]
) -> Iterator[Callable[[int, Level], object]]:
    """Give a function that takes each tuned level, with its place among `items`."""
    sources = list(map(_file_of, items))
    if out is None:
        yield lambda at, level: None
    elif out.is_dir() or not out.suffix:
        out.mkdir(exist_ok=True)
        names = _names_in_folder(sources)
        check_writable(out / names[0])
        yield lambda at, level: _save(level, sources[at], out / names[at])
    elif len(items) == 1:
        check_writable(out)
        format_of(out)
        yield lambda at, level: _save(level, sources[at], out)
    else:
        if format_of(out) != "jsonl":
            raise TilelabError(f"{out}: a pack is saved in a folder, or as .jsonl")
        if is_read(out, files):  # its bad levels would be lost
            raise TilelabError(f"{out} is among the levels being read: write it elsewhere")
        with saving(out, several=True) as keep:
            yield lambda at, level: keep(level)
        tell(f"Saved {out}.")
