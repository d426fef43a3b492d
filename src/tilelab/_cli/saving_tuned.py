"""Saving tuned levels, in one file or in a folder."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tilelab._cli.options import Reading
from tilelab._cli.output import failures_postponed, tell
from tilelab._cli.saving import check_writable, encoder_for, saving
from tilelab._cli.saving_adapted import is_for_the_game, saving_in_place_of
from tilelab._errors import TilelabError
from tilelab._files import real_path, write_atomically
from tilelab._formats.file_names import file_of, paths_in
from tilelab._formats.reading import Entry, read_entries
from tilelab._formats.writing import format_of
from tilelab._level import Level

_TUNED_KEYS = ("move_limit", "goals", "colors", "weights", "options", "moves")


def _is_earlier_tuning(path: Path, item: Entry) -> bool:
    """Whether the file is just what tuning `item` writes, but for the values that are tuned."""
    found = next(read_entries(path)).level if path.is_file() else None
    if found is None or item.level is None:
        return False
    untuned = dict.fromkeys(_TUNED_KEYS)
    same_level = found.to_dict() | untuned == item.level.to_dict() | untuned
    return same_level and path.read_bytes() == encoder_for(path, item)(found)


def _check_replaceable(path: Path, item: Entry, read: set[Path]) -> None:
    """A folder as --out asks to replace a level's namesake, and no file under a made-up name."""
    source = file_of(item.where)
    if real_path(path) in read:
        allowed = path.name == source.name and real_path(path) == real_path(source)
    else:
        allowed = path.name == source.name or _is_earlier_tuning(path, item)
    if not allowed:
        raise TilelabError(
            f"saving {item.where} would replace {path}, which holds something else: "
            "move that file, or give --out another folder"
        )


@contextmanager
def saving_tuned(
    out: Path | None, files: Sequence[str], items: list[Entry], reading: Reading
) -> Iterator[Callable[[int, Level], object]]:
    """Give a function that takes each tuned level, with its place among `items`."""
    if out is not None and reading.format and is_for_the_game(out, items):
        with saving_in_place_of(items, out, reading.format, reading) as replace:
            yield replace
        return
    if out is None or (out.suffix and not out.is_dir()):
        several = len(items) > 1
        if out is not None and several and format_of(out) != "jsonl":
            raise TilelabError(f"{out}: a pack is saved in a folder, or as .jsonl")
        with saving(out, files, several) as keep:
            yield lambda at, level: keep(level, items[at])
        return
    sources = [file_of(item.where) for item in items]
    paths, read = paths_in(out, sources), set(map(real_path, sources))
    out.mkdir(exist_ok=True)
    for path, item in zip(paths, items, strict=True):
        check_writable(path)
        if item.level is not None and os.path.lexists(path):
            _check_replaceable(path, item, read)

    def save(at: int, level: Level) -> None:
        write_atomically(paths[at], encoder_for(paths[at], items[at])(level))
        tell(f"Saved {paths[at]}.")

    with failures_postponed():
        yield save
