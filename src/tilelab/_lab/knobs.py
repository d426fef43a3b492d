"""What `tune` can change in a level, each as a row of settings from hardest to easiest."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from tilelab._level import Level
from tilelab._level.cells import RANDOM
from tilelab._level.model import MAX_COLORS, resolved
from tilelab._level.values import MAX_COUNT

MoveRange = tuple[int, int]

_MOST_SHUFFLES = 20
_MOVES_TO_TRY_FIRST = 25

#: Round numbers, each about 1% above the last once they pass 100.
_AMOUNTS = [
    *range(1, 100),
    *(
        digits * 10**power
        for power in range(7)
        for digits in (*range(100, 200), *range(200, 500, 2), *range(500, 1000, 5))
    ),
]


class Knob(NamedTuple):
    settings: Sequence[int]
    #: The index of the level's own setting, or of one to try first.
    start: int
    #: The level at a setting. It raises `LevelError` if that is too easy to be a level.
    level_at: Callable[[int], Level]


class NoSuchKnob(Exception):
    """Says why a level cannot be changed in this way."""


def default_move_range(level: Level) -> MoveRange:
    return 1, min(max(100, 2 * (level.move_limit or 0)), MAX_COUNT)


def _goals_of(level: Level) -> dict[str, Any]:
    if not resolved(level).traits.refills:
        raise NoSuchKnob(f"a {level.family} level has no goals, only tiles to clear")
    return dict(level.to_dict().get("goals", {}))


def _moves(level: Level, allowed: MoveRange) -> Knob:
    if not _goals_of(level):
        raise NoSuchKnob("without goals no move limit gives a win; vary the score to add a goal")
    least, most = allowed
    first = min(max(level.move_limit or _MOVES_TO_TRY_FIRST, least), most)
    return Knob(range(least, most + 1), first - least, lambda n: level.replace(move_limit=n))


def _amount_knob(own: int, level_at: Callable[[int], Level]) -> Knob:
    amounts = sorted({*_AMOUNTS, own})
    return Knob(amounts[::-1], len(amounts) - 1 - bisect_left(amounts, own), level_at)


def _score(level: Level, _: MoveRange) -> Knob:
    goals = _goals_of(level)
    return _amount_knob(
        goals.get("score", 1000), lambda n: level.replace(goals=goals | {"score": n})
    )


def _amounts(goals: dict[str, Any]) -> Iterator[int]:
    for amount in goals.values():
        if isinstance(amount, dict):
            yield from _amounts(amount)
        elif isinstance(amount, int):
            yield amount


def _goal_amounts(level: Level, _: MoveRange) -> Knob:
    """The setting is the largest amount, and the others keep their proportion to it."""
    goals = _goals_of(level)
    counted = {name: amount for name, amount in goals.items() if name != "score"}
    if not (largest := max(_amounts(counted), default=0)):
        advice = "vary the score" if "score" in goals else 'write a number in place of "all"'
        raise NoSuchKnob(f"no goal has an amount to change; {advice}")

    def scaled(goal: Any, setting: int) -> Any:
        if isinstance(goal, dict):
            return {name: scaled(part, setting) for name, part in goal.items()}
        return goal if goal == "all" else max(1, (goal * setting + largest // 2) // largest)

    return _amount_knob(largest, lambda n: level.replace(goals=goals | scaled(counted, n)))


def _colors(level: Level, _: MoveRange) -> Knob:
    spec = resolved(level)
    randoms = sum(row.count(RANDOM) for row in spec.cells)
    if not (randoms or spec.traits.refills):
        raise NoSuchKnob("every tile is written out, so the colours decide nothing; use ? cells")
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

    fewest = min(spec.traits.fewest_colors, len(drawn))
    return Knob(range(most, fewest - 1, -1), most - len(drawn), level_at)


def _shuffles(level: Level, _: MoveRange) -> Knob:
    if "shuffle" not in resolved(level).traits.move_forms:
        raise NoSuchKnob("only link levels have a number of shuffles")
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
