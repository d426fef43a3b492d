import io
import json
import tomllib

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tilelab import Level, LevelError, load, load_all, save
from tilelab._formats import bundled
from tilelab._formats.reading import only_level, parse, read_entries
from tilelab._formats.rewriting import rewrite
from tilelab._formats.text import MAX_BYTES
from tilelab._formats.writing import FORMATS, dumps

TOML = '''# A corner of jelly
name = "果冻 Jelly"
rules = "classic"  # with specials
move_limit = 20    # generous
board = """
#  ?  ?
?  3h ?
"""
jelly = """
0 0 0
2 1 1
"""

[goals]
jelly = "all"  # every layer
colors = { 1 = 20 }
'''
LINE = '{"rules": "link", "board": [[1, 1]]}\n'


def level_of(text, **keys):
    return only_level(parse(text, **keys)).level


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "gbk"])
def test_formats_are_told_apart_without_a_name(format, encoding):
    level = level_of(TOML)
    assert level_of(dumps(level, format).replace("\n", "\r\n").encode(encoding)) == level


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3h ?", "3h x7", "a.toml, line 7: board: cell (1, 2): 'x7'"),
        ("0 0 0", "1 0 0", "a.toml, line 10: jelly: cell (0, 0): the board has a hole"),
        ("move_limit", "move_limt", "a.toml, line 4: move_limt: unknown key"),
        ('"all"', '"al"', "a.toml, line 15: goals.jelly: expected"),
        ('"classic"', "classic", "a.toml, line 3: not valid TOML at column 9"),
    ],
)
def test_errors_name_file_line_and_cell(old, new, message):
    assert next(parse(TOML.replace(old, new), name="a.toml")).error.startswith(message)


def test_json_errors_name_the_line():
    text = dumps(level_of(TOML), "json")
    line = text[: text.index("3h")].count("\n") + 1
    assert next(parse(text.replace("3h", "x7"))).error.startswith(f"line {line}: board: cell (1")
    assert "'rules' is given twice" in next(parse('{"rules": "link", "rules": "line"}')).error


@pytest.mark.parametrize("name", ["", "a.jsonl"])
def test_a_batch_goes_on_past_bad_lines(name):
    wrapped = json.dumps({"tag": 1, "level": json.loads(LINE)})
    text = f"{{oops\n{LINE}\n// a note\n{wrapped}\n5\n".encode() + b"\xff\x00\n" + LINE.encode()
    entries = list(parse(text, name=name))
    assert [(entry.where.split()[-1], entry.error is None) for entry in entries] == [
        ("1", False),
        ("2", True),
        ("5", True),
        ("6", False),
        ("7", False),
        ("8", True),
    ]


def test_json_lines_stream():
    stream = io.StringIO(LINE * 3)
    assert next(load_all(stream)).shape == (1, 2)
    assert stream.tell() == len(LINE)


def test_a_stream_stays_open():
    stream = io.BytesIO(LINE.encode())
    load(stream)
    assert not stream.closed


def test_a_list_or_a_run_of_json_levels():
    pretty = json.dumps(json.loads(LINE), indent=1)
    for text in pretty * 2, f"[{pretty}, {pretty}]", f"[\n{LINE},{LINE}]":
        assert [entry.level for entry in parse(text)] == [level_of(LINE)] * 2


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_each_level_of_a_list_has_its_line(name):
    good, bad = LINE.strip(), LINE.strip().replace("link", "ｌｉｎｋ")
    first, second = parse(f"\n[{good}, {bad}]", name=name)
    assert first.level == level_of(LINE)
    assert second.error == f"{name}, line 2: rules: 'ｌｉｎｋ' is unknown; did you mean 'link'?"
    entries = parse(f"[\n{good},\n\n{bad}\n,5,\n{good},]\n[{good}]", name=name)
    assert [entry.where for entry in entries] == [f"{name}, line {n}" for n in (2, 4, 5, 6, 7)]


@pytest.mark.parametrize("name", ["", "a.json"])
@pytest.mark.parametrize("gap", [" ", "\n", " // a note, ]\n"])
def test_json_may_have_trailing_commas_and_comments(name, gap):
    text = '{_"name": "a,]//",_"rules": "link", "board": [[1, 1,],_],_}, // the end\n'
    level = level_of(text.replace("_", gap), name=name)
    assert level == Level("11", rules="link", name="a,]//")


def test_a_missing_json_value_is_not_a_trailing_comma():
    assert "not valid JSON" in next(parse('{"rules": "link", "board": [[1, 1,,]]}')).error


def test_the_size_limit():
    assert "at most 16 MB" in next(parse(" " * (MAX_BYTES + 1))).error
    entries = list(parse("x" * (2 * MAX_BYTES + 9) + "\n" + LINE, name="a.jsonl"))
    assert [entry.error for entry in entries] == [
        "a.jsonl, line 1: a level has at most 16 MB",
        None,
    ]


