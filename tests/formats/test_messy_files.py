"""A messy file is read rightly, or gets a message that names the cause."""

import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilelab
from tilelab._formats import bundled
from tilelab._formats.reading import only_level, parse, read_entries

MESSY = Path(__file__).parent / "messy"


def messages(entry):
    return "\n".join([entry.error or "", *entry.warnings])


def rows(level):
    return [" ".join(row) for row in level.board]


@pytest.mark.parametrize(
    ("name", "rules", "board"),
    [
        ("big5.txt", "link", ["東 南", "南 東"]),
        ("sjis.csv", "link", ["1 2 .", ". 1 2"]),
        ("windows-1252.csv", "link", ["pêche crème mûre"] * 2),
        ("comment-bracket.txt", "link", ["1 2", "2 1"]),
        ("pipes.txt", "link", ["A B", "B A", "C C"]),
        ("short-id.txt", "samegame", ["1 1 2", "1 2 2"]),
        ("trailing-comment.txt", "samegame", ["1 1 2 2"] * 2),
    ],
)
def test_files_that_are_read(name, rules, board):
    assert rows(only_level(read_entries(MESSY / name, rules=rules)).level) == board


@pytest.mark.parametrize(
    ("name", "rules", "message"),
    [
        ("big5.txt", "link", "was read as big5"),
        ("bracket-cells.txt", "link", "line 1: an array is rows in brackets"),
        ("count-line.txt", "samegame", "start a line that is no row with //"),
        ("dash-empty.txt", "link", "line 1: cell (0, 1): '-' was read as a kind"),
        ("minus-one-empty.txt", "link", "`--empty -1`"),
        ("minus-one-tap.txt", "samegame", "--empty -1"),
        ("mistyped-first-row.txt", "link", "line 1: board: row 0 has 3 cells"),
        ("params.txt", "samegame", "a size with no board"),
        ("row-labels.txt", "link", "if it is a label"),
        ("size-and-queries.txt", "link", "start a line that is no row with //"),
        ("spaces-empty.txt", "link", "write . for a blank"),
        ("star-wall.txt", "link", "--wall"),
        ("tatham-save.sav", "samegame", "copy the game ID"),
        ("two-tap.txt", "samegame", "line 4: this row and those above the gap were joined"),
        ("zero-alnum.txt", "link", "2 zeros were read as empty"),
        ("zero-column.txt", "samegame", "3 zeros were read as empty"),
    ],
)
def test_files_that_get_a_message(name, rules, message):
    [entry] = read_entries(MESSY / name, rules=rules)
    assert message in messages(entry)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" AB\nAB ", "line 2: the columns do not line up"),
        ("A   B\n  A B", "line 2: the columns do not line up"),
        ("1 a b\n2 b a\n3 c c", "the first column was read as tiles"),
        ("2 2\n1 1\n3 3", "if it gives the size"),
        ("1 X 1\n2 X 2", "'X' was read as a kind"),
        ("cat,dog,Notes\ndog,cat,\nowl,owl,", "'Notes' was read as a kind"),
        ("cat,null\nnull,cat", "'null' was read as a kind"),
        ("# one\n11\n22\n# two\n33\n44", "line 5: this row and those above the gap"),
        ("1 1\n2 2\n----\n3 3\n4 4", "line 4: this row and those above the gap"),
        ("1,2\n,\n2,1", "line 2: this blank line was read as a row"),
        ("1 2\n[2,1]\n[1,2]\n[3,3]", "some rows are in brackets"),
        ("0 1 -1\n1 0 -1", "`--empty -1`"),
        ('rules = "link"\nboard = """\nK-\n-K\n"""', "line 3: cell (0, 1): '-'"),
        ('{"rules": "link", "board": [" AB", "AB "]}', "do not line up"),
        ('rules = "link"\nboard = "11"\n[meta]\nmove_limit = 3', "line 4: 'move_limit' was read"),
        ('{"level": {"rules": "link", "board": ["11"]}, "moves": []}', "'moves' stands beside"),
    ],
)
def test_doubts_of_the_same_kinds(text, message):
    [entry] = parse(text, rules="link")
    assert message in messages(entry)


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n2 1",
        "1 2 3 4\n4 3 2 1",
        "BM\nMB",
        "MZ\n\nZM\n\n",
        " 1 10  2\n10  1  2",
        "cat dog\ndog cat",
        "12|3|\n3||12",
        "[[1,#],[#,1]]  # a] b",
        'rules = "link"\ncolors = ["K", "-"]\nboard = ["K-", "-K"]',
    ],
)
def test_plain_boards_get_no_message(text):
    [entry] = parse(text.encode(), rules="link")
    assert (entry.level.shape[0], messages(entry)) == (2, "")


