"""Which setting of a knob comes nearest to a win rate."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from math import inf, sqrt
from typing import NamedTuple

from tilelab._errors import LevelError
from tilelab._lab.calibration.model import Model, Prediction
from tilelab._lab.knobs import Knob, changes_between
from tilelab._lab.tally import Tally, wilson
from tilelab._lab.trial import Bot
from tilelab._lab.workers import Workers
from tilelab._level import Level

#: A confirmed win rate this near the target has reached it.
TOLERANCE = 0.03
#: Rates this close count as the same, and the search goes no further.
_SAME = 0.005
_LEAST_ROUGH_GAMES = 100
#: Settings that are too close to call get up to this many times the games.
_TIE_BREAK = 8
#: The search plays under the seed with these bits flipped, and the confirmation under the seed.
_SEARCH_BITS = 0x5EED << 40


def _crossing(
    rate_at: Callable[[int], float], target: float, start: int, count: int, near: float
) -> list[int]:
    """The indexes on either side of where rising rates pass `target`.

    There is only one if it is within `near` of the target, or if the rates end short of it.
    """
    below, above, at, stride = -1, count, start, 1
    while above - below > 1:
        rate = rate_at(at)
        if abs(rate - target) < near:
            return [at]
        below, above = (at, above) if rate < target else (below, at)
        if above == count:
            at = min(below + stride, count - 1)
        elif below == -1:
            at = max(above - stride, 0)
        else:
            at = (below + above) // 2
        stride *= 2
    return [index for index in (below, above) if 0 <= index < count]


def _tied(misses: list[float], games: int) -> bool:
    """Whether chance could have put two settings in the wrong order, and that would matter."""
    error = 0.5 / sqrt(games)  # the most that a rate's standard error can be
    low, high = min(misses), max(misses)
    return len(misses) == 2 and high - low < 4 * error and high > TOLERANCE - 2 * error


def may_reach(target: float, rate: float, games: int) -> bool:
    """Whether a level that gave this rate may in truth be within the tolerance of the target."""
    low, high = wilson(rate, games)
    return low - TOLERANCE <= target <= high + TOLERANCE


class Predicted(NamedTuple):
    """A model's win rate, from so many games of each of its bots. It stands in for a tally."""

    games: int
    prediction: Prediction

    @property
    def win_rate(self) -> float:
        return self.prediction.rate


class Choice(NamedTuple):
    """The best setting of one knob, and the level at it."""

    name: str
    setting: int
    level: Level
    #: The levels at the settings on either side of the target, or at the nearest one.
    nearest: dict[int, Level]


@dataclass
class Tuner:
    """All candidates play the same deals, so that luck cancels out of their comparison."""

    workers: Workers
    original: Level
    bot: Bot
    seed: int
    target: float
    games: int
    progress: Callable[[str], None]
    #: With one, every rate is the players', as it predicts them.
    model: Model | None = None

    def __post_init__(self) -> None:
        #: The games that the search has played of each level.
        self.tallies: dict[Level, Tally | Predicted] = defaultdict(Tally)
        self.rate(self.original, 1)  # a fault of the level itself is not a candidate's

    def _play(self, level: Level, seed: int, games: int, earlier: object) -> Tally | Predicted:
        if self.model:
            return Predicted(games, self.model.predict(self.workers, level, seed, games))
        tally = earlier if isinstance(earlier, Tally) else None
        return self.workers.play(level, self.bot, seed, games, tally)

    def rate(self, level: Level, games: int) -> float:
        tally = self.tallies[level]
        if tally.games < games:
            changes = changes_between(self.original, level).items()
            trying = ", ".join(f"{key} {new}" for key, (_, new) in changes) or "the level as it is"
            self.progress(f"Trying {trying}")
            tally = self.tallies[level] = self._play(level, self.seed ^ _SEARCH_BITS, games, tally)
        return tally.win_rate

    def confirm(self, level: Level) -> Tally | Predicted:
        self.progress("Confirming on fresh seeds")
        return self._play(level, self.seed, self.games, None)

    def best_setting(self, name: str, knob: Knob) -> Choice:
        def rate_at(index: int, games: int) -> float:
            try:
                return self.rate(knob.level_at(knob.settings[index]), games)
            except LevelError:
                return inf

        def crossing(target: float, start: int, games: int, near: float) -> list[int]:
            return _crossing(lambda i: rate_at(i, games), target, start, len(knob.settings), near)

        def miss(index: int, games: int) -> float:
            return abs(rate_at(index, games) - self.target)

        rough = min(self.games, max(self.games // 10, _LEAST_ROUGH_GAMES))
        found = crossing(self.target, knob.start, rough, _SAME)
        best = min(found, key=lambda index: miss(index, rough))
        limit = rate_at(best, rough)
        far = miss(best, rough) > 2 * TOLERANCE and not may_reach(self.target, min(limit, 1), rough)
        if len(found) == 1 and far:
            # Out of reach. Rates level off toward the end, so change no more than is of use.
            best = crossing(limit, knob.start, rough, _SAME)[-1 if limit < self.target else 0]
        else:
            games = self.games
            found = crossing(self.target, best, games, _SAME)
            # A model's own error is far more than that of its games.
            most = games if self.model else _TIE_BREAK * games
            while games < most and _tied([miss(i, games) for i in found], games):
                games *= 2
                found = crossing(self.target, found[0], games, _SAME)  # it may have moved
            best = min(found, key=lambda index: miss(index, games))

        settings = [knob.settings[index] for index in found if rate_at(index, 1) < inf]
        levels = {setting: knob.level_at(setting) for setting in settings}
        return Choice(name, knob.settings[best], knob.level_at(knob.settings[best]), levels)
