"""Lines that spend a shuffle.

A shuffle is made only if its board can be cleared, and the dealer knows how. So it is enough to
reach one: by asking, which costs a move, or by running out of moves, which is free.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tilelab._core.kernel_table import PLAYING, WON
from tilelab._core.structs import Struct
from tilelab._engine.budget import Budget
from tilelab._engine.results import Solution
from tilelab._level.model import Move
from tilelab._link.rules.evaluation import key as key_of
from tilelab._link.rules.moves import legal, random_move
from tilelab._link.rules.setup import Setup, code_of, decode
from tilelab._link.rules.state import spare_moves
from tilelab._link.rules.turn import play


def has_shuffle(setup: Setup, state: Struct) -> bool:
    """Whether a shuffle is in hand, and the move limit allows for every pair."""
    return bool(state["shuffles"] < setup.rules["shuffles"]) and spare_moves(state) >= 0


def _some_move(setup: Setup, state: Struct) -> int:
    """A legal move's code, or 0."""
    return random_move(setup.rules, state, np.uint64(0))


def _shuffling_now(setup: Setup, state: Struct) -> list[Move] | None:
    """The line that shuffles at this very position, and then clears the board."""
    if state["outcome"] == WON:
        return []
    asked: list[Move] = ["shuffle"] if _some_move(setup, state) else []
    if len(asked) > spare_moves(state):
        return None
    rest = setup.line_after_shuffle(state)
    return None if rest is None else asked + rest


def line_with_shuffle(setup: Setup, state: Struct, opening: list[Move]) -> list[Move] | None:
    """A winning line that shuffles at once, or else where play runs out after `opening`."""
    if not has_shuffle(setup, state):
        return None
    if (line := _shuffling_now(setup, state)) is not None:
        return line
    ahead, played = state.copy(), list(opening)
    for move in opening:
        play(setup.rules, ahead, code_of(move), 0)
    while ahead["outcome"] == PLAYING and (code := _some_move(setup, ahead)):
        play(setup.rules, ahead, code, 0)
        played.append(decode(code))
    rest = _shuffling_now(setup, ahead) if played else None
    return None if rest is None else played + rest


def search_shuffles(setup: Setup, state: Struct, budget: Budget, known: Solution) -> Solution:
    """Try a shuffle at every later position, depth first. `known` is the result without one."""
    codes = np.empty(setup.max_moves, np.int32)

    def moves_at(position: Struct) -> Iterator[int]:
        return map(int, codes[: legal(setup.rules, position, codes)].copy())

    stack, nodes = [(state, moves_at(state), 0)], known.nodes
    seen: set[int] = set()
    while stack:
        if budget.spent(nodes):
            return replace(known, status="unknown", nodes=nodes)
        position, moves, _ = stack[-1]
        if (code := next(moves, None)) is None:
            stack.pop()
            continue
        child, nodes = position.copy(), nodes + 1
        play(setup.rules, child, code, 0)
        if (key := key_of(setup.rules, child)) in seen:
            continue
        seen.add(key)
        stack.append((child, moves_at(child), code))
        if (rest := _shuffling_now(setup, child)) is not None:
            played = [decode(step) for _, _, step in stack[1:]]
            return Solution("solved", played + rest, 0, nodes, 0.0)
    return replace(known, status="unsolvable", nodes=nodes)
