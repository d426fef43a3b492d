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
from tilelab._link import kernels
from tilelab._link.engine import LinkEngine
from tilelab._link.state import spare_moves


def has_shuffle(engine: LinkEngine, state: Struct) -> bool:
    """Whether a shuffle is in hand, and the move limit allows for every pair."""
    return bool(state["shuffles"] < engine.rules["shuffles"]) and spare_moves(state) >= 0


def _some_move(engine: LinkEngine, state: Struct) -> int:
    """A legal move's code, or 0."""
    return kernels.random_move(engine.rules, state, np.uint64(0))


def _shuffling_now(engine: LinkEngine, state: Struct) -> list[Move] | None:
    """The line that shuffles at this very position, and then clears the board."""
    if state["outcome"] == WON:
        return []
    asked: list[Move] = ["shuffle"] if _some_move(engine, state) else []
    if len(asked) > spare_moves(state):
        return None
    rest = engine.line_after_shuffle(state)
    return None if rest is None else asked + rest


def line_with_shuffle(engine: LinkEngine, state: Struct, opening: list[Move]) -> list[Move] | None:
    """A winning line that shuffles at once, or else where play runs out after `opening`."""
    if not has_shuffle(engine, state):
        return None
    if (line := _shuffling_now(engine, state)) is not None:
        return line
    ahead, played = state.copy(), list(opening)
    for move in opening:
        kernels.play(engine.rules, ahead, engine.encode(ahead, move), 0)
    while ahead["outcome"] == PLAYING and (code := _some_move(engine, ahead)):
        kernels.play(engine.rules, ahead, code, 0)
        played.append(engine.decode(code))
    rest = _shuffling_now(engine, ahead) if played else None
    return None if rest is None else played + rest


def search_shuffles(engine: LinkEngine, state: Struct, budget: Budget, known: Solution) -> Solution:
    """Try a shuffle at every later position, depth first. `known` is the result without one."""
    codes = np.empty(engine.max_moves, np.int32)

    def moves_at(position: Struct) -> Iterator[int]:
        return map(int, codes[: kernels.legal(engine.rules, position, codes)].copy())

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
        kernels.play(engine.rules, child, code, 0)
        if (key := kernels.key(engine.rules, child)) in seen:
            continue
        seen.add(key)
        stack.append((child, moves_at(child), code))
        if (rest := _shuffling_now(engine, child)) is not None:
            played = [engine.decode(step) for _, _, step in stack[1:]]
            return Solution("solved", played + rest, 0, nodes, 0.0)
    return replace(known, status="unsolvable", nodes=nodes)
