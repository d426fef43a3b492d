"""The files that levels come from, and names for those that they are saved in."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path

from tilelab._files import real_path
from tilelab._formats import bundled, tiled


def file_of(where: str) -> Path:
    """The file that a FILE argument, or an entry's `where`, stands for. It may not exist."""
    path = Path(re.sub(r", (?:line|level) [0-9]+$", "", where))
    return bundled.path(str(path)) if str(path) in bundled.names() and not path.is_file() else path


def names_folder(out: Path) -> bool:
    """Whether an output is a folder: one that exists, or a new name with no suffix."""
    return out.is_dir() or not (out.suffix or out.exists())


def folded(path: Path) -> str:
    """The same for all names that are one file on Windows or macOS."""
    return unicodedata.normalize("NFC", str(path)).casefold()


def numbered(path: Path) -> Iterator[Path]:
    """`path`, and then the names to try in its place."""
    return chain([path], (path.with_stem(f"{path.stem}-{number}") for number in count(2)))


def paths_in(folder: Path, sources: list[Path], suffix: str | None = None) -> list[Path]:
    """A path for each level, no two alike even where case is ignored.

    Without a `suffix`, a level that is alone in a TOML or JSON file or a map keeps the file's name.
    The others are named after their files, and numbered by their place in the pack if they would
    share that name.
    """
    kept = (suffix,) if suffix else (".toml", ".json", *tiled.SUFFIXES)
    wanted = [folder / (s.name if s.suffix.lower() in kept else s.stem + kept[0]) for s in sources]
    uses, held = Counter(map(folded, wanted)), Counter(sources)
    paths = {
        at: path
        for at, (path, source) in enumerate(zip(wanted, sources, strict=True))
        if path.name == source.name
        and held[source] == 1
        and (uses[folded(path)] == 1 or real_path(path) == real_path(source))
    }
    taken, digits = set(map(folded, paths.values())), len(str(len(sources)))
    for at, path in enumerate(wanted):
        if at not in paths:
            if uses[folded(path)] > 1:
                path = path.with_stem(f"{path.stem}-{at + 1:0{digits}}")
            paths[at] = next(name for name in numbered(path) if folded(name) not in taken)
            taken.add(folded(paths[at]))
    return [paths[at] for at in range(len(sources))]
