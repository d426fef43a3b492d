import copy
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cases import LEVEL_FILES, cases
from tilelab import Level, LevelError
from tilelab._level.model import KEYS, resolved

SWAP = {"rules": "line", "board": "1 2 #\n? x2 ."}
LINK = {"rules": "link", "board": [[1, 2], [1, 2]]}
TAP = {"rules": "samegame", "board": ["12", "12"]}


@pytest.mark.parametrize(
    ("base", "changes", "message"),
    [
        (SWAP, {"move_limt": 3}, "move_limt: unknown key; did you mean 'move_limit'?"),
        (LINK, {"gravity": "down"}, "gravity: this key belongs in the table 'options'"),
        (SWAP, {"score": 500}, "score: this key belongs in the table 'goals'"),
        (SWAP, {"goals": {"move_limit": 9}}, "goals.move_limit: this key belongs to the level"),
        (LINK, {"board": None, "options": {"board": "1 1"}}, "above the first [heading]"),
        (SWAP, {"self": 3}, "self: unknown key"),
        (SWAP, {"rules": "clasic"}, "rules: 'clasic' is unknown; did you mean 'classic'?"),
        (SWAP, {"rules": None}, "rules: this key is needed"),
        (SWAP, {"version": 3, "novelty": 1}, "version: this level is version 3"),
        (SWAP, {"version": True}, "version: expected 1 to 2, not True"),
        (SWAP, {"options": {"chian": 1}}, "options.chian: unknown key; did you mean 'chain'?"),
        (SWAP, {"options": {"chain": "dept"}}, "options.chain: 'dept' is unknown; did you mean"),
        (SWAP, {"options": {"ring": True}}, "options.ring: an option of link games"),
        (SWAP, {"options": {"min_match": 7}}, "options.min_match: expected a whole number from 3"),
        (SWAP, {"options": {"specials": True, "min_match": 4}}, "options.min_match: must be 3"),
        (SWAP, {"options": {"bomb_blasts": True}}, "options.bomb_blasts: expected a whole"),
        (SWAP, {"options": {"slide": 2}}, "options.slide: expected true or false"),
        (SWAP, {"goals": {"jely": 1}}, "goals.jely: unknown key; did you mean 'jelly'?"),
        (SWAP, {"goals": {"jelly": "most"}}, "goals.jelly: expected a whole number from 1 to"),
        (SWAP, {"goals": {"colors": {6: 1}}}, "goals.colors: no colour '6'"),
        (SWAP, {"goals": {"colors": {1: 0}}}, "goals.colors: colour '1': expected"),
        (SWAP, {"goals": 5}, "goals: expected a table"),
        (SWAP, {"ingredients": {"min_gap": 1}}, "ingredients.total: this key is needed"),
        (SWAP, {"move_limit": True}, "move_limit: expected a whole number"),
        (SWAP, {"seed": -1}, "seed: expected a whole number"),
        (SWAP, {"colors": 10}, "colors: a swap level has 1 to 9 colours, not 10"),
        (SWAP, {"colors": ["a", "a"]}, "colors: 'a' is listed twice"),
        (SWAP, {"colors": ["1", "3h"]}, "colors: '3h' does not spell a plain tile"),
        (SWAP, {"colors": [0, 1]}, "to number from 0, set empty"),
        (SWAP, {"colors": list("abcdefgh")}, "at most 9 colours, but this one has 10"),
        (SWAP, {"weights": [1, 2]}, "weights: expected one for each of the colours"),
        (SWAP, {"weights": [0] * 5}, "weights: at least one"),
        (SWAP, {"weights": [1, float("nan")]}, "weights: item 1: expected a number"),
        (SWAP, {"refill": [1, "x1"]}, "refill: item 1: 'x1' cannot spawn"),
        (SWAP, {"refill": [0]}, "refill: item 0: 0 cannot spawn"),
        (SWAP, {"board": "1 2\n3 x6"}, "board: cell (1, 1): 'x6': a crate has 1 to 5 layers"),
        (SWAP, {"board": "1 0h"}, "board: cell (0, 1): '0h': '0' is not a colour"),
        (SWAP, {"board": "1 2\n1 2\n1"}, "board: row 2 has 1 cell, but row 0 has 2"),
        (SWAP, {"board": [[1, True]]}, "board: cell (0, 1): expected a whole number or a name"),
        (SWAP, {"board": [[1, 1.5]]}, "board: cell (0, 1): expected a whole number or a name"),
        (SWAP, {"board": [1, 2]}, "board: expected every row to be a list"),
        (SWAP, {"board": [[]]}, "board: the grid has no cells"),
        (SWAP, {"board": None}, "needs a board, or a size"),
        (SWAP, {"size": [3, 3]}, "size: the board is 2x3"),
        (SWAP, {"board": None, "size": [33, 3]}, "size: a swap board has at most 32 rows"),
        (SWAP, {"jelly": "1 1\n1 1"}, "jelly: the grid is 2x2, but the board is 2x3"),
        (SWAP, {"jelly": "001\n000"}, "jelly: cell (0, 2): the board has a hole here"),
        (SWAP, {"exits": "001\n000"}, "exits: cell (0, 2): the board has a hole here"),
        (SWAP, {"exits": "020\n000"}, "exits: cell (0, 1): expected a whole number from 0 to 1"),
        (SWAP, {"move_limit": "1_0"}, "move_limit: expected a whole number"),
        (SWAP, {"spawners": "#..\n..."}, "spawners: cell (0, 0): '#' marks a hole"),
        (SWAP, {"locks": "000\n010"}, "locks: cell (1, 1): only a tile or a random cell"),
        (SWAP, {"locks": "000\n001"}, "locks: cell (1, 2): only a tile or a random cell"),
        (SWAP, {"moves": [[0, 1]]}, "moves: move 0: a swap move is"),
        (SWAP, {"moves": ["shuffle"]}, "moves: move 0: a swap move is"),
        (SWAP, {"meta": {"a": object()}}, "meta: "),
        (SWAP, {"name": "\ud800"}, "name: '\\ud800' is not valid Unicode"),
        (TAP, {"board": "1 #"}, "board: cell (0, 1): a tap board cannot have holes"),
        (TAP, {"goals": {"score": 1}}, "goals: only swap levels"),
        (TAP, {"move_limit": 3}, "move_limit: a tap game is played to its end"),
        (TAP, {"moves": [[[0, 0], [0, 1]]]}, "a tap move is [row, col]"),
        (TAP, {"moves": [[True, 0]]}, "a tap move is [row, col]"),
        (LINK, {"jelly": [[0, 0], [0, 0]]}, "jelly: only swap levels"),
        (LINK, {"options": {"alike": [[1, 2], [2]]}}, "options.alike: kind '2' is in two lists"),
        (LINK, {"board": np.broadcast_to(1, (10**6, 10**6))}, "at most 1,000 rows"),
        (LINK, {"board": np.ones((2, 2, 2))}, "not an array of shape (2, 2, 2)"),
        (LINK, {"colors": 10**9}, "colors: a link level has 1 to 1,000,000 kinds"),
    ],
)
def test_refusals_name_the_key_and_cell(base, changes, message):
    with pytest.raises(LevelError) as caught:
        Level(**{**base, **changes})
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    "board",
    [
        "1 2 .\n# 1 2",
        "12.\n#12",
        "1,2,\n-1,1,2",
        ["120", "#12"],
        ["１ ２ ０", "＃ １ ２"],
        [[1, 2, 0], [-1, 1, 2]],
        [["1", 2.0, None], ("#", " 1", np.int8(2))],
        np.array([[1, 2, 0], [-1, 1, 2]], np.int8),
        np.array([[1, 2, np.nan], [-1, 1, 2]]),
        [np.array([1, 2, 0]), np.array(["#", "1", "2"])],
    ],
)
def test_every_spelling_of_a_board_is_one_level(board):
    assert Level(board, rules="link").board == (("1", "2", "."), ("#", "1", "2"))


