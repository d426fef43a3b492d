"""`tilelab playtest`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tilelab._cli import interrupt, options
from tilelab._cli.batch import run_batch
from tilelab._cli.inputs import look_ahead, read_items
from tilelab._cli.output import counted, failures_postponed, say, tell
from tilelab._errors import TilelabError

if TYPE_CHECKING:
    from tilelab._lab.reports.wording import Result
    from tilelab._level import Level


def _save_game(level: "Level", result: "Result", game: int | str, path: Path) -> None:
    from tilelab._formats.writing import save
    from tilelab._lab.results import game_number
    from tilelab._lab.trial import Trial

    number = game_number(game, result["examples"])
    save(Trial(level, result["bot"], result["seed"], result["max_moves"]).record(number), path)
    tell(f"Saved game {number} to {path}.")


@click.command(epilog=options.ABOUT_FILES)
@options.files
@click.option(
    "--bot",
    multiple=True,
    metavar="NAME",
    help=f"{options.BOT_NAMES}; or several, as in greedy,random.  [default: greedy]",
)
@options.count("--games", "Games for each level and bot.  [default: 1000]")
@click.option(
    "--precision", metavar="W", help="Play until the interval is this wide; 0.02 is +-1 point."
)
@options.count("--max-moves", "Cut games off here.  [default: 200 for swap with no limit]")
@click.option(
    "--expect", metavar="LOW:HIGH", help="Exit with 1 if a win rate is outside this band."
)
@options.path("--html", "Write a report with plots.")
@options.path("--csv", "Write a row for each level and bot.")
@options.path("--out", "Write results to a .jsonl as they finish. Run again to resume.")
@options.path("--save", "Save one game as a record.")
@click.option(
    "--game",
    metavar="WHICH",
    help="The game to save: its number, typical-loss, nearest-loss, typical-win, "
    "fastest-win, best-score or stuck.  [default: typical-loss]",
)
@options.jobs
@options.scheduler
@options.for_levels
@options.as_json
def command(
    files: Sequence[str],
    bot: Sequence[str],
    games: int | None,
    precision: str | None,
    max_moves: int | None,
    expect: str | None,
    html: Path | None,
    csv: Path | None,
    out: Path | None,
    save: Path | None,
    game: str | None,
    jobs: int | None,
    scheduler: str | None,
    reading: options.Reading,
    seed: int | None,
    as_json: bool,
) -> int:
    """Measure how hard levels are, by letting bots play them.

    A bot's win rate is not a player's: it ranks levels, and shows what a change does.
    """
    from tilelab._cli.lab import tables
    from tilelab._cli.lab.cluster import runner_for
    from tilelab._cli.lab.measuring import Run
    from tilelab._cli.lab.outputs import Outputs, check_outputs
    from tilelab._formats.writing import format_of
    from tilelab._lab import arguments
    from tilelab._lab.reports.wording import CAVEAT
    from tilelab._lab.results import read_game

    names = " ".join(bot).replace(",", " ").split() or ["greedy"]
    request = {
        "bot": [arguments.read_bot(name) for name in dict.fromkeys(names)],
        "games": arguments.read_count("--games", games, arguments.MAX_GAMES),
        "precision": precision
        and arguments.read_precision(options.read_rate("--precision", precision)),
        "max_moves": arguments.read_count("--max-moves", max_moves),
        "seed": seed,
    }
    band = None if expect is None else options.read_band(expect)
    wanted = read_game(game or "typical_loss")
    check_outputs(files, out, csv, html, save)
    items, several = look_ahead(read_items(files, reading), save is not None or not as_json)
    if save is None and game is not None:
        raise TilelabError("--game says which game to save: give --save too")
    if save is not None:
        format_of(save)
        if several:
            raise TilelabError("--save takes a game of one level, and there are several")
    last: tuple[Level, Result] | None = None

    def measure(level: "Level") -> "Result":
        nonlocal last
        last = run.measure(level)
        return last[1]

    def show(where: str, result: "Result") -> None:
        if several:
            tables.show_row(where, result)
        elif last is not None:
            tables.show_in_full(*last)

    with (
        failures_postponed(any((out, csv, html, save))),
        Outputs(out, csv, html, request) as outputs,
        runner_for(scheduler, jobs) as runner,
    ):
        run = Run(request, band, runner, outputs)
        if several and not as_json:
            tables.show_pack_headings()
        status = run_batch(
            run.following(items),
            measure,
            as_json=as_json,
            data=lambda result: result,
            show=show,
            faulty=lambda result: result.get("in_band") is False,
            interruptible=True,
        )
        if run.resumed:
            tell(f"{counted(run.resumed, 'result')} came from the earlier run in {out}.")
        if run.measured and not interrupt.requested.is_set():
            if not as_json:
                say(f"\n{CAVEAT}")
            outputs.publish()
            if save is not None and last is not None:
                _save_game(*last, wanted, save)
    return status
