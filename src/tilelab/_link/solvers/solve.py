"""Deciding a link board, and saying why it cannot be cleared.

The searches are in pairing.py and, under gravity, ordering.py and lockstep.py.

A shuffle is made only if its board can be cleared, and the dealer knows how. So it is enough to
reach one: by asking, which costs a move, or by running out of moves, which is free.
"""

import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from tilelab._core.kernel_table import PLAYING, WON
from tilelab._core.structs import Layout, Struct
from tilelab._engine.budget import Budget
from tilelab._engine.results import Advice, Solution, Status
from tilelab._level.model import Level, Move
from tilelab._link.cache import PositionCache
from tilelab._link.rules.evaluation import key as key_of
from tilelab._link.rules.moves import legal, random_move
from tilelab._link.rules.setup import Setup, code_of, decode, decode_pairs
from tilelab._link.rules.state import spare_moves
from tilelab._link.rules.turn import play
from tilelab._link.solvers import lockstep, ordering, pairing
from tilelab._link.solvers.progress import RUNNING, SOLVED, UNSOLVABLE
from tilelab._link.solvers.transpositions import new_table, with_room
from tilelab._messages import Message

#: Pair tests between two looks at the budget: a few milliseconds.
_EFFORT = 300_000
#: Under gravity: the nodes that ordering.py has to itself, and then those of each search's turn.
_EASY_NODES, _SINGLE_TURN, _BATCHED_TURN = 5_000, 256, 16_384
_NO_LIMIT = 2**62
_MOST_NAMED = 20
_STATUS: dict[int, Status] = {RUNNING: "unknown", SOLVED: "solved", UNSOLVABLE: "unsolvable"}

#: The struct of the solver that leads, and the nodes so far: at first, and then after each pause.
_Steps = Iterator[tuple[Struct, int]]

#: Each thread keeps its solvers' memory, since fresh pages cost more than most searches.
_this_thread = threading.local()


def workspace(layout: Layout) -> Struct:
    kept: dict[str, Struct] = vars(_this_thread)
    if layout.name not in kept:
        kept[layout.name] = pairing.new_work() if layout is pairing.PAIRING else Struct(layout)
    return kept[layout.name]


def solution_of(verdict: int, line: list[Move], nodes: int, seconds: float) -> Solution:
    if verdict == SOLVED:
        return Solution("solved", line, 0, nodes, seconds)
    return Solution(_STATUS[verdict], [], 0, nodes, seconds, line)


def solve_link(setup: Setup, state: Struct, budget: Budget) -> Solution:
    """Clear the board without shuffling, or prove that it cannot be done. `state` is only read."""
    steps = (_steps if setup.options.gravity == "none" else _falling_steps)(setup, state, budget)
    next(steps)  # loads the position, and compiles if need be
    budget.begin()
    hopeless = spare_moves(state) < 0
    work, nodes = next(steps)
    while work["verdict"] == RUNNING and not hopeless and not budget.spent(nodes):
        work, nodes = next(steps)
    verdict, line = int(work["verdict"]), decode_pairs(work["line"][: work["length"]])
    if hopeless:
        verdict, line = UNSOLVABLE, line[: state["move_limit"] - state["moves_played"]]
    return solution_of(verdict, line, nodes, budget.elapsed)


def _steps(setup: Setup, state: Struct, budget: Budget) -> _Steps:
    work = workspace(pairing.PAIRING)
    pairing.search(setup.rules, state, work, True, 0, 0)
    while True:
        yield work, int(work["nodes"])
        pairing.search(setup.rules, state, work, False, budget.nodes or _NO_LIMIT, _EFFORT)


def _falling_steps(setup: Setup, state: Struct, budget: Budget) -> _Steps:
    """Past `_EASY_NODES`, two searches take turns: each is quick on boards that stall the other.

    Turns end and tables grow at the pauses, so those must fall by work done, and never by time.
    """
    work, table, limit = workspace(ordering.ORDERING), new_table(), budget.nodes or _NO_LIMIT

    def search_to(nodes: int) -> int:
        nonlocal table
        table = with_room(table, int(work["nodes"]))
        ordering.search(setup.rules, state, work, False, nodes, _EFFORT, table)
        return int(work["nodes"])

    ordering.search(setup.rules, state, work, True, 0, 0, table)
    yield work, (single := 0)
    while single < _EASY_NODES:
        yield work, (single := search_to(min(limit, _EASY_NODES)))
    batched = 0
    if lockstep.can_take(setup):
        with budget.uncharged():
            search = lockstep.Search(setup, state)
        while search.run_to(min(limit - single, batched + _BATCHED_TURN)):
            batched = int(search.work["nodes"])
            if search.work["verdict"] == RUNNING:
                single = search_to(min(limit - batched, single + _SINGLE_TURN))
            leader = max(work, search.work, key=lambda each: (each["verdict"], each["length"]))
            yield leader, single + batched
        del search
    while True:
        yield work, search_to(limit - batched) + batched


