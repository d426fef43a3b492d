"""Hints that keep a board solvable, and finding where a game was lost."""

from collections.abc import Sequence
from threading import Lock
from typing import cast
from weakref import WeakKeyDictionary

from tilelab._core.kernel_table import PLAYING, WON
from tilelab._core.structs import Struct
from tilelab._engine.base import Engine
from tilelab._engine.budget import Budget
from tilelab._engine.results import Status
from tilelab._level.model import Move
from tilelab._link import kernels
from tilelab._link.cache import PositionCache
from tilelab._link.engine import LinkEngine
from tilelab._link.shuffles import line_with_shuffle
from tilelab._link.solve import solve_link

#: A verdict, and the best move known.
Advice = tuple[Status, Move | None]

_POSITIONS_KEPT = 20_000
_caches: WeakKeyDictionary[Engine, PositionCache[Advice]] = WeakKeyDictionary()
_lock = Lock()


def hint(engine: Engine, state: Struct, budget: Budget) -> Move | None:
    """A move that keeps the game winnable, which may be "shuffle"; else one on a long line."""
    if state["outcome"] != PLAYING:
        return None
    return _advise(cast(LinkEngine, engine), state, budget)[1] or engine.legal_moves(state)[0]


def last_winnable(engine: Engine, states: Sequence[Struct], budget: Budget) -> int | None:
    """The index of the last of a game's `states` that is not proved lost; None if all are.

    So None is a proof that the game could never be won, and any index short of the last is a proof
    that the next move lost it. A position that `budget` cannot decide counts as winnable.
    """

    def lost(index: int) -> bool:
        return _advise(cast(LinkEngine, engine), states[index], budget)[0] == "unsolvable"

    # What follows a lost position is lost, so the first one can be found by halving.
    low, high = -1, len(states) - 1
    if not lost(high):
        return high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if lost(middle) else (middle, high)
    return low if low >= 0 else None


def _advise(engine: LinkEngine, state: Struct, budget: Budget) -> Advice:
    if state["outcome"] != PLAYING:
        return "solved" if state["outcome"] == WON else "unsolvable", None
    key = kernels.key(engine.rules, state)
    with _lock:
        cache = _caches.setdefault(engine, PositionCache(_POSITIONS_KEPT))
        if known := cache.get(key):
            return known
    solution = solve_link(engine, state, budget)
    line = solution.moves
    if solution.status == "unsolvable":
        line = line_with_shuffle(engine, state, solution.furthest) or []
    status = "solved" if line else solution.status
    advice: Advice = status, next(iter(line or solution.furthest), None)
    learned = {key: advice} if solution.status != "unknown" else {}
    # A player who follows the hints meets only these positions, so needs no further search.
    ahead = state.copy()
    for move in line:
        learned[kernels.key(engine.rules, ahead)] = "solved", move
        engine.play(ahead, engine.encode(ahead, move))
    with _lock:
        for each in learned.items():
            cache.put(*each)
    return advice
