"""Refills, ingredients and chocolate: the right odds, and the documented order of draws."""

from collections import Counter
from itertools import pairwise

import pytest

from tilelab import Game, Level


def spawns(level, seed, moves):
    game = Game(level, seed)
    for number in range(moves):
        legal = game.legal_moves()
        for event in game.play(legal[number % len(legal)]).events:
            if event.kind == "spawn":
                yield number + 1, event


def is_plausible(counts, odds):
    """A chi-squared test that a fair source fails less than once in 10,000."""
    total, scale = counts.total(), sum(odds.values())
    expected = {key: total * share / scale for key, share in odds.items()}
    statistic = sum((counts[key] - mean) ** 2 / mean for key, mean in expected.items())
    return set(counts) <= set(odds) and statistic < len(odds) + 7 * len(odds) ** 0.5 + 10


@pytest.mark.parametrize("size", [(8, 8), (6, 20)])
@pytest.mark.parametrize("weights", [None, (3, 1, 2, 0, 2, 0.5), (0, 1, 1, 1, 1, 0)])
def test_refills_follow_their_weights_and_are_independent(size, weights):
    level = Level(rules="line", size=size, colors=6, weights=weights)
    odds = {str(k): w for k, w in enumerate(weights or [1] * 6, 1) if w}
    tiles = [tile for seed in range(4) for _, e in spawns(level, seed, 150) for tile in e.tiles]
    assert is_plausible(Counter(tiles), odds)
    pair_odds = {(a, b): odds[a] * odds[b] for a in odds for b in odds}
    assert is_plausible(Counter(zip(tiles[::2], tiles[1::2], strict=False)), pair_odds)


def splitmix(seed):
    while True:
        word = seed = (seed + 0x9E3779B97F4A7C15) % 2**64
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
        yield word ^ word >> 31


def test_the_generator_is_splitmix64():
    words = splitmix(0)
    assert [next(words), next(words)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


@pytest.mark.parametrize(("cols", "lane"), [(4, 16), (17, 32)])
@pytest.mark.parametrize("seed", range(5))
def test_refills_are_drawn_as_documented(seed, cols, lane):
    rows = ["1 2", "1 3", "2 1", "1 4"]
    board = [["#"] * (cols - 2) + row.split() for row in rows]
    game = Game(Level(board, rules="line", colors=5), seed)
    turn = game.play(((2, cols - 2), (2, cols - 1)))
    words, expected = splitmix(seed), []
    for _ in range(4):
        bits = sum(next(words) << 64 * index for index in range(lane * lane // 64))
        chance = bits >> lane * (cols - 1) - 16 & 0xFFFF
        expected.append(str(1 + (chance * 5 >> 16)))
    assert list(next(e for e in turn.events if e.kind == "spawn").tiles) == expected[::-1]


@pytest.mark.parametrize("authored", [False, True])
def test_ingredients_enter_whenever_they_may(authored):
    board = [["?"] * 6 for _ in range(4)]
    board[0][2] = "$" if authored else "?"
    ingredients = {"total": 6, "max_on_board": 2, "min_gap": 3}
    game = Game(Level(board, rules="line", ingredients=ingredients), 1)
    entered = [0] * authored
    for move in range(1, 400):
        on_board = sum(row.count("$") for row in game.board)
        legal = game.legal_moves()
        events = game.play(legal[-1 - move % min(3, len(legal))]).events
        first, *later = (event for event in events if event.kind == "spawn")
        due = len(entered) < 6 and on_board < 2 and (not entered or move - entered[-1] >= 3)
        cell = min(first.cells, key=lambda cell: (cell[1], -cell[0]))
        new = [cell for cell, tile in zip(first.cells, first.tiles, strict=True) if tile == "$"]
        assert new == [cell] * due
        assert not any("$" in event.tiles for event in later)
        entered += [move] * due
    assert len(entered) == 6
    assert min(b - a for a, b in pairwise(entered)) >= 3


def test_chocolate_takes_each_neighbour_equally_often():
    level = Level(["1 1 2 1", "3 4 5 3", "4 5 ~ 4", "5 3 4 5"], rules="line", refill=[2, 3, 4])
    taken = Counter()
    for seed in range(400):
        events = Game(level, seed).play(((0, 2), (0, 3))).events
        taken.update(event.cells[0] for event in events if event.kind == "spread")
    assert is_plausible(taken, dict.fromkeys([(1, 2), (2, 1), (2, 3), (3, 2)], 1))
    assert taken.total() == 400