def test_bundled_levels_get_no_message():
    entries = [entry for name in bundled.names() for entry in read_entries(name, encoding="utf-16")]
    assert {messages(entry) for entry in entries} == {""}


@pytest.mark.parametrize(
    "text", ["2:1,1,2,2", "2x2:1,1,2,2", "https://example.org/samegame.html#2x2c2%3A1%2C1,2,2"]
)
def test_short_forms_of_a_tatham_id(text):
    level = only_level(parse(text)).level
    assert (rows(level), level.options) == (["1 1", "2 2"], {"scoring": "tatham2"})


@pytest.mark.parametrize(("text", "wall"), [("1*1", "*"), ("[[1, 0, 1]]", 0), ("1 -1 1", "-1")])
def test_wall_names_a_wall(text, wall):
    entry = only_level(parse(text, rules="link", wall=wall))
    assert (rows(entry.level), entry.warnings) == (["1 # 1"], ())


@pytest.mark.parametrize(
    "text",
    [
        "Level 简单\n1 1 1 1",
        "△ ○\n○ △",
        "萬筒索\n索筒萬\n" * 9,
        "１，２，３\n３，２，１\n" * 9,
        "一万 二万\n二万 一万\n" * 9,
    ],
)
def test_gbk_boards_of_few_kinds(text):
    entry = only_level(parse(text.encode("gbk"), rules="link"))
    assert entry.level == only_level(parse(text, rules="link")).level
    assert "was read as gb18030" in entry.warnings[0]


def test_a_given_encoding_ends_the_guessing(recwarn):
    stream = io.BytesIO("사과,배\n배,사과".encode("cp949"))
    assert rows(tilelab.load(stream, rules="link", encoding="cp949")) == ["사과 배", "배 사과"]
    assert not recwarn


@pytest.mark.parametrize(
    ("encoding", "message"), [("utf-8", "line 2 is garbled"), ("hex", "'hex' is no encoding")]
)
def test_a_wrong_encoding_is_an_error(encoding, message):
    assert message in next(parse(b"1 1\n\xe9 \xe9", rules="link", encoding=encoding)).error


KINDS = ["12345", "RGBY", "萬筒索", "🍎🍌", ["cat", "dog", "owl"], ["7", "12", "30"], ["1m", "E"]]
TITLES = ["", "Level 3\n", "第一关\n\n", "# by me\n", "Report\nSaved: 2024-01-01\n", "// 1 2\n"]


@settings(max_examples=300)
@given(st.data(), st.sampled_from(KINDS), st.sampled_from([" ", ",", ";", "\t", "|", ""]))
def test_a_board_among_captions_is_read_rightly_or_gets_a_message(data, kinds, separator):
    separator = separator or " " * (not isinstance(kinds, str))
    row = st.lists(st.sampled_from([*kinds, ".", "#"]), min_size=5, max_size=5)
    board = data.draw(st.lists(row, min_size=2, max_size=3)) * 2
    lines = "\n".join(map(separator.join, board))
    text = data.draw(st.sampled_from(TITLES)) + lines + data.draw(st.sampled_from(["", "\n# end"]))
    [entry] = parse(text, rules="link")
    assert messages(entry) or entry.level.board == tuple(map(tuple, board))