def test_zeros_before_a_number_change_nothing():
    level = Level("01 1 02h 0a", rules="line", colors=["01", 2], goals={"colors": {"002": 5}})
    assert resolved(level).palette == ("1", "2", "0a")
    assert level.goals.colors == {"2": 5}
    assert Level("00 0 01", rules="link", empty=".").board == (("0", "0", "1"),)


def test_an_emoji_is_one_character():
    assert Level("❤️🇯🇵👍🏽\n👨‍👩‍👧🍎a", rules="link").shape == (2, 3)


def test_numpy_values_work_in_every_key():
    plain = {
        "size": [2, 2],
        "colors": 3,
        "weights": [1, 2, 0.5],
        "seed": 0,
        "move_limit": 4,
        "jelly": [[0, 1], [2, 0]],
        "refill": ["1", "2"],
        "moves": [[[0, 0], [0, 1]]],
    }
    level = Level(
        rules=np.str_("line"),
        options={"slide": np.False_, "min_match": np.int16(4)},
        goals={"colors": {np.int64(1): np.int64(5)}},
        meta={"seen": np.arange(2)},
        **{key: np.array(value)[()] for key, value in plain.items()},
    )
    assert level.to_dict() == {
        "version": 1,
        "rules": "line",
        "options": {"slide": False, "min_match": 4},
        "goals": {"colors": {"1": 5}},
        "meta": {"seen": [0, 1]},
        **plain,
    }


