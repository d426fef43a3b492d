"""What `solve` says of a link board: the search's result, and why a board cannot be cleared."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from tilelab._core.structs import Struct
from tilelab._engine.budget import Budget
from tilelab._engine.results import Solution
from tilelab._link.rules.setup import Setup
from tilelab._link.rules.state import spare_moves
from tilelab._link.solvers.shuffles import has_shuffle, line_with_shuffle, search_shuffles
from tilelab._link.solvers.solve import solve_link

_MOST_NAMED = 20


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
