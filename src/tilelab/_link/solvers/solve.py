"""Deciding a link board, and saying why it cannot be cleared.

The searches are in pairing.py and, under gravity, ordering.py.
"""

import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

import numpy as np

from tilelab._core.structs import Layout, Struct
from tilelab._engine.budget import Budget
from tilelab._engine.results import Solution, Status
from tilelab._link.rules.setup import Setup, decode_pairs
from tilelab._link.rules.state import spare_moves
from tilelab._link.solvers import ordering, pairing
from tilelab._link.solvers.progress import RUNNING, SOLVED, UNSOLVABLE
from tilelab._link.solvers.shuffles import has_shuffle, line_with_shuffle, search_shuffles

#: Pair tests between two looks at the budget: a few milliseconds.
_EFFORT = 300_000
_NO_LIMIT = 2**62
#: The table of dead positions starts small, to be quick to clear, and grows to 16 MB.
_FIRST_SLOTS, _MOST_SLOTS = 2**12, 2**21
_MOST_NAMED = 20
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


def solve_as_given(setup: Setup, seed: int, budget: Budget, shuffles: bool) -> Solution:
    """Solve the board as given, which is dealt from `seed` if it has `?` cells."""
    state, line = setup.as_given(seed)
    if line is None or spare_moves(state) < 0:
        return solve_position(setup, state, budget, shuffles)
    budget.begin()
    return Solution("solved", line, 0, 0, budget.elapsed)


def solve_position(setup: Setup, state: Struct, budget: Budget, shuffles: bool) -> Solution:
    """With `shuffles`, the line may spend one, if no line is found that does not."""
    found = solve_link(setup, state, budget)
    if found.status == "solved":
        return found
    if odd := _odd_suits(setup, state):
        return replace(found, status="unsolvable", reason=_odd_text(odd), odd=odd)
    if (spare := spare_moves(state)) < 0:
        reason = f"the move limit is {-spare:.0f} short of a move for each pair"
        return replace(found, reason=reason)
    proved = found.status == "unsolvable"
    if not (has_shuffle(setup, state) and (proved or shuffles)):
        return found
    line = line_with_shuffle(setup, state, found.furthest)
    if not shuffles:
        if line is None:
            return replace(found, reason="no line clears the board without a shuffle")
        reason = "the board needs a shuffle, and one is in hand"
        return replace(found, reason=reason, needs_shuffle=True)
    if line is not None:
        return Solution("solved", line, 0, found.nodes, found.seconds, needs_shuffle=proved)
    found = search_shuffles(setup, state, budget, found)
    return replace(found, seconds=budget.elapsed, needs_shuffle=proved and found.status == "solved")


def _odd_suits(setup: Setup, state: Struct) -> list[dict[str, Any]]:
    """Each kind, or `alike` list, that has an odd number of tiles, in the order of the level."""
    kinds, tiles = setup.grid(state), setup.tiles
    counts = np.bincount(kinds[kinds >= 0])
    if not (counts & 1).any():
        return []
    lists = {name: names for names in setup.options.alike for name in names}
    totals: Counter[tuple[str, ...]] = Counter()
    for name, count in zip(tiles.names, counts.tolist(), strict=False):
        totals[lists.get(name, (name,))] += count
    return [{"kinds": list(names), "count": count} for names, count in totals.items() if count % 2]


def _first_few(parts: list[str], separator: str) -> str:
    more = [f"and {len(parts) - _MOST_NAMED:,} more"] if len(parts) > _MOST_NAMED else []
    return separator.join(parts[:_MOST_NAMED] + more)


def _odd_text(odd: list[dict[str, Any]]) -> str:
    def counted(kinds: list[str], count: int) -> str:
        names = _first_few([name if name.isalnum() else repr(name) for name in kinds], ", ")
        subject = f"kind {names} has" if len(kinds) == 1 else f"the alike kinds {names} have"
        return f"{subject} {'one tile' if count == 1 else f'{count:,} tiles'}"

    return "tiles leave in pairs, but " + _first_few([counted(**suit) for suit in odd], "; ")
