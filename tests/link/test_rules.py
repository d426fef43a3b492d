import numpy as np
import pytest

import tilelab
from tests.link.boards import level_of
from tests.naive import link as naive
from tilelab import Game, IllegalMoveError, Level, LevelError
from tilelab._game.game import position_of
from tilelab._link.rules import evaluation
from tilelab._link.rules.moves import random_move

WORKED_EXAMPLE = [
    [1, 2, 3, 4, 5, 6],
    [7, 8, 1, 2, 3, 4],
    [5, 6, 7, 8, 9, 10],
    [9, 10, 11, 12, 11, 12],
    [13, 14, 15, 16, 13, 14],
    [15, 16, 17, 18, 17, 18],
]
TRAP = ["11", "12", "21"]
CROSSED = ["12", "21"]


def test_the_worked_example_stops_after_ten_pairs():
    level = level_of(WORKED_EXAMPLE)
    solution = tilelab.solve(level)
    assert (solution.status, solution.moves, len(solution.furthest)) == ("unsolvable", [], 10)
    assert tilelab.replay(level.replace(moves=solution.furthest)).game.outcome == "stuck"


@pytest.mark.parametrize(
    ("board", "options", "move", "reason"),
    [
        (["1.1"], {}, ((0, 0), (0, 1)), r"\(0, 1\) is empty"),
        (["1#1"], {}, ((0, 1), (0, 0)), r"\(0, 1\) is a wall"),
        (["11"], {}, ((0, 0), (0, 0)), "twice"),
        (["1122"], {}, ((0, 1), (0, 2)), "different kinds: '1' and '2'"),
        (["1221"], {"ring": False}, ((0, 0), (0, 3)), "walled off"),
        (["1221"], {"max_turns": 1}, ((0, 0), (0, 3)), "needs 2 turns; the limit is 1"),
        (["1233", "2144"], {}, ((0, 0), (1, 1)), "needs 3 turns; the limit is 2"),
        (["11"], {}, ((0, 0), (0, 2)), "off the board"),
        (["11"], {}, "shuffle", "has no shuffles"),
        (["11"], {}, (0, 0), "two cells"),
    ],
)
def test_a_refusal_says_why(board, options, move, reason):
    game = Game(level_of(board, options))
    with pytest.raises(IllegalMoveError, match=reason):
        game.play(move)
    assert naive.freeze(game.board) == naive.freeze(board)


def test_a_game_is_stuck_only_with_no_shuffle_in_hand():
    game = Game(level_of(TRAP, {"shuffles": 1}))
    turn = game.play(((0, 0), (0, 1)))
    assert (turn.shuffled, turn.events[-1].kind, game.outcome) == (True, "shuffle", "playing")
    with pytest.raises(IllegalMoveError, match="no shuffle is left"):
        game.play("shuffle")
    assert Game(level_of(CROSSED)).outcome == "stuck"
    assert Game(level_of(CROSSED, {"shuffles": 1})).outcome == "playing"


def test_solve_ignores_shuffles():
    assert tilelab.solve(level_of(CROSSED, {"shuffles": 3})).status == "unsolvable"


def test_what_a_seed_decides_never_changes():
    level = Level(rules="link", size=(3, 4), options={"gravity": "down", "shuffles": 1})
    game = Game(level, seed=7)
    assert ["".join(row) for row in game.board] == ["3123", "3132", "1221"]
    game.play("shuffle")
    assert ["".join(row) for row in game.board] == ["3131", "2123", "1322"]


def test_boards_past_62_are_refused_by_name():
    with pytest.raises(LevelError, match="62x62"):
        Game(level_of(["1" * 64]))


@pytest.mark.parametrize("max_turns", [2, 3, "any"])
def test_the_widest_board_has_its_whole_ring(max_turns):
    board = np.arange(10, 10 + 62 * 62).reshape(62, 62)
    board[0, 61] = board[61, 61] = 1
    board[61, 0] = board[61, 60] = 2
    board[0, 0] = board[30, 61] = 3
    moves = [((0, 61), (61, 61)), ((61, 0), (61, 60))]
    expected = moves if max_turns == 2 else [((0, 0), (30, 61)), *moves]
    assert Game(level_of(board, {"max_turns": max_turns})).legal_moves() == expected


