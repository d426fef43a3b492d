"""`tilelab tune`."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from tilelab._cli import options
from tilelab._cli.batch import run_batch
from tilelab._cli.cluster import runner_for
from tilelab._cli.inputs import read_items
from tilelab._cli.options import Arguments
from tilelab._cli.output import counted, say, tell
from tilelab._cli.saving_tuned import saving_tuned
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._formats.reading import Entry
from tilelab._lab import arguments
from tilelab._lab.reports.wording import interval_text
from tilelab._lab.tune import Tuning, read_vary, tune
from tilelab._lab.tuner import TOLERANCE
from tilelab._level import Level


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
