"""`playtest`: how hard a level is for a bot, and why."""

import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import pairwise
from threading import Event
from typing import Any

import numpy as np

from tilelab._core.kernel_table import EXPLODED, STUCK
from tilelab._engine.results import OUTCOMES, Goal
from tilelab._errors import TilelabError
from tilelab._game.game import seed_for
from tilelab._lab import arguments
from tilelab._lab.tally import Histogram, Interval, Tally, difference, games_for, wilson
from tilelab._lab.trial import Bot, Trial, name_of
from tilelab._lab.workers import Workers
from tilelab._level import Level
from tilelab._level.model import resolved
from tilelab._level.values import as_integer
from tilelab._search.bot_names import weaker_and_stronger

EXAMPLES = (
    *("typical_loss", "nearest_loss", "typical_win", "fastest_win", "best_score"),
    *("stuck", "exploded"),
)
#: The outcomes of a game that was played to its end and not won.
LOSSES = tuple(outcome for outcome in OUTCOMES if outcome not in ("playing", "won"))
PERCENTILES = (5, 10, 25, 50, 75, 90, 95)
#: A swap loss is a near miss if so many more moves win it; a tap or link loss, with so few tiles.
NEAR_MOVES, NEAR_TILES = 3, 6
_MOST_CURVE_POINTS = 300
DEFAULT_GAMES = 1000
_FIRST_ROUND = 100
_AS_TALLIED = "games", "wins", "win_rate", "shuffles", "shuffled", "capped"
_REPORT_SECONDS = 0.1


@dataclass(frozen=True, repr=False)
class Playtest:
    """How a bot did on a level. docs/lab.md describes each field.

    A bot's win rate is not a player's: it ranks levels, and shows what a change does.
    """

    name: str | None
    bot: str
    seed: int
    games: int
    wins: int
    win_rate: float
    interval: Interval
    attempts_per_win: float | None
    moves_played: int
    tiles_cleared: int
    mean_score: float
    # One for each of `LOSSES`.
    out_of_moves: int
    stuck: int
    exploded: int = field(default=0, kw_only=True)
    unfinished: int
    shuffles: int
    shuffled: int
    capped: int
    move_limit: int | None
    max_moves: int | None
    curve: list[dict[str, Any]]
    curve_exact: bool
    moves_left: dict[str, float] | None
    best_moves: int | None
    near_miss_rate: float | None
    goals: list[dict[str, Any]]
    uncleared: list[list[int]] | None
    scores: dict[str, float] | None
    win_scores: dict[str, float] | None
    examples: dict[str, int]
    complete: bool
    seconds: float
    _trial: Trial = field(compare=False)
    #: The moves of a function's games. A built-in bot plays any of its games again alike.
    _lines: tuple[bytes, ...] = field(compare=False)
    #: The results of any further bots that were asked for.
    others: tuple["Playtest", ...] = ()

    @cached_property
    def gaps(self) -> list[dict[str, Any]]:
        """How much more often each bot won than the next weaker one."""
        ranked = sorted((self, *self.others), key=lambda result: result.win_rate)
        return [
            {
                "stronger": high.bot,
                "weaker": low.bot,
                "gap": high.win_rate - low.win_rate,
                "interval": [*difference(high.win_rate, high.interval, low.win_rate, low.interval)],
            }
            for low, high in pairwise(ranked)
        ]

    @property
    def warnings(self) -> list[str]:
        """One for each weaker bot that leads a stronger one by more than sampling noise."""
        return upsets([vars(result) for result in (self, *self.others)])

    def record(self, game: int | str = "typical_loss") -> Level:
        """One game as a record, by its number from 0 or by its name in `examples`."""
        number = game_number(game, self.examples)
        return self._trial.record(number, *self._lines[number : number + 1])

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data."""
        data = {key.name: getattr(self, key.name) for key in fields(self)}
        del data["_trial"], data["_lines"], data["others"]
        data["interval"] = list(self.interval)
        if self.others:
            data |= {"others": [other.to_dict() for other in self.others], "gaps": self.gaps}
            data["warnings"] = self.warnings
        return data

    def __repr__(self) -> str:
        parts = (
            f"{result.bot} won {result.win_rate:.1%} of {result.games:,} games "
            f"({result.interval[0]:.1%} to {result.interval[1]:.1%})"
            for result in (self, *self.others)
        )
        return f"<Playtest: {'; '.join(parts)}>"


def read_game(game: int | str) -> int | str:
    """A game's number, or the name of an example as `EXAMPLES` spells it."""
    number = as_integer(game)
    if number is not None and 0 <= number < arguments.MAX_GAMES:
        return number
    if (name := str(game).replace("-", "_")) in EXAMPLES:
        return name
    raise TilelabError(f"a game is a number from 0, or one of {', '.join(EXAMPLES)}; not {game!r}")


def game_number(game: int | str, examples: dict[str, int]) -> int:
    if isinstance(wanted := read_game(game), int):
        return wanted
    if wanted not in examples:
        there_are = ", ".join(examples) or "none"
        raise TilelabError(f"no game of this playtest is a {wanted}; its examples are {there_are}")
    return examples[wanted]