def test_options_may_be_spelled_as_text():
    level = Level(**LINK, options={"ring": "false", "max_turns": "3"})
    assert level.options == {"ring": False, "max_turns": 3}


def test_layers_as_text():
    assert Level(**SWAP, locks="1.#\n2..").locks == ((1, 0, 0), (2, 0, 0))


def test_empty_makes_zero_a_kind():
    level = Level([[0, -1], [0, 1]], rules="link", empty=-1)
    assert level.board == (("0", "."), ("0", "1"))
    assert level.replace(name="again").board == level.board


def test_default_colors():
    assert resolved(Level("b 10 2\n2h * b", rules="line")).drawn_colors == ("2", "10", "b")
    assert resolved(Level("R ?", rules="line", refill=["Gh"])).palette == (*"12345", "G", "R")
    assert len(resolved(Level(rules="link", size="8x18")).drawn_colors) == 36


def test_misplaced_moves_are_left_to_the_replay():
    moves = (((-1, 0), (0, 99)), "shuffle")
    assert Level(**LINK, moves=moves).moves == moves


def test_a_level_is_a_value():
    meta = {"tags": ["a"]}
    level = Level(**SWAP, goals={"colors": {1: 2}}, ingredients={"total": 1}, meta=meta)
    meta["tags"].append("b")
    assert level.meta == {"tags": ["a"]}
    for twin in pickle.loads(pickle.dumps(level)), copy.deepcopy(level), level.replace():
        assert twin == level
        assert hash(twin) == hash(level)
        assert resolved(twin).palette == resolved(level).palette
    assert level.replace(goals=None) != level
    with pytest.raises(AttributeError):
        level.seed = 1


def test_a_board_replaces_a_size():
    assert Level(rules="link", size=[4, 4]).replace(board="11").shape == (1, 2)


@pytest.mark.parametrize("file", LEVEL_FILES)
def test_the_vectors_load(file):
    for label, case in cases(file):
        level = Level(**case["level"])
        assert Level(**level.to_dict()) == level, label


WORDS = st.sampled_from([*KEYS, "all", "any", "total", "alike", "score", "3h", "x9", "#", "?", ""])
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 9)
    | st.integers()
    | st.floats()
    | WORDS
    | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS | st.integers(), inner),
    max_leaves=6,
)


@settings(max_examples=400)
@given(st.sampled_from([SWAP, LINK, TAP]), st.sampled_from(list(KEYS)), VALUES)
def test_any_value_gives_a_level_or_a_refusal(base, key, value):
    try:
        level = Level(**{**base, key: value})
    except LevelError as error:
        assert str(error).isprintable()
    else:
        assert Level(**level.to_dict()) == level


def test_a_tap_board_with_minus_one_is_told_how_to_make_it_empty():
    with pytest.raises(LevelError, match="--empty -1, or in a level file empty = -1"):
        Level([[1, -1], [1, 1]], rules="samegame")
    with pytest.raises(LevelError, match=r"cannot have holes$"):
        Level([[1, "#"], [1, 1]], rules="samegame")
    assert Level([[1, -1], [1, 1]], rules="samegame", empty=-1).board[0] == ("1", ".")
