import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cases import cases
from tests.naive import tap as naive
from tilelab import Game, IllegalMoveError, Level, replay
from tilelab._game.game import position_of

SCORINGS = ["samegame", "popstar", "tatham1", "tatham2"]
SIDES = st.sampled_from([1, 2, 3, 5, 8, 15, 16, 17, 32])


def tap_level(board, scoring="samegame", min_group=2):
    return Level(board, rules="samegame", options={"scoring": scoring, "min_group": min_group})


def followed(board, events):
    board = [list(row) for row in board]
    for event in events:
        tiles = event.tiles or [board[r][c] for r, c in event.cells]
        for r, c in event.cells if event.to else ():
            board[r][c] = "."
        if event.to or event.tiles:
            for (r, c), tile in zip(event.to or event.cells, tiles, strict=True):
                board[r][c] = tile
    return board


@settings(max_examples=150)
@given(
    SIDES,
    SIDES,
    st.integers(1, 9),
    st.sampled_from([0, 0, 0.2, 0.8]),
    st.sampled_from(SCORINGS),
    st.sampled_from([1, 2, 2, 3, 5]),
    st.integers(0, 2**32),
)
def test_games_equal_the_naive_rules(rows, cols, colors, gaps, scoring, min_group, seed):
    chance = random.Random(seed)
    board = [
        ["." if chance.random() < gaps else str(chance.randint(1, colors)) for _ in range(cols)]
        for _ in range(rows)
    ]
    game = Game(tap_level(board, scoring, min_group))
    for _ in range(12 if rows * cols > 256 else 200):
        moves = naive.legal_moves(board, min_group)
        assert (game.board, game.legal_moves()) == (board, moves)
        assert game.outcome == naive.outcome(board, min_group)
        if not moves:
            break
        move = chance.choice(sorted(naive.region(board, chance.choice(moves))))
        after, score, group = naive.play(board, move, scoring, min_group)
        turn = game.play(move)
        assert (turn.move, turn.score, turn.cleared, turn.waves) == (move, score, len(group), 1)
        match = turn.events[0]
        assert (match.name, list(match.cells)) == (board[move[0]][move[1]], sorted(group))
        assert sum(event.amount for event in turn.events if event.kind == "score") == score
        assert followed(board, turn.events) == after
        board = after


def test_vectors_replay():
    for label, case in cases("tap_best"):
        level = Level(**case["level"])
        result = replay(level).to_dict()
        result["turns"] = [
            {key: turn[key] for key in ("cleared", "score", "waves")} for turn in result["turns"]
        ]
        assert {key: result[key] for key in case["expect"]} == case["expect"], label
        assert Game(level).legal_moves() == sorted(map(tuple, case["legal"])), label


@pytest.mark.parametrize(
    ("move", "reason"),
    [((0, 0), "is empty"), ((1, 2), "region of 1"), ((2, 0), "off the board"), (3, "a cell is")],
)
def test_illegal_moves_say_why(move, reason):
    game = Game(tap_level([[".", ".", "."], ["1", "1", "2"]]))
    with pytest.raises(IllegalMoveError, match=reason):
        game.play(move)
    assert game.turns == ()


@pytest.mark.parametrize(("board", "outcome"), [([["1", "2"]], "stuck"), ([[".", "."]], "won")])
def test_a_board_without_a_move_ends_unscored(board, outcome):
    game = Game(tap_level(board))
    assert (game.outcome, game.score) == (outcome, 0)


@pytest.mark.parametrize("seed", [0, 7, 2**63 - 1])
@pytest.mark.parametrize("cols", [6, 20])
def test_deals_follow_the_documented_draws(seed, cols):
    board = [["?"] * cols, ["Z", ".", *"?" * (cols - 2)], ["?"] * cols]
    colors, weights = ["R", "G", "never", "B"], [3, 1, 0, 2]
    level = Level(board, rules="popstar", colors=colors, weights=weights)
    assert Game(level, seed).board == naive.deal(board, colors, weights, seed)


def test_random_moves_are_equally_likely():
    game = Game(tap_level(["1 1 1 1 1", "2 2 3 3 4"]))
    engine, state = position_of(game)
    words = np.arange(300, dtype=np.uint64) * np.uint64(2**64 // 300) + np.uint64(2**40)
    picks = Counter(
        engine.decode(engine.kernels["random_move"](engine.rules, state, w)) for w in words
    )
    assert picks == dict.fromkeys(game.legal_moves(), 100)


@settings(max_examples=150)
@given(
    st.lists(st.lists(st.sampled_from("1123."), min_size=3, max_size=3), min_size=1, max_size=3),
    st.sampled_from(SCORINGS),
    st.integers(1, 4),
)
def test_no_line_beats_the_bound(board, scoring, min_group):
    game = Game(tap_level(board, scoring, min_group))
    engine, state = position_of(game)
    if game.outcome == "playing":
        best, _ = naive.solve(board, scoring, min_group)
        assert engine.kernels["bound"](engine.rules, state) >= best
