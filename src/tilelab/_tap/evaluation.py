"""How good tap positions and moves look to the bots, as the slots of `_core.kernel_table`."""

from typing import Any

import numpy as np

from tilelab._core.jit import entry, noinline
from tilelab._core.kernel_table import PLAYING, WON
from tilelab._core.planes import Plane, count
from tilelab._core.structs import Ref, local
from tilelab._tap import board, network
from tilelab._tap.network import PARTS
from tilelab._tap.state import CENSUS
from tilelab._tap.turn import end_points, outcome_of, points

#: Above any score.
_WIN = 1 << 23


@noinline
def _prospect(rules: Ref, tiles: Plane) -> int:
    """The points that the network expects from a board with a move."""
    census = local(CENSUS)
    board.take_census(rules, tiles, census)
    accumulator = network.new_accumulator(tiles)
    return network.evaluate_afresh(rules.network, rules, tiles, census, 0, accumulator) // PARTS


@entry
def key(rules: Ref, state: Ref) -> Any:
    return np.int64(board.fingerprint(state.tiles))


@entry
def value(rules: Ref, state: Ref) -> int:
    if state.outcome == PLAYING:
        return int(state.score + _prospect(rules, state.tiles))
    return int(state.score + _WIN * (state.outcome == WON))


@entry
def rate(rules: Ref, state: Ref, move: int, word: Any) -> int:
    group = board.region_at(state.tiles, move)
    tiles = board.without(state.tiles, group)
    gain, outcome = points(rules, count(group)), outcome_of(rules, tiles)
    if outcome == PLAYING:
        return gain + _prospect(rules, tiles)
    return gain + end_points(rules, tiles) + _WIN * (outcome == WON)
