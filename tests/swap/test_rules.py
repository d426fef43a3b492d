"""Single rules, and the kinds of fault that match-3 engines are known for."""

import random
from itertools import product

import numpy as np
import pytest

import tilelab
from tests.naive.swap import Swap
from tilelab import Game, Goal, Group, IllegalMoveError, Level


def filler(side):
    """Colours 2 to 9 with no two alike side by side, and none that one swap matches."""
    return [[str(2 + (3 * row + col) % 8) for col in range(side)] for row in range(side)]


def first(turn, kind):
    return next(event for event in turn.events if event.kind == kind)


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (((0, 0), (1, 1)), "not neighbours"),
        (((0, 0), (0, 0)), "not neighbours"),
        (((0, 0), (-1, 0)), "off the board"),
        (((0, 3), (0, 4)), "off the board"),
        (((0, 1), (0, 2)), "makes no match"),
        (((0, 0), (0, 1)), "makes no match"),
        (((0, 0), (1, 0)), "a hole"),
        (((0, 1), (1, 1)), "empty"),
        (((0, 2), (1, 2)), "crate"),
        (((0, 3), (1, 3)), "chocolate"),
        (((2, 0), (2, 1)), "locked"),
        ((0, 1), "two cells"),
        ("shuffle", "two cells"),
        (((0, 0.5), (0, 1)), "a cell is"),
    ],
)
def test_an_illegal_swap_says_why_and_changes_nothing(move, reason):
    locks = ["0 0 0 0", "0 0 0 0", "1 0 0 0"]
    game = Game(Level(["1 1 2 1", "# . x1 ~", "2 3 4 5"], rules="line", locks=locks))
    untouched = game.copy()
    with pytest.raises(IllegalMoveError, match=reason):
        game.play(move)
    legal = ((0, 2), (0, 3))
    assert game.play(legal).events == untouched.play(legal).events


def test_groups_come_with_their_cells_and_size():
    board = ["a a b", "c a b", "c c b"]
    assert tilelab.groups(Level(board, rules="line")) == [Group("b", ((0, 2), (1, 2), (2, 2)))]
    regions = tilelab.groups(Level(board, rules="region"))
    assert [(group.color, group.size) for group in regions] == [("a", 3), ("b", 3), ("c", 3)]
    assert regions[0].cells == ((0, 0), (0, 1), (1, 1))


def test_runs_that_only_touch_are_two_groups():
    assert [group.size for group in tilelab.groups(Level(["1 1 1", "1 1 1"], rules="line"))] == [
        3,
        3,
    ]


# The moved tile comes from above, and lands on o.
SHAPES = [
    ("classic", "xoxx", "laser"),
    ("classic", "xxoxx", "*"),
    ("classic", "oxx x.. x..", "1b"),
    ("classic", "xox .x. .x.", "1b"),
    ("classic", "xoxx .x.. .x..", "1b"),
    ("classic", "xxoxx ..x.. ..x..", "*"),
    ("region-specials", "xoxx", "laser"),
    ("region-specials", "xox x..", "laser"),
    ("region-specials", "xox .x.", "laser"),
    ("region-specials", "xo. .xx", "laser"),
    ("region-specials", "xxoxx", "1b"),
    ("region-specials", "xxoxx ..x..", "1b"),
    ("region-specials", "xxoxx ..x.. ..x..", "*"),
]


@pytest.mark.parametrize(("rules", "shape", "special"), SHAPES)
@pytest.mark.parametrize(("turns", "mirrored"), list(product(range(4), (False, True))))
def test_a_special_appears_under_the_moved_tile_and_takes_its_jelly(
    rules, shape, special, turns, mirrored
):
    rows = shape.split()
    marks = np.full((7, 7), ".")
    marks[2 : 2 + len(rows), 1 : 1 + len(rows[0])] = [list(row) for row in rows]
    marks[1, 1 + rows[0].index("o")] = "m"
    marks = np.rot90(marks.T if mirrored else marks, turns)
    source, target = (tuple(map(int, np.argwhere(marks == mark)[0])) for mark in "mo")
    board = np.where(np.isin(marks, ["x", "m"]), "1", filler(7))
    game = Game(Level(board, rules=rules, jelly=np.ones((7, 7), int)))
    turn = game.play((source, target))
    if special == "laser":
        height, width = np.ptp(np.argwhere(np.isin(marks, ["x", "o"])), axis=0)
        special = "1v" if width > height else "1h"
    assert (first(turn, "place").cells, first(turn, "place").tiles) == ((target,), (special,))
    assert target in first(turn, "jelly").cells


