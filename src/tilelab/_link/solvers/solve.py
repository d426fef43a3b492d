"""Deciding a link board. The searches are in pairing.py and, under gravity, ordering.py."""

import threading
from collections.abc import Iterator
from typing import cast

import numpy as np

from tilelab._core.structs import Layout, Struct
from tilelab._engine.budget import Budget
from tilelab._engine.results import Solution, Status
from tilelab._link.rules.setup import Setup, decode_pairs
from tilelab._link.rules.state import spare_moves
from tilelab._link.solvers import ordering, pairing
from tilelab._link.solvers.progress import RUNNING, SOLVED, UNSOLVABLE

#: Pair tests between two looks at the budget: a few milliseconds.
_EFFORT = 300_000
_NO_LIMIT = 2**62
#: The table of dead positions starts small, to be quick to clear, and grows to 16 MB.
_FIRST_SLOTS, _MOST_SLOTS = 2**12, 2**21
_STATUS: dict[int, Status] = {RUNNING: "unknown", SOLVED: "solved", UNSOLVABLE: "unsolvable"}

_this_thread = threading.local()


def solve_link(setup: Setup, state: Struct, budget: Budget) -> Solution:
    """Clear the board without shuffling, or prove that it cannot be done. `state` is only read."""
    falls = setup.options.gravity != "none"
    work = _workspace(ordering.ORDERING if falls else pairing.PAIRING)
    search = _search_orders if falls else _search_pairings
    steps = search(setup.rules, state, work, budget.nodes or _NO_LIMIT)
    next(steps)  # loads the position, and compiles if need be
    budget.begin()
    hopeless = spare_moves(state) < 0
    verdict = next(steps)
    while verdict == RUNNING and not hopeless and not budget.spent(int(work["nodes"])):
        verdict = next(steps)
    line = decode_pairs(work["line"][: work["length"]])
    nodes = int(work["nodes"])
    if hopeless:
        verdict, line = UNSOLVABLE, line[: state["move_limit"] - state["moves_played"]]
    if verdict == SOLVED:
        return Solution("solved", line, 0, nodes, budget.elapsed)
    return Solution(_STATUS[verdict], [], 0, nodes, budget.elapsed, line)


def _workspace(layout: Layout) -> Struct:
    """Each thread keeps its solvers' memory, since fresh pages cost more than most searches."""
    kept = cast(dict[str, Struct], vars(_this_thread))
    if layout.name not in kept:
        kept[layout.name] = Struct(layout)
    return kept[layout.name]


def _search_pairings(rules: Struct, state: Struct, work: Struct, nodes: int) -> Iterator[int]:
    yield pairing.search(rules, state, work, True, 0, 0)
    while True:
        yield pairing.search(rules, state, work, False, nodes, _EFFORT)


def _search_orders(rules: Struct, state: Struct, work: Struct, nodes: int) -> Iterator[int]:
    table = np.zeros(_FIRST_SLOTS, np.uint64)
    yield ordering.search(rules, state, work, True, 0, 0, table)
    while True:
        # It grows at fixed node counts, so the result does not depend on where the pauses fall.
        full_at = len(table) // 4 if len(table) < _MOST_SLOTS else _NO_LIMIT
        yield ordering.search(rules, state, work, False, min(nodes, full_at), _EFFORT, table)
        if work["nodes"] >= full_at:
            keys, table = table[table != 0], np.zeros(8 * len(table), np.uint64)
            table[keys & np.uint64(len(table) - 1)] = keys
