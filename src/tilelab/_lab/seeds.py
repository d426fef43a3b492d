"""`seeds`: which seeds give a level an easy game, and which a hard one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor
from dataclasses import asdict, dataclass, field, replace
from statistics import NormalDist
from threading import Event
from typing import Any, NamedTuple

from tilelab._core.kernel_table import PLAYING
from tilelab._displayed import DisplayedList
from tilelab._errors import TilelabError
from tilelab._game.game import seed_for
from tilelab._lab import arguments
from tilelab._lab.tally import Interval, wilson
from tilelab._lab.trial import Bot, Stopped, Trial, has_chance, name_of
from tilelab._lab.workers import Workers
from tilelab._level.keys import MAX_SEED
from tilelab._level.model import Level

MAX_SEEDS = 100_000


@dataclass(frozen=True)
class RankedSeed:
    """How a bot did on one seed's game. The intervals of a ranking hold all at once, at 95%."""

    seed: int
    bot: str
    games: int
    wins: int
    win_rate: float
    interval: Interval
    unfinished: int
    mean_moves: float
    mean_score: float

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data."""
        return asdict(self) | {"interval": list(self.interval)}


@dataclass(frozen=True)
class _Sums:
    games: int = 0
    #: By a seed and the name of a total. A `Tally` for each would take too much memory.
    totals: dict[tuple[int, str], int] = field(default_factory=dict)

    def __add__(self, other: "_Sums") -> "_Sums":
        totals = Counter(self.totals)
        totals.update(other.totals)
        return _Sums(self.games + other.games, totals)


class _Sweep(NamedTuple):
    """Each seed's games in turn, as one series: a task may hold many seeds, or part of one."""

    trial: Trial
    games_each: int

    def seed_at(self, place: int) -> int:
        return (self.trial.seed + place) % (MAX_SEED + 1)

    def play(self, first: int, end: int, stopped: Stopped = lambda: False) -> _Sums:
        totals: Counter[tuple[int, str]] = Counter()
        at = first
        while True:
            place, game = divmod(at, self.games_each)
            trial = replace(self.trial, seed=self.seed_at(place))
            for batch in trial.batches(game, min(self.games_each, game + end - at), stopped):
                totals.update({(trial.seed, name): n for name, n in batch.totals().items()})
                totals[trial.seed, "unfinished"] += int((batch.states["outcome"] == PLAYING).sum())
                at += len(batch.states)
            if at == end or stopped():
                return _Sums(at - first, totals)


def seeds(
    level: Level,
    count: int,
    *,
    bot: Bot = "player",
    games: int = 200,
    seed: int | None = None,
    max_moves: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[str], None] | None = None,
    cancel: Event | None = None,
) -> list[RankedSeed]:
    """Rank `count` seeds by how often a bot wins their game, the hardest first.

    The seeds count up from `seed`, which defaults to the level's, else to 0. Each is played `games`
    times, as by `playtest` with `same_deal`. The other arguments are as in `playtest`, but
    `progress` gets a line of text, and setting `cancel` raises `CancelledError`.
    """
    arguments.check_level("seeds", level)
    if not has_chance(level):
        raise TilelabError(
            "this board is written out in full and nothing is left to chance, so every seed gives "
            "the same game. Write ? in the cells that a seed should deal"
        )
    if count is None or games is None:
        raise TilelabError("count and games must be whole numbers, not None")
    arguments.read_count("count", count, MAX_SEEDS)
    arguments.read_count("games", games, arguments.MAX_GAMES)
    count, games = int(count), int(games)
    bot, max_moves = arguments.read_bot(bot), arguments.read_count("max_moves", max_moves)
    trial = Trial(level, bot, seed_for(level, seed), max_moves, overtime=False, same_deal=True)
    sweep = _Sweep(trial, games)

    def report(so_far: _Sums) -> None:
        if progress is not None:
            progress(f"{so_far.games // games:,} of {count:,} seeds played")

    with Workers(jobs, executor, [bot], cancel) as workers:
        workers.prepare(sweep)
        sums = workers.extend(sweep, _Sums(), count * games, report)
    if sums.games < count * games:
        raise CancelledError

    # The ends of a ranking are picked partly for their luck, so plain 95% intervals would miss
    # there most of all. With Bonferroni's correction they hold wherever a seed is ranked.
    z = NormalDist().inv_cdf(1 - 0.025 / count)

    def ranked(seed: int) -> RankedSeed:
        wins, moves, score = (sums.totals[seed, name] for name in ("wins", "moves", "score"))
        rate = wins / games
        return RankedSeed(
            seed=seed,
            bot=name_of(bot),
            games=games,
            wins=wins,
            win_rate=rate,
            interval=wilson(rate, games, z),
            unfinished=sums.totals[seed, "unfinished"],
            mean_moves=moves / games,
            mean_score=score / games,
        )

    def ease(seed: int) -> tuple[int, ...]:
        """Among seeds that are always won, the quicker is easier; else the one that got further."""
        wins, moves, score, cleared = (
            sums.totals[seed, name] for name in ("wins", "moves", "score", "cleared")
        )
        return wins, -moves if wins == games else 0, score, cleared

    return DisplayedList(map(ranked, sorted(map(sweep.seed_at, range(count)), key=ease)))


def doubts_about(ranking: Sequence[RankedSeed]) -> Iterator[str]:
    """Why a ranking may say little."""
    if cut := sum(row.unfinished for row in ranking):
        yield f"--max-moves cut off {cut:,} of the games, and they count as losses"
    if len(ranking) < 2:
        return
    hardest, easiest = ranking[0], ranking[-1]
    if not easiest.wins:
        yield "no game was won, so the seeds are in the order of score, then of tiles cleared"
    elif hardest.wins == hardest.games:
        yield "every game was won, so the seeds are in the order of the moves that they took"
    elif hardest.interval[1] >= easiest.interval[0]:
        yield "even the first and the last seed may differ only by chance: try more --games"
    elif 2 * sum(row.wins in (0, row.games) for row in ranking) > len(ranking):
        yield (
            f"{hardest.bot} always won or always lost on most seeds. A bot that hardly varies on "
            "one deal shows only whether its own line wins: see whether another --bot agrees"
        )
