"""Saving tuned levels: in one file, or in a folder."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tilelab._cli.inputs import file_of
from tilelab._cli.output import failures_postponed, tell
from tilelab._cli.saving import check_writable, encoder_for, saving
from tilelab._errors import TilelabError
from tilelab._files import write_atomically
from tilelab._formats.reading import Entry
from tilelab._formats.writing import format_of
from tilelab._level import Level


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
    out: Path | None, files: Sequence[str], items: list[Entry]
) -> Iterator[Callable[[int, Level], object]]:
    """Give a function that takes each tuned level, with its place among `items`."""
    if out is None or (out.suffix and not out.is_dir()):
        several = len(items) > 1
        if out is not None and several and format_of(out) != "jsonl":
            raise TilelabError(f"{out}: a pack is saved in a folder, or as .jsonl")
        with saving(out, files, several) as keep:
            yield lambda at, level: keep(level)
        return
    sources = [file_of(item.where) for item in items]
    paths = [out / name for name in _names_in_folder(sources)]
    out.mkdir(exist_ok=True)
    for path in paths:
        check_writable(path)

    def save(at: int, level: Level) -> None:
        write_atomically(paths[at], encoder_for(paths[at], sources[at])(level))
        tell(f"Saved {paths[at]}.")

    with failures_postponed():
        yield save
