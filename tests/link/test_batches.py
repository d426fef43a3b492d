"""Solving many boards in one call, against solving each."""

import json
import threading
import time
from dataclasses import replace

import numpy as np

from tilelab import Level, solve
from tilelab._cli.batch import _with_quick_answers
from tilelab._formats.reading import Entry
from tilelab._link.solvers.batch import pairs_as_json, prepare_batch


def test_a_batch_gives_each_boards_own_solution_or_none():
    rng = np.random.default_rng(0)
    choices = {}, {"ring": False}, {"max_turns": 1, "shuffles": 1}, {"max_turns": "any"}
    plain = [
        Level(rng.permutation(48).reshape(6, 8) // copies + 1, rules="link", options=options)
        for options in choices
        for copies in (2, 3, 4, 4, 4, 4)
    ]
    plain += [Level(rows, rules="link") for rows in (["b # a .", "a . . b"], [". #"], ["7 7 7"])]
    others = [
        None,
        Level(rules="link", size=(4, 4)),
        Level(rules="samegame", size=(4, 4)),
        Level(["1 ? 1 ?"], rules="link"),
        plain[3].replace(move_limit=5),
        plain[3].replace(options={"alike": [["1", "2"]]}),
        plain[3].replace(options={"gravity": "left"}),
    ]
    found = list(prepare_batch([*others, *plain], 10**4)())
    assert found[: len(others)] == [None] * len(others)
    alone = [replace(solve(level), seconds=0) for level in plain]
    assert [replace(each, seconds=0) for each in found[len(others) :]] == alone
    assert {each.status for each in alone} == {"solved", "unsolvable"}
    for written, each in zip(prepare_batch(plain, 10**4, pairs_as_json)(), alone, strict=True):
        assert each.status != "solved" or json.loads(written.moves) == each.to_dict()["moves"]
    assert pairs_as_json(np.zeros(0, int)) == "[]"
    undecided = [each is None for each in prepare_batch(plain, 1)()]
    assert undecided == [solve(level, nodes=1).status == "unknown" for level in plain]


def test_quick_answers_keep_their_order_when_this_thread_takes_some_over():
    threads = set()

    def quick(levels):
        def search():
            threads.add(threading.current_thread())
            time.sleep(0.01)
            return [level.seed for level in levels]

        return search

    items = [Entry(str(seed), Level([[1, 1]], rules="link", seed=seed)) for seed in range(1000)]
    answers = list(_with_quick_answers(quick, iter(items), 2))
    assert answers == [(item, item.level.seed) for item in items]
    assert len(threads) == 2 and threading.current_thread() in threads
