"""Verdicts on the positions of a game, with the moves that keep it winnable."""

from threading import Lock

from tilelab._core.kernel_table import PLAYING, WON
from tilelab._core.structs import Struct
from tilelab._engine.budget import Budget
from tilelab._engine.results import Advice
from tilelab._link.cache import PositionCache
from tilelab._link.rules import evaluation
from tilelab._link.rules.setup import Setup, code_of
from tilelab._link.solvers.shuffles import line_with_shuffle
from tilelab._link.solvers.solve import solve_link

_POSITIONS_KEPT = 20_000


class Adviser:
    """It remembers what it has proved about one level. Threads may share it."""

    def __init__(self, setup: Setup) -> None:
        self._setup, self._lock = setup, Lock()
        self._cache: PositionCache[Advice] = PositionCache(_POSITIONS_KEPT)

    def advise(self, state: Struct, budget: Budget) -> Advice:
        if state["outcome"] != PLAYING:
            return "solved" if state["outcome"] == WON else "unsolvable", None
        setup = self._setup
        key = evaluation.key(setup.rules, state)
        with self._lock:
            if known := self._cache.get(key):
                return known
        solution = solve_link(setup, state, budget)
        line = solution.moves
        if solution.status == "unsolvable":
            line = line_with_shuffle(setup, state, solution.furthest) or []
        status = "solved" if line else solution.status
        advice: Advice = status, next(iter(line or solution.furthest), None)
        learned = {key: advice} if solution.status != "unknown" else {}
        # A player who follows the hints meets only these positions, so needs no further search.
        ahead = state.copy()
        for move in line:
            learned[evaluation.key(setup.rules, ahead)] = "solved", move
            setup.play(setup.rules, ahead, code_of(move), 0)
        with self._lock:
            for each in learned.items():
                self._cache.put(*each)
        return advice
