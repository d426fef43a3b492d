"""The shortcuts of the solver without gravity, on boards too large for the naive rules."""

from collections import Counter

import numpy as np
import pytest

import tilelab
from tests.link.boards import level_of
from tilelab._core.structs import Struct
from tilelab._link.engine import LinkEngine
from tilelab._link.solvers import ordering, pairing
from tilelab._link.solvers.progress import SOLVED, UNSOLVABLE


@pytest.mark.parametrize(
    ("copies", "options"),
    [
        (4, {"ring": False}),
        (4, {"max_turns": 3, "ring": False}),
        (6, {"max_turns": 0}),
        (12, {"max_turns": 0}),
    ],
)
def test_verdicts_equal_those_of_the_search_with_no_shortcuts(copies, options):
    work, statuses = Struct(ordering.ORDERING), Counter()
    for seed in range(150):
        board = np.random.RandomState(seed).permutation(36).reshape(6, 6) // copies + 1
        level = level_of(board, options)
        engine, table = LinkEngine(level), np.zeros(2**14, np.uint64)
        verdict = ordering.search(engine.rules, engine.start(0), work, True, 5000, 2**60, table)
        status = tilelab.solve(level, nodes=10**5).status
        assert status != "unknown"
        assert {SOLVED: "solved", UNSOLVABLE: "unsolvable"}.get(verdict, status) == status
        statuses[verdict] += 1
    assert statuses[SOLVED] + statuses[UNSOLVABLE] > 20


def test_every_solution_has_a_pair_from_each_nogood():
    work, checked = pairing.new_work(), 0
    for seed in range(60):
        board = np.random.RandomState(seed).permutation(144).reshape(8, 18) // 4 + 1
        engine = LinkEngine(level_of(board))
        if pairing.search(engine.rules, engine.start(0), work, True, 10**5, 2**60) == SOLVED:
            partner = work["plan"]["witness"]
            for nogood in work["nogoods"]["kept"][: work["nogoods"]["count"]]:
                assert any(partner[a] == b for a, b in nogood["pairs"][: nogood["size"]])
                checked += 1
    assert checked > 50
