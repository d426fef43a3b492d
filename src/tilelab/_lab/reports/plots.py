"""The plots of the HTML report, as data URLs. None holds a user's text."""

import base64
import io
from collections.abc import Sequence
from typing import Any, NamedTuple

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tilelab._lab.intervals import Interval
from tilelab._lab.reports.wording import Result
from tilelab._search.bot_names import BOTS

#: For the bots in turn, which are told apart by marker as well as by colour.
_LOOKS = (("#7a7f87", "s"), ("#0b6bcb", "o"), ("#d9600b", "^"), ("#1a8a4a", "D"), ("#8e44ad", "v"))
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


class Point(NamedTuple):
    at: int
    rate: float
    interval: Interval


def data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _rates(series: dict[str, list[Point]], across: str, width: float, mark: int | None) -> str:
    with matplotlib.rc_context(_STYLE):
        figure = Figure((width, 3.1), layout="constrained")
        axes = figure.subplots()
        for bot, points in series.items():
            color, marker = _LOOKS[list(BOTS).index(bot) % len(_LOOKS)]
            at, rates, intervals = zip(*points, strict=True)
            every = 1 + len(at) // 60
            axes.plot(at, rates, color=color, label=bot, marker=marker, ms=3.5, markevery=every)
            lows, highs = zip(*intervals, strict=True)
            axes.fill_between(at, lows, highs, color=color, alpha=0.18, lw=0)
        if mark is not None:
            axes.axvline(mark, color="#333", linestyle=":", label="this level")
        axes.set(xlabel=across, ylabel="win rate", ylim=(-0.02, 1.02))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(loc="outside upper right", ncols=4)
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return data_url("image/svg+xml", svg.getvalue())


def difficulty_plot(series: dict[str, list[Point]]) -> str:
    """Each bot's win rate along a pack."""
    return _rates(series, "level", 10.5, None)


def move_limit_plot(results: Sequence[Result]) -> str | None:
    """Each bot's win rate against the move limit."""
    series = {
        result["bot"]: [Point(p["move_limit"], p["win_rate"], p["interval"]) for p in curve]
        for result in results
        if (curve := result["curve"])
    }
    return _rates(series, "move limit", 6, results[0]["move_limit"]) if series else None
