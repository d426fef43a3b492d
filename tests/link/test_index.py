import copy

import numpy as np
import pytest

from tilelab import IllegalMoveError, Level, LevelError, LinkIndex
from tilelab._link.cache import PositionCache
from tilelab._link.index import links_of


def test_paths_cross_many_words_of_the_largest_board():
    board = np.zeros((1000, 1000), int)
    board[3, 5] = board[990, 995] = 1
    board[3, 700] = board[600, 5] = 2
    board[990, 64] = board[127, 995] = -1
    index = LinkIndex(board)
    assert index.connect((3, 5), (990, 995)).turns == 2
    assert [link.turns for link in index.pairs()] == [2, 1]
    index.remove((3, 700), (600, 5))
    assert index.tiles == 2
    assert index.undo() == ((3, 700), (600, 5))
    assert index.connect((3, 700), (600, 5)).path == ((3, 700), (600, 700), (600, 5))


@pytest.mark.parametrize("max_turns", [1, 2, 3, "any"])
def test_all_pairs_of_many_copies_equal_single_queries(max_turns):
    board = np.random.RandomState(1).choice([0, 0, 1, 1, -1], (3, 70))
    index = LinkIndex(board, max_turns=max_turns)
    cells = list(map(tuple, np.argwhere(board == 1).tolist()))
    links = (index.connect(a, b) for at, a in enumerate(cells) for b in cells[at + 1 :])
    assert index.pairs() == [link for link in links if link]


def test_a_refused_removal_changes_nothing():
    index = LinkIndex([[1, 2], [2, 1]])
    with pytest.raises(IllegalMoveError, match="needs 3 turns"):
        index.remove((0, 0), (1, 1))
    with pytest.raises(IllegalMoveError, match="off the board"):
        index.connect((0, 0), (-1, 0))
    with pytest.raises(IllegalMoveError, match="no move to undo"):
        index.undo()
    assert index.board == [["1", "2"], ["2", "1"]]


def test_a_deep_copy_is_independent():
    index = LinkIndex(["1122"])
    twin = copy.deepcopy(index)
    twin.remove((0, 0), (0, 1))
    assert (len(index.pairs()), len(twin.pairs())) == (2, 1)


def test_moves_are_of_the_board_as_given():
    assert links_of(Level(["12", "21"], rules="link", options={"shuffles": 1}), 0) == []
    assert links_of(Level(rules="link", size=(4, 4)), 0)
    with pytest.raises(LevelError, match="62x62"):
        links_of(Level(rules="link", size=(100, 100)), 0)


def test_the_cache_drops_what_was_used_longest_ago():
    cache = PositionCache(4)
    cache.put("a", 1, 2)
    cache.put("b", 2, 2)
    cache.get("a")
    cache.put("c", 3)
    assert [cache.get(key) for key in "abc"] == [1, None, 3]
