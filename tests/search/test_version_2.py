"""Proofs on version 2 levels, against every line that `Game` accepts, listed or not."""

from contextlib import suppress
from itertools import product

import pytest

from tests.cases import cases
from tests.lab.test_version_2 import GIFT, VECTORS, level
from tilelab import Game, IllegalMoveError, Level, hint, replay, solve

DEPTH = 2


def endings(game):
    if game.outcome != "playing":
        yield game.outcome, len(game.turns), game.score
        return
    cells = list(product(*map(range, game.level.shape)))
    swaps = [(a, b) for a, b in product(cells, cells) if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1]
    for move in cells + swaps:
        with suppress(IllegalMoveError):
            game.play(move)
            yield from endings(game)
            game.undo()


def check_proofs(given):
    short = given.replace(move_limit=DEPTH, moves=None, seed=1)
    open_ended = short.replace(goals=None)
    best = max(score for *_, score in endings(Game(open_ended)))
    solution = solve(open_ended, method="exact", nodes=10**6)
    assert (solution.status, solution.score) == ("optimal", best)
    assert replay(open_ended.replace(moves=solution.moves)).game.score == best
    for aimed in short, short.replace(goals={"score": max(best, 1)}):
        if aimed.goals:
            wins = [moves for outcome, moves, _ in endings(Game(aimed)) if outcome == "won"]
            shortest = solve(aimed, nodes=10**6, shortest=True)
            status = "solved" if wins else "unsolvable"
            assert solve(aimed, method="exact", nodes=10**6).status == status
            assert (shortest.status, len(shortest.moves)) == (status, min(wins, default=0))


@pytest.mark.parametrize("name", VECTORS)
def test_proofs_agree_with_brute_force(name):
    levels = sorted((Level(**case["level"]) for _, case in cases(name)), key=lambda one: one.shape)
    for small in levels[:3]:
        check_proofs(small)


def test_a_level_in_which_nothing_scores():
    check_proofs(level(rules="collapse", options={"tile_points": 0}))


def test_a_start_that_is_won_needs_no_move():
    game = Game(GIFT, 0)
    for shortest in False, True:
        solution = solve(game, shortest=shortest)
        assert (solution.status, solution.moves, solution.score) == ("solved", [], game.score)
    assert hint(game) is None


def test_a_hint_may_be_a_tap():
    game = Game(level(rules="collapse", goals={"colors": {"1": 9}}), 0)
    assert hint(game) in game.legal_moves()
