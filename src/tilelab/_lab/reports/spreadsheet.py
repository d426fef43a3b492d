"""Playtests as CSV: a row for each level and bot."""

import csv
import io
from typing import Any

from tilelab._lab.playtest_result import PERCENTILES
from tilelab._lab.reports.wording import Result, by_bot
from tilelab._level.specials import START_SPECIALS

#: A new column goes last, so that each keeps its place.
COLUMNS = (
    *("source", "name", "bot", "seed", "games", "wins", "win_rate", "interval_low"),
    *("interval_high", "attempts_per_win", "move_limit", "mean_moves_left", "best_moves"),
    *("near_miss_rate", "most_missed_goal", "out_of_moves", "stuck", "unfinished", "shuffled"),
    *("capped", "moves_played", "tiles_cleared", "mean_score"),
    *(f"score_p{n}" for n in PERCENTILES),
    *(f"win_score_p{n}" for n in PERCENTILES),
    *("in_band", "error", "exploded", "same_deal", "approximations"),
    *(
        f"{boost}_gain{end}"
        for boost in ("extra_moves", *START_SPECIALS)
        for end in ("", "_low", "_high")
    ),
    *("predicted", "predicted_low", "predicted_high", "predicted_warnings"),
    *("effort_mean", "effort_total", "effort_pairs"),
)
HEADER = ",".join(COLUMNS) + "\r\n"


def _inert(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text."""
    if not isinstance(value, str):
        return value
    risky = value.lstrip().startswith(tuple("=+-@＝＋－＠")) or value.startswith(("\t", "\r", "\n"))
    return f"'{value}" if risky else value


def _row(result: Result) -> dict[str, Any]:
    row = dict(result)
    if "error" not in result:
        row["interval_low"], row["interval_high"] = result["interval"]
        row["mean_moves_left"] = result["moves_left"] and result["moves_left"]["mean"]
        goal = max(result["goals"], key=lambda goal: goal["failed"], default=None)
        if goal and goal["failed"]:
            parts = goal["name"], goal["color"], goal.get("piece")
            row["most_missed_goal"] = ".".join(filter(None, parts))
        for prefix in ("score", "win_score"):
            row |= {f"{prefix}_{key}": n for key, n in (result[f"{prefix}s"] or {}).items()}
        row |= {f"effort_{key}": figure for key, figure in (result["effort"] or {}).items()}
        row["approximations"] = "; ".join(result["approximations"])
        if "predicted" in result:
            row["predicted_low"], row["predicted_high"] = result["predicted_interval"]
            row["predicted_warnings"] = "; ".join(result["predicted_warnings"])
        for worth in filter(None, (result["extra_moves"], *(result["start_specials"] or ()))):
            gain = f"{worth.get('special', 'extra_moves')}_gain"
            row[gain], (row[f"{gain}_low"], row[f"{gain}_high"]) = worth["gain"], worth["interval"]
    return row


def rows_of(source: str, result: Result) -> str:
    """The lines for one level's result, or for its `{"error": ...}`."""
    text = io.StringIO()
    rows = (_row(own) | {"source": source} for own in by_bot(result))
    csv.writer(text).writerows([_inert(row.get(column)) for column in COLUMNS] for row in rows)
    return text.getvalue()