@pytest.mark.parametrize("gravity", ["none", "down"])
@pytest.mark.parametrize("kinds", [1, 7, 60])
def test_many_copies_of_a_kind_are_solved(gravity, kinds):
    level = tilelab.deal(
        Level(rules="link", size=(20, 30), colors=kinds, options={"gravity": gravity})
    )
    solution = tilelab.solve(level, nodes=10**6)
    assert tilelab.replay(level.replace(moves=solution.moves)).game.outcome == "won"


@pytest.mark.parametrize("gravity", ["none", "down"])
def test_a_spent_budget_gives_unknown_and_repeats(gravity):
    levels = (
        level_of(
            np.random.RandomState(seed).permutation(144).reshape(8, 18) // 4 + 1,
            {"gravity": gravity},
        )
        for seed in range(20)
    )
    level = max(levels, key=lambda level: tilelab.solve(level, nodes=2000).nodes)
    nodes = tilelab.solve(level, nodes=2000).nodes // 2
    first, second = tilelab.solve(level, nodes=nodes), tilelab.solve(level, nodes=nodes)
    assert (first.status, first.moves, first.nodes) == ("unknown", [], nodes)
    assert first.furthest == second.furthest != []


def test_every_legal_move_can_be_the_random_one():
    engine, state = position_of(Game(level_of(["1" * 40, "1" * 40])))
    moves = engine.legal_moves(state)
    words = (np.uint64((2 * n + 1) * 2**63 // len(moves)) for n in range(len(moves)))
    assert sorted(engine.decode(random_move(engine.rules, state, w)) for w in words) == moves


def test_the_greedy_bot_prefers_to_open_a_closed_area():
    engine, state = position_of(Game(level_of(["2211", "2.#1", "2##1"])))

    def rate(move):
        return evaluation.rate(engine.rules, state, engine.encode(state, move), np.uint64(0))

    assert rate(((0, 0), (0, 1))) > rate(((0, 2), (0, 3)))


def last_winnable(level, moves):
    return tilelab.last_winnable(Game(level.replace(moves=moves), resume=True))


def test_the_last_winnable_position():
    level = level_of(["11.33", "12.44", "21..."])
    harmless, fatal, late = ((0, 3), (0, 4)), ((0, 0), (0, 1)), ((1, 3), (1, 4))
    assert last_winnable(level, [harmless, late]) == 2
    assert last_winnable(level, [harmless, fatal, late]) == 1
    assert last_winnable(level, [fatal, harmless]) == 0
    assert last_winnable(level_of(WORKED_EXAMPLE), []) is None


def test_the_hint_is_a_shuffle_when_nothing_else_wins():
    assert tilelab.hint(Game(level_of(WORKED_EXAMPLE, {"shuffles": 1}))) == "shuffle"


@pytest.mark.parametrize("name", ["link-small", "link-walls", "link-gravity", "link-8x18"])
def test_bundled_levels_can_be_won(name):
    level = tilelab.load(name)
    assert tilelab.replay(level.replace(moves=tilelab.solve(level).moves)).game.outcome == "won"


def test_greedy_play_usually_fails_on_the_bundled_8x18():
    assert tilelab.playtest(tilelab.load("link-8x18"), bot="greedy", games=200).win_rate < 0.3


@pytest.mark.parametrize(
    ("limit", "outcome", "status"), [(1, "out_of_moves", "unsolvable"), (2, "won", "solved")]
)
def test_a_move_limit_ends_the_game(limit, outcome, status):
    level = Level([[1, 1, 2, 2]], rules="link", move_limit=limit)
    game = Game(level)
    while game.outcome == "playing":
        game.play(game.legal_moves()[0])
    assert (game.outcome, tilelab.solve(level).status) == (outcome, status)
