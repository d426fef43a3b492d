"""`tilelab playtest`: its tables in a terminal, and its files for --out, --csv and --html."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from rich.cells import set_cell_size
from rich.text import Text

from tilelab._cli import interrupt, options
from tilelab._cli.batch import run_batch
from tilelab._cli.cluster import runner_for
from tilelab._cli.drawing import heading, title_of
from tilelab._cli.inputs import look_ahead, read_items
from tilelab._cli.options import Arguments
from tilelab._cli.output import console, counted, escaped, failures_postponed, say, show, tell
from tilelab._cli.saving import Spool, check_output, folded
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._files import is_replaceable, locked, real_path, write_atomically
from tilelab._formats.reading import Entry
from tilelab._formats.writing import format_of, save
from tilelab._lab import arguments
from tilelab._lab.playtest import Playtest, game_number, playtest, read_game, upsets
from tilelab._lab.reports import spreadsheet, wording
from tilelab._lab.reports.journal import Journal, line_of
from tilelab._lab.reports.page import Page
from tilelab._lab.reports.wording import CAVEAT, Result, by_bot
from tilelab._lab.trial import Trial
from tilelab._level.cells import HOLE
from tilelab._level.model import Level, resolved

_HEADINGS = f"{'bot':<7}{'games':>10}{'win rate':>10}{'95% interval':>18}{'attempts':>10}"
_NAME_WIDTH, _CURVE_ROWS, _BAR_WIDTH = 23, 10, 40


def _figures(result: Result) -> str:
    return (
        f"{result['bot']:<7}{result['games']:>10,}{result['win_rate']:>10.1%}"
        f"{wording.interval_text(result['interval']):>18}{wording.attempts_text(result):>10}"
    )


def _show_warnings(result: Result, indent: str = "") -> None:
    for warning in result.get("warnings", ()):
        say(f"{indent}warning: {warning}")


def _show_row(where: str, result: Result) -> None:
    """One level of a pack. A long name loses its end, and a long path its beginning."""
    label = escaped(result["name"] or where[-_NAME_WIDTH:]).replace("\n", " ")
    for own in by_bot(result):
        say(f"{set_cell_size(label, _NAME_WIDTH)} {_figures(own)}")
        label = ""
    _show_warnings(result, "  ")


def _show_curve(result: Result) -> None:
    points, own_limit = result["curve"], result["move_limit"]
    rising = [
        p["move_limit"] for p in points if 0.005 < p["win_rate"] < points[-1]["win_rate"] - 0.005
    ]
    if not rising:
        return
    step = 1 + (rising[-1] - rising[0]) // _CURVE_ROWS
    anchor = own_limit or 0
    bar = "█" if console().encoding.startswith("utf") else "#"
    say("\nWin rate by move limit")
    for point in points:
        limit, rate = point["move_limit"], point["win_rate"]
        if limit == own_limit or (
            rising[0] <= limit <= rising[-1] + step and (limit - anchor) % step == 0
        ):
            mark = " < this level" if limit == own_limit else ""
            show(
                Text.assemble(
                    f"{limit:>5} {rate:>6.1%} ", (bar * round(rate * _BAR_WIDTH), "blue"), mark
                )
            )
    say(wording.curve_note(result))


def _show_map(level: Level, result: Result) -> None:
    say("\nCells left uncleared, in % of losses")
    show(Text("   " + "".join(f"{col:>4}" for col in range(level.shape[1])), "dim"))
    for row, percents in enumerate(wording.uncleared_percents(result)):
        line = Text.assemble((f"{row:>3}", "dim"))
        for written, percent in zip(resolved(level).cells[row], percents, strict=True):
            style = "bold red" if percent >= 50 else "yellow" if percent >= 20 else ""
            line.append(f"{percent or (HOLE if written == HOLE else '.'):>4}", style)
        show(line)


def _show_in_full(level: Level, result: Result) -> None:
    """A single level: every bot's rate, and then the first bot's games in detail."""
    moves = f", {level.move_limit} moves" if level.move_limit else ""
    show(heading(f"{title_of(level)}{moves}, seed {result['seed']}"))
    say(f"\n{_HEADINGS}{'mean score':>12}")
    for own in by_bot(result):
        say(f"{_figures(own)}{own['mean_score']:>12,.0f}")
    for gap in result.get("gaps", ()):
        say(wording.gap_text(gap))
    _show_warnings(result)
    if resolved(level).traits.refills and level.goals is None:
        say("This level has no goals, so no game can be won.")
    say(f"\nThe {result['bot']} bot's games")
    for label, text in wording.facts(result):
        say(f"  {label:<12} {text}")
    _show_curve(result)
    if result["uncleared"]:
        _show_map(level, result)


class Outputs(ExitStack):
    """Gathers a run's results in bounded memory. Only the journal changes before `publish`."""

    def __init__(self, out: Path | None, csv: Path | None, html: Path | None, key: Any) -> None:
        super().__init__()
        if out is not None and (out.suffix.lower() != ".jsonl" or not is_replaceable(out)):
            raise TilelabError(f"{out}: results are saved in a .jsonl file")
        self._out, self._csv, self._html = out, csv, html
        self._page = None if html is None else Page()
        with ExitStack() as opened:
            if out is not None:
                opened.enter_context(locked(out))
            self.journal = None if out is None else Journal(out, key)
            self._spools = {
                path: opened.enter_context(Spool(path)) for path in (out, csv) if path is not None
            }
            if csv is not None:
                self._spools[csv].write(spreadsheet.HEADER.encode())
            self.push(opened.pop_all())

    def add(self, source: str, level: Level | None, result: Result) -> None:
        """Take one level's result, or its `{"error": ...}`."""
        if self._out is not None and self.journal is not None:
            key = self.journal.key_of(level) if level and "error" not in result else None
            self._spools[self._out].write(line_of(key, result))
        if self._csv is not None:
            self._spools[self._csv].write(_encoded(spreadsheet.rows_of(source, result)))
        if self._page is not None:
            self._page.add(source, level, result)

    def publish(self) -> None:
        for spool in self._spools.values():
            tell(f"Saved {spool.publish()}.")
        if self._html is not None and self._page is not None:
            write_atomically(self._html, _encoded(self._page.html()))
            tell(f"Saved {self._html}.")


