"""The search of 64 positions at once, and its turns with the search of one."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilelab
from tests.link.boards import GRAVITIES, boards, level_of, options
from tests.naive import link as naive
from tilelab._link.rules.setup import Setup, decode_pairs
from tilelab._link.solvers import lockstep, solve, transpositions
from tilelab._link.solvers.progress import SOLVED, UNSOLVABLE


def searched(level, nodes=10**6):
    setup = Setup(level)
    search = lockstep.Search(setup, setup.as_given(0)[0])
    assert search.run_to(nodes)
    work = search.work
    status = {SOLVED: "solved", UNSOLVABLE: "unsolvable"}.get(work["verdict"], "unknown")
    result = tilelab.replay(level.replace(moves=decode_pairs(work["line"][: work["length"]])))
    assert result.valid
    assert result.game.outcome == ("won" if status == "solved" else "stuck")
    return status, work


def hard_level(seed):
    board = np.random.RandomState(seed).permutation(112).reshape(8, 14) // 4 + 1
    return level_of(board, {"gravity": "left"})


@settings(max_examples=400)
@given(boards(), options, st.sampled_from(GRAVITIES[1:]))
def test_the_longest_line_equals_exhaustive_search(board, options, gravity):
    options = {**options, "max_turns": 2, "gravity": gravity}
    status, work = searched(level_of(board, options))
    assert status == ("solved" if naive.solvable(board, options) else "unsolvable")
    assert work["length"] == naive.longest_line(board, options)


@pytest.mark.parametrize("shape", [(4, 16), (16, 4), (3, 17), (17, 3), (2, 32), (32, 2), (8, 8)])
def test_verdicts_equal_those_of_the_search_of_one_position(shape, monkeypatch):
    monkeypatch.setattr(solve, "_EASY_NODES", 10**9)
    random, statuses, size = np.random.RandomState(1), Counter(), shape[0] * shape[1]
    for gravity, ring, spare in product(GRAVITIES[1:], (True, False), (0, 0, 4, 8)):
        cells = [str(at // 4 + 1) for at in range((size - spare) // 4 * 4)]
        cells += [".#"[at % 2] for at in range(size - len(cells))]
        board = random.permutation(cells).reshape(shape).tolist()
        level = level_of(board, {"gravity": gravity, "ring": ring})
        expected = tilelab.solve(level, nodes=20_000)
        if expected.status != "unknown":
            status, work = searched(level)
            assert status == expected.status
            assert work["length"] == len(expected.moves or expected.furthest)
            statuses[status] += 1
    assert min(statuses["solved"], statuses["unsolvable"]) > 5


def test_hard_boards_get_the_same_verdicts_by_either_way_and_with_a_full_stack(monkeypatch):
    def solutions():
        return [tilelab.solve(level, nodes=400_000) for level in levels]

    levels = [hard_level(seed) for seed in range(12)]
    together = solutions()
    monkeypatch.setattr(lockstep, "_STACK_BYTES", 2**16)
    cramped = solutions()
    monkeypatch.setattr(solve, "_EASY_NODES", 10**9)
    compared = Counter()
    for level, alone, *others in zip(levels, solutions(), together, cramped, strict=True):
        for other in others:
            assert tilelab.replay(level.replace(moves=other.moves or other.furthest)).valid
            if "unknown" not in (alone.status, other.status):
                assert alone.status == other.status
                compared[other.status] += other.nodes > 5_000
    assert min(compared["solved"], compared["unsolvable"]) >= 2


@pytest.mark.parametrize("nodes", [4_999, 5_000, 5_001, 21_384, 21_400, 50_001])
def test_a_limit_on_nodes_is_met_exactly_and_repeats(nodes):
    board = np.random.RandomState(0).permutation(192).reshape(8, 24) // 4 + 1
    level = level_of(board, {"gravity": "left"})
    first, second = (tilelab.solve(level, nodes=nodes) for _ in range(2))
    assert (first.status, first.nodes) == ("unknown", nodes)
    assert first.furthest == second.furthest


def test_a_table_keeps_its_keys_as_it_grows():
    table = transpositions.new_table()
    keys = np.random.default_rng(1).integers(1, 2**64, 6000, np.uint64)
    with np.errstate(over="ignore"):
        for key in keys:
            transpositions.store(table, key)
        kept = [key for key in keys if transpositions.holds(table, key)]
        larger = transpositions.with_room(table, len(table))
        assert len(larger) > len(table)
        assert len(kept) > 0.97 * len(keys)
        assert all(transpositions.holds(larger, key) for key in kept)
