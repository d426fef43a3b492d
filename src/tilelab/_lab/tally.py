"""All that a playtest keeps of its games, and the 95% confidence intervals of its rates.

It is whole numbers only, so tallies add up to the same result however the games were shared out,
and but for a function's `lines` its size does not grow with their number.
"""

from dataclasses import dataclass, field
from math import ceil, hypot, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilelab._core.kernel_table import WON
from tilelab._engine.base import Engine
from tilelab._engine.results import OUTCOMES, Outcome
from tilelab._level.model import resolved
from tilelab._search.playouts import NO_OVERTIME, Batch, is_sampled

Interval = tuple[float, float]

_Z = 1.959963984540054
Numbers = NDArray[np.int64]

_POWERS = 10 ** np.arange(17)


def wilson(rate: float, games: int, z: float = _Z) -> Interval:
    """Wilson's score interval, which stays honest near 0 and 1."""
    if not games:
        return 0.0, 1.0
    pull = z * z / games
    middle = (rate + pull / 2) / (1 + pull)
    half = z * sqrt((rate * (1 - rate) + pull / 4) / games) / (1 + pull)
    return 0.0 if rate == 0 else middle - half, 1.0 if rate == 1 else middle + half


def difference(first: float, around_first: Interval, second: float, around: Interval) -> Interval:
    """Newcombe's interval for `first - second`, from the interval of each."""
    below = hypot(first - around_first[0], around[1] - second)
    above = hypot(around_first[1] - first, second - around[0])
    return first - second - below, first - second + above


def paired_difference(gained: int, lost: int, games: int) -> Interval:
    """Bonett and Price's interval for `(gained - lost) / games`, where games are played in pairs.

    The counts are of pairs that only one side won. Each gets one more, so that the interval has
    some width even if the sides never differed.
    """
    if not games:
        return -1.0, 1.0
    up, down = (gained + 1) / (games + 2), (lost + 1) / (games + 2)
    half = _Z * sqrt((up + down - (up - down) ** 2) / (games + 2))
    return max(-1.0, up - down - half), min(1.0, up - down + half)


def games_for(rate: float, width: float) -> int:
    """How many games make Wilson's interval this narrow, if the rate stays as it is."""
    spread = rate * (1 - rate)
    root = sqrt(4 * spread * spread + width * width * (1 - 4 * spread))
    return ceil(_Z * _Z * (2 * spread - width * width + root) / (width * width))


