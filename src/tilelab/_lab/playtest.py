"""`playtest`: how hard a level is for a bot, and why."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Executor
from dataclasses import replace
from threading import Event

from tilelab._errors import TilelabError
from tilelab._game.game import seed_for
from tilelab._lab import arguments
from tilelab._lab.boosts import specials_worth, with_each_special
from tilelab._lab.calibration.model import read_model
from tilelab._lab.effort import effort_in
from tilelab._lab.playtest_result import Playtest
from tilelab._lab.summary import summarise
from tilelab._lab.tally import Tally, games_for, wilson
from tilelab._lab.trial import Bot, Trial
from tilelab._lab.workers import Workers
from tilelab._level import Level
from tilelab._level.model import resolved

DEFAULT_GAMES = 1000
_FIRST_ROUND = 100
_REPORT_SECONDS = 0.1


def playtest(
    level: Level,
    *,
    bot: Bot | Sequence[Bot] = "greedy",
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    same_deal: bool = False,
    specials: bool = False,
    model: object = None,
    max_moves: int | None = None,
    overtime: bool = True,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[Playtest], None] | None = None,
    cancel: Event | None = None,
) -> Playtest:
    """Let a bot play a level many times, each time with a new deal and new refills.

    `bot` is `random`, `greedy`, `expert`, `player:S` with a skill S from 0 to 1, or a function from
    a `Game` to a move; the game that it is given has made-up refills. An environment's `as_bot`
    makes one that plays many games at once. With a list of bots, the result is the first one's, and
    has the rest in `others`.

    With `same_deal`, every game has the deal and the refills of `seed` itself, and only the bot's
    choices vary. With `specials`, the games are played again with each starting special, to see
    what it is worth. With a `model`, from `calibrate` or the path of a saved one, the result also
    has the players' predicted win rate, for which the model plays games of its own.

    It plays `games` games, 1,000 by default. With `precision` it plays until the win rate's
    interval is at most that wide, or until `games` if that is given too. Games are cut off after
    `max_moves`: by default 200 for a swap level with no move limit, and never otherwise. Without
    `overtime`, no lost game is played on past the move limit to see how many moves it lacked.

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

    boosted = with_each_special(level) if specials else []
    if players := None if model is None else read_model(model):
        players.check(level)
        if same_deal:
            raise TilelabError("a model predicts the win rate over many deals, and not on one")

    def measure(bot: Bot) -> Playtest:
        trial = Trial(level, bot, seed, max_moves, bool(overtime), bool(same_deal))
        result = _measure(workers, trial, most, precision, progress)
        if result.complete and resolved(level).traits.has_kinds:
            effort = effort_in(trial, result.games, workers.cancel.is_set)
            complete = effort is not None or not workers.cancel.is_set()
            return replace(result, effort=effort, complete=complete)
        if not (boosted and result.complete):
            return result
        began = time.perf_counter()
        worth = specials_worth(workers, trial, boosted, result.games)
        seconds = result.seconds + time.perf_counter() - began
        return replace(result, start_specials=worth, complete=worth is not None, seconds=seconds)

    with Workers(jobs, executor, bots, cancel) as workers:
        first, *others = map(measure, bots)
        try:
            if players:
                rate, interval, doubts = players.predict(workers, level, seed)
                first = replace(
                    first, predicted=rate, predicted_interval=interval, predicted_warnings=doubts
                )
        except CancelledError:
            first = replace(first, complete=False)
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
