from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilelab
from tests.link.boards import boards, level_of, options
from tests.naive import link as naive
from tilelab import Level, LevelError


def assert_solution_wins(level):
    assert tilelab.replay(level.replace(moves=level.meta["solution"])).game.outcome == "won"


@settings(max_examples=200)
@given(boards(side=4, pairs=5), options, st.integers(0, 99))
def test_a_template_is_dealt_exactly_when_its_shape_can_be_cleared(board, options, seed):
    shape = naive.freeze([x if x in ".#" else "?" for x in row] for row in board)
    if naive.solvable(shape, options):
        level = tilelab.deal(level_of(shape, options), seed)
        assert naive.tiles(level.board) == naive.tiles(shape)
        assert_solution_wins(level)
    else:
        with pytest.raises(LevelError):
            tilelab.deal(level_of(shape, options), seed)


@settings(max_examples=60)
@given(options, st.integers(0, 99))
def test_full_boards_are_dealt_under_every_option(options, seed):
    assert_solution_wins(tilelab.deal(Level(rules="link", size=(7, 10), options=options), seed))


@pytest.mark.parametrize("seed", range(10))
def test_written_tiles_stay_and_get_twins(seed):
    level = tilelab.deal(level_of(["A???", "?B#?", "?#?B"], colors=["x", "y"]), seed)
    assert (level.board[0][0], level.board[1][1], level.board[2][3]) == ("A", "B", "B")
    assert Counter(sum(level.board, ())) == {"A": 2, "B": 2, "x": 4, "y": 2, "#": 2}
    assert_solution_wins(level)


def test_weights_share_out_the_pairs():
    level = tilelab.deal(Level(rules="link", size=(4, 4), colors=3, weights=[3, 1, 0]))
    assert Counter(sum(level.board, ())) == {"1": 12, "2": 4}


@pytest.mark.parametrize("options", [{}, {"gravity": "down"}, {"ring": False}])
def test_boards_look_shuffled(options):
    template = Level(rules="link", size=(8, 18), options=options)
    grids = np.array([tilelab.deal(template, seed).board for seed in range(50)])
    twins = (grids[:, 1:] == grids[:, :-1]).sum() + (grids[:, :, 1:] == grids[:, :, :-1]).sum()
    assert twins / 50 <= 1.5 * (7 * 18 + 8 * 17) * 3 / 143


@pytest.mark.parametrize("gravity", ["none", "down"])
@pytest.mark.parametrize(
    ("difficulty", "low", "high"), [("easy", 0.7, 1), ("medium", 0.2, 0.7), ("hard", 0, 0.2)]
)
def test_difficulty_is_the_clear_rate_of_random_play(gravity, difficulty, low, high):
    template = Level(rules="link", size=(8, 12), options={"gravity": gravity})
    level = tilelab.deal(template, 3, difficulty=difficulty)
    assert_solution_wins(level)
    assert low <= tilelab.playtest(level, bot="random", games=200).win_rate <= high


@pytest.mark.parametrize(
    ("keys", "difficulty", "reason"),
    [
        ({"size": (3, 3)}, None, "9 tiles cannot be cleared in pairs"),
        ({"size": (2, 2), "colors": 3}, None, "3 kinds do not fit"),
        ({"board": ["?#???"], "options": {"ring": False}}, None, r"odd number .* at \(0, 0\)"),
        ({"board": ["?.", ".?"], "options": {"max_turns": 0}}, None, "max_turns = 0"),
        ({"board": ["ABC?"]}, None, "odd number of tiles"),
        ({"size": (2, 2)}, "hard", "no hard board .* nearest was 100%"),
    ],
)
def test_an_impossible_request_says_why(keys, difficulty, reason):
    with pytest.raises(LevelError, match=reason):
        tilelab.deal(Level(rules="link", **keys), difficulty=difficulty)
