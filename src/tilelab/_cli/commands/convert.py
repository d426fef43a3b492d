"""`tilelab convert`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tilelab._cli.batch import run_batch
from tilelab._cli.inputs import look_ahead, read_items
from tilelab._cli.options import Arguments
from tilelab._cli.output import emit, failures_postponed, tell
from tilelab._cli.saving import check_writable, saving
from tilelab._files import write_atomically
from tilelab._formats.adapters import Adapter
from tilelab._formats.converting import check_holds_several, converted, folder_paths, is_folder
from tilelab._formats.exporting import are_ours, export
from tilelab._formats.reading import Entry
from tilelab._level import Level
from tilelab._text import counted

#: The levels, and what saves one of them, given its place and its entry, and says where.
Saving = tuple[Iterator[Entry], Callable[[Level, int, Entry], Path]]


@contextmanager
def _in_folder(args: Arguments) -> Iterator[Saving]:
    items = list(read_items(args.files, args.reading))  # a name depends on the other levels'
    paths, saved = folder_paths(args.out, items, args.to), 0
    for path, item in zip(paths, items, strict=True):
        if item.level is not None:
            check_writable(path)

    def save(level: Level, at: int, item: Entry) -> Path:
        nonlocal saved
        write_atomically(paths[at], converted(level, item, paths[at]))
        saved += 1
        return paths[at]

    with failures_postponed():
        yield iter(items), save
        if saved:
            tell(f"Saved {counted(saved, 'level')} to {args.out}.")


@contextmanager
def _in_file(args: Arguments) -> Iterator[Saving]:
    items, several = look_ahead(read_items(args.files, args.reading))
    if several:
        check_holds_several(args.out)

    def save(level: Level, at: int, item: Entry) -> Path:
        keep(level, item)
        return Path(args.out)

    with saving(args.out, args.files, several) as keep:
        yield items, save


def _for_the_game(args: Arguments, adapter: Adapter) -> int:
    items = list(read_items(args.files, args.reading._replace(format=None)))
    paths = export(items, args.out, adapter)
    for item, path in zip(items, paths, strict=True) if args.json else ():
        emit({"source": item.where, "file": str(path)})
    tell(f"Saved {counted(len(items), 'level')} to {args.out}, in the game's format.")
    return 0


def run(args: Arguments) -> int:
    if (adapter := args.reading.format) and args.to is None and are_ours(args.files, adapter):
        return _for_the_game(args, adapter)
    current = 0, Entry("")

    def following(items: Iterator[Entry]) -> Iterator[Entry]:
        nonlocal current
        for current in enumerate(items):
            yield current[1]

    def work(level: Level) -> dict[str, str]:
        at, item = current
        if args.seed is not None:
            level = level.replace(seed=args.seed)
        return {"source": item.where, "file": str(save(level, at, item))}

    with (_in_folder if is_folder(args.out, args.to) else _in_file)(args) as (items, save):
        return run_batch(following(items), work, lambda *_: None, args.json, data=dict)
