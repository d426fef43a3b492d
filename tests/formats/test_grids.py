import io

import numpy as np
import pytest
from PIL import Image

from tests.formats.forms import BOARD, FORMS, table
from tilelab._formats.reading import only_level, parse


def picture(format):
    Image.new("RGB", (9, 9)).save(stream := io.BytesIO(), format)
    return stream.getvalue()


def read(text, rules="link", **keys):
    return only_level(parse(text, rules=rules, **keys))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "gbk"])
def test_every_form_reads_alike(form, encoding):
    for line_end in "\n", "\r\n", "\r":
        entry = read(FORMS[form].replace("\n", line_end).encode(encoding))
        guessed = encoding == "gbk" and not FORMS[form].isascii()
        assert (entry.level.board, len(entry.warnings)) == (BOARD, guessed)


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
        ("[[1,2],\n[1,2]", "line 1: an array is rows in brackets, each closed"),
        ("[[1,,2],[1,2]]", "a comma has no cell before it"),
        ("{{1,2},{1,2},3}", "nothing but commas between them"),
        ("[[1,True],[1,2]]", "booleans are not cells"),
        ("[[1,2],\n[1,true]]", "line 2: booleans are not cells"),
        ("cat dog owl\ndog cat owl\n# cat", "line 3: board: row 2 has 2 cells"),
        ("int a[] = {1,2,\n2,1};", "does not show where its rows end"),
        (str(np.ones((99, 99), int)), "printed with '...'"),
        ("1,2\n#DIV/0!,2\n2,1", "line 2: #DIV/0! is a spreadsheet's error"),
        ("1,2\n2,1\n2,#N/A", "line 3: #N/A is a spreadsheet's error"),
        ("1 1\n" * 5000, "at most 1,000 rows"),
        (" \n", "it is empty"),
        (picture("PNG"), "this is an image"),
        (picture("TIFF"), "this is an image"),
        (picture("PDF"), "this is an image"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(20), "this is an image"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99), "save the sheet as CSV"),
        (b"PK\x03\x04\x14" + bytes(30), "save the sheet as CSV"),
        (bytes(100), "not a text file"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_what_cannot_be_read_says_why(text, message):
    [entry] = parse(text, rules="link")
    assert message in entry.error


def test_escapes_in_a_json_grid():
    board = read(r'[["\u842c", "a\"]"], ["a\"]", "萬"]]').level.board
    assert board == (("萬", 'a"]'), ('a"]', "萬"))


def test_a_bare_grid_needs_rules():
    assert "give --rules" in next(parse("1 1")).error


@pytest.mark.parametrize(
    ("text", "rules", "warning"),
    [
        ("My first link board\n" + table(" "), "link", "line 1: 'My first link board' was taken"),
        (table(" ") + "# made by hand", "link", "line 4: '# made by hand' was taken for a comment"),
        ("0,1,2,3\n" + table(","), "link", "line 1: the first row was read as tiles"),
        ("1 2 3 4\n1 2 3 4\n5 5 10 1O", "link", "cell (2, 3): '1O' was read as a kind"),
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


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_utf16_in_either_byte_order(mark, encoding):
    assert read((mark + table(" ")).encode(encoding)).level.board == BOARD


@pytest.mark.parametrize(
    "rows",
    [
        ["# # # #", "# cat dog #", "# dog cat #"],
        ["cat dog owl", "# ant bee"],
        ["# ant bee", "# cat dog"],
        ["1 2 1", "# # #"],
    ],
)
def test_a_row_that_starts_with_a_wall_is_not_a_comment(rows):
    assert read("\n".join(rows)).level.board == tuple(tuple(row.split()) for row in rows)


def test_comments_under_a_grid_without_separators():
    assert read("#AB#\n#BA#\n#CD#\n# all done").level.shape == (3, 4)


def test_captions_above_a_board_of_words_are_titles():
    entry = read("# Exported: today\n# Source: me\ncat,dog,,owl\ndog,cat,owl,\n")
    assert entry.level.board == (("cat", "dog", ".", "owl"), ("dog", "cat", "owl", "."))


def test_nan_is_a_gap_among_numbers_and_a_name_among_names():
    entry = read("nan nan nan\n1 2 nan\n2 1 nan")
    assert entry.level.board == ((".", ".", "."), ("1", "2", "."), ("2", "1", "."))
    assert read("nan nan\ndong dong").level.board == (("nan", "nan"), ("dong", "dong"))