def test_a_long_refill_in_toml():
    text = 'rules = "line"\nsize = [5, 5]\nrefill = [' + '1, "2h",\n' * 6000 + '"$"]\n'
    assert level_of(text).refill == ("1", "2h") * 6000 + ("$",)
    assert next(parse(text + "seed = x")).error.startswith("line 6004: not valid TOML")


def test_rules_and_options_override():
    text = '{"rules": "line", "size": [3, 3], "options": {"slide": false, "chain": "breadth"}}'
    level = level_of(text, rules="classic", options={"chain": "depth"})
    assert (level.rules, level.options) == ("classic", {"slide": False, "chain": "depth"})


def test_tatham_ids():
    good, short, seed = parse("3x2c3s1:1,2,3,1,2,2\n2x2c2s2:1,1\n5x5c3s2#123\n")
    assert good.level == Level("123\n122", rules="samegame", options={"scoring": "tatham1"})
    assert short.error == "line 2: a 2x2 ID has 4 cells, but this one has 2"
    assert "random seed" in seed.error


def test_a_folder_gives_its_levels_in_name_order(tmp_path):
    for name in "b.toml", "a.json", "c.jsonl", ".hidden.toml":
        save(Level("11", rules="link", name=name), tmp_path / name)
    (tmp_path / "notes.md").write_text("not a level")
    assert [level.name for level in load_all(tmp_path)] == ["a.json", "b.toml", "c.jsonl"]
    with pytest.raises(LevelError, match="a second level"):
        load(tmp_path)


def test_a_file_wins_over_a_bundled_level(tmp_path, monkeypatch):
    (tmp_path / "levels").mkdir()
    (tmp_path / "levels" / "corner.toml").write_text(TOML, "utf-8")
    monkeypatch.setattr(bundled, "_FOLDER", tmp_path / "levels")
    monkeypatch.chdir(tmp_path)
    assert load("corner").rules == "classic"
    assert "did you mean the bundled level 'corner'" in next(read_entries("cornr")).error
    (tmp_path / "corner").write_text(LINE)
    assert load("corner").rules == "link"


def test_load_warns():
    with pytest.warns(UserWarning, match="zeros") as caught:
        load(io.StringIO("0 1 2\n2 1 0"), rules="link")
    assert caught[0].filename == __file__


def test_toml_boards_are_aligned():
    assert 'board = """\n萬  1   cat\n10  .   #\n"""' in dumps(
        Level("萬 1 cat\n10 0 #", rules="link")
    )


def test_a_failed_save_keeps_the_file(tmp_path):
    path = tmp_path / "a.toml"
    path.write_text("before")
    with pytest.raises(LevelError, match="save the level as JSON"):
        save(Level("11", rules="link", meta={"a": None}), path)
    with pytest.raises(LevelError, match=r"saved as \.toml"):
        save(Level("11", rules="link"), tmp_path / "a.yaml")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["before"]


NAMES = st.text(max_size=4) | st.text('01 ,;"\\|#.a\n\x7f`', max_size=4) | st.integers(-2, 12)


@settings(max_examples=300)
@given(
    st.integers(1, 3).flatmap(
        lambda n: st.lists(st.lists(NAMES, min_size=n, max_size=n), min_size=1)
    ),
    st.sampled_from([None, ".", -1, "a"]),
    st.text(),
)
def test_any_names_survive_saving(board, empty, text):
    try:
        level = Level(board, rules="link", empty=empty, name=text, meta={text: [{text: 1.5}]})
    except LevelError:
        assume(False)
    for format in FORMATS:
        assert level_of(dumps(level, format).encode()) == level


def test_rewriting_changes_only_what_differs():
    level = level_of(TOML)
    assert rewrite(TOML, level) == TOML
    changed = level.replace(move_limit=14, goals={"jelly": "all", "colors": {1: 25}})
    assert rewrite(TOML, changed) == TOML.replace("20    #", "14    #").replace("1 = 20", "1 = 25")


def test_rewriting_adds_and_removes_keys():
    changed = level_of(TOML).replace(
        colors=4,
        jelly=None,
        board="???\n???",
        options={"slide": False},
        meta={"tuned": {"to": 0.5}},
    )
    text = rewrite(TOML.replace("\n", "\r\n"), changed)
    assert Level(**tomllib.loads(text)) == changed
    assert text.count("\n") == text.count("\r\n")
    assert "# every layer" in text


@pytest.mark.parametrize("rows", [2, 500])
def test_a_board_given_as_a_path_is_pointed_to_level(rows):
    with pytest.raises(LevelError, match=r"^[^\n]*tilelab\.Level takes"):
        load("1 1\n" * rows, rules="link")
