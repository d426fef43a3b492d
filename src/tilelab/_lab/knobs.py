"""What `tune` can change in a level."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from operator import or_
from typing import Any, NamedTuple

from tilelab._errors import LevelError
from tilelab._lab import blockers
from tilelab._lab.check import check
from tilelab._lab.layout import Edits, grid_of, layers_by_piece, piece_goals, with_pieces
from tilelab._level import Level
from tilelab._level.cells import RANDOM
from tilelab._level.model import MAX_COLORS, resolved
from tilelab._level.resolved import GRID_OF
from tilelab._messages import Message, term

MoveRange = tuple[int, int]

_MOST_SHUFFLES = 20
_MOVES_TO_TRY_FIRST = 25

#: How many digits an amount that is tried may have, and a score where a level sets the points.
_DIGITS, _SCORE_DIGITS = 9, 15
#: Groups that wait for a tap start no cascade, so even two colours can be played.
_FEWEST_TAPPED_COLORS = 2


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


def _stepped_knob(
    level: Level, harder: list[Edits], easier: list[Edits], size: Callable[[Edits], int]
) -> Knob:
    """A knob that takes steps on the board. Its setting is the `size` of what then lies there."""
    if not (harder or easier):
        raise NoSuchKnob(Message("no_room_for_blockers"))

    def after(edits: Edits) -> Level:
        if not edits:
            return level
        changed = with_pieces(level, edits)
        return changed.replace(goals=piece_goals(level, changed))

    def faults(edits: Edits) -> set[str]:
        try:
            found = check(after(edits))
        except LevelError:
            return {"invalid"}
        cut_off = [each for each in found.warnings if each.kind in ("starved", "unreachable")]
        return {each.kind for each in (*found.errors, *cut_off)}

    own = faults({})

    def sound(steps: list[Edits]) -> list[Edits]:
        """All the edits up to each step, until they would give the level a new fault."""
        totals: list[Edits] = list(accumulate(map(dict, steps), or_))
        if not totals or faults(totals[-1]) <= own:
            return totals
        return totals[: bisect_left(totals, True, key=lambda edits: not faults(edits) <= own)]

    edits = {size(each): each for each in (*sound(harder)[::-1], {}, *sound(easier))}
    return Knob(list(edits), list(edits).index(size({})), lambda n: after(edits[n]))


def _groups_of(
    level: Level, find: Callable[[Level], list[blockers.Group]], lack: str
) -> tuple[list[blockers.Group], Edits]:
    """The pieces that a knob changes, and their layers."""
    if not _goals_of(level):
        raise NoSuchKnob(Message("blockers_need_goals"))
    if not (groups := find(level)):
        raise NoSuchKnob(Message(lack))
    return groups, {(p, at): n for group in groups for at, (p, n) in group.placed.items()}


def _blockers(level: Level, _: MoveRange) -> Knob:
    groups, own = _groups_of(level, blockers.blocker_groups, "no_blockers")
    more, fewer = blockers.additions(level, groups), blockers.removals(groups)
    return _stepped_knob(level, more, fewer, lambda new: sum(map(bool, {**own, **new}.values())))


def _layers(level: Level, _: MoveRange) -> Knob:
    groups, own = _groups_of(level, blockers.layered_groups, "no_layers")
    more, fewer = blockers.thickenings(groups), blockers.thinnings(groups)
    return _stepped_knob(level, more, fewer, lambda new: sum({**own, **new}.values()))


KNOBS: dict[str, Callable[[Level, MoveRange], Knob]] = {
    "moves": _moves,
    "goals": _goal_amounts,
    "score": _score,
    "colors": _colors,
    "blockers": _blockers,
    "layers": _layers,
    "shuffles": _shuffles,
}


def _leaves(data: dict[str, Any], path: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{path}{key}.")
        else:
            yield path + key, value


def _summary(level: Level) -> dict[str, Any]:
    """A level's values, with the cells and layers of each piece in place of the grids."""
    values = dict(_leaves(level.replace(meta=None).to_dict()))
    for piece, layers in layers_by_piece(level).items():
        grid = grid_of(piece)
        values.pop(grid, None)
        key = f"{grid}.{piece.name}" if grid in GRID_OF.values() else grid
        values[f"{key}.cells"] = len(layers)
        if piece.max_layers > 1:
            values[f"{key}.layers"] = sum(layers.values())
    return values


def changes_between(before: Level, after: Level) -> dict[str, list[Any]]:
    old, new = _summary(before), _summary(after)
    return {key: [old.get(key), value] for key, value in new.items() if value != old.get(key)}
