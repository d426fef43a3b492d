"""Making the new bytes of a game's own file, and proving that they hold the levels meant."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tilelab._errors import LevelError
from tilelab._files import write_atomically
from tilelab._formats.adapters import Adapter, Format, adapter_for
from tilelab._formats.merging import merged, saved_like
from tilelab._formats.reading import read_entries
from tilelab._formats.sources import Source, decoded
from tilelab._level import Level
from tilelab._level.cells import RANDOM
from tilelab._level.model import resolved

#: How many folders above a file's own an adapter can still reach from the file's copy.
_FOLDERS_ABOVE = 2
#: A game's file need not hold these, and an adapter may derive them from what was changed.
_LABELS = dict.fromkeys(("name", "meta", "seed", "version"))


def check_writes(adapter: Adapter) -> None:
    if not adapter.writes:
        raise LevelError(
            f"the adapter {adapter.name} has no function write(path, levels), so it cannot save "
            "the game's files: add one, or save tilelab's own levels as .jsonl"
        )


def _game_of(level: Level) -> dict[str, Any]:
    """A level's keys, with one spelling for those that have several."""
    spec = resolved(level)
    draws = spec.traits.refills or any(RANDOM in row for row in spec.cells)
    spelled = {"options": spec.settings, "board": spec.cells, "size": None}
    return level.to_dict() | _LABELS | spelled | {"colors": draws and spec.drawn_colors}


def differences(level: Level, other: Level) -> list[str]:
    """The keys by which two levels are different games."""
    one, two = _game_of(level), _game_of(other)
    return [key for key in one | two if one.get(key) != two.get(key)]


@contextmanager
def _stand_in(path: Path) -> Iterator[Path]:
    """A path of the same name, among links to the same neighbours, where mistakes cost nothing."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps its own name)
    with TemporaryDirectory(prefix="tilelab-") as scratch:
        steps = [path, *path.parents[:-1]][_FOLDERS_ABOVE::-1]
        copy = Path(scratch, steps[0].parent.name)
        for step in steps:
            copy.mkdir(exist_ok=True)
            with suppress(OSError):  # not every user of Windows may make links
                for neighbour in step.parent.iterdir():
                    if neighbour != step:
                        (copy / neighbour.name).symlink_to(neighbour)
            copy /= step.name
        yield copy


def _levels_in(path: Path, how: dict[str, Any]) -> list[Level]:
    entries = list(read_entries(path, **how))
    for entry in entries:
        if entry.error is not None:
            raise LevelError(entry.error)
    return [entry.level for entry in entries if entry.level]


def _check_holds(path: Path, levels: list[Level], how: dict[str, Any]) -> None:
    try:
        found = _levels_in(path, how)
    except LevelError as error:
        raise LevelError(f"what the adapter wrote does not read back: {error}") from error
    if len(found) != len(levels):
        raise LevelError(f"the adapter was given {len(levels)} levels, and wrote {len(found)}")
    for number, pair in enumerate(zip(levels, found, strict=True), 1):
        if keys := differences(*pair):
            which = f"level {number}" if levels[1:] else "the level"
            raise LevelError(
                f"the adapter {how['format'].name} cannot save this change: in what its write() "
                f"returns, {which} reads back with other values of {', '.join(keys)}"
            )


def written_back(
    adapter: Adapter,
    path: Path,
    content: bytes,
    revise: Callable[[list[Level]], list[Level]],
    *,
    is_edit: bool = True,
    **how: Any,
) -> bytes:
    """What a file at `path` with this `content` becomes, when `revise` has changed its levels.

    In an edit, only what the revision changes in the adapter's text is taken from it, since many
    adapters parse a file and print it anew. No file is touched. `how` holds the keywords of `load`.
    Raises `LevelError` unless the result reads back as the revised levels.
    """
    check_writes(adapter)
    how["format"] = adapter
    with _stand_in(path) as copy:

        def printed(levels: list[Level]) -> str | bytes:
            if content:
                copy.write_bytes(content)
            return adapter.text(copy, levels)

        def checked(data: bytes) -> bytes:
            copy.write_bytes(data)
            _check_holds(copy, levels, how)
            return data

        try:
            if content:
                copy.write_bytes(content)
            before = _levels_in(copy, how) if content else []
            levels = revise(list(before))
            if levels == before:
                return content
            if isinstance(text := printed(levels), bytes):
                return checked(text)
            source = decoded("", content, how.get("encoding")) if content else Source()
            whole = saved_like(source.text, text).encode(source.encoding, "backslashreplace")
            if not (is_edit and before):
                return checked(whole)
            if (edited := merged(source.text, str(printed(before)), text)) is not None:
                with suppress(LevelError):
                    return checked(edited.encode(source.encoding))
            checked(whole)  # its failure says more
            raise LevelError(
                f"the adapter {adapter.name} would change other parts of the file too: its write() "
                "should keep the order of what it reads, as sort_keys=False does"
            )
        except (LevelError, UnicodeError) as error:
            raise LevelError(str(error).replace(str(copy), path.name)) from error


def save_adapted(levels: list[Level], path: Path, format: Format) -> None:
    if not (levels and all(isinstance(level, Level) for level in levels)):
        raise TypeError("save takes a Level, or with format= a list of them, and then a path")
    adapter, content = adapter_for(format), path.read_bytes() if path.is_file() else b""
    try:
        write_atomically(path, written_back(adapter, path, content, lambda _: levels))
    except LevelError as error:
        raise LevelError(f"{path} was not saved: {error}") from error
