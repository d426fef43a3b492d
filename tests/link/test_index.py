import copy
from itertools import chain

import numpy as np
import pytest

from tilelab import Game, IllegalMoveError, Level, LevelError, LinkIndex, deal, solve
from tilelab._link import routes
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


@pytest.mark.parametrize("max_turns", [0, 1, 2, 3, "any"])
def test_any_pair_is_one_of_the_pairs_until_there_are_none(max_turns):
    for seed in range(30):
        random = np.random.RandomState(seed)
        board = random.randint(-1, random.choice([3, 9]), (random.randint(1, 7), 40))
        gravity = "down" if seed % 3 == 0 else "none"
        index = LinkIndex(board, max_turns=max_turns, ring=bool(seed % 2), gravity=gravity)
        while link := index.any_pair():
            assert (link.move, link.turns) in [pair[:2] for pair in index.pairs()]
            index.remove(*link.move)
        assert index.pairs() == []


def test_any_pair_looks_no_further_than_the_first(monkeypatch):
    index, find_pair, chained = LinkIndex(np.ones((1000, 1000), int)), routes.find_pair, []

    def counting(*arguments):
        stop = find_pair(*arguments)
        chained.append(np.count_nonzero(arguments[4]))
        return stop

    monkeypatch.setattr(routes, "find_pair", counting)
    assert index.linked(*index.any_pair().move)
    assert chained == [1]


def test_any_pair_goes_on_after_a_pause():
    board = np.zeros((200, 200), int)
    board[1::2, ::2] = np.arange(10_000).reshape(100, 100) % 300 + 1
    board[0, :2] = 999
    assert LinkIndex(board, max_turns=0, ring=False).any_pair().move == ((0, 0), (0, 1))


OPTIONS = [{}, {"gravity": "rows-in"}, {"ring": False, "max_turns": 3, "alike": [["1", "2"]]}]


@pytest.mark.parametrize("options", OPTIONS)
def test_hints_keep_a_board_solvable_whatever_else_is_played(options):
    traps, tight = 0, {**options, "ring": False, "max_turns": 1}
    for seed in range(20):
        level = deal(Level(rules="link", size=(4, 8), colors=6, options=tight), seed)
        index = LinkIndex(level)

        def solvable(level=level, index=index):
            return not index.tiles or solve(level.replace(board=index.board)).status == "solved"

        while index.tiles:
            index.hint()
            index.remove(*index.any_pair().move)
            if not solvable():
                traps += 1
                index.undo()
            if link := index.hint():
                index.remove(*link.move)
            assert solvable()
    assert traps


def test_following_hints_takes_one_search(monkeypatch):
    index = LinkIndex(Level(rules="link", size=(6, 6)))
    index.hint()
    monkeypatch.setattr("tilelab._link.index.solve_link", None)
    while link := index.hint():
        index.remove(*link.move)
    assert index.tiles == 0


def test_a_lost_or_huge_board_still_has_a_hint():
    assert LinkIndex([[1, 1, 2]]).hint().move == ((0, 0), (0, 1))
    assert LinkIndex([[1, 2], [2, 1]]).hint() is None
    huge = LinkIndex(np.ones((2, 63), int))
    assert huge.hint() == huge.any_pair() is not None


@pytest.mark.parametrize("options", OPTIONS)
def test_a_shuffle_is_the_games_own(options):
    board = ["0 ? ? ? ? ?", "? ? # # ? ?", "? ? ? ? ? 0", "? ? . . ? ?"]
    level = Level(board, rules="link", colors=5, empty=".", options={**options, "shuffles": 1})
    index = LinkIndex(level)
    for seed in (0, 5, 2**63 - 1):
        game = Game(level.replace(board=index.board), seed)
        if game.shuffles_left:  # or it was stuck, and has shuffled by itself
            game.play("shuffle")
        index.shuffle(seed)
        assert (index.board, game.shuffles_left) == (game.board, 0)
        index.remove(*index.hint().move)


@pytest.mark.parametrize("gravity", ["none", "down"])
@pytest.mark.parametrize("cols", [6, 70])
def test_shuffles_and_removals_are_undone_in_turn(cols, gravity):
    tiles = np.repeat(np.arange(cols + cols // 2) % 8, 2)
    board = np.random.RandomState(cols).permutation(tiles).reshape(3, cols)
    options = {"gravity": gravity, "max_turns": "any", "ring": False}
    index, past = LinkIndex(board, **options), []
    twin = copy.copy(index)
    for step in "srrsrssr":
        past.append((index.board, index.pairs(), "shuffle" if step == "s" else index.hint().move))
        index.shuffle() if step == "s" else index.remove(*past[-1][2])
        if step == "s":
            assert index.board != past[-1][0]
            assert sorted(chain(*index.board)) == sorted(chain(*past[-1][0]))
        else:
            fresh = LinkIndex(past[-1][0], **options)
            fresh.remove(*past[-1][2])
            assert index.board == fresh.board
        assert index.pairs() == LinkIndex(index.board, **options).pairs()
    for before, pairs, move in reversed(past):
        assert index.undo() == move
        assert (index.board, copy.copy(index).pairs()) == (before, pairs)
    assert (index.board, index.tiles) == (twin.board, twin.tiles)


def test_a_huge_shuffle_leaves_a_move_and_follows_its_seed():
    index = LinkIndex(np.arange(6400).reshape(80, 80) % 3200 + 1, max_turns=0)
    boards = []
    for seed in (1, 1, 2**63 - 1):
        index.shuffle(seed)
        assert index.any_pair()
        boards.append(index.board)
        index.undo()
    assert boards[0] == boards[1] != boards[2]


@pytest.mark.parametrize("width", [0, 70])
@pytest.mark.parametrize("row", [[1, 2, 3], [1, -1, 1], [0, 0, 0]])
def test_a_futile_shuffle_changes_nothing(row, width):
    index = LinkIndex([row + [0] * width], ring=False)
    before = index.board
    with pytest.raises(IllegalMoveError, match="no shuffle of these tiles"):
        index.shuffle()
    with pytest.raises(LevelError, match="seed"):
        index.shuffle(-1)
    with pytest.raises(IllegalMoveError, match="no move to undo"):
        index.undo()
    assert index.board == before


def test_a_game_counts_its_shuffles():
    level = Level(["1122"], rules="link")
    assert Game(level).shuffles_left is None
    game = Game(level.replace(options={"shuffles": 2}))
    game.play("shuffle")
    assert game.shuffles_left == 1
    game.undo()
    assert game.shuffles_left == 2
