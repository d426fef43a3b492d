"""`compare`: how much easier or harder one version of a level is than another."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import asdict, dataclass
from math import ceil
from threading import Event
from typing import Any

from tilelab._displayed import Displayed
from tilelab._errors import TilelabError
from tilelab._game.game import seed_for
from tilelab._lab import arguments
from tilelab._lab.paired import Paired, PairedTally
from tilelab._lab.playtest import DEFAULT_GAMES
from tilelab._lab.summary import approximations_of
from tilelab._lab.tally import Interval, wilson
from tilelab._lab.trial import Bot, Trial, has_chance, name_of
from tilelab._lab.workers import Workers
from tilelab._level.model import Level, resolved

_LEAST_ROUND = 100


@dataclass(frozen=True)
class Comparison(Displayed):
    """How a bot did on two levels. `difference` is the win rate of `b` less that of `a`."""

    bot: str
    same_deal: bool
    games: int
    difference: float
    interval: Interval
    a: dict[str, Any]
    b: dict[str, Any]
    warnings: list[str]
    complete: bool

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data."""
        return asdict(self) | {"interval": list(self.interval)}


def compare(
    a: Level,
    b: Level,
    *,
    bot: Bot = "greedy",
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    same_deal: bool = False,
    max_moves: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[Comparison], None] | None = None,
    cancel: Event | None = None,
) -> Comparison:
    """Let a bot play two versions of a level on the same deals, and compare them game by game.

    The arguments are those of `playtest`, with one bot; `precision` is the width of the
    difference's interval. `seed` defaults to that of `a`, else to 0. With `same_deal` and no
    `seed`, each level has its own.
    """
    arguments.check_level("compare", a)
    arguments.check_level("compare", b)
    if a.family != b.family:
        raise TilelabError(
            f"a {a.family} level and a {b.family} level have no deals in common: playtest each"
        )
    bot, max_moves = arguments.read_bot(bot), arguments.read_count("max_moves", max_moves)
    games = arguments.read_count("games", games, arguments.MAX_GAMES)
    if precision is not None:
        precision = arguments.read_precision(precision)
    most = games or (DEFAULT_GAMES if precision is None else arguments.MAX_GAMES)
    seeds = seed_for(a, seed), seed_for(b if same_deal else a, seed)
    paired = Paired(
        tuple(
            Trial(level, bot, own, max_moves, overtime=False, same_deal=bool(same_deal))
            for level, own in zip((a, b), seeds, strict=True)
        )
    )

    def report(so_far: PairedTally) -> None:
        if progress is not None:
            progress(_summarise(paired, so_far, complete=False))

    tally = PairedTally()
    with Workers(jobs, executor, [bot], cancel) as workers:
        workers.prepare(paired)
        while tally.games < (wanted := _games_wanted(tally, most, precision)):
            tally = workers.extend(paired, tally, wanted, report)
            if tally.games < wanted:
                break
    return _summarise(paired, tally, tally.games == wanted)


def _games_wanted(tally: PairedTally, most: int, precision: float | None) -> int:
    """When to look again. It follows from the games so far alone, so the stop repeats."""
    if precision is None:
        return most
    low, high = tally.lead_of(1)[1]
    if tally.games and high - low <= precision:
        return tally.games
    # While few pairs differ, the width falls faster than the root of the games: go in steps.
    wanted = ceil(tally.games * min(((high - low) / precision) ** 2, 4))
    return min(most, max(wanted, tally.games + _LEAST_ROUND))


def _summarise(paired: Paired, tally: PairedTally, complete: bool) -> Comparison:
    def side(version: int) -> dict[str, Any]:
        trial, wins = paired.trials[version], tally.wins_of(version)
        rate = wins / max(1, tally.games)
        return {
            "name": trial.level.name,
            "seed": trial.seed,
            "wins": wins,
            "win_rate": rate,
            "interval": [*wilson(rate, tally.games)],
            "unfinished": tally.unfinished_of(version),
            "approximations": approximations_of(trial.level),
        }

    difference, interval = tally.lead_of(1)
    return Comparison(
        bot=name_of(paired.trials[0].bot),
        same_deal=paired.trials[0].same_deal,
        games=tally.games,
        difference=difference,
        interval=interval,
        a=side(0),
        b=side(1),
        warnings=list(_warnings(paired, tally)),
        complete=complete,
    )


def _warnings(paired: Paired, tally: PairedTally) -> Iterator[str]:
    (a, b), first = (trial.level for trial in paired.trials), paired.trials[0]
    for version, (label, trial) in enumerate(zip("AB", paired.trials, strict=True)):
        if resolved(trial.level).traits.refills and trial.level.goals is None:
            yield f"{label} has no goals, so no game of it can be won"
        elif cut := tally.unfinished_of(version):
            yield (
                f"{cut:,} of {label}'s games were cut off at {trial.cap:,} moves, and count as "
                "losses: raise --max-moves"
            )
    if not first.same_deal and any(x.seed is not None and has_chance(x) for x in (a, b)):
        yield "this measures other deals than those of the levels' own seeds: see --same-deal"
    if a.goals and b.goals and resolved(a).version != resolved(b).version:
        yield (
            "only one of the levels has version = 2, in which bots weigh goals differently: "
            "set it in both, so that this is no part of the difference"
        )
    if tally.games < 2:
        return
    if first.same_deal and abs(tally.lead_of(1)[0]) == 1:
        yield "a bot that hardly varies on one deal shows only whether its own line wins"
    wins = tally.wins_of(0) + tally.wins_of(1)
    if wins in (0, 2 * tally.games) and not (tally.unfinished_of(0) or tally.unfinished_of(1)):
        did, other = ("won", "weaker") if wins else ("lost", "stronger")
        yield f"the bot {did} every game of both; a {other} one might tell them apart"
