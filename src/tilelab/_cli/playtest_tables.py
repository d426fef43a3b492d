"""A playtest in a terminal: one level in full, or a row for each level of a pack."""

from collections.abc import Iterable

from rich.cells import set_cell_size
from rich.text import Text

from tilelab._cli.drawing import heading
from tilelab._cli.output import console, escaped, say, show
from tilelab._lab.reports import wording
from tilelab._lab.reports.wording import Result, rates
from tilelab._level.cells import HOLE
from tilelab._level.model import Level, resolved
from tilelab._render.captions import title_of

_NAME_WIDTH, _CURVE_ROWS, _BAR_WIDTH = 23, 10, 40


def _show_warnings(result: Result, indent: str = "") -> None:
    for line in wording.remarks(wording.warnings(result), result["approximations"], indent):
        say(line)


def show_headings(bots: Iterable[str]) -> None:
    """Those of a pack's rows."""
    show(heading(f"{'level':<{_NAME_WIDTH}} {wording.bot_column('bot', bots)}{wording.HEADINGS}"))


def show_row(where: str, result: Result) -> None:
    """One level of a pack. A long name loses its end, and a long path its beginning."""
    label = escaped(result["name"] or where[-_NAME_WIDTH:]).replace("\n", " ")
    for own in rates(result):
        effort = f"  effort {own['effort']['mean']:.1f}" if own.get("effort") else ""
        figures = wording.figures(own, wording.bots_of(result))
        say(f"{set_cell_size(label, _NAME_WIDTH)} {figures}{effort}")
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


def show_in_full(level: Level, result: Result) -> None:
    """A single level: every bot's rate, and then the first bot's games in detail."""
    moves = f", {level.move_limit} moves" if level.move_limit else ""
    show(heading(f"{title_of(level)}{moves}, seed {result['seed']}"))
    if note := wording.deal_note(level, result):
        say(note)
    say("\n".join(["", *wording.rate_table(result)]))
    _show_warnings(result)
    if resolved(level).traits.refills and level.goals is None:
        say("This level has no goals, so no game can be won.")
    say(f"\nThe {result['bot']} bot's games")
    for label, text in wording.facts(result):
        say(f"  {label:<12} {text}")
    _show_curve(result)
    if result["uncleared"]:
        _show_map(level, result)
