"""Deals, refills, ingredients and chocolate: the right odds, and the documented order of draws."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.naive import chance as naive
from tests.naive.swap import Swap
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


def test_the_generator_is_splitmix64():
    words = naive.words(0)
    assert [next(words), next(words)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


@pytest.mark.parametrize(("cols", "lane"), [(4, 16), (17, 32)])
@pytest.mark.parametrize("seed", range(5))
def test_refills_are_drawn_as_documented(seed, cols, lane):
    rows = ["1 2", "1 3", "2 1", "1 4"]
    board = [["#"] * (cols - 2) + row.split() for row in rows]
    game = Game(Level(board, rules="line", colors=5), seed)
    turn = game.play(((2, cols - 2), (2, cols - 1)))
    words, expected = naive.words(seed), []
    for _ in range(4):
        bits = sum(next(words) << 64 * index for index in range(lane * lane // 64))
        chance = bits >> lane * (cols - 1) - 16 & 0xFFFF
        expected.append(str(1 + (chance * 5 >> 16)))
    assert list(next(e for e in turn.events if e.kind == "spawn").tiles) == expected[::-1]


@settings(max_examples=150)
@given(
    st.integers(0, 2**63 - 1), st.sampled_from(["line", "region"]), st.sampled_from([3, 3, 4, 5])
)
def test_boards_are_dealt_as_documented(seed, rules, min_match):
    random = Random(seed)
    weights = [random.choice([1, 1, 2, 9]) for _ in range(random.randint(2, 9))]
    rows, cols = random.randint(3, 5), random.randint(3, 5)
    board = [random.choices(["?", "#", "x1"], [12, 1, 1], k=cols) for _ in range(rows)]
    board[0][:2] = "1", "?"
    keys = {"rules": rules, "board": board, "options": {"min_match": min_match, "shuffle": False}}
    keys |= {"colors": len(weights), "weights": weights}
    twin = Swap(keys, seed)
    assert twin.start()
    assert Game(Level(**keys), seed).board == twin.grid(twin.at, "#")


@pytest.mark.parametrize("rules", ["line", "region"])
@pytest.mark.parametrize("seed", range(10))
def test_a_dead_board_is_shuffled_as_documented(rules, seed):
    rows = ["1234", "5678", "9123", "4567"] if seed % 2 else ["123", "456", "178", "921"]
    keys = {"rules": rules, "board": list(map(list, rows)), "colors": 9}
    twin = Swap(keys, seed)
    assert not twin.legal_moves()
    twin.start()
    assert twin.legal_moves()
    assert Game(Level(**keys), seed).board == twin.grid(twin.at, "#")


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
