"""Reading the levels that a command is given, or making one from its options."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, product
from pathlib import Path

from tilelab._cli.options import Arguments, Reading, read_colors, read_size
from tilelab._cli.output import escaped, tell
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._formats.reading import LEVEL_SUFFIXES, Entry, read_entries
from tilelab._level import Level

_LARGE_BYTES = 2**20
_USUAL_SIZES = {"link": (8, 18), "samegame": (15, 15), "popstar": (10, 10)}
_USUAL_SWAP_SIZE = (9, 9)


def read_items(files: Iterable[str], reading: Reading) -> Iterator[Entry]:
    """Stream the levels of `files`, printing their warnings."""

    for file in files:
        if file == "-" and sys.stdin is None:
            raise TilelabError("standard input is closed")
        source = sys.stdin if file == "-" else file
        entries = read_entries(source, **reading._asdict())
        if os.path.isfile(file) and Path(file).stat().st_size > _LARGE_BYTES:  # noqa: PTH113
            with status_line.progress(partial(escaped, f"Reading {file}")):
                entries = chain([next(entries)], entries)
        for entry in entries:
            for warning in entry.warnings:
                tell(f"warning: {warning}")
            yield entry


def read_levels(files: Iterable[str], reading: Reading) -> list[tuple[str, Level]]:
    """Every level with its place, or the first error."""
    levels = []
    for item in read_items(files, reading):
        if item.level is None:
            raise TilelabError(item.error)
        levels.append((item.where, item.level))
    return levels


def look_ahead(items: Iterator[Entry], needed: bool = True) -> tuple[Iterator[Entry], bool]:
    """The same items and, if `needed`, whether there are several: that waits for the second."""
    first = list(islice(items, 2 if needed else 0))
    return chain(first, items), len(first) > 1


def read_one(file: str, reading: Reading) -> tuple[Level, Entry]:
    """The level of a file that must hold just one, and its entry."""
    items, several = look_ahead(read_items([file], reading))
    item = next(items)
    if item.level is None:
        raise TilelabError(item.error)
    if several:
        raise TilelabError(f"{file} holds several levels, and this takes one")
    return item.level, item


def is_read(path: Path, files: Iterable[str]) -> bool:
    """Whether `path` is one of `files`, or would be read with a folder that is."""

    places = [path, path.parent] if path.suffix.lower() in LEVEL_SUFFIXES else [path]
    for file, place in product(files, places):
        with suppress(OSError):
            if os.path.samestat(os.fstat(0) if file == "-" else Path(file).stat(), place.stat()):
                return True
    return False


def starting_level(file: str | None, args: Arguments) -> tuple[Level, Entry]:
    """A file's level, or one made of just rules and a size; and where it came from."""
    reading, size = args.reading, args.size
    drawn = {} if args.colors is None else {"colors": read_colors(args.colors)}
    if file is not None:
        if size is not None:
            raise TilelabError(f"{file} has its own size: give either a file or --size")
        level, origin = read_one(file, reading)
        return level.replace(**drawn) if drawn else level, origin
    rules = reading.rules or "classic"
    level = Level(
        rules=rules,
        size=_USUAL_SIZES.get(rules, _USUAL_SWAP_SIZE) if size is None else read_size(size),
        options=reading.options,
        empty=reading.empty,
        **drawn,
    )
    return level, Entry("", level)
