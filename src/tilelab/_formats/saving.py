"""Saving a level in the format that a path's suffix names."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from tilelab._errors import LevelError
from tilelab._files import real_path, write_atomically
from tilelab._formats.adapters import Format
from tilelab._formats.reading import Entry
from tilelab._formats.rewriting import is_editable, rewrite
from tilelab._formats.text import MAX_BYTES, MAX_MB
from tilelab._formats.writing import FORMATS, format_of, text_of
from tilelab._formats.writing_back import save_adapted
from tilelab._level import Level
from tilelab._level.field_errors import at


def encoder(path: Path, origin: Entry, source: Path) -> Callable[[Level], bytes]:
    """What a level that comes from `origin`, an entry of the file `source`, becomes in `path`.

    A file that keeps its format keeps its comments and layout, and a map its scenery. Other JSON
    keeps its wrapper.
    """
    format, is_adapted = format_of(path), origin.place is not None
    is_alike = source.suffix.lower() == path.suffix.lower() and source.is_file() and not is_adapted
    if format not in FORMATS:
        from tilelab._formats.tiled.writing import map_bytes

        return lambda level: map_bytes(level, path, source if is_alike else None)
    in_place = is_alike and real_path(source) == real_path(path)
    if is_alike and (in_place or format != "jsonl"):  # a batch is not read again for each line
        text = source.read_bytes().decode(origin.encoding or "utf-8").rstrip("\x1a")
        if is_editable(text, source.name):
            # A level changed in place keeps its `extends`. A copy or a record stands alone.
            folder = source.parent if in_place else None
            return lambda level: rewrite(
                text, level, None if level.moves else folder, source.name
            ).encode()
    # Half a surrogate pair in a wrapper is written as JSON spells it.
    return lambda level: text_of(level.to_dict(), format, origin.wrapper).encode(
        errors="backslashreplace"
    )


def loadable(data: bytes, path: Path) -> bytes:
    if len(data) > MAX_BYTES:
        problem = f"a level has at most {MAX_MB} MB, so this one would not load again"
        raise LevelError(at(str(path), problem))
    return data


def content_of(level: Level, path: Path) -> bytes:
    """A new file of one level."""
    return loadable(encoder(path, Entry(""), Path())(level), path)


def save(
    level: Level | Iterable[Level], path: str | os.PathLike[str], *, format: Format | None = None
) -> None:
    """Write a level as TOML, JSON, one JSON line or a Tiled map, by the path's suffix.

    With `format`, an adapter writes the game's own file, which may take a list of levels. The file
    is replaced whole or not at all.
    """
    if format is not None:
        save_adapted([level] if isinstance(level, Level) else list(level), Path(path), format)
    elif isinstance(level, Level):
        write_atomically(path, content_of(level, Path(path)))
    else:
        raise TypeError("save takes a Level and then a path; for a game, save game.record()")