def _encoded(text: str) -> bytes:
    """A file's name may hold bytes that are not UTF-8."""
    return text.encode(errors="backslashreplace")


def _note(so_far: Playtest) -> None:
    games = counted(so_far.games, "game")
    status_line.note(f"{so_far.bot} has won {so_far.win_rate:.1%} of {games}")


def _save_game(level: Level, result: Result, game: int | str, path: Path) -> None:
    number = game_number(game, result["examples"])
    save(Trial(level, result["bot"], result["seed"], result["max_moves"]).record(number), path)
    tell(f"Saved game {number} to {path}.")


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
    band = None if args.expect is None else options.read_band(args.expect)
    wanted = read_game(args.game or "typical_loss")
    paths = [path for path in (args.out, args.csv, args.html, args.save) if path is not None]
    for path in paths:
        check_output(path, args.files)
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
    where, resumed = "", 0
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
        key = journal.key_of(level) if journal else ""
        if journal and (earlier := journal.find(key)):
            resumed += 1
            earlier.pop("in_band", None)
            if "others" in earlier:  # a journal need not hold the warnings
                earlier["warnings"] = upsets(by_bot(earlier))
            return earlier
        work = partial(playtest, level, **request, progress=_note, cancel=interrupt.requested)
        result: Result = runner(work).to_dict()
        if journal and result["complete"]:
            journal.add(key, result)
        return result

    def measure(level: Level) -> Result:
        nonlocal last
        try:
            result = result_of(level)
        except TilelabError as error:
            outputs.add(where, level, {"error": f"{where}: {error}"})
            raise
        if not result["complete"]:
            tell(f"{where}: stopped after {counted(result['games'], 'game')}.")
        elif band is not None:
            low, high = band
            result["in_band"] = low <= result["win_rate"] <= high
            if not result["in_band"]:
                rate = f"{result['bot']} won {result['win_rate']:.1%}"
                tell(f"{where}: {rate}, outside the expected {low:.1%} to {high:.1%}.")
        outputs.add(where, level, result)
        last = level, result
        return result

    def show_last(*_: object) -> None:
        if last is not None:
            _show_in_full(*last)

    with (
        failures_postponed(bool(paths)),
        Outputs(args.out, args.csv, args.html, request) as outputs,
        runner_for(args.scheduler, args.jobs) as runner,
    ):
        if several and not args.json:
            show(heading(f"{'level':<{_NAME_WIDTH}} {_HEADINGS}"))
        status = run_batch(
            following(),
            measure,
            _show_row if several else show_last,
            args.json,
            data=lambda result: result,
            faulty=lambda result: result.get("in_band") is False,
            interruptible=True,
        )
        if resumed:
            tell(f"{counted(resumed, 'result')} came from the earlier run in {args.out}.")
        if last is not None and not interrupt.requested.is_set():
            if not args.json:
                say(f"\n{CAVEAT}")
            outputs.publish()
            if args.save is not None:
                _save_game(*last, wanted, args.save)
    return status
