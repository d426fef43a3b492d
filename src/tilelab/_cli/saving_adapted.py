"""Saving levels in a game's own files, through the adapter that read them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tilelab._cli.options import Reading
from tilelab._cli.output import failures_postponed, tell
from tilelab._cli.saving import check_output, check_writable, destination, unused
from tilelab._errors import LevelError, TilelabError
from tilelab._files import real_path, write_atomically
from tilelab._formats.adapters import Adapter
from tilelab._formats.file_names import file_of, folded, names_folder
from tilelab._formats.reading import Entry
from tilelab._formats.writing import dumps, format_of
from tilelab._formats.writing_back import check_writes, differences, written_back
from tilelab._level import Level
from tilelab._text import counted


def is_for_the_game(out: Path, items: Sequence[Entry]) -> bool:
    """Whether --out asks for the game's format: all but a suffix that only tilelab's files have."""
    try:
        format_of(out)
    except LevelError:
        return True
    suffixes = {file_of(item.where).suffix.lower() for item in items}
    return out.is_dir() or out.suffix.lower() in suffixes


def _destinations(out: Path, items: Sequence[Entry]) -> dict[Path, Path]:
    """Where each file goes. In a folder it keeps its name, by which the game knows it."""
    sources = dict.fromkeys(file_of(item.where) for item in items if item.level)
    for item in items:
        if item.level is None and file_of(item.where) in sources:
            raise TilelabError(
                f"{item.error}\nA game's file is written whole, so mend that level first, "
                "or save the others as .jsonl"
            )
    is_folder = names_folder(out)
    if len(sources) > 1 and not is_folder:
        raise TilelabError(f"{out}: several of the game's files are saved in a folder")
    paths = {source: out / source.name if is_folder else out for source in sources}
    taken: dict[str, Path] = {}
    for source, path in paths.items():
        if (other := taken.setdefault(folded(path), source)) != source:
            raise TilelabError(f"{other} and {source} would both be saved as {path}")
    if is_folder and paths:
        out.mkdir(exist_ok=True)
    for path in paths.values():
        check_writable(path)
    return paths


@contextmanager
def saving_in_place_of(
    items: Sequence[Entry], out: Path, adapter: Adapter, reading: Reading
) -> Iterator[Callable[[int, Level], None]]:
    """Give a function that saves a level in place of one of `items`, or of its copy in `out`.

    Each is saved at once, so Ctrl-C costs no finished level. One that is refused stops no other.
    """
    check_writes(adapter)
    paths, contents, refused = _destinations(out, items), dict[Path, bytes](), 0

    def save(at: int, level: Level) -> None:
        nonlocal refused
        item = items[at]
        source, place = file_of(item.where), item.place or 0
        path = paths[source]

        def revise(levels: list[Level]) -> list[Level]:
            if not item.level or place >= len(levels) or differences(levels[place], item.level):
                raise LevelError("the adapter no longer reads the same level from the file")
            if differences(levels[place], level):
                levels[place] = level
            return levels

        # A file that is changed in place is read again: someone may have edited it meanwhile.
        in_place = real_path(path) == real_path(source)
        content = contents[source] if source in contents and not in_place else source.read_bytes()
        try:
            contents[source] = written_back(adapter, source, content, revise, **reading._asdict())
        except LevelError as error:
            refused += 1
            tell(f"error: {item.where} was not saved: {error}")
            return
        if not (in_place and contents[source] == content):
            write_atomically(path, contents[source])
            tell(f"Saved {path}{item.where.removeprefix(str(source))}.")

    with failures_postponed():
        yield save
    if refused:
        raise TilelabError(
            f"{counted(refused, 'level')} could not be saved; "
            "an --out that ends in .jsonl saves any level, in tilelab's own format"
        )


@contextmanager
def saving_like(
    models: Sequence[Entry], out: Path, adapter: Adapter, reading: Reading
) -> Iterator[Callable[[Level, Entry], None]]:
    """Give a function that takes each new level, with the one of `models` that it was made from.

    `out` is one file for them all, or a folder that gains a file for each. What the adapter cannot
    save is kept beside `out`, in tilelab's format.
    """
    check_writes(adapter)
    sources = {model.where: file_of(model.where) if model.where else out for model in models}
    if is_folder := names_folder(out):
        if not models[0].where:
            raise TilelabError(f"{out}: name a file, since the suffix of the game's is not known")
        out.mkdir(exist_ok=True)
        check_writable(unused(out / sources[models[0].where].name))
    else:
        check_output(out, [str(sources[where]) for where in sources if where])
    kept, refused = list[tuple[Level, Entry]](), list[Level]()

    def save(path: Path, levels: list[Level], model: Entry) -> None:
        source, how = sources[model.where], reading._asdict()
        beside, content = source.with_name(path.name), source.read_bytes() if model.where else b""
        try:
            data = written_back(adapter, beside, content, lambda _: levels, is_edit=False, **how)
        except LevelError as error:
            refused.extend(levels)
            tell(f"error: {path} was not saved: {error}")
            return
        write_atomically(path, data)
        tell(f"Saved {path}.")

    def keep(level: Level, model: Entry) -> None:
        if is_folder:
            save(unused(out / sources[model.where].name), [level], model)
        else:
            kept.append((level, model))

    with failures_postponed():
        yield keep
        if kept:
            save(destination(out), [level for level, _ in kept], kept[0][1])
    if refused:
        spare = unused(out / "unsaved.jsonl" if is_folder else out.with_suffix(".jsonl"))
        write_atomically(spare, "".join(dumps(level, "jsonl") for level in refused))
        raise TilelabError(
            f"{counted(len(refused), 'level')} could not be saved for the game, and went to "
            f"{spare} in tilelab's own format"
        )
