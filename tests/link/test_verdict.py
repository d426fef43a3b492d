"""Why a board is unsolvable, and lines that spend a shuffle."""

from collections import Counter
from itertools import chain
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilelab
from tests.link.boards import boards, level_of, options
from tilelab import Game, IllegalMoveError, Level, TilelabError

NEEDS_A_SHUFFLE = Path(__file__).with_name("needs-a-shuffle.json")


def can_be_won(game):
    """By trying every move of the game itself."""
    for move in [*game.legal_moves(), "shuffle"]:
        after = game.copy()
        try:
            after.play(move)
        except IllegalMoveError:
            continue
        if can_be_won(after):
            return True
    return game.outcome == "won"


@settings(max_examples=250)
@given(boards(side=4, pairs=4), options, st.integers(1, 2), st.sampled_from([None, 0, 1, -1]))
def test_with_shuffles_a_line_is_found_exactly_if_the_game_can_be_won(
    board, options, shuffles, spare
):
    pairs = sum(cell not in ".#" for cell in chain(*board)) // 2
    limit = None if spare is None else max(1, pairs + spare)
    level = level_of(board, options | {"shuffles": shuffles}, move_limit=limit)
    plain, found = tilelab.solve(level), tilelab.solve(level, shuffles=True)
    assert found.status == ("solved" if can_be_won(Game(level)) else "unsolvable")
    if found.status == "solved":
        replay = tilelab.replay(level.replace(moves=found.moves))
        assert replay.valid and replay.game.outcome == "won"
    needed = (plain.status, found.status) == ("unsolvable", "solved")
    assert plain.needs_shuffle == found.needs_shuffle == needed
    if plain.status == "solved":
        assert found.moves == plain.moves


@pytest.mark.parametrize("move_limit", [None, 73, 72])
def test_a_game_that_needs_a_shuffle(move_limit):
    level = tilelab.load(NEEDS_A_SHUFFLE).replace(move_limit=move_limit)
    plain = tilelab.solve(level, resume=True)
    assert (plain.status, plain.needs_shuffle) == ("unsolvable", True)
    assert "needs a shuffle" in plain.reason
    line = tilelab.solve(level, resume=True, shuffles=True).moves
    assert ("shuffle" in line) == (move_limit != 72)
    assert tilelab.replay(level.replace(moves=[*level.moves, *line])).game.outcome == "won"
    game = Game(level, resume=True)
    assert tilelab.last_winnable(game) == len(level.moves)
    while game.outcome == "playing":
        game.play(tilelab.hint(game))
    assert game.outcome == "won"


def test_a_search_for_a_shuffle_that_is_cut_short_proves_nothing():
    level = Level(["1 1 2 2 # 3", "4 4 3 # # #"], rules="link", options={"ring": False})
    level = level.replace(options={**level.options, "shuffles": 1})
    assert "without a shuffle" in tilelab.solve(level).reason
    assert tilelab.solve(level, shuffles=True, nodes=2).status == "unknown"
    assert tilelab.solve(level, shuffles=True).status == "unsolvable"


def test_shuffles_are_for_link():
    with pytest.raises(TilelabError, match="shuffles is for link boards"):
        tilelab.solve(Level(rules="line", size=(5, 5)), shuffles=True)


@given(st.lists(st.sampled_from("12345.#"), min_size=8, max_size=8), options)
def test_every_odd_kind_or_list_is_named(cells, options):
    lists = {name: tuple(names) for names in options["alike"] for name in names}
    counts = Counter(lists.get(cell, (cell,)) for cell in cells if cell not in ".#")
    found = tilelab.solve(level_of([cells[:4], cells[4:]], options), nodes=1)
    odd = {tuple(suit["kinds"]): suit["count"] for suit in found.odd}
    assert odd == {kinds: count for kinds, count in counts.items() if count % 2}
    assert not odd or found.status == "unsolvable"


def test_the_reasons():
    def reason(board, **keys):
        return tilelab.solve(Level(board, rules="link", **keys)).reason

    assert reason(["1 1 2", "3 3 0"]).endswith("but kind 2 has one tile")
    assert reason(["a b b - - -"], options={"alike": [["a", "b"]]}).endswith(
        "the alike kinds a, b have 3 tiles; kind '-' has 3 tiles"
    )
    assert reason([list(range(1, 26))]).endswith("kind 20 has one tile; and 5 more")
    assert reason(["1 1 2 2"], move_limit=1) == "the move limit is 1 short of a move for each pair"
    assert reason(["1 2", "2 1"]) == ""
