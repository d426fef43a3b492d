"""What `tune` can change in a level, and which setting of that comes nearest to a win rate."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from math import inf, sqrt
from typing import Any, NamedTuple

from tilelab._errors import LevelError
from tilelab._lab.tally import Tally, wilson
from tilelab._lab.trial import Bot, Trial
from tilelab._lab.workers import Workers
from tilelab._level import Level
from tilelab._level.cells import RANDOM
from tilelab._level.model import MAX_COLORS, resolved
from tilelab._messages import Message, term

MoveRange = tuple[int, int]

_MOST_SHUFFLES = 20
_MOVES_TO_TRY_FIRST = 25

#: How many digits an amount that is tried may have, and a score where a level sets the points.
_DIGITS, _SCORE_DIGITS = 9, 15
#: Groups that wait for a tap start no cascade, so even two colours can be played.
_FEWEST_TAPPED_COLORS = 2
#: A confirmed win rate this near the target has reached it.
TOLERANCE = 0.03
#: Rates this close count as the same, and the search goes no further.
_SAME = 0.005
_LEAST_ROUGH_GAMES = 100
#: Settings that are too close to call get up to this many times the games.
_TIE_BREAK = 8
#: The search plays under the seed with these bits flipped, and the confirmation under the seed.
_SEARCH_BITS = 0x5EED << 40


class Knob(NamedTuple):
    #: From the hardest to the easiest.
    settings: Sequence[int]
    #: The index of the level's own setting, or of one to try first.
    start: int
    #: The level at a setting. It raises `LevelError` if that is too easy to be a level.
    level_at: Callable[[int], Level]


class NoSuchKnob(Exception):
    """Says why a level cannot be changed in this way."""


def _goals_of(level: Level) -> dict[str, Any]:
    if not resolved(level).traits.refills:
        raise NoSuchKnob(Message("family_lacks_goals", family=term(level.family)))
    return dict(level.to_dict().get("goals", {}))


def _moves(level: Level, allowed: MoveRange) -> Knob:
    if not _goals_of(level):
        raise NoSuchKnob(Message("moves_need_goals"))
    least, most = allowed
    first = min(max(level.move_limit or _MOVES_TO_TRY_FIRST, least), most)
    return Knob(range(least, most + 1), first - least, lambda n: level.replace(move_limit=n))


def _amount_knob(own: int, level_at: Callable[[int], Level], digits: int = _DIGITS) -> Knob:
    """The settings are round numbers, each about 1% above the last once they pass 100."""
    leading = *range(100, 200), *range(200, 500, 2), *range(500, 1000, 5)
    large = (n * 10**power for power in range(digits - 2) for n in leading)
    amounts = sorted({*range(1, 100), *large, own})
    return Knob(amounts[::-1], len(amounts) - 1 - bisect_left(amounts, own), level_at)


def _score(level: Level, _: MoveRange) -> Knob:
    goals, spec = _goals_of(level), resolved(level)
    options = spec.settings
    if not (options.tile_points or options.layer_points or options.special_points):
        raise NoSuchKnob(Message("score_decides_nothing"))
    return _amount_knob(
        goals.get("score", 1000),
        lambda n: level.replace(goals=goals | {"score": n}),
        _SCORE_DIGITS if spec.version > 1 else _DIGITS,
    )


def _goal_amounts(level: Level, _: MoveRange) -> Knob:
    """The setting is the largest amount, and the others keep their proportion to it."""
    goals = _goals_of(level)
    counted = {name: amount for name, amount in goals.items() if name != "score"}
    if not (largest := max((n for _, n in _leaves(counted) if isinstance(n, int)), default=0)):
        raise NoSuchKnob(Message("only_score_amount" if "score" in goals else "no_goal_amount"))

    def scaled(goal: Any, setting: int) -> Any:
        if isinstance(goal, dict):
            return {name: scaled(part, setting) for name, part in goal.items()}
        return goal if goal == "all" else max(1, (goal * setting + largest // 2) // largest)

    return _amount_knob(largest, lambda n: level.replace(goals=goals | scaled(counted, n)))


def _colors(level: Level, _: MoveRange) -> Knob:
    spec = resolved(level)
    randoms = sum(row.count(RANDOM) for row in spec.cells)
    if not (randoms or spec.traits.refills):
        raise NoSuchKnob(Message("colors_decide_nothing"))
    drawn = spec.drawn_colors
    numbered = drawn == tuple(map(str, range(1, len(drawn) + 1)))
    # With fewer than four tiles of a kind there are no wrong pairs, so link gets easier again.
    most = randoms // 4 if spec.traits.has_kinds else MAX_COLORS - len(spec.palette) + len(drawn)
    most = max(most, len(drawn)) if numbered else len(drawn)  # no names are made up

    def level_at(count: int) -> Level:
        if count == len(drawn):
            return level
        weights = level.weights and [*level.weights, *[max(level.weights)] * count][:count]
        return level.replace(colors=count if numbered else drawn[:count], weights=weights)

    collapses = spec.traits.has_pieces and spec.settings.move == "tap"
    fewest = min(_FEWEST_TAPPED_COLORS if collapses else spec.traits.fewest_colors, len(drawn))
    return Knob(range(most, fewest - 1, -1), most - len(drawn), level_at)


def _shuffles(level: Level, _: MoveRange) -> Knob:
    if "shuffle" not in resolved(level).traits.move_forms:
        raise NoSuchKnob(Message("shuffles_not_counted"))
    own = resolved(level).settings.shuffles

    def level_at(count: int) -> Level:
        return level if count == own else level.replace(options=level.options | {"shuffles": count})

    return Knob(range(max(own, _MOST_SHUFFLES) + 1), own, level_at)


KNOBS: dict[str, Callable[[Level, MoveRange], Knob]] = {
    "moves": _moves,
    "goals": _goal_amounts,
    "score": _score,
    "colors": _colors,
    "shuffles": _shuffles,
}


def _leaves(data: dict[str, Any], path: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{path}{key}.")
        else:
            yield path + key, value


def changes_between(before: Level, after: Level) -> dict[str, list[Any]]:
    old, new = (dict(_leaves(level.replace(meta=None).to_dict())) for level in (before, after))
    return {key: [old.get(key), value] for key, value in new.items() if value != old.get(key)}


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

    def __post_init__(self) -> None:
        #: The games that the search has played of each level.
        self.tallies: dict[Level, Tally] = defaultdict(Tally)
        self.rate(self.original, 1)  # a fault of the level itself is not a candidate's

    def _play(self, level: Level, seed: int, tally: Tally, games: int) -> Tally:
        trial = Trial(level, self.bot, seed, overtime=False)
        self.workers.prepare(trial)
        tally = self.workers.extend(trial, tally, games, lambda _: None)
        if tally.games < games:
            raise CancelledError
        return tally

    def rate(self, level: Level, games: int) -> float:
        tally = self.tallies[level]
        if tally.games < games:
            changes = changes_between(self.original, level).items()
            trying = ", ".join(f"{key} {new}" for key, (_, new) in changes) or "the level as it is"
            self.progress(f"Trying {trying}")
            tally = self.tallies[level] = self._play(level, self.seed ^ _SEARCH_BITS, tally, games)
        return tally.win_rate

    def confirm(self, level: Level) -> Tally:
        self.progress("Confirming on fresh seeds")
        return self._play(level, self.seed, Tally(), self.games)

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
            while games < _TIE_BREAK * self.games and _tied([miss(i, games) for i in found], games):
                games *= 2
                found = crossing(self.target, found[0], games, _SAME)  # it may have moved
            best = min(found, key=lambda index: miss(index, games))

        settings = [knob.settings[index] for index in found if rate_at(index, 1) < inf]
        levels = {setting: knob.level_at(setting) for setting in settings}
        return Choice(name, knob.settings[best], knob.level_at(knob.settings[best]), levels)
