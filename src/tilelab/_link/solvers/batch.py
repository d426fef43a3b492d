"""Solving many easy boards in one kernel call. Threads gain nothing from a call for each.

An easy board takes no longer to solve than its `Setup` takes to make, so the kernel writes the
boards' rules itself.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, count
from time import perf_counter
from typing import Any

import numpy as np
from numba import types

from tilelab._core.jit import address_of, call, entry, inline
from tilelab._core.structs import Ref, Struct, local
from tilelab._engine.budget import Budget
from tilelab._engine.results import Solution
from tilelab._level.cells import RANDOM
from tilelab._level.model import Level, resolved
from tilelab._link.rules import turn
from tilelab._link.rules.areas import EMPTY
from tilelab._link.rules.board import spots_of
from tilelab._link.rules.setup import CELL_AT, SYMBOLS, Setup, decode_pairs, turn_limit
from tilelab._link.rules.state import RULES, STATE
from tilelab._link.solvers import pairing
from tilelab._link.solvers.progress import RUNNING, SOLVED
from tilelab._link.solvers.solve import explained, solution_of, workspace

#: Pair tests for one board: some ten milliseconds.
_EFFORT = 1_000_000
_MOST_CELLS = 1024
#: The columns of a board's results, after which its line follows.
_VERDICT, _NODES, _LENGTH, _LINE = range(4)


@inline
def _number_kinds(rules: Ref, names: Any, start: int, kind_of: Any) -> None:
    """Write the grid that begins at `start`, as `Setup` would."""
    end = start + rules.rows * rules.cols
    for at in range(start, end):
        kind_of[max(names[at], 0)] = EMPTY
    rules.suits = 0
    for at in range(start, end):
        name = names[at]
        if name >= 0 and kind_of[name] == EMPTY:
            kind_of[name] = rules.suit_of[rules.suits] = rules.suits
            rules.suits += 1
        rules.grid[at - start] = kind_of[name] if name >= 0 else name


@entry
def _search_each(
    entries: Any, rules: Ref, work: Ref, nodes: int, boards: Any, names: Any, kind_of: Any, out: Any
) -> None:
    """`boards` holds their shapes and options, and `names` all their cells, one after another.

    `rules` starts as zeros, and `kind_of` is room for a number by name.
    """
    (set_up, search), state, start = entries, local(STATE), 0
    for at in range(len(boards)):
        rules.rows, rules.cols = boards[at, 0], boards[at, 1]
        rules.ring, rules.max_turns = boards[at, 2], boards[at, 3]
        _number_kinds(rules, names, start, kind_of)
        call(set_up, rules, state, np.uint64(0))
        out[at, _VERDICT] = call(search, rules, state, work, True, nodes, _EFFORT)
        out[at, _NODES], out[at, _LENGTH] = work.nodes, work.length
        for move in range(work.length):
            out[at, _LINE + move] = work.line[move]
        start += rules.rows * rules.cols


def _arrays(levels: Sequence[Level]) -> tuple[Any, Any, Any, Any]:
    """The last four arguments of `_search_each`."""
    numbers, specs = defaultdict(count().__next__, SYMBOLS), list(map(resolved, levels))
    boards = [(*each.shape, resolved(each).settings.ring, turn_limit(each)) for each in levels]
    written = chain.from_iterable(chain.from_iterable(spec.cells for spec in specs))
    names = np.fromiter(map(numbers.__getitem__, written), np.int32)
    out = np.empty((len(levels), _LINE + _MOST_CELLS // 2), np.int32)
    return np.array(boards, np.int32).reshape(-1, 4), names, np.empty(len(numbers), np.int32), out


@cache
def _compiled() -> tuple[int, int]:
    """The entries that `_search_each` calls. It is compiled now, so that this is not timed."""
    set_up = address_of(turn.set_up, (RULES, STATE, types.uint64))
    entries = set_up, address_of(pairing.search, pairing.SIGNATURE)
    _search_each(entries, Struct(RULES), workspace(pairing.PAIRING), 0, *_arrays([]))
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


def _is_plain(level: Level) -> bool:
    if level.family != "link" or level.move_limit or max(level.shape) ** 2 > _MOST_CELLS:
        return False
    spec = resolved(level)
    is_dealt = not any(RANDOM in row for row in spec.cells)
    return is_dealt and spec.settings.gravity == "none" and not spec.settings.alike


def prepare_batch(
    levels: Sequence[Level | None], nodes: int, spell: Callable[[Any], Any] = decode_pairs
) -> Callable[[], Iterator[Solution | None]]:
    """A search that needs no interpreter, and so suits another thread.

    What it returns gives `solve_as_given`'s solution for each plain level that is soon decided
    within `nodes`, and otherwise None. The seconds of the whole are shared out by the boards'
    nodes. `spell` makes the `moves` of a cleared board from their codes.
    """
    plain = [level if level and _is_plain(level) else None for level in levels]
    boards, names, kind_of, out = _arrays([level for level in plain if level])

    def solutions(seconds: float) -> Iterator[Solution | None]:
        rows, each = iter(out), seconds / max(1, int(out[:, _NODES].sum()) + len(out))
        for level in plain:
            if level is None or (row := next(rows))[_VERDICT] == RUNNING:
                yield None
                continue
            verdict, searched, length = row[:_LINE].tolist()
            line = (spell if verdict == SOLVED else decode_pairs)(row[_LINE : _LINE + length])
            found = solution_of(verdict, line, searched, each * (searched + 1))
            if verdict != SOLVED:
                setup = Setup(level)
                found = explained(setup, setup.as_given(0)[0], found, Budget(), False)
            yield found

    def search() -> Iterator[Solution | None]:
        if not len(out):
            return solutions(0)
        entries, work = _compiled(), workspace(pairing.PAIRING)
        began = perf_counter()
        _search_each(entries, Struct(RULES), work, nodes, boards, names, kind_of, out)
        return solutions(perf_counter() - began)

    return search
