"""`tilelab tune`, which saves its levels in one file or in a folder."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tilelab._cli import options
from tilelab._cli.batch import run_batch
from tilelab._cli.cluster import runner_for
from tilelab._cli.inputs import file_of, read_items
from tilelab._cli.options import Arguments
from tilelab._cli.output import counted, failures_postponed, say, tell
from tilelab._cli.saving import check_writable, encoder_for, folded, numbered, saving
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._files import real_path, write_atomically
from tilelab._formats.reading import Entry, read_entries
from tilelab._formats.writing import format_of
from tilelab._lab import arguments
from tilelab._lab.reports.wording import interval_text
from tilelab._lab.tune import Tuning, read_vary, tune
from tilelab._lab.tuner import TOLERANCE
from tilelab._level import Level

_TUNED_KEYS = ("move_limit", "goals", "colors", "weights", "options", "moves")


def _paths_in(folder: Path, sources: list[Path]) -> list[Path]:
    """A path for each level, no two alike even where case is ignored.

    A level that is alone in a TOML or JSON file keeps the file's name. The others are named after
    their files, and numbered by their place in the pack if they would share that name.
    """
    wanted = [
        folder / (s.name if s.suffix.lower() in (".toml", ".json") else f"{s.stem}.toml")
        for s in sources
    ]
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
    out: Path | None, files: Sequence[str], items: list[Entry]
) -> Iterator[Callable[[int, Level], object]]:
    """Give a function that takes each tuned level, with its place among `items`."""
    if out is None or (out.suffix and not out.is_dir()):
        several = len(items) > 1
        if out is not None and several and format_of(out) != "jsonl":
            raise TilelabError(f"{out}: a pack is saved in a folder, or as .jsonl")
        with saving(out, files, several) as keep:
            yield lambda at, level: keep(level, items[at])
        return
    sources = [file_of(item.where) for item in items]
    paths, read = _paths_in(out, sources), set(map(real_path, sources))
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


def _targets(given: str, levels: int) -> list[float]:
    """A rate for each level, from one rate, a list with commas, or a curve with colons."""

    rates = [
        options.read_rate("--win-rate", part) for part in given.split("," if "," in given else ":")
    ]
    if "," in given and len(rates) != levels:
        raise TilelabError(
            f"--win-rate lists {len(rates)} rates for {counted(levels, 'level')}; "
            "to spread rates over a pack, join them with colons, as in 0.9:0.4"
        )
    if len(rates) > 1 and levels == 1:
        raise TilelabError("a curve of win rates is for a pack, and this is one level")
    along = np.interp(np.linspace(0, len(rates) - 1, levels), range(len(rates)), rates)
    return [round(rate, 6) for rate in along.tolist()]


def _move_range(given: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*:\s*([0-9]{1,9})\s*", given)
    if not (found and 0 < int(found[1]) <= int(found[2])):
        raise TilelabError(f"--move-range takes LEAST:MOST, as in 15:40, not {given!r}")
    return int(found[1]), int(found[2])


def _show(where: str, result: Tuning) -> None:
    changes = (
        f"{key} {'unset' if old is None else old} -> {new}"
        for key, (old, new) in result.changes.items()
    )
    say(f"{where}: {', '.join(changes) or 'unchanged'}")
    verdict = f"reached within {TOLERANCE * 100:.0f} points" if result.reached else "NOT reached"
    say(
        f"  target {result.target:.1%} {verdict}: "
        f"{result.bot} won {result.win_rate:.1%} of {result.games:,} fresh games "
        f"({interval_text(result.interval)})"
    )
    if result.note:
        say(f"  note: {result.note}")
    for warning in result.warnings:
        say(f"  warning: {warning}")


def run(args: Arguments) -> int:
    request: dict[str, Any] = {
        "bot": arguments.read_bot(args.bot),
        "vary": read_vary(" ".join(args.vary)),
        "move_range": None if args.move_range is None else _move_range(args.move_range),
        "games": arguments.read_count("--games", args.games, arguments.MAX_GAMES),
        "seed": args.seed,
        "progress": status_line.note,
    }
    items = list(read_items(args.files, args.reading))  # a curve needs the pack's length
    targets = _targets(args.win_rate, len(items))
    at, changed = 0, False

    def following() -> Iterator[Entry]:
        nonlocal at
        for number, item in enumerate(items):
            at = number
            yield item

    def work(level: Level) -> Tuning:
        nonlocal changed
        result: Tuning = runner(partial(tune, level, targets[at], **request))
        changed |= bool(result.changes)
        return result

    with (
        saving_tuned(args.out, args.files, items) as keep,
        runner_for(args.scheduler, args.jobs) as runner,
    ):
        status = run_batch(
            following(), work, _show, args.json, keep=lambda result, _: keep(at, result.level)
        )
    if changed and args.out is None and not args.json:
        tell("Nothing was saved: give --out, which may name the file itself.")
    return status
