import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tilelab._formats.reading import only_level, parse

NUMBERS = [[3, 1, 12, 0], [12, -1, 2, 3], [1, 2, 5, 5]]
BOARD = (("3", "1", "12", "."), ("12", "#", "2", "3"), ("1", "2", "5", "5"))


def table(separator, end="\n", rows=NUMBERS):
    return "".join(separator.join(map(str, row)) + end for row in rows)


def read(text, rules="link", **keys):
    return only_level(parse(text, rules=rules, **keys))


FORMS = {
    "spaces": table(" "),
    "aligned": "  3  1 12  0\n 12 -1  2  3\n  1  2  5  5",
    "tabs": table("\t"),
    "commas": table(", "),
    "semicolons": table(";"),
    "trailing commas": table(",", ",\n"),
    "trailing tabs": table(" ", "\t\n"),
    "rows end in semicolons": table(",", ";\n"),
    "blank lines": "\n\n" + table(" ", "\n  \n"),
    "spreadsheet": '"3","1","12",""\n12,#,2,3\n1,2,5,5\n,,,\n',
    "floats": table(",", rows=np.array(NUMBERS, float)),
    "savetxt": table(" ", rows=[[f"{n:.18e}" for n in row] for row in NUMBERS]),
    "full width": "３，１，１２，０\n１２，－１，２，３\n１、２、５、５",
    "title": "Level 3\n" + table(" "),
    "title with brackets": "Bob's first board (3x4) [easy]\n" + table(" "),
    "Chinese title": "连连看\n" + table(","),
    "padded title": "My board,,,\n,,,\n" + table(","),
    "underlined title": "Board\n=====\n" + table(" "),
    "comments": "# a board\n# by me, 2024\n" + table(" "),
    "size": "3 4\n" + table(" "),
    "separator hint": "sep=;\n" + table(";"),
    "data frame": ",0,1,2,3\n0,3,1,12,0\n1,12,-1,2,3\n2,1,2,5,5",
    "printed": "   0  1  2  3\n0  3  1 12  .\n1 12  #  2  3\n2  1  2  5  5",
    "lettered columns": ",A,B,C,D\n1,3,1,12,0\n2,12,-1,2,3\n3,1,2,5,5",
    "titled and lettered": "My board\n  A B C D\n1 3 1 12 0\n2 12 -1 2 3\n3 1 2 5 5",
    "boxed": "+---+\n|3|1|12| |\n+---+\n|12|#|2|3|\n+---+\n|1|2|5|5|\n+---+",
    "markdown": "|3|1|12| |\n|---|---|---|---|\n|12|#|2|3|\n|1|2|5|5|",
    "fenced": "```text\n" + table(" ") + "```\n",
    "json": str(NUMBERS),
    "titled json": f"Level 3\n{NUMBERS}",
    "java": "int[][] board = new int[][] {\n {3,1,12,0}, // top\n {12,-1,2,3},\n{1,2,5,5},\n};",
    "c": "/* {1} */ static int a[3][4] = {{3,1,12,0},{12,-1,2,3},{1,2,5,5}};",
    "python": "board = [  # rows [0]\n (3,1,12,None),  # top\n [12,'#',2,3],\n [1,2,5,5]]",
    "row strings": 'String[] b = {"3 1 12 0",\n"12 # 2 3",\n"1 2 5 5"};',
    "printed rows": "".join(f"{row}\n" for row in NUMBERS),
    "rows without their array": "{3,1,12,0},\n{12,-1,2,3},\n{1,2,5,5}",
    "numpy str": str(np.array(NUMBERS, float)),
    "numpy repr": repr(np.array(NUMBERS, np.int8)),
    "numpy wrapped": np.array2string(np.array(NUMBERS), max_line_width=10),
    "numpy scalars": str([list(row) for row in np.array(NUMBERS)]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gbk"])
def test_every_form_reads_alike(form, encoding):
    for line_end in "\n", "\r\n", "\r":
        entry = read(FORMS[form].replace("\n", line_end).encode(encoding))
        assert (entry.level.board, entry.warnings) == (BOARD, ())


@pytest.mark.parametrize("title", ["", "Level 1\n", "第一关：\n", "board\n"])
@pytest.mark.parametrize(
    "rows", [["RGB", "GBR"], ["123", "321"], ["萬筒索", "索筒萬"], ["🍎🍌🍇"] * 2]
)
def test_one_character_a_cell(title, rows):
    assert read(title + "\n".join(rows)).level.board == tuple(map(tuple, rows))


@pytest.mark.parametrize(
    "rows",
    [
        [["cat", "dog"], ["fish", "bird"], ["ant", "bee"]],
        [["red dragon", "east"], ["east", "red dragon"]],
        [["", "", ""], ["1", "", ""], ["2", "1", "2"]],
        [["7", "", ""], ["1", "", ""], ["2", "1", "2"]],
        [["3h", "x2", "*"], ["1", "2", "1"], ["2", "1", "2"]],
        [["1", "2", "3"], ["1", "3", "2"], ["2", "1", "3"]],
    ],
)
def test_a_first_row_is_not_taken_for_a_title(rows):
    board = tuple(tuple(cell or "." for cell in row) for row in rows)
    assert read(table(",", rows=rows)).level.board == board


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n1 2 3\n\n1 2\n1 2 3", "line 4: board: row 1 has 2 cells, but row 0 has 3"),
        ("1 2\n1 2 3\n1 2 3", "line 1: board: row 0 has 2 cells"),
        ("123\n1 2 3\n1 2 3", "line 1: board: row 0 has 1 cell"),
        ("RG\nRGB\nRGB", "line 1: board: row 0 has 2 cells"),
        ("1,2,3\n1,2 3,4", "line 2: cell (1, 1): '2 3' could be one cell or several"),
        ("{{1,2},\n{1,2,3},\n{1,2}}", "line 2: board: row 1 has 3 cells"),
        ("[[1,2],\n[1,2]", "line 1: a '[' is never closed"),
        ("[[1,,2],[1,2]]", "a comma has no cell before it"),
        ("[[1,2],[1,2],3]", "outside its rows"),
        ("[[1,true],[1,2]]", "booleans are not cells"),
        ("int a[] = {1,2,\n2,1};", "does not show where its rows end"),
        (str(np.ones((99, 99), int)), "printed with '...'"),
        ("1 1\n" * 5000, "at most 1,000 rows"),
        (" \n", "it is empty"),
        (b"\x89PNG\r\n", "this is an image"),
        (b"PK\x03\x04", "save the sheet as CSV"),
        (bytes(100), "not a text file"),
    ],
)
def test_what_cannot_be_read_says_why(text, message):
    [entry] = parse(text, rules="link")
    assert message in entry.error


