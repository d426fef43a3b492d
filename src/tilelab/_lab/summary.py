"""From the tally of a bot's games to the figures of a `Playtest`."""

from typing import Any

import numpy as np

from tilelab._core.kernel_table import EXPLODED, STUCK
from tilelab._engine.results import Goal
from tilelab._lab.boosts import EXTRA_MOVES, extra_moves_worth
from tilelab._lab.playtest_result import (
    EXAMPLES,
    LOSSES,
    NEAR_MOVES,
    NEAR_TILES,
    PERCENTILES,
    Playtest,
)
from tilelab._lab.tally import Histogram, Tally, wilson
from tilelab._lab.trial import Trial, name_of
from tilelab._level import Level
from tilelab._level.model import resolved

_MOST_CURVE_POINTS = 300
_AS_TALLIED = "games", "wins", "win_rate", "shuffles", "shuffled", "capped"


def _curve(trial: Trial, tally: Tally) -> list[dict[str, Any]]:
    """The win rate at each move limit. Past the level's own, it rests on the overtime sample."""
    level = trial.level
    if not (level.goals and tally.games):
        return []
    regular = min(filter(None, (level.move_limit, trial.cap)))
    last = max(regular, trial.overtime_limit)
    step = -(-last // _MOST_CURVE_POINTS)
    points = []
    for limit in sorted(
        {*range(step, last, step), regular, min(regular + EXTRA_MOVES, last), last}
    ):
        rate, games = tally.win_moves.at_most(limit) / tally.games, tally.games
        if limit > regular and tally.ended("out_of_moves"):
            rate = (tally.wins + _saved(tally, limit)) / tally.games
            games = tally.sampled
        points.append({"move_limit": limit, "win_rate": rate, "interval": [*wilson(rate, games)]})
    return points


def _saved(tally: Tally, limit: int) -> float:
    """How many of the games that ran out of moves would be won under a higher limit."""
    late_wins = tally.overtime_win_moves.at_most(limit)
    return tally.ended("out_of_moves") * late_wins / max(1, tally.overran)


def _near_miss_rate(trial: Trial, tally: Tally) -> float | None:
    losses, limit = tally.games - tally.wins, trial.level.move_limit
    if not losses:
        return None
    if not resolved(trial.level).traits.refills:
        return tally.distance.at_most(NEAR_TILES) / losses
    if limit is None or trial.overtime_limit < limit + NEAR_MOVES:
        return None
    return _saved(tally, limit + NEAR_MOVES) / losses


def _percentiles(histogram: Histogram) -> dict[str, Any] | None:
    return {f"p{n}": histogram.percentile(n) for n in PERCENTILES} if histogram.total else None


def _moves_left(limit: int | None, moves: Histogram) -> dict[str, Any] | None:
    if limit is None or not moves.total:
        return None
    left = Histogram(limit - moves.values[::-1], moves.counts[::-1], moves.firsts[::-1])
    return {"mean": left.mean, **(_percentiles(left) or {})}


def _goals(goals: list[Goal], tally: Tally) -> list[dict[str, Any]]:
    failed, short = (np.broadcast_to(x, len(goals)).tolist() for x in (tally.failed, tally.short))
    return [
        {
            "name": goal.name,
            "color": goal.color,
            **({} if goal.piece is None else {"piece": goal.piece}),
            "needed": goal.needed,
            "failed": times,
            "mean_short": total / times if times else None,
        }
        for goal, times, total in zip(goals, failed, short, strict=True)
    ]


def _examples(tally: Tally) -> dict[str, int]:
    firsts = dict(zip(tally.outcomes.values.tolist(), tally.outcomes.firsts.tolist(), strict=True))
    # Without goals every game is a loss, and the typical one has the median score.
    losses = tally.distance if tally.distance.total or tally.wins else tally.scores
    found = (
        losses.example(50),
        tally.distance.example(0),
        tally.win_moves.example(50),
        tally.win_moves.example(0),
        tally.top_score.example(100),
        firsts.get(STUCK),
        firsts.get(EXPLODED),
    )
    return {name: game for name, game in zip(EXAMPLES, found, strict=True) if game is not None}


def approximations_of(level: Level) -> list[str]:
    """What the level's adapter says that it only approximates."""
    marked = level.meta.get("approximations") or ()
    return list(map(str, marked if isinstance(marked, list | tuple) else [marked]))


def summarise(trial: Trial, tally: Tally, complete: bool, seconds: float) -> Playtest:
    level = trial.level
    counts = {key: getattr(tally, key) for key in _AS_TALLIED}
    counts |= {outcome: tally.ended(outcome) for outcome in LOSSES}
    curve = _curve(trial, tally)
    return Playtest(
        name=level.name,
        bot=name_of(trial.bot),
        seed=trial.seed,
        interval=wilson(tally.win_rate, tally.games),
        attempts_per_win=tally.games / tally.wins if tally.wins else None,
        moves_played=tally.moves,
        tiles_cleared=tally.cleared,
        mean_score=tally.score / max(1, tally.games),
        **counts,
        unfinished=tally.ended("playing"),
        move_limit=level.move_limit,
        max_moves=trial.cap,
        curve=curve,
        curve_exact=trial.bot == "random",
        moves_left=_moves_left(level.move_limit, tally.win_moves),
        best_moves=tally.win_moves.percentile(5, tally.games),
        near_miss_rate=_near_miss_rate(trial, tally),
        goals=_goals(trial.engine.targets(), tally),
        uncleared=tally.uncleared.tolist() if np.any(tally.uncleared) else None,
        scores=_percentiles(tally.scores),
        win_scores=_percentiles(tally.win_scores),
        examples=_examples(tally),
        same_deal=trial.same_deal,
        extra_moves=extra_moves_worth(curve, level.move_limit, tally.games),
        approximations=approximations_of(level),
        complete=complete,
        seconds=seconds,
        _trial=trial,
        _lines=tally.lines,
    )
