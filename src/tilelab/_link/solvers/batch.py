"""Solving many easy boards in one kernel call. Threads gain nothing from a call for each."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from time import perf_counter
from typing import Any

import numpy as np
from numba import types

from tilelab._core.jit import address_of, call, entry
from tilelab._core.structs import Ref, local, view
from tilelab._engine.budget import Budget
from tilelab._engine.results import Solution
from tilelab._level.model import Level, resolved
from tilelab._link.rules import turn
from tilelab._link.rules.board import spots_of
from tilelab._link.rules.setup import CELL_AT, Setup, decode_pairs
from tilelab._link.rules.state import RULES, STATE
from tilelab._link.solvers import pairing
from tilelab._link.solvers.progress import RUNNING, SOLVED
from tilelab._link.solvers.solve import explained, solution_of, workspace

#: Pair tests for one board: some ten milliseconds.
_EFFORT = 1_000_000
_MOST_CELLS = 1024
#: The columns of a board's results, after which its line follows.
_VERDICT, _NODES, _LENGTH, _LINE = range(4)


@entry
def _search_each(set_up: int, search: int, boards: Any, work: Ref, nodes: int, out: Any) -> None:
    """`boards` holds the addresses of their rules."""
    state = local(STATE)
    for at in range(len(boards)):
        rules = view(boards[at], RULES)
        call(set_up, rules, state, np.uint64(0))
        out[at, _VERDICT] = call(search, rules, state, work, True, nodes, _EFFORT)
        out[at, _NODES], out[at, _LENGTH] = work.nodes, work.length
        for move in range(work.length):
            out[at, _LINE + move] = work.line[move]


@cache
def _compiled() -> tuple[int, int]:
    """The entries that `_search_each` calls. It is compiled now, so that this is not timed."""
    set_up = address_of(turn.set_up, (RULES, STATE, types.uint64))
    entries = set_up, address_of(pairing.search, pairing.SIGNATURE)
    work = workspace(pairing.PAIRING)
    _search_each(*entries, np.empty(0, np.int64), work, 0, np.empty((0, _LINE), np.int32))
    return entries


@cache
def _half_moves() -> Any:
    """By spot: the first half of a move in JSON, and the second, each padded with zero bytes."""
    halves = [(f"[[{row},{col}],", f"[{row},{col}]],") for row, col in CELL_AT]
    return np.array(halves, bytes).T.copy()


def pairs_as_json(codes: Any) -> str:
    """Making tuples of a line's moves, and writing those, takes half as long as finding it."""
    (firsts, seconds), (first, second) = _half_moves(), spots_of(codes)
    padded = np.array([firsts[first], seconds[second]]).T.tobytes()
    return f"[{padded.translate(None, bytes(1))[:-1].decode()}]"


def _plain_setup(level: Level | None) -> Setup | None:
    if level is None or level.family != "link" or level.move_limit:
        return None
    rows, cols = level.shape
    if max(rows, cols) ** 2 > _MOST_CELLS or resolved(level).settings.gravity != "none":
        return None
    return None if (setup := Setup(level)).tiles.bag else setup


def prepare_batch(
    levels: Sequence[Level | None], nodes: int, spell: Callable[[Any], Any] = decode_pairs
) -> Callable[[], Iterator[Solution | None]]:
    """A search that needs no interpreter, and so suits another thread.

    What it returns gives `solve_as_given`'s solution for each level that is soon decided within
    `nodes`, and otherwise None. The seconds of the whole are shared out by the boards' nodes.
    `spell` makes the `moves` of a cleared board from their codes.
    """
    setups = list(map(_plain_setup, levels))
    boards = np.array([setup.rules.address for setup in setups if setup], np.int64)
    out = np.empty((len(boards), _LINE + _MOST_CELLS // 2), np.int32)

    def solutions(seconds: float) -> Iterator[Solution | None]:
        rows, each = iter(out), seconds / max(1, int(out[:, _NODES].sum()) + len(out))
        for setup in setups:
            if setup is None or (row := next(rows))[_VERDICT] == RUNNING:
                yield None
                continue
            verdict, count, length = row[:_LINE].tolist()
            line = (spell if verdict == SOLVED else decode_pairs)(row[_LINE : _LINE + length])
            found = solution_of(verdict, line, count, each * (count + 1))
            if verdict != SOLVED:
                found = explained(setup, setup.as_given(0)[0], found, Budget(), False)
            yield found

    def search() -> Iterator[Solution | None]:
        if not len(boards):
            return solutions(0)
        work, entries = workspace(pairing.PAIRING), _compiled()
        began = perf_counter()
        _search_each(*entries, boards, work, nodes, out)
        return solutions(perf_counter() - began)

    return search
