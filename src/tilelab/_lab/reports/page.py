"""The HTML report: one file, with no script and nothing to fetch."""

import io
from collections import defaultdict
from importlib.resources import files
from typing import Any

from tilelab._extras import require_extra
from tilelab._game.game import Game
from tilelab._lab.reports import wording
from tilelab._lab.reports.wording import Result, by_bot
from tilelab._lab.scripted import seeds_of
from tilelab._level import Level

#: So many levels of a pack get a section of their own, and so many a row in its table.
MOST_SECTIONS, MOST_ROWS = 100, 10_000
_ROW_KEYS = ("bot", "games", "wins", "win_rate", "interval", "attempts_per_win", "move_limit")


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
        if "error" not in result:
            row["bots"] = [{key: own[key] for key in _ROW_KEYS} for own in by_bot(result)]
            row["out_of_band"] = result.get("in_band") is False
            row["warnings"] = result.get("warnings", ())
            row["has_section"] = len(self._sections) < MOST_SECTIONS
            if row["has_section"]:
                self._sections.append(row | {"source": source, "level": level, "result": result})
        self._rows.append(row)

    def html(self) -> str:
        import jinja2

        from tilelab._lab.reports import plots

        series = defaultdict(list)
        for row in self._rows:
            for own in row.get("bots", ()):
                point = plots.Point(row["number"], own["win_rate"], own["interval"])
                series[own["bot"]].append(point)
        environment = jinja2.Environment(
            autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
        return environment.from_string(template).render(
            rows=self._rows,
            sections=self._sections,
            levels=self._levels,
            difficulty=plots.difficulty_plot(series) if self._levels > 1 and series else None,
            wording=wording,
            move_limit_plot=plots.move_limit_plot,
            picture=_picture,
        )


def _picture(level: Level, seed: int) -> str:
    """The start of the first game."""
    from tilelab._lab.reports.plots import data_url
    from tilelab._render.picture import board_image

    png = io.BytesIO()
    board_image(Game(level, seeds_of(seed, 0)[0])).quantize().save(png, "PNG")
    return data_url("image/png", png.getvalue())
