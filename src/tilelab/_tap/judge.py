"""How good tap positions and moves look, as the slots of `_core.machine`."""

from typing import Any

from tilelab._core.jit import entry, inline
from tilelab._core.machine import PLAYING, WON
from tilelab._core.planes import Plane, count
from tilelab._core.records import Ref
from tilelab._tap.board import candidates, region_at, without
from tilelab._tap.kernels import outcome_of
from tilelab._tap.scoring import end_points, most_points, points

#: Above any score.
_WIN = 1 << 23


@inline
def _prospect(rules: Ref, tiles: Plane) -> int:
    return int(most_points(rules, tiles) // 2 + rules.factor * count(candidates(rules, tiles)))


@entry
def value(rules: Ref, state: Ref) -> int:
    if state.outcome == PLAYING:
        return int(state.score + _prospect(rules, state.tiles))
    return int(state.score + _WIN * (state.outcome == WON))


@entry
def rate(rules: Ref, state: Ref, move: int, word: Any) -> int:
    group = region_at(state.tiles, move)
    tiles = without(state.tiles, group)
    gain, outcome = points(rules, count(group)), outcome_of(rules, tiles)
    if outcome == PLAYING:
        return gain + _prospect(rules, tiles)
    return gain + end_points(rules, tiles) + _WIN * (outcome == WON)
