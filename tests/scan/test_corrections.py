import pytest

from tilelab import Level, LevelError, correct

LEVEL = Level("1 2 3\n3 . 4", rules="link", meta={"doubtful": [[0, 1], [1, 2]]})


@pytest.mark.parametrize(
    ("fixes", "board", "doubtful"),
    [
        ("0,1=1", "1 1 3\n3 . 4", [[1, 2]]),
        (" 0，1 ＝ 1, 0 ", "1 3 3\n3 . 4", [[1, 2]]),
        (["0,1=.", "1,2=#"], "1 . 3\n3 . #", []),
        (["3=1", "4=2"], "1 2 1\n1 . 2", [[0, 1]]),
        (["1,1=5", "0,0=5"], "5 2 3\n3 5 4", [[0, 1], [1, 2]]),
    ],
)
def test_corrections(fixes, board, doubtful):
    assert correct(LEVEL, fixes) == Level(board, rules="link", meta={"doubtful": doubtful})


def test_a_swap_board_takes_specials_and_has_no_empty_cell():
    level = Level("1 2 3\n3 1 2", rules="line", meta={"specials": [[0, 0], [1, 0]]})
    found = correct(level, ["0,0=1h", "0,1=*", "0,2=."])
    assert (found.board[0], found.meta["specials"]) == (("1h", "*", "#"), [[1, 0]])


@pytest.mark.parametrize(
    ("fix", "message"),
    [
        *((fix, "as in 2,5=7") for fix in ("", "0,1", "0,1=", "1=2=3", "-1,0=1", "0 1=2")),
        ("2,0=1", "2,0 is off the board, which is 0,0 to 1,2"),
        ("0,0=0,3", "0,3 is off the board"),
        ("7=1", "no kind 7"),
        ("0,0=44", "no kind 44; a new kind would be 5"),
        ("0,0=*", r"no kind \*"),
        ("0,0=?", r"no kind \?"),
    ],
)
def test_bad_corrections_are_named(fix, message):
    with pytest.raises(LevelError, match=f"correction '.*': .*{message}"):
        correct(LEVEL, fix)