def upsets(results: Sequence[Mapping[str, Any]]) -> list[str]:
    """A warning for each built-in bot that leads a stronger one by more than sampling noise."""
    by_name = {result["bot"]: result for result in results}
    warnings = []
    for names in weaker_and_stronger(by_name):
        weak, strong = (by_name[name] for name in names)
        lead = difference(
            weak["win_rate"], weak["interval"], strong["win_rate"], strong["interval"]
        )
        if lead[0] > 0:
            warnings.append(
                f"{weak['bot']}, the weaker bot, wins more often than {strong['bot']} "
                f"({weak['win_rate']:.1%} against {strong['win_rate']:.1%}): {strong['bot']} "
                "misplays this level, so its win rate overstates the difficulty"
            )
    return warnings


def _curve(trial: Trial, tally: Tally) -> list[dict[str, Any]]:
    """The win rate at each move limit. Past the level's own, it rests on the overtime sample."""
    level = trial.level
    if not (level.goals and tally.games):
        return []
    regular = min(filter(None, (level.move_limit, trial.cap)))
    last = max(regular, trial.overtime_limit)
    step = -(-last // _MOST_CURVE_POINTS)
    points = []
    for limit in sorted({*range(step, last, step), regular, last}):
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


def summarise(trial: Trial, tally: Tally, complete: bool, seconds: float) -> Playtest:
    level = trial.level
    counts = {key: getattr(tally, key) for key in _AS_TALLIED}
    counts |= {outcome: tally.ended(outcome) for outcome in LOSSES}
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
        curve=_curve(trial, tally),
        curve_exact=trial.bot == "random",
        moves_left=_moves_left(level.move_limit, tally.win_moves),
        best_moves=tally.win_moves.percentile(5, tally.games),
        near_miss_rate=_near_miss_rate(trial, tally),
        goals=_goals(trial.engine.targets(), tally),
        uncleared=tally.uncleared.tolist() if np.any(tally.uncleared) else None,
        scores=_percentiles(tally.scores),
        win_scores=_percentiles(tally.win_scores),
        examples=_examples(tally),
        complete=complete,
        seconds=seconds,
        _trial=trial,
        _lines=tally.lines,
    )


def playtest(
    level: Level,
    *,
    bot: Bot | Sequence[Bot] = "greedy",
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    max_moves: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[Playtest], None] | None = None,
    cancel: Event | None = None,
) -> Playtest:
    """Let a bot play a level many times, each time with a new deal and new refills.

    `bot` is `random`, `greedy`, `expert`, `player:S` with a skill S from 0 to 1, or a function from
    a `Game` to a move; the game that it is given has made-up refills. With a list of bots, the
    result is the first one's, and has the rest in `others`.

    It plays `games` games, 1,000 by default. With `precision` it plays until the win rate's
    interval is at most that wide, or until `games` if that is given too. Games are cut off after
    `max_moves`: by default 200 for a swap level with no move limit, and never otherwise.

    The games run on `jobs` threads (by default one a processor, or one for a function), or on
    `executor`, which has `jobs` workers. The result is the same either way: game i depends only on
    the level, the bot, i and `seed`, which defaults to the level's, else to 0.

    `progress` is called now and then with the result so far. Setting `cancel`, from any thread,
    ends the playtest with the games that are done.
    """
    arguments.check_level("playtest", level)
    given = bot if isinstance(bot, Sequence) and not isinstance(bot, str) else [bot]
    bots = list(map(arguments.read_bot, given))
    if not bots:
        raise TilelabError("name at least one bot")
    games = arguments.read_count("games", games, arguments.MAX_GAMES)
    if precision is not None:
        precision = arguments.read_precision(precision)
    most = games or (DEFAULT_GAMES if precision is None else arguments.MAX_GAMES)
    seed, max_moves = seed_for(level, seed), arguments.read_count("max_moves", max_moves)

    with Workers(jobs, executor, bots, cancel) as workers:
        first, *others = (
            _measure(workers, Trial(level, each, seed, max_moves), most, precision, progress)
            for each in bots
        )
    complete = all(result.complete for result in (first, *others))
    return replace(first, others=tuple(others), complete=complete)


def _games_wanted(tally: Tally, most: int, precision: float | None) -> int:
    """When to look again. It follows from the games so far alone, so the stop repeats."""
    if precision is None:
        return most
    low, high = wilson(tally.win_rate, tally.games)
    if tally.games and high - low <= precision:
        return tally.games
    # An early rate is rough, so approach what it asks for in steps.
    wanted = min(games_for(tally.win_rate, precision), 8 * tally.games)
    return min(most, max(wanted, tally.games + _FIRST_ROUND))


def _measure(
    workers: Workers,
    trial: Trial,
    most: int,
    precision: float | None,
    progress: Callable[[Playtest], None] | None,
) -> Playtest:
    workers.prepare(trial)
    began = due = time.perf_counter()

    def report(tally: Tally) -> None:
        nonlocal due
        if progress is not None and (now := time.perf_counter()) >= due:
            progress(summarise(trial, tally, False, now - began))
            due = time.perf_counter() + _REPORT_SECONDS

    tally = Tally()
    while tally.games < (wanted := _games_wanted(tally, most, precision)):
        tally = workers.extend(trial, tally, wanted, report)
        if tally.games < wanted:
            break
    return summarise(trial, tally, tally.games == wanted, time.perf_counter() - began)