def test_a_bare_grid_needs_rules():
    assert "give --rules" in next(parse("1 1")).error


@pytest.mark.parametrize(
    ("text", "rules", "warning"),
    [
        ("My first link board\n" + table(" "), "link", "line 1: 'My first link board' was taken"),
        ("0,1,2,3\n" + table(","), "link", "line 1: this was read as a row"),
        ("1 2 3 4\n1 2 3 4\n5 5 10 1O", "link", "cell (2, 3): '1O', among numbers"),
        ("0 1 2\n2 1 0", "link", "the 2 zeros were read as empty cells"),
        ("1 2 0\n0 1 2\n2 0 1", "samegame", "the 3 zeros were read as empty cells"),
    ],
)
def test_doubtful_readings_get_a_warning(text, rules, warning):
    assert warning in read(text, rules).warnings[0]


@pytest.mark.parametrize(
    ("text", "rules"),
    [("1 1 0 0\n2 2 2 2", "link"), ("0 0 0\n1 2 1\n2 1 2", "samegame"), (". 1 2\n2 1 .", "link")],
)
def test_zeros_left_by_play_get_no_warning(text, rules):
    assert read(text, rules).warnings == ()


def test_empty_names_the_only_empty_cell():
    entry = read("0 1 -\n1 0 -", empty="-")
    assert (entry.level.board, entry.warnings) == ((("0", "1", "."), ("1", "0", ".")), ())


PIECES = [*"[]{}()\"',;#=|\t\n\n  012aé萬.-\\\0", "//", "/*", "rules", "board", '"""', "2x2c2s2:"]
SAMPLES = [*FORMS.values(), 'rules = "line"\nboard = """\n1 2\n"""', '{"board": [[1, 2]]}']


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(SAMPLES))
    start = draw(st.integers(0, len(text)))
    noise = "".join(draw(st.lists(st.sampled_from(PIECES), max_size=4)))
    return text[:start] + noise + text[start + draw(st.integers(0, 9)) :]


@settings(max_examples=800)
@given(
    damaged() | st.lists(st.sampled_from(PIECES)).map("".join) | st.binary() | st.text(),
    st.sampled_from(["", "a.toml", "a.jsonl"]),
    st.sampled_from(["link", "classic"]),
)
def test_garbage_gives_a_level_or_an_error(text, name, rules):
    entries = list(parse(text, name=name, rules=rules))
    assert entries
    assert all((entry.level is None) != (entry.error is None) for entry in entries)


@pytest.mark.parametrize("piece", [*PIECES, "[[", '{"a":', "a = [", "9", "new ", "---=", "[1]"])
def test_long_repeats_end(piece):
    for head in "", "[[1", "rules = ", '{"board":', "1 2\n":
        entry = next(parse(head + piece * 30_000 + "x", rules="line"))
        assert entry.error or entry.level.shape == (1, 1)


def test_captions_above_a_board_of_words_are_titles():
    entry = read("# Exported: today\n# Source: me\ncat,dog,,owl\ndog,cat,owl,\n")
    assert entry.level.board == (("cat", "dog", ".", "owl"), ("dog", "cat", "owl", "."))


def test_a_title_as_long_as_every_row_gets_a_warning():
    (warning,) = read("AB  \nA  B\n").warnings
    assert "taken for a title" in warning
