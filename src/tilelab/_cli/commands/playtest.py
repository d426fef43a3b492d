"""`tilelab playtest`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from tilelab._cli import interrupt, options
from tilelab._cli.batch import run_batch
from tilelab._cli.cluster import runner_for
from tilelab._cli.inputs import look_ahead, read_items
from tilelab._cli.options import Arguments
from tilelab._cli.output import failures_postponed, say, tell
from tilelab._cli.playtest_files import Outputs, save_game
from tilelab._cli.playtest_tables import show_headings, show_in_full, show_row
from tilelab._cli.saving import check_output
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._files import real_path
from tilelab._formats.file_names import folded
from tilelab._formats.reading import Entry
from tilelab._formats.writing import format_of
from tilelab._lab import arguments
from tilelab._lab.calibration.model import read_model
from tilelab._lab.playtest import playtest
from tilelab._lab.playtest_result import Playtest, read_game
from tilelab._lab.reports import wording
from tilelab._lab.reports.wording import CAVEAT, MODEL_CAVEAT, PREDICTED, Result
from tilelab._level.model import Level
from tilelab._text import counted


def _note(so_far: Playtest) -> None:
    games = counted(so_far.games, "game")
    status_line.note(f"{so_far.bot} has won {so_far.win_rate:.1%} of {games}")


def run(args: Arguments) -> int:
    names = " ".join(args.bot).replace(",", " ").split() or ["greedy"]
    request: dict[str, Any] = {
        "bot": list(dict.fromkeys(map(arguments.read_bot, names))),
        "games": arguments.read_count("--games", args.games, arguments.MAX_GAMES),
        "precision": args.precision
        and arguments.read_precision(options.read_rate("--precision", args.precision)),
        "max_moves": arguments.read_count("--max-moves", args.max_moves),
        "seed": args.seed,
    }
    # Only when set, since a journal's keys are hashes of the request.
    request |= {flag: True for flag in ("same_deal", "specials") if getattr(args, flag)}
    model = args.model and read_model(args.model)
    key = request | ({"model": model.text()} if model else {})
    band = None if args.expect is None else options.read_band(args.expect)
    wanted = read_game(args.game or "typical_loss")
    paths = [path for path in (args.out, args.csv, args.html, args.save) if path is not None]
    for path in paths:
        check_output(path, [*args.files, *[str(args.model)] * bool(model)])
    if len({folded(real_path(path)) for path in paths}) < len(paths):
        raise TilelabError("each output needs a file of its own")
    items, several = look_ahead(
        read_items(args.files, args.reading), args.save is not None or not args.json
    )
    if args.save is None and args.game is not None:
        raise TilelabError("--game says which game to save: give --save too")
    if args.save is not None:
        format_of(args.save)
        if several:
            raise TilelabError("--save takes a game of one level, and there are several")
    where, resumed, seeded, unboosted = "", 0, 0, 0
    last: tuple[Level, Result] | None = None

    def following() -> Iterator[Entry]:
        nonlocal where
        for item in items:
            where = item.where
            status_line.note("")
            if item.level is None:
                outputs.add(where, None, {"error": item.error})
            yield item

    def result_of(level: Level) -> Result:
        nonlocal resumed
        journal = outputs.journal
        if journal and (earlier := journal.find(level)):
            resumed += 1
            return earlier
        work = partial(
            playtest, level, **request, model=model, progress=_note, cancel=interrupt.requested
        )
        result: Result = runner(work).to_dict()
        if journal and result["complete"]:
            journal.add(level, result)
        return result

    def measure(level: Level) -> Result:
        nonlocal last, seeded, unboosted
        try:
            result = result_of(level)
        except TilelabError as error:
            outputs.add(where, level, {"error": f"{where}: {error}"})
            raise
        if not result["complete"]:
            tell(f"{where}: stopped after {counted(result['games'], 'game')}.")
        elif band is not None:
            (low, high), rate = band, result["predicted" if model else "win_rate"]
            result["in_band"] = low <= rate <= high
            if not result["in_band"]:
                who = "players should win" if model else f"{result['bot']} won"
                tell(f"{where}: {who} {rate:.1%}, outside the expected {low:.1%} to {high:.1%}.")
        outputs.add(where, level, result)
        last = level, result
        seeded += wording.ignores_seed(level, result)
        unboosted += args.specials and not level.goals
        return result

    def show_last(*_: object) -> None:
        if last is not None:
            show_in_full(*last)

    with (
        failures_postponed(bool(paths)),
        Outputs(args.out, args.csv, args.html, key) as outputs,
        runner_for(args.scheduler, args.jobs) as runner,
    ):
        if several and not args.json:
            show_headings([*request["bot"], *[PREDICTED] * bool(model)])
        status = run_batch(
            following(),
            measure,
            show_row if several else show_last,
            args.json,
            data=lambda result: result,
            faulty=lambda result: result.get("in_band") is False,
            interruptible=True,
        )
        if resumed:
            tell(f"{counted(resumed, 'result')} came from the earlier run in {args.out}.")
        if seeded and (several or args.json):
            levels = counted(seeded, "level")
            tell(f"For {levels} with a seed, this measures other deals: see --same-deal.")
        if unboosted:
            levels = counted(unboosted, "level")
            tell(f"--specials was left out for {levels}: it needs a swap level with goals.")
        if last is not None and not interrupt.requested.is_set():
            if not args.json:
                hint = f"\n{wording.SPECIALS_HINT}" if last[0].goals and not args.specials else ""
                say(f"{hint}\n{MODEL_CAVEAT if model else CAVEAT}")
            outputs.publish()
            if args.save is not None:
                save_game(*last, wanted, args.save)
    return status
