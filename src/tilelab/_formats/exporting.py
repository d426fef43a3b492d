"""Converting the other way: tilelab's own levels and Tiled maps, into a game's files."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from tilelab._errors import LevelError
from tilelab._files import write_atomically
from tilelab._formats.adapters import Adapter
from tilelab._formats.file_names import file_of, names_folder
from tilelab._formats.reading import Entry, read_entries
from tilelab._formats.writing_back import check_writes, differences, written_back
from tilelab._level import Level


def are_ours(files: Sequence[str | Path], adapter: Adapter) -> bool:
    """Whether these files hold levels for tilelab, and none for the adapter."""

    def hold_levels(format: Adapter | None) -> bool:
        return any(entry.level for file in files for entry in read_entries(file, format=format))

    return hold_levels(None) and not hold_levels(adapter)


def _paths_in(folder: Path, items: Sequence[Entry], adapter: Adapter) -> list[Path]:
    """The game's files that the levels were converted from, going by their names, or new ones."""
    files = {file_of(entry.where) for entry in read_entries(folder, format=adapter) if entry.level}
    suffixes = {file.suffix for file in files}
    if len(suffixes) != 1:
        raise LevelError(
            f"{folder}: the suffix of the game's files is not known, so give --out a file's name, "
            "or a folder that holds some of them"
        )
    [suffix] = suffixes

    def path_for(stem: str) -> Path:
        own, shared = (folder / (name + suffix) for name in (stem, re.sub("-[0-9]+$", "", stem)))
        return shared if shared in files and own not in files else own

    return [path_for(file_of(item.where).stem) for item in items]


def _in_place_of(before: list[Level], levels: list[Level]) -> list[Level]:
    if not before:
        return levels
    if len(before) != len(levels):
        raise LevelError(f"it holds {len(before)} levels, and {len(levels)} would replace them")
    return [new if differences(old, new) else old for old, new in zip(before, levels, strict=True)]


def export(items: Sequence[Entry], out: Path, adapter: Adapter) -> list[Path]:
    """Save all the levels for the game, or none, and return each one's path."""
    check_writes(adapter)
    is_folder = names_folder(out)
    paths = _paths_in(out, items, adapter) if is_folder else [out] * len(items)
    levels: dict[Path, list[Level]] = {}
    for item, path in zip(items, paths, strict=True):
        if item.level is None:
            raise LevelError(item.error)
        levels.setdefault(path, []).append(item.level)
    contents = {}
    for path, own in levels.items():
        content = path.read_bytes() if path.is_file() else b""
        try:
            new = written_back(adapter, path, content, partial(_in_place_of, levels=own))
        except LevelError as error:
            raise LevelError(f"{path} cannot be saved, so no file was: {error}") from error
        if new != content:
            contents[path] = new
    for path, content in contents.items():
        write_atomically(path, content)
    return paths
