"""What a search is asked, what it has found, and how its kernels are run within a budget."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from math import inf
from threading import Event
from time import perf_counter
from typing import Any

import numpy as np

from tilelab._core.structs import Layout, Struct, aligned_rows
from tilelab._engine.base import Engine
from tilelab._engine.budget import Budget

#: Below any score or rank.
LOWEST = -(1 << 62)

#: The bytes that one search's tables may take, on all of its threads together.
MEMORY = 128 << 20

#: Each run has a megabyte of its own besides, so more would break the bound on memory.
_MOST_THREADS = 64

_PAUSE_SECONDS = 0.004

#: The fields with which each search's working struct begins.
WORK_FIELDS = {
    "nodes": np.int64,
    "best": np.int64,  # the worth of the best line so far
    "done": np.bool_,
    "to_win": np.bool_,
    "cut_short": np.bool_,  # whether the horizon ended a game that could have gone on
    "horizon": np.int64,
}


@dataclass(frozen=True)
class Problem:
    engine: Engine
    #: The position to search from, which is being played. It is never changed.
    root: Struct
    #: Whether a win is wanted; if not, the best score is.
    to_win: bool
    #: No line is followed for more moves.
    horizon: int

    def has(self, slot: str) -> bool:
        return slot in self.engine.kernels

    def after(self, moves: Sequence[int]) -> Struct:
        state = self.root.copy()
        for move in moves:
            self.engine.play(state, move)
        return state


def state_rows(count: int, first: Struct) -> Any:
    """Room for `count` states, of which the first is given."""
    rows = aligned_rows(count, size := first.layout.size)
    rows[0, :size] = first.bytes[:size]
    return rows


@dataclass(frozen=True)
class Line:
    """Move codes from the root, and the game's score after them."""

    moves: tuple[int, ...]
    score: int


class Task:
    """One run of a kernel that can pause. `layout` begins with `WORK_FIELDS`."""

    #: Go on to the end, or to the first place to pause with this many nodes searched.
    advance: Callable[[int], None]

    def __init__(self, problem: Problem, layout: Layout) -> None:
        self.problem, self.work = problem, (work := Struct(layout))
        work["best"], work["to_win"], work["horizon"] = LOWEST, problem.to_win, problem.horizon
        self._stride = 1

    @property
    def nodes(self) -> int:
        return int(self.work["nodes"])

    @property
    def done(self) -> bool:
        return bool(self.work["done"])

    @property
    def cut_short(self) -> bool:
        return bool(self.work["cut_short"])

    def _line_of(self, moves: tuple[int, ...]) -> Line:
        return Line(moves, int(self.problem.after(moves)["score"]))

    def step(self, limit: float) -> bool:
        """Work for a few milliseconds, and say whether there is more to do within `limit` nodes.

        A node takes from nanoseconds to milliseconds, so the stride follows the clock.
        """
        began = perf_counter()
        self.advance(int(min(self.nodes + self._stride, limit)))
        quick = perf_counter() - began < _PAUSE_SECONDS
        self._stride = self._stride * 2 if quick else max(1, self._stride // 2)
        return not self.done and self.nodes < limit


class Runner:
    """Runs tasks, and keeps the account of one budget."""

    def __init__(self, budget: Budget, jobs: int) -> None:
        self.budget, self.jobs = budget, min(jobs, _MOST_THREADS)
        self.nodes = 0
        #: For the budget's progress reports.
        self.best_score = LOWEST
        self._busy_nodes, self._busy_seconds = 0.0, 0.0

    @property
    def interrupted(self) -> bool:
        return self.budget.cancelled or self.seconds_left <= 0

    @property
    def seconds_left(self) -> float:
        return inf if self.budget.seconds is None else self.budget.seconds - self.budget.elapsed

    @property
    def nodes_left(self) -> float:
        return inf if self.budget.nodes is None else max(0, self.budget.nodes - self.nodes)

    @property
    def spent(self) -> bool:
        return self.interrupted or self.nodes_left <= 0

    def affordable(self) -> float:
        """About how many more nodes the budget allows, on all threads at the pace of late."""
        if self.budget.seconds is None or not self._busy_seconds:
            return self.nodes_left
        pace = self.jobs * self._busy_nodes / self._busy_seconds
        return min(self.nodes_left, pace * max(self.seconds_left, 0))

    def run(self, tasks: Sequence[Task], *, nodes: float = inf, seconds: float = inf) -> None:
        """Run tasks to their ends, or until they have used these nodes or seconds, or the budget.

        Each task gets an equal part of the nodes beforehand, so threads cannot change a result.
        """
        began, before = perf_counter(), sum(task.nodes for task in tasks)
        share = min(nodes, self.nodes_left) / len(tasks)
        abandoned = Event()

        def report() -> None:
            if self.budget.progress is not None:
                best = max(self.best_score, *(int(task.work["best"]) for task in tasks))
                searched = self.nodes + sum(task.nodes for task in tasks) - before
                self.budget.progress(searched, best if best > LOWEST else 0)

        def finish(task: Task, reporting: bool) -> None:
            limit = task.nodes + (share if share == inf else max(1, int(share)))
            while task.step(limit):
                if reporting:
                    report()
                if abandoned.is_set() or self.interrupted or perf_counter() - began >= seconds:
                    return

        threads = min(self.jobs, len(tasks))
        if threads == 1:
            for task in tasks:
                finish(task, True)
        else:
            with ThreadPoolExecutor(threads) as pool:
                try:
                    futures = [pool.submit(finish, task, False) for task in tasks]
                    while wait(futures, 0.05).not_done:
                        report()
                finally:  # on Ctrl-C too
                    abandoned.set()
            for future in futures:
                future.result()
        report()
        searched = sum(task.nodes for task in tasks) - before
        self.nodes += searched
        self._busy_nodes = self._busy_nodes / 2 + searched
        self._busy_seconds = self._busy_seconds / 2 + threads * (perf_counter() - began)
