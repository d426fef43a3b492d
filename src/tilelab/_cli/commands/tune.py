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
from tilelab._lab.reports.wording import interval_text
from tilelab._lab.summary import approximations_of
from tilelab._lab.tune import Tuning, read_vary, tune
from tilelab._lab.tuner import TOLERANCE
from tilelab._level import Level
from tilelab._text import printable


def _show(where: str, result: Tuning) -> None:
    changes = (
        f"{key} {'unset' if old is None else old} -> {new}"
        for key, (old, new) in result.changes.items()
    )
    say(f"{where}: {', '.join(changes) or 'unchanged'}")
    verdict = f"reached within {TOLERANCE * 100:.0f} points" if result.reached else "NOT reached"
    played = f"{result.bot} won {result.win_rate:.1%} of {result.games:,} fresh games"
    found = f"{played} ({interval_text(result.interval)})"
    if result.predicted is not None:
        interval = interval_text(result.predicted_interval)
        found = f"players should win {result.predicted:.1%} ({interval})\n  {found}"
    say(f"  target {result.target:.1%} {verdict}: {found}")
    if result.note:
        say(f"  note: {result.note}")
    for warning in result.warnings:
        say(f"  warning: {warning}")
    for sentence in approximations_of(result.level):
        say(f"  approximation: {printable(sentence)}")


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
