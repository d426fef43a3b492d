import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cases import cases
from tests.naive import tap as naive
from tilelab import Game, Level, replay, solve
from tilelab._core.jit import entry
from tilelab._game.families import engine_for
from tilelab._search import exact
from tilelab._search.exact import set_identity
from tilelab._search.problem import Problem
from tilelab._tap.engine import TapEngine


def played(level, solution):
    result = replay(level.replace(moves=solution.moves))
    assert result.valid
    assert result.game.score == solution.score
    return result.game


def every_line(game, depth):
    """Yield the game at the end of each line of up to `depth` moves."""
    if depth == 0 or game.outcome != "playing":
        yield game
        return
    for move in game.legal_moves():
        game.play(move)
        yield from every_line(game, depth - 1)
        game.undo()


@st.composite
def tap_cases(draw):
    chance = random.Random(draw(st.integers(0, 2**32)))
    min_group = chance.choice([1, 2, 2, 2, 3])
    rows, cols = (3, 3) if min_group == 1 else (chance.randint(2, 5), chance.randint(3, 5))
    cells = chance.choice(["12", "123", "1122334", "1122."])
    board = [[chance.choice(cells) for _ in range(cols)] for _ in range(rows)]
    scoring = chance.choice(["samegame", "popstar", "tatham1", "tatham2"])
    level = Level(board, rules="samegame", options={"scoring": scoring, "min_group": min_group})
    return level, *naive.solve(board, scoring, min_group)


def check_tap(level, best, fewest, method):
    solution = solve(level, method=method, nodes=10**6)
    assert (solution.status, solution.score) == ("optimal", best)
    assert played(level, solution).outcome != "playing"
    solution = solve(level, method=method, nodes=10**6, shortest=True)
    if fewest is None:
        assert (solution.status, solution.moves) == ("unsolvable", [])
    else:
        assert (solution.status, len(solution.moves)) == ("solved", fewest)
        assert played(level, solution).outcome == "won"


@pytest.mark.parametrize("name", ["swap_best", "tap_best"])
@pytest.mark.parametrize("method", ["auto", "exact"])
def test_best_scores_match_the_vectors(name, method):
    for label, case in cases(name):
        level = Level(**case["level"])
        solution = solve(level, depth=case.get("depth"), method=method, nodes=10**7)
        assert (solution.status, solution.score) == ("optimal", case["best"]), label
        played(level, solution)


@settings(max_examples=120)
@given(tap_cases(), st.sampled_from(["auto", "exact"]))
def test_tap_answers_equal_the_naive_search(case, method):
    check_tap(*case, method)


@settings(max_examples=60)
@given(tap_cases(), st.sampled_from([600, 1200]))
def test_answers_hold_with_next_to_no_memory(case, memory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(exact, "MEMORY", memory)
        check_tap(*case, "exact")


@entry
def same_key(rules, state):
    return np.int64(1)


@settings(max_examples=40)
@given(tap_cases())
def test_answers_hold_when_all_hashes_collide(case):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(TapEngine.kernels, "key", same_key)
        check_tap(*case, "exact")


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("spawners", [None, [[0] * 5] * 5])
def test_swap_answers_equal_trying_every_line(seed, spawners):
    """Without spawners many lines meet in one position, with different scores."""
    level = Level(
        rules="classic", size=(5, 5), colors=4, move_limit=3, seed=seed, spawners=spawners
    )
    best = max(game.score for game in every_line(Game(level), 3))
    solution = solve(level, nodes=10**6)
    assert (solution.status, solution.score) == ("optimal", best)

    for method in ("auto", "exact"):
        out_of_reach = level.replace(goals={"score": best + 1})
        assert solve(out_of_reach, nodes=10**6, method=method).status == "unsolvable"
        assert solve(out_of_reach, nodes=10**6, method=method, shortest=True).status == "unsolvable"
        for goal in (best, best // 2):
            asked = level.replace(goals={"score": goal})
            solution = solve(asked, nodes=10**6, method=method)
            assert (solution.status, played(asked, solution).outcome) == ("solved", "won")
            wins = [len(game.turns) for game in every_line(Game(asked), 3) if game.outcome == "won"]
            solution = solve(asked, nodes=10**6, method=method, shortest=True)
            assert (solution.status, len(solution.moves)) == ("solved", min(wins))


@pytest.mark.parametrize("shortest", [False, True])
def test_a_depth_does_not_make_a_level_unsolvable(shortest):
    level = Level(rules="line", size=(6, 6), move_limit=30, goals={"colors": {1: 60}})
    assert solve(level, depth=2, shortest=shortest).status == "unknown"
    assert solve(level.replace(move_limit=2), shortest=shortest).status == "unsolvable"


def test_a_search_that_is_stopped_proves_nothing():
    board = Level(rules="samegame", size=(12, 12))
    solution = solve(board, method="exact", nodes=20_000)
    assert (solution.status, played(board, solution).outcome != "playing") == ("best", True)
    hopeless = Level(rules="line", size=(8, 8), move_limit=9, goals={"score": 10**9})
    assert solve(hopeless, method="exact", nodes=20_000).status == "unknown"
    assert solve(hopeless, shortest=True, nodes=20_000).status == "unknown"


def test_a_win_that_may_not_be_the_shortest_is_only_best():
    level = Level(rules="line", size=(8, 8), move_limit=40, goals={"colors": {1: 150}})
    solution = solve(level, shortest=True, nodes=50_000)
    assert (solution.status, played(level, solution).outcome) == ("best", "won")


@pytest.mark.parametrize("limit", [None, 5])
def test_a_move_limit_makes_the_move_count_part_of_a_position_in_any_family(limit):
    engine = engine_for(Level([[1, 1, 2, 2]], rules="link", move_limit=limit))
    identity = {}
    set_identity(identity, Problem(engine, engine.start(0), False, 4))
    assert identity["moves_matter"] == (limit is not None)
