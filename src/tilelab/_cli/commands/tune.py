"""`tilelab tune`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from tilelab._cli import options
from tilelab._cli.batch import run_batch
from tilelab._cli.cluster import runner_for
from tilelab._cli.inputs import read_items
from tilelab._cli.options import Arguments
from tilelab._cli.output import say, tell
from tilelab._cli.saving_tuned import saving_tuned
from tilelab._cli.status import status_line
from tilelab._formats.reading import Entry
from tilelab._lab import arguments
from tilelab._lab.calibration.model import read_model
from tilelab._lab.reports import lines
from tilelab._lab.tune import Tuning, read_vary, tune
from tilelab._level import Level


def _show(where: str, result: Tuning) -> None:
    say("\n".join(lines.of_tuning(result, where)))


def run(args: Arguments) -> int:
    request: dict[str, Any] = {
        "bot": arguments.read_bot(args.bot),
        "vary": read_vary(" ".join(args.vary)),
        "move_range": None if args.move_range is None else options.read_move_range(args.move_range),
        "games": arguments.read_count("--games", args.games, arguments.MAX_GAMES),
        "seed": args.seed,
        "model": args.model and read_model(args.model),
        "progress": status_line.note,
    }
    items = list(read_items(args.files, args.reading))  # a curve needs the pack's length
    targets = options.read_curve(args.win_rate, len(items))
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
        saving_tuned(args.out, args.files, items, args.reading) as keep,
        runner_for(args.scheduler, args.jobs) as runner,
    ):
        status = run_batch(
            following(), work, _show, args.json, keep=lambda result, _: keep(at, result.level)
        )
    if changed and args.out is None and not args.json:
        tell("Nothing was saved: give --out, which may name the file itself.")
    return status
