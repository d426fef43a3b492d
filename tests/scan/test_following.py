import random
from itertools import pairwise
from math import dist

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tilelab import Game, Level, deal, solve
from tilelab._scan.following import near_together, panels
from tilelab._scan.sheet import sheet

GRAVITY = "none down up left right rows-in rows-out cols-in cols-out".split()  # noqa: SIM905


def played(start, line):
    game = start.copy()
    for move in line:
        game.play(move)
    return game


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from(GRAVITY), st.integers(0, 3), st.booleans())
def test_a_reordered_line_is_legal_and_ends_alike(seed, gravity, shuffles, ring):
    chance = random.Random(seed)
    cells = [*"11112222334455667788", "#", ".", ".", "."]
    chance.shuffle(cells)
    options = {"gravity": gravity, "shuffles": shuffles, "ring": ring}
    board = [cells[at : at + 6] for at in range(0, 24, 6)]
    start = Game(Level(board, rules="link", options=options), seed)
    wandering = start.copy()  # random play gets stuck, and so brings on shuffles
    while moves := wandering.legal_moves():
        wandering.play(chance.choice(moves))
    for line in [turn.move for turn in wandering.turns], solve(start, shuffles=True).moves:
        before, after = played(start, line), played(start, near_together(start, line))
        assert (after.board, after.outcome) == (before.board, before.outcome)
        assert [turn.shuffled for turn in after.turns] == [turn.shuffled for turn in before.turns]


def test_a_shuffle_by_hand_keeps_its_place():
    start = Game(Level("1 1 . 2 2\n4 4 . 3 3", rules="link", options={"shuffles": 1}))
    first, second = ((0, 0), (0, 1)), ((1, 0), (1, 1))
    assert near_together(start, [second, "shuffle"]) == [second, "shuffle"]
    assert near_together(start, [second, first]) == [first, second]


def test_the_hand_travels_less():
    def travel(line):
        return sum(dist(*np.mean(moves, axis=1)) for moves in pairwise(line))

    for gravity in "none", "down":
        start = Game(deal(Level(rules="link", size=(8, 18), options={"gravity": gravity}), 1))
        line = solve(start).moves
        assert travel(near_together(start, line)) < 0.85 * travel(line)


def test_a_panel_ends_before_tiles_that_have_fallen():
    game = Game(Level("2 2 3 3\n1 1 4 4", rules="link", options={"gravity": "down"}))
    line = [((1, 0), (1, 1)), ((0, 2), (0, 3)), ((1, 0), (1, 1)), ((1, 2), (1, 3))]
    first, second = panels(game, line, 5)
    assert [[step.number for step in panel.steps] for panel in (first, second)] == [[1, 2], [3, 4]]
    assert second.places == {(0, 0): (1, 0), (0, 1): (1, 1), (1, 2): (1, 2), (1, 3): (1, 3)}


def test_the_sheet_shows_tiles_where_they_then_lie():
    grid = {"x": 0, "y": 0, "cell_width": 52, "cell_height": 52}
    level = Level("1 2\n1 2", rules="samegame", meta={"grid": grid})
    picture = Image.new("RGB", (104, 104), "blue")
    picture.paste("green", (52, 0, 104, 104))
    drawn = np.asarray(sheet(picture, level, list(panels(Game(level), [(0, 0), (0, 0)], 5))))
    left, right = np.array_split(drawn, 2, axis=1)

    def column(half, color):
        return np.argwhere((half == color).all(axis=2))[:, 1].mean()

    assert abs(column(left, (0, 0, 255)) - column(right, (0, 128, 0))) < 10
    assert not (right == (0, 0, 255)).all(axis=2).any()
