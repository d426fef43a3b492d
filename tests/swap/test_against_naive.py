"""The kernels against the naive twin, on random levels. Each makes its own draws from one seed."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.following import Follower
from tests.naive.swap import Swap
from tests.naive.swap.board import neighbors
from tests.swap.levels import random_level, with_specials
from tests.swap.levels2 import random_level_2, scarce_level
from tilelab import Game, IllegalMoveError, Level, LevelError

seeds = st.integers(0, 2**32)
sides = st.integers(1, 8)
edges = st.sampled_from([(16, 4), (4, 16), (17, 4), (4, 17), (32, 3), (3, 32)])


def assert_alike(game, twin):
    for name, grid in twin.grids().items():
        assert getattr(game, name) == grid, name
    assert (game.score, game.cleared) == (twin.done["score"], twin.done["tiles"])
    assert game.outcome == twin.outcome
    assert game.legal_moves() == twin.legal_moves()
    if twin.moves:
        assert (game.outcome == "won") == (bool(game.goals) and all(g.met for g in game.goals))


def choose_move(rng, game, twin):
    """A legal move, which need not be listed. The illegal ones that come up must be refused."""
    cell = rng.choice(list(twin.at))
    for move in (cell, (cell, rng.choice(neighbors(cell)))):
        if twin.is_legal(move):
            return move
        with pytest.raises(IllegalMoveError):
            game.play(move)
    return rng.choice(twin.legal_moves())


def compare(level, seed, moves):
    rng, twin = random.Random(seed), Swap(level, seed)
    level = Level(**level)
    if not twin.start():
        with pytest.raises(LevelError):
            Game(level, seed)
        return
    game = Game(level, seed)
    follower = Follower(game)
    assert_alike(game, twin)
    while twin.outcome == "playing" and twin.moves < moves:
        move = choose_move(rng, game, twin)
        turn = game.play(move)
        assert turn.to_dict() == twin.play(move)
        assert_alike(game, twin)
        # Events come from a second run of the move, with the log on.
        for event in turn.events:
            follower.apply(event)
        assert follower.sees(game)


def compare_version_1(seed, rows, cols, moves):
    rng = random.Random(seed)
    level = random_level(rng, rows, cols)
    level["board"] = with_specials(rng, Game(Level(**level), seed).board, rng.choice([0, 0.1, 0.5]))
    tiles = [str(rng.randint(1, level["colors"])) for _ in range(rng.choice([0, 10, 60]))]
    level["refill"] = [rng.choice([t] * 9 + [t + "h", t + "b", "*", "$"]) for t in tiles]
    if rng.random() < 0.3:
        level["ingredients"] = {"total": 5, "max_on_board": 2, "min_gap": 1}
    compare(level, seed, moves)


@settings(max_examples=200)
@given(seeds, sides, sides)
def test_small_levels(seed, rows, cols):
    compare_version_1(seed, rows, cols, moves=6)


@settings(max_examples=24)
@given(seeds, edges)
def test_levels_that_reach_the_edge_of_a_plane(seed, shape):
    compare_version_1(seed, *shape, moves=3)


@settings(max_examples=300)
@given(seeds, sides, sides)
def test_small_version_2_levels(seed, rows, cols):
    compare(random_level_2(random.Random(seed), rows, cols), seed, moves=8)


@settings(max_examples=40)
@given(seeds, edges)
def test_version_2_levels_that_reach_the_edge_of_a_plane(seed, shape):
    compare(random_level_2(random.Random(seed), *shape), seed, moves=4)


def test_paint_from_a_group_does_not_make_a_combination_carpet():
    board = [["4", "3", "1", "1", "2b", "1h"], ["2", "4", "3", "2", "4", "3"]]
    carpet = [[0, 0, 1, 0, 0, 0], [0] * 6]
    game = Game(Level(board, rules="line", carpet=carpet, refill=[1, 2, 3, 4, 5] * 3))
    events = game.play(((0, 4), (0, 5))).events
    assert next(event for event in events if event.kind == "carpet").cells == ((0, 3), (0, 4))


def test_a_capped_turn_leaves_a_shelled_tile_its_colour():
    level = {"rules": "region", "colors": 2, "options": {"max_waves": 1, "start": "cascade"}}
    level |= {"board": [["1"] * 5] * 5, "pieces": {"wax": {"kind": "shell", "hurt_by": []}}}
    level |= {"covers": [["."] * 5] * 4 + [["wax", "wax", ".", "wax", "wax"]]}
    for seed in range(12):
        last_row = Game(Level(**level), seed).board[4]
        assert last_row[:2] + last_row[3:] == ["1"] * 4


@settings(max_examples=40)
@given(seeds)
def test_version_2_levels_whose_moves_are_planted(seed):
    compare(scarce_level(random.Random(seed)), seed, moves=2)
