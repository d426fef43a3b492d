"""`tilelab tune`."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tilelab._cli import options
from tilelab._cli.batch import run_batch
from tilelab._cli.inputs import read_items
from tilelab._cli.output import counted, say, tell
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError

if TYPE_CHECKING:
    from tilelab._formats.reading import Entry
    from tilelab._lab.tune import Tuning
    from tilelab._level import Level


def _targets(given: str, levels: int) -> list[float]:
    """A rate for each level, from one rate, a list with commas, or a curve with colons."""
    import numpy as np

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


def _show(where: str, result: "Tuning") -> None:
    from tilelab._lab.reports.wording import interval_text
    from tilelab._lab.tuner import TOLERANCE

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


@click.command(epilog=options.ABOUT_FILES)
@options.files
@click.option(
    "--win-rate",
    required=True,
    metavar="P",
    help="The target, as 0.5 or 50%. For a pack also a curve, as in 0.9:0.5:0.3, "
    "or one for each level, as in 0.9,0.7,0.8.",
)
@click.option(
    "--bot", default="greedy", show_default=True, metavar="NAME", help=f"{options.BOT_NAMES}."
)
@click.option(
    "--vary",
    multiple=True,
    metavar="WHAT",
    help="What may change, in the order to try: moves, goals, score, colors, shuffles; "
    "as in moves,goals.  [default: moves for swap, colors for tap and link]",
)
@click.option(
    "--move-range", metavar="LEAST:MOST", help="The move limits allowed.  [default: 1:100]"
)
@options.count("--games", "Games for each trial.  [default: 10000; expert 500]")
@options.path(
    "--out", "Save the tuned level, with its comments. A pack needs a folder or a .jsonl."
)
@options.jobs
@options.scheduler
@options.for_levels
@options.as_json
def command(
    files: Sequence[str],
    win_rate: str,
    bot: str,
    vary: Sequence[str],
    move_range: str | None,
    games: int | None,
    out: Path | None,
    jobs: int | None,
    scheduler: str | None,
    reading: options.Reading,
    seed: int | None,
    as_json: bool,
) -> int:
    """Adjust levels until a bot wins them as often as wanted."""
    from tilelab._cli.lab.cluster import runner_for
    from tilelab._cli.lab.tuned import saving_tuned
    from tilelab._lab import arguments
    from tilelab._lab.tune import read_vary, tune

    request: dict[str, Any] = {
        "bot": arguments.read_bot(bot),
        "vary": read_vary(" ".join(vary)),
        "move_range": None if move_range is None else _move_range(move_range),
        "games": arguments.read_count("--games", games, arguments.MAX_GAMES),
        "seed": seed,
        "progress": status_line.note,
    }
    items = list(read_items(files, reading))  # a curve needs the pack's length
    targets = _targets(win_rate, len(items))
    at, changed = 0, False

    def numbered() -> Iterator["Entry"]:
        nonlocal at
        for number, item in enumerate(items):
            at = number
            yield item

    def work(level: "Level") -> "Tuning":
        nonlocal changed
        result: Tuning = runner(partial(tune, level, targets[at], **request))
        changed |= bool(result.changes)
        return result

    with saving_tuned(out, files, items) as keep, runner_for(scheduler, jobs) as runner:
        status = run_batch(
            numbered(),
            work,
            as_json=as_json,
            data=lambda result: result.to_dict(),
            show=_show,
            keep=lambda result, _: keep(at, result.level),
        )
    if changed and out is None and not as_json:
        tell("Nothing was saved: give --out, which may name the file itself.")
    return status
