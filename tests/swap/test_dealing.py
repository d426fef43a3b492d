"""Deals, shuffles and the end of a capped turn."""

from collections import Counter
from itertools import chain, product

import pytest

import tilelab
from tests.naive.swap import Swap
from tilelab import Game, Level, LevelError


def twin_of(game):
    level = game.level.to_dict()
    return Swap({**level, "board": game.board, "locks": game.locks})


def is_live(game):
    """By the kernels, which the naive twin is too slow to stand in for on large boards."""
    return game.legal_moves() and not tilelab.groups(
        game.level.replace(size=None, board=game.board)
    )


@pytest.mark.parametrize("rules", ["line", "region"])
@pytest.mark.parametrize("colors", range(2, 10))
def test_a_deal_has_no_match_and_a_legal_move(rules, colors):
    for size, seed in product([(3, 3), (2, 4), (1, 6), (6, 1), (8, 8)], range(6)):
        game = Game(Level(rules=rules, size=size, colors=colors, options={"shuffle": False}), seed)
        twin = twin_of(game)
        assert not twin.groups()
        assert game.legal_moves() == twin.legal_moves() != []
    for size in ((16, 16), (17, 17), (32, 32)):
        assert is_live(Game(Level(rules=rules, size=size, colors=colors)))


@pytest.mark.parametrize("rules", ["line", "region"])
@pytest.mark.parametrize("min_match", [4, 5, 6])
def test_a_move_is_planted_where_chance_would_give_none(rules, min_match):
    level = Level(rules=rules, size=(6, 6), colors=9, options={"min_match": min_match})
    for seed in range(20):
        game = Game(level, seed)
        assert game.legal_moves() == twin_of(game).legal_moves() != []


def test_a_deal_keeps_what_is_authored():
    board = ["1 1 ? ?", "? x2 . ?", "# ? 2h ?", "? ? ? $"]
    for seed in range(50):
        dealt = Game(Level(board, rules="line", colors=3), seed).board
        assert dealt[0][2] != "1"
        for written, found in zip(chain(*map(str.split, board)), chain(*dealt), strict=True):
            assert found in ("1", "2", "3") if written == "?" else found == written


@pytest.mark.parametrize("size", [(1, 1), (1, 3), (2, 2)])
def test_a_board_too_small_for_a_move_is_stuck(size):
    assert Game(Level(rules="line", size=size)).outcome == "stuck"


def test_one_color_cannot_be_dealt():
    with pytest.raises(LevelError, match="more colours"):
        Game(Level(rules="region", size=(32, 32), colors=1))


def test_an_authored_match_is_refused_by_its_cells():
    with pytest.raises(LevelError, match=r"'R' at \(0, 0\), \(1, 0\), \(1, 1\)"):
        Game(Level(["R G", "R R"], rules="region"))


@pytest.mark.parametrize("rules", ["line", "region"])
@pytest.mark.parametrize("side", [4, 9, 32])
def test_a_dead_board_is_permuted(rules, side):
    board = [[1 + row % 3 * 3 + col % 3 for col in range(side)] for row in range(side)]
    level = Level(board, rules=rules)
    assert Game(level.replace(options={"shuffle": False})).outcome == "stuck"
    for seed in range(5):
        game = Game(level, seed)
        assert is_live(game)
        assert Counter(chain(*game.board)) == Counter(map(str, chain(*board)))


def test_a_dead_board_is_recolored_if_no_permutation_lives():
    assert is_live(Game(Level(["1 2 3", "4 5 6", "7 8 9"], rules="line")))


def test_a_shuffle_leaves_specials_and_locked_tiles():
    level = Level(["1h 2 3", "4 5 6", "7 8 9"], rules="line", locks=["0 0 0", "0 0 0", "0 0 1"])
    board = Game(level).board
    assert (board[0][0], board[2][2]) == ("1h", "9")


@pytest.mark.parametrize("colors", [2, 3])
@pytest.mark.parametrize("rules", ["region", "region-specials", "classic"])
def test_an_endless_cascade_is_capped_and_leaves_no_group(rules, colors):
    game = Game(Level(rules=rules, size=(12, 12), colors=colors, options={"max_waves": 5}))
    for _ in range(10):
        game.play(game.legal_moves()[0])
        assert is_live(game)
    assert any(turn.capped for turn in game.turns)
    assert game.max_combo == 5


def test_refills_of_one_color_end_too():
    game = Game(Level(["1 1 2 1"], rules="line", colors=1))
    turn = game.play(((0, 2), (0, 3)))
    assert (turn.waves, turn.capped, game.outcome) == (1000, True, "stuck")
    assert game.board == [[".", ".", ".", "2"]]
