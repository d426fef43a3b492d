"""The HTML report: one file, with no script and nothing to fetch."""

import base64
import io
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from tilelab._extras import require_extra
from tilelab._game.game import Game
from tilelab._lab.check import check
from tilelab._lab.reports import wording
from tilelab._lab.reports.wording import Result
from tilelab._lab.trial import seeds_of
from tilelab._level import Level
from tilelab._search.bot_names import BOTS

#: So many levels of a pack get a section of their own, and so many a row in its table.
MOST_SECTIONS, MOST_ROWS = 100, 10_000
_ROW_KEYS = ("bot", "games", "win_rate", "interval", "attempts_per_win", "move_limit")
#: For the bots in turn, which are told apart by marker as well as by colour.
_LOOKS = (
    *(("#7a7f87", "s"), ("#0b6bcb", "o"), ("#d9600b", "^"), ("#1a8a4a", "D"), ("#8e44ad", "v")),
    *(("#c2185b", "P"), ("#00838f", "X"), ("#795548", "<"), ("#9e9d24", ">")),
)
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "tilelab",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e8eb",
    "legend.frameon": False,
}


class Page:
    def __init__(self) -> None:
        require_extra("report", "jinja2", "matplotlib")
        self._rows: list[dict[str, Any]] = []
        self._sections: list[dict[str, Any]] = []
        self._levels = 0

    def add(self, source: str, level: Level | None, result: Result) -> None:
        """Take one level's result, or its `{"error": ...}`."""
        self._levels += 1
        if self._levels > MOST_ROWS:
            return
        title = (level and level.name) or source
        row: dict[str, Any] = {"number": self._levels, "title": title, "error": result.get("error")}
        if level is not None and result.get("complete"):
            row["bots"] = [{key: own[key] for key in _ROW_KEYS} for own in wording.rates(result)]
            row["out_of_band"] = result.get("in_band") is False
            row["warnings"] = wording.warnings(result)
            row["goals"] = wording.goals_text(level, result)
            row["approximations"] = result["approximations"]
            row["check"] = check(level, seed=result["seed"])
            row["has_section"] = len(self._sections) < MOST_SECTIONS
            if row["has_section"]:
                self._sections.append(row | {"source": source, "level": level, "result": result})
        self._rows.append(row)

    def html(self) -> str:
        import jinja2

        series = defaultdict(list)
        for row in self._rows:
            for own in row.get("bots", ()):
                series[own["bot"]].append(own | {"level": row["number"]})
        environment = jinja2.Environment(
            autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
        return environment.from_string(template).render(
            rows=self._rows,
            sections=self._sections,
            levels=self._levels,
            difficulty=_plot(series, "level", 10.5, None) if self._levels > 1 and series else None,
            wording=wording,
            caveat=wording.MODEL_CAVEAT if wording.PREDICTED in series else wording.CAVEAT,
            move_limit_plot=_move_limit_plot,
            picture=_picture,
        )


def _picture(level: Level, result: Result) -> str:
    """The start of the first game."""
    from tilelab._render.picture import board_image, png_url

    seed, _ = seeds_of(result["seed"], 0, result["same_deal"])
    return png_url(board_image(Game(level, seed)))


def _plot(series: dict[str, list[Result]], across: str, width: float, mark: int | None) -> str:
    """Each bot's win rates against the key `across`, as a data URL. It holds no user's text."""
    from matplotlib import rc_context, ticker
    from matplotlib.figure import Figure

    with rc_context(_STYLE):
        figure = Figure((width, 3.1), layout="constrained")
        axes = figure.subplots()
        order = list(dict.fromkeys([*BOTS[:-1], *series]))
        for bot, points in series.items():
            color, marker = _LOOKS[order.index(bot) % len(_LOOKS)]
            at, rates, intervals = (
                [p[k] for p in points] for k in (across, "win_rate", "interval")
            )
            every = 1 + len(at) // 60
            axes.plot(at, rates, color=color, label=bot, marker=marker, ms=3.5, markevery=every)
            lows, highs = zip(*intervals, strict=True)
            axes.fill_between(at, lows, highs, color=color, alpha=0.18, lw=0)
        if mark is not None:
            axes.axvline(mark, color="#333", linestyle=":", label="this level")
        axes.set(xlabel=across.replace("_", " "), ylabel="win rate", ylim=(-0.02, 1.02))
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
        figure.legend(loc="outside upper right", ncols=4)
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"


def _move_limit_plot(results: Sequence[Result]) -> str | None:
    series = {result["bot"]: result["curve"] for result in results if result["curve"]}
    return _plot(series, "move_limit", 6, results[0]["move_limit"]) if series else None