def solve_as_given(level: Level, seed: int, budget: Budget, shuffles: bool) -> Solution:
    """Solve the board as given, which is dealt from `seed` if it has `?` cells."""
    setup = Setup(level)
    if setup.options.gravity == "none" and not setup.tiles.bag:
        pairing.start_compiling()
    state, line = setup.as_given(seed)
    if line is None or spare_moves(state) < 0:
        return solve_position(setup, state, budget, shuffles)
    budget.begin()
    return Solution("solved", line, 0, 0, budget.elapsed)


def solve_position(setup: Setup, state: Struct, budget: Budget, shuffles: bool) -> Solution:
    """With `shuffles`, the line may spend one, if no line is found that does not."""
    found = solve_link(setup, state, budget)
    return found if found.status == "solved" else explained(setup, state, found, budget, shuffles)


def explained(
    setup: Setup, state: Struct, found: Solution, budget: Budget, shuffles: bool
) -> Solution:
    """What more can be said or done, once a search without shuffles has found no line."""
    if odd := _odd_suits(setup, state):
        return replace(found, status="unsolvable", reason=_odd_text(odd), odd=odd)
    if (spare := spare_moves(state)) < 0:
        return replace(found, reason=Message("link_limit_short", short=-spare))
    proved = found.status == "unsolvable"
    if not (has_shuffle(setup, state) and (proved or shuffles)):
        return found
    line = line_with_shuffle(setup, state, found.furthest)
    if not shuffles:
        if line is None:
            return replace(found, reason=Message("link_no_line"))
        return replace(found, reason=Message("link_shuffle_in_hand"), needs_shuffle=True)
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


def _first_few(parts: list[str], joint: str) -> str:
    more = [Message("link_more", count=len(parts) - _MOST_NAMED)] * (len(parts) > _MOST_NAMED)
    return reduce(lambda a, b: Message(joint, first=a, second=b), [*parts[:_MOST_NAMED], *more])


def _odd_text(odd: list[dict[str, Any]]) -> str:
    def counted(kinds: list[str], count: int) -> str:
        names = _first_few([name if name.isalnum() else repr(name) for name in kinds], "link_list")
        tiles = Message("link_one_tile" if count == 1 else "link_tiles", count=count)
        code = "link_odd_kind" if len(kinds) == 1 else "link_odd_alike"
        return Message(code, names=names, tiles=tiles)

    return Message("link_odd", suits=_first_few([counted(**suit) for suit in odd], "both"))


#: The word with which `random_move` picks, where any move will do.
_ANY = np.uint64(0)


def has_shuffle(setup: Setup, state: Struct) -> bool:
    """Whether a shuffle is in hand, and the move limit allows for every pair."""
    return bool(state["shuffles"] < setup.rules["shuffles"]) and spare_moves(state) >= 0


def _shuffling_now(setup: Setup, state: Struct) -> list[Move] | None:
    """The line that shuffles at this very position, and then clears the board."""
    if state["outcome"] == WON:
        return []
    asked: list[Move] = ["shuffle"] if random_move(setup.rules, state, _ANY) else []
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
    while ahead["outcome"] == PLAYING and (code := random_move(setup.rules, ahead, _ANY)):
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


def advise(setup: Setup, proved: PositionCache[Advice], state: Struct, budget: Budget) -> Advice:
    """A verdict, and a move that keeps the game winnable. `proved` serves one level."""
    if state["outcome"] != PLAYING:
        return "solved" if state["outcome"] == WON else "unsolvable", None
    if known := proved.get(key := key_of(setup.rules, state)):
        return known
    solution = solve_link(setup, state, budget)
    line = solution.moves
    if solution.status == "unsolvable":
        line = line_with_shuffle(setup, state, solution.furthest) or []
    status = "solved" if line else solution.status
    advice: Advice = status, next(iter(line or solution.furthest), None)
    if solution.status != "unknown":
        proved.put(key, advice)
    # A player who follows the hints meets only these positions, so needs no further search.
    ahead = state.copy()
    for move in line:
        proved.put(key_of(setup.rules, ahead), ("solved", move))
        setup.play(setup.rules, ahead, code_of(move), 0)
    return advice