def three_figures(numbers: Numbers) -> Numbers:
    """Rounded down to three significant figures, which bounds the size of their histogram."""
    unit = _POWERS[np.searchsorted(_POWERS[1:] * 100, np.abs(numbers), "right")]
    return np.asarray(numbers // unit * unit)


@dataclass(frozen=True, eq=False)
class Histogram:
    """Rising values, how many games had each, and the first game that did."""

    values: Numbers = field(default_factory=lambda: np.empty(0, np.int64))
    counts: Numbers = field(default_factory=lambda: np.empty(0, np.int64))
    firsts: Numbers = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def of(cls, values: NDArray[Any], games: Numbers) -> "Histogram":
        return cls(values.astype(np.int64), np.ones(len(values), np.int64), games)._gathered()

    def __add__(self, other: "Histogram") -> "Histogram":
        columns = zip(vars(self).values(), vars(other).values(), strict=True)
        return Histogram(*map(np.concatenate, columns))._gathered()

    def _gathered(self) -> "Histogram":
        if not len(self.values):
            return self
        order = np.argsort(self.values)
        values = self.values[order]
        starts = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
        return Histogram(
            values[starts],
            np.add.reduceat(self.counts[order], starts),
            np.minimum.reduceat(self.firsts[order], starts),
        )

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def mean(self) -> float:
        return int(self.values.astype(object) @ self.counts.astype(object)) / self.total

    def at_most(self, value: int) -> int:
        """How many games had this value or a lower one."""
        return int(self.counts[self.values <= value].sum())

    def _place(self, percent: int, among: int) -> int:
        return int(np.searchsorted(self.counts.cumsum(), -(-among * percent // 100)))

    def percentile(self, percent: int, among: int | None = None) -> int | None:
        """The least value that `percent` of the games do not pass, if there is one.

        With `among`, there were that many games, and those not counted here had higher values.
        """
        place = self._place(percent, self.total if among is None else among)
        return int(self.values[place]) if place < len(self.values) else None

    def example(self, percent: int) -> int | None:
        """The first game at this percentile."""
        return int(self.firsts[self._place(percent, self.total)]) if len(self.values) else None


@dataclass(frozen=True, eq=False)
class Tally:
    games: int = 0
    moves: int = 0
    cleared: int = 0
    score: int = 0
    shuffles: int = 0
    #: How many games had a shuffle, and how many a turn that hit the cap on waves.
    shuffled: int = 0
    capped: int = 0
    #: How many games would have overtime if they needed it, and how many did.
    sampled: int = 0
    overran: int = 0

    outcomes: Histogram = field(default_factory=Histogram)
    scores: Histogram = field(default_factory=Histogram)
    win_scores: Histogram = field(default_factory=Histogram)
    win_moves: Histogram = field(default_factory=Histogram)
    overtime_win_moves: Histogram = field(default_factory=Histogram)
    #: The exact best score of each batch, of which adding keeps only the best.
    top_score: Histogram = field(default_factory=Histogram)
    #: Of each loss: the thousandths of its goals that it lacked, or without refills its tiles left.
    distance: Histogram = field(default_factory=Histogram)

    # Arrays, once there is a loss: for each goal the games that missed it and the sum of what
    # they lacked, and for each cell the games that left it uncleared.
    failed: Any = 0
    short: Any = 0
    uncleared: Any = 0

    #: The move codes of each game in turn, if the bot is a function.
    lines: tuple[bytes, ...] = ()

    def __add__(self, other: "Tally") -> "Tally":
        sums = {name: value + getattr(other, name) for name, value in vars(self).items()}
        sums["top_score"] = Histogram(*(column[-1:] for column in vars(sums["top_score"]).values()))
        return Tally(**sums)

    def ended(self, outcome: Outcome) -> int:
        """How many games had this outcome."""
        return int(self.outcomes.counts[self.outcomes.values == OUTCOMES.index(outcome)].sum())

    @property
    def wins(self) -> int:
        return self.ended("won")

    @property
    def win_rate(self) -> float:
        return self.wins / self.games if self.games else 0.0


def tally_of(engine: Engine, batch: Batch) -> Tally:
    states = batch.states
    if not len(states):
        return Tally()
    games = np.arange(batch.first, batch.first + len(states))
    outcome, score, moves, shuffles = (
        states[name].astype(np.int64) for name in ("outcome", "score", "moves_played", "shuffles")
    )
    won, late_win, best = outcome == WON, batch.late > 0, [score.argmax()]
    rounded = three_figures(score)
    return Tally(
        games=len(states),
        moves=int(moves.sum()),
        cleared=int(states["cleared"].sum()),
        score=sum(score.tolist()),  # it can pass 64 bits
        shuffles=int(shuffles.sum()),
        shuffled=int(np.count_nonzero(shuffles)),
        capped=int(np.count_nonzero(states["capped"])),
        sampled=int(np.count_nonzero(is_sampled(games))),
        overran=int(np.count_nonzero(batch.late != NO_OVERTIME)),
        outcomes=Histogram.of(outcome, games),
        scores=Histogram.of(rounded, games),
        win_scores=Histogram.of(rounded[won], games[won]),
        win_moves=Histogram.of(moves[won], games[won]),
        overtime_win_moves=Histogram.of(batch.late[late_win], games[late_win]),
        top_score=Histogram.of(score[best], games[best]),
        lines=batch.lines,
        **_losses(engine, batch, ~won),
    )


def _losses(engine: Engine, batch: Batch, lost: Any) -> dict[str, Any]:
    goals = engine.targets()
    if not (goals and lost.any()):
        return {}
    lacking, cells = engine.undone(batch.states[lost])
    short = np.array(lacking)
    distance = short[0]
    if resolved(engine.level).traits.refills:
        needed = np.array([[max(1, goal.needed)] for goal in goals])
        distance = (short * 1000 // needed).sum(axis=0) // len(goals)
    return {
        "distance": Histogram.of(distance, batch.first + np.flatnonzero(lost)),
        "failed": np.count_nonzero(short, axis=1),
        # Python's integers, since a score goal may be near 2 ** 53.
        "short": np.array([sum(row) for row in short.tolist()], object),
        "uncleared": cells,
    }