@pytest.mark.parametrize("chain", ["breadth", "depth"])
@pytest.mark.parametrize("struck", ["5h", "5v", "5b", "*"])
@pytest.mark.parametrize("striker", ["1h", "1v", "1b", "*"])
def test_a_special_hit_by_another_fires_once(striker, struck, chain):
    board = filler(6)
    board[2][:2], board[1][2] = ["1", "1"], striker
    move, victim = ((1, 2), (2, 2)), (3, 2) if striker == "1v" else (2, 3)
    if striker == "*":  # a rainbow reaches a rainbow only through a special of its partner's colour
        board[2][2], board[2][5] = "5", "5h"
    board[victim[0]][victim[1]] = struck
    turn = Game(Level(board, rules="classic", options={"chain": chain})).play(move)
    origins = [event.path[0] for event in turn.events if event.kind == "fire" and event.wave == 1]
    assert origins.count(victim) == 1
    assert len(set(origins)) == len(origins)


def test_a_rainbow_breaks_ties_by_number_then_by_name():
    for names, taken in ((["10", "9"], "9"), (["a", "7"], "7"), (["a", "B"], "B")):
        board = [["1", "1", "2", "1h", "*"], [*names, ".", ".", "."]]
        turn = Game(Level(board, rules="line", colors=[*names, "1", "2"])).play(((0, 2), (0, 3)))
        blast = next(event for event in turn.events if event.name == "rainbow")
        assert blast.cells == ((1, names.index(taken)),)


@pytest.mark.parametrize("seed", range(60))
def test_any_holes_come_to_rest_with_no_fall_slide_or_group_left(seed):
    rng = random.Random(seed)
    board = [[rng.choices(["?", "#", "x2"], [8, 2, 1])[0] for _ in range(7)] for _ in range(7)]
    level = {"rules": rng.choice(["classic", "region-specials"]), "board": board}
    level["options"] = {"holes": rng.choice(["open", "solid"])}
    if seed % 2:
        level["spawners"] = [
            [int(r == 0 and cell != "#") for cell in row] for r, row in enumerate(board)
        ]
    game = Game(Level(**level), seed)
    while game.outcome == "playing" and len(game.turns) < 15:
        game.play(rng.choice(game.legal_moves()))
        twin = Swap({**level, "board": game.board})
        twin.settling.settle()
        assert twin.grid(twin.at, "#") == game.board
        assert not twin.groups()
    assert game.turns


def test_a_dead_board_is_stuck_not_lost():
    level = Level(
        ["1 1 2 1"], rules="line", refill=[3, 4, 5], move_limit=5, options={"shuffle": False}
    )
    game = Game(level)
    game.play(((0, 2), (0, 3)))
    assert (game.outcome, game.moves_left) == ("stuck", 4)


def test_a_win_on_the_last_move_is_a_win_and_spare_moves_pay():
    level = Level(
        ["1 1 2 1"],
        rules="line",
        refill=[3, 4, 5],
        goals={"score": 30},
        options={"move_bonus": 100},
    )
    for limit, score in ((1, 30), (3, 230)):
        game = Game(level.replace(move_limit=limit))
        assert game.play(((0, 2), (0, 3))).score == game.score == score
        assert game.outcome == "won"


def test_progress_is_readable_at_any_time():
    goals = {"colors": {"1": 5}, "jelly": "all", "chocolate": "all"}
    jelly = ["2 1 0 0", "0 0 0 0", "0 0 0 0"]
    level = Level(
        ["1 1 2 1", "3 4 5 3", "~ 5 3 4"], rules="line", refill=[2, 3, 4], jelly=jelly, goals=goals
    )
    game = Game(level)
    assert game.goals == [Goal("colors", 0, 5, "1"), Goal("jelly", 0, 3), Goal("chocolate", 0, 1)]
    game.play(((0, 2), (0, 3)))
    assert game.goals == [Goal("colors", 3, 5, "1"), Goal("jelly", 2, 3), Goal("chocolate", 0, 2)]
