"""Saving any readable levels as tilelab's own files, or as Tiled maps."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from tilelab._errors import LevelError
from tilelab._files import real_path, write_atomically
from tilelab._formats.adapters import Format, adapter_for
from tilelab._formats.exporting import are_ours, export
from tilelab._formats.file_names import file_of, names_folder, paths_in
from tilelab._formats.reading import Entry, level_of, read_entries
from tilelab._formats.saving import encoder, loadable
from tilelab._formats.writing import format_of
from tilelab._level import Level

#: What a folder's files may be.
FOLDER_FORMATS = ("toml", "json", "tmx", "tmj")


def is_folder(out: Path, to: str | None) -> bool:
    """Whether `out` is to hold a file for each level. Raises `LevelError` if it can be neither."""
    if to not in (None, *FOLDER_FORMATS):
        raise LevelError(f"levels are converted to {', '.join(FOLDER_FORMATS)}, not {to!r}")
    if names_folder(out):
        return True
    if (format := format_of(out)) != to and to is not None:
        raise LevelError(f"{out} is a .{format} file, so it cannot be saved as {to}")
    return False


def check_holds_several(out: Path) -> None:
    if format_of(out) != "jsonl":
        raise LevelError(
            f"{out}: several levels are saved as .jsonl, or in a folder, with --to for their format"
        )


def _holds(path: Path, level: Level) -> bool:
    return path.is_file() and [entry.level for entry in read_entries(path)] == [level]


def _check_replaceable(paths: Sequence[Path], items: Sequence[Entry], are_named: bool) -> None:
    """A file that is read may be replaced only by its own level. So may one with a made-up name."""
    sources = [file_of(item.where) for item in items]
    read = set(map(real_path, sources))
    for path, item, source in zip(paths, items, sources, strict=True):
        if item.level is None or not os.path.lexists(path):
            continue
        if real_path(path) in read:
            is_own = real_path(path) == real_path(source) and sources.count(source) == 1
            allowed = is_own and item.place is None
        else:
            allowed = are_named or path.stem == source.stem or _holds(path, item.level)
        if not allowed:
            raise LevelError(
                f"saving {item.where} would replace {path}, which holds something else: "
                "move that file, or save elsewhere"
            )


def folder_paths(folder: Path, items: Sequence[Entry], to: str | None) -> list[Path]:
    """Where each level goes, once the folder is made."""
    paths = paths_in(folder, [file_of(item.where) for item in items], f".{to or 'toml'}")
    _check_replaceable(paths, items, are_named=False)
    if any(item.level for item in items):
        folder.mkdir(exist_ok=True)
    return paths


def converted(level: Level, item: Entry, path: Path) -> bytes:
    return loadable(encoder(path, item, file_of(item.where))(level), path)


def convert(
    files: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    out: str | os.PathLike[str],
    *,
    to: str | None = None,
    rules: str | None = None,
    options: Mapping[str, Any] | None = None,
    empty: str | int | None = None,
    wall: str | int | None = None,
    encoding: str | None = None,
    format: Format | None = None,
) -> list[Path]:
    """Save the levels of files or folders in another format, and return each level's new path.

    `out` is a file, whose suffix gives the format, or a folder, which gets a file for each level:
    `to` is then `toml` (the default), `json`, `tmx` or `tmj`. The other keywords are those of
    `load`. If any level cannot be read or converted, `LevelError` is raised and none is saved.
    Levels that are not the game's own already are written by the adapter, if `format` names one.
    """
    out, adapter = Path(out), None if format is None else adapter_for(format)
    sources = [Path(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]
    how = rules, options, empty, wall, encoding
    if adapter and to is None and are_ours(sources, adapter):
        return export([item for file in sources for item in read_entries(file, *how)], out, adapter)
    in_folder, items, levels = is_folder(out, to), list[Entry](), list[Level]()
    for file in sources:
        for item in read_entries(file, *how, adapter):
            items.append(item)
            levels.append(level_of(item))
    if in_folder:
        paths = folder_paths(out, items, to)
    else:
        if items[1:]:
            check_holds_several(out)
        _check_replaceable(paths := [out] * len(items), items, are_named=True)
    contents: dict[Path, list[bytes]] = {}
    for level, item, path in zip(levels, items, paths, strict=True):
        contents.setdefault(path, []).append(converted(level, item, path))
    for path, parts in contents.items():
        write_atomically(path, b"".join(parts))
    return paths
