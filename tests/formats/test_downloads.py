"""What a file that was opened on the page comes back as."""

import copy
import json
import tomllib
from pathlib import Path

import pytest

from tests.formats.forms import BOARD, FORMS
from tests.formats.page import applied, as_text, downloaded, opened, unzipped, zipped
from tests.formats.test_extends import GAME, LEVEL, WHOLE
from tilelab import Level, LevelError, load
from tilelab._cli.saving import encoder_for
from tilelab._formats import packs
from tilelab._formats.reading import only_level, parse, read_entries
from tilelab._formats.sources import from_disk
from tilelab._messages import has_code, message_of

DESIGNED = Path(__file__).parent / "designed"
COMMENTED = (DESIGNED / "commented.toml").read_text()


def edited(name, text, edit, **how):
    [origin] = opened({name: text}, **how)["levels"]
    edit(origin["level"])
    file, content = downloaded([origin])
    return file, content.decode() if isinstance(text, str) else content


def paint(row, col, cell, key="board"):
    return lambda level: level[key][row].__setitem__(col, cell)


def setting(**keys):
    return lambda level: level.update(keys)


def level_of(content, name="", **how):
    return only_level(parse(content, name=name, **how)).level


@pytest.mark.parametrize("path", sorted(DESIGNED.iterdir()), ids=lambda path: path.stem)
def test_a_designers_level_differs_only_in_its_edit(path):
    text = path.read_text()
    assert edited(path.name, text, setting()) == (path.name, text)
    limit = load(path).move_limit
    wanted = text.replace(f"move_limit = {limit}", "move_limit = 7")
    assert edited(path.name, text, setting(move_limit=7)) == (path.name, wanted)


@pytest.mark.parametrize(
    ("edit", "before", "after"),
    [
        (paint(1, 1, "3h"), "#\n?  ?  ?", "#\n?  3h ?"),
        (paint(2, 2, "?"), "x2 ?", "?  ?"),
        (lambda level: level["weights"].__setitem__(0, 3), "[2.0,", "[3.0,"),
        (lambda level: level["refill"].pop(0), '["1", ', "["),
        (lambda level: level["meta"]["stars"].append(9000), "5000]", "5000, 9000]"),
        (lambda level: level["goals"].pop("crates"), 'crates = "all"\n', ""),
        (lambda level: level["goals"].update(lasers=2), "star\n", "star\nlasers = 2\n"),
        (setting(seed=str(2**63 - 1)), '"""\n\n[goals]', f'"""\nseed = {2**63 - 1}\n\n[goals]'),
        (setting(move_limit=-3), "= 18", "= -3"),  # invalid, and still written
    ],
)
def test_an_edit_keeps_all_that_is_around_it(edit, before, after):
    assert edited("a.toml", COMMENTED, edit)[1] == COMMENTED.replace(before, after)


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        ("size = [2, 3]  # small", setting(), "size = [2, 3]  # small"),
        ("size = [2, 3]  # small", setting(board=[["?"] * 3] * 4), "size = [4, 3]  # small"),
        ("size = [1, 2]  # small", paint(0, 0, "#"), 'board = """\n# ?\n"""  # small'),
        ('board = ["12", "21"]', paint(0, 0, "3"), 'board = ["32", "21"]'),
        ('board = ["12", "21"]', paint(0, 0, "x2"), 'board = ["x2 2", "2  1"]'),
        ("board = [[1, 0], [-1, 2]]", paint(0, 0, "#"), "board = [[-1, 0], [-1, 2]]"),
        ("board = [[1, 2], [2, 1]]", paint(0, 0, "."), "board = [[0, 2], [2, 1]]"),
        ('empty = "-"\nboard = ["0 -"]', paint(0, 0, "."), 'empty = "-"\nboard = ["- -"]'),
        ('board = "1 2"', setting(board=[["1", "2", "?"]] * 2), 'board = "1 2 ?\\n1 2 ?"'),
        (
            'board = ["?  x2", "3h ?"]',
            lambda level: [row.append("?") for row in level["board"]],
            'board = ["?  x2 ?", "3h ?  ?"]',
        ),
        ('board = "# ?"\njelly = "# 1"', paint(0, 0, "?"), 'board = "? ?"\njelly = "0 1"'),
        (
            'board = "3p ?"\ntimers = "0 5"',
            lambda level: level.pop("timers"),
            'board = "3p ?"\nversion = 2',
        ),
        (
            'size = [3, 3]\n\n[[spawns]]\ncell = "*"  # rare\n\n[[spawns]]\ntimer = 5\n',
            lambda level: level["spawns"].insert(1, {"timer": 9}),
            'size = [3, 3]\n\n[[spawns]]\ncell = "*"  # rare\n\n[[spawns]]\ntimer = 9\n'
            "\n[[spawns]]\ntimer = 5\n",
        ),
    ],
)
def test_a_grid_keeps_its_spelling(before, edit, after):
    rules = 'rules = "classic"\n'
    assert edited("a.toml", rules + before, edit)[1] == rules + after


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16-le", "utf-16-be", "gbk"])
def test_an_edited_file_keeps_its_encoding_and_each_line_end(encoding):
    mark = "\ufeff" * ("16" in encoding)
    text = f'{mark}# 第一关的果冻\r\nrules = "line"\nsize = [3, 3]\r\nmove_limit = 5\r\n'
    found = edited("a.toml", text.encode(encoding), setting(move_limit=6))[1]
    assert found == text.replace("5", "6").encode(encoding)


@pytest.mark.parametrize("form", FORMS)
def test_a_bare_grid_keeps_its_form_while_only_cells_change(form):
    text = FORMS[form]
    assert edited("a.txt", text, setting(), rules="link") == ("a.txt", text)
    file, after = edited("a.txt", text, paint(2, 0, "7"), rules="link")
    assert level_of(after, file, rules="link").board == (*BOARD[:2], ("7", *BOARD[2][1:]))
    if form not in ("numpy wrapped", "numpy scalars", "row strings"):
        assert file == "a.txt"
        assert sum(a != b for a, b in zip(text.split("\n"), after.split("\n"), strict=True)) == 1


def test_a_bare_grid_that_needs_keys_becomes_toml_with_its_rules_and_title():
    how = {"rules": "link", "options": {"gravity": "down"}}
    file, text = edited("a.csv", "First try\n1,2\n2,1\n", setting(move_limit=4), **how)
    assert (file, text.split("\n")[0]) == ("a.toml", "# First try")
    assert level_of(text) == Level("12\n21", move_limit=4, **how)


def test_a_game_id_stays_one_while_it_can():
    text = "3x2c3s2:1,2,3,1,2,2\n"
    assert edited("a.txt", text, paint(1, 0, "3")) == ("a.txt", "3x2c3s2:1,2,3,3,2,2\n")
    file, after = edited("a.txt", text, paint(1, 0, "4"))
    assert (file, level_of(after).board[1][0]) == ("a.toml", "4")


def test_a_level_without_a_source_is_toml_even_if_it_is_invalid():
    level = {"name": "A/b", "rules": "line", "board": [["?"], []], "seed": str(2**62)}
    file, content = downloaded([{"level": level, "source": None, "file": None}])
    assert (file, tomllib.loads(content.decode())) == ("A-b.toml", level | {"seed": 2**62})


def test_applied_text_becomes_the_file():
    [origin] = opened({"a.toml": COMMENTED.replace("\n", "\r\n")})["levels"]
    origin["level"]["move_limit"] = 9
    text = as_text(origin).replace("Level 41", "Level 42")
    origin = applied(text, origin)
    assert origin["level"]["move_limit"] == 9
    assert downloaded([origin]) == ("a.toml", text.replace("\n", "\r\n").encode())
    text = '{"rules": "line", "size": [3, 3]}'
    assert downloaded([applied(text, origin)]) == ("a.json", text.encode())
    with pytest.raises(LevelError, match="line 2: size"):
        applied('rules = "line"\nsize = 3', origin)


def line(name):
    return json.dumps({"name": name, "rules": "line", "size": [3, 3]})


LISTS = {
    "a.json": lambda items: (
        "// all\n[\n" + "".join(f"  // {n}\n  {line(n)},\n" for n in items) + "]\n"
    ),
    "b.json": lambda items: "[" + ",".join(map(line, items)) + "]",
    "c.jsonl": lambda items: "# all\r\n" + "".join(f'{{"level": {line(n)}}}\r\n' for n in items),
    "d.txt": lambda items: "# all\n" + "".join(f"2x1c9s2:{n},{n}\n" for n in items),
    "e.txt": lambda items: "\n".join(f"m{n} = [\n [{n}, {n}],\n [7, 7]\n]\n" for n in items),
}


@pytest.mark.parametrize("name", LISTS)
@pytest.mark.parametrize("order", ["123", "312", "1233", "13", "2"])
def test_a_file_of_levels_comes_back_in_the_pages_order(name, order):
    answer = opened({name: LISTS[name]("123")}, rules="link")
    file, content = downloaded([answer["levels"][int(n) - 1] for n in order], answer["pack"])
    found, wanted = content.decode(), LISTS[name](order)
    if name == "a.json" and sorted(order) != list("123"):  # no comment is removed or repeated
        assert [found.count(f"// {n}") for n in "123"] == [1, 1, 1]
        found, wanted = ([s for s in t.split("\n") if "//" not in s] for t in (found, wanted))
    assert (file, found) == (name, wanted)


def test_a_file_of_levels_takes_edits_and_levels_from_elsewhere():
    answer = opened({"c.jsonl": LISTS["c.jsonl"]("12")})
    answer["levels"][1]["level"]["name"] = "9"
    levels = answer["levels"] + opened({"a.toml": COMMENTED})["levels"]
    file, content = downloaded(levels, answer["pack"])
    assert content.decode().startswith(LISTS["c.jsonl"]("19"))
    assert [e.level for e in parse(content, name=file)][2:] == [level_of(COMMENTED)]
    assert downloaded(levels[:1]) == ("c.jsonl", f'{{"level": {line("1")}}}\r\n'.encode())


def test_lines_that_are_lists_of_levels_stay_so():
    text = f"[{line('1')},{line('2')}]\n{line('9')}\n"
    answer = opened({"a.jsonl": text})
    answer["levels"][0]["level"]["name"] = "5"
    assert downloaded(answer["levels"], answer["pack"])[1].decode() == text.replace("1", "5")


def test_a_file_that_cannot_hold_its_levels_becomes_an_archive():
    answer = opened({"d.txt": LISTS["d.txt"]("12")})
    answer["levels"][1]["level"]["name"] = "Two"
    file, content = downloaded(answer["levels"], answer["pack"])
    again = opened({file: content})["levels"]
    assert file == "d.zip"
    assert [one["level"] for one in again] == [one["level"] for one in answer["levels"]]


def test_an_archive_keeps_names_other_files_and_the_pages_order():
    files = {"w/10.json": line("10"), "w/2.json": line("2"), "README.txt": "Hi", "bad.toml": "="}
    answer = opened({"p.zip": zipped(files)})
    two, ten = answer["levels"]
    assert (two["file"], len(answer["warnings"])) == ("w/2.json", 1)
    file, content = downloaded([ten, two, ten, two | {"file": "../c:on.json"}], answer["pack"])
    more = {"w/10-2.json": line("10"), "c_on.json": line("2")}
    assert (file, unzipped(content)) == ("p.zip", files | more)
    again = opened({file: content})["levels"]
    assert [one["level"]["name"] for one in again] == ["10", "2", "10", "2"]


def test_bare_grids_with_different_rules_get_them_as_keys_in_a_pack():
    levels = [opened({"a.txt": "11\n22"}, rules=r)["levels"][0] for r in ("link", "popstar")]
    again = opened(dict([downloaded(levels, {"name": "p", "source": None})]))["levels"]
    assert [one["level"] for one in again] == [one["level"] for one in levels]


RULES = GAME.replace("size = [9, 9]\n", "")


def test_extends_stays_in_a_pack_and_a_lone_download_stands_alone():
    files = {"one.toml": LEVEL, "game.toml": RULES}
    answer = opened(files)
    [origin] = answer["levels"]
    assert not answer["warnings"]
    assert unzipped(downloaded([origin], answer["pack"])[1]) == files
    lone = downloaded([origin])[1]
    assert level_of(lone) == WHOLE
    assert b'board = ["? ? ?", "? jar ?", "? ? ?"]' in lone
    origin["level"]["options"]["tile_points"] = 5
    wanted = LEVEL.replace("= 3 }", "= 3, tile_points = 5 }")
    assert as_text(origin) == wanted
    assert applied(wanted, origin)["level"] == origin["level"]
    del origin["level"]["move_limit"]  # which no file that extends this game can say
    content = downloaded([origin], answer["pack"])[1]
    assert level_of(unzipped(content)["one.toml"]) == Level(**origin["level"])


@pytest.mark.parametrize("is_removed", [False, True])
def test_a_level_stays_the_same_game_when_its_base_is_edited_or_removed(is_removed):
    answer = opened({"game.toml": GAME, "one.toml": LEVEL})
    levels = copy.deepcopy(answer["levels"])
    levels[0]["level"]["move_limit"] = 3
    again = opened(dict([downloaded(levels[is_removed:], answer["pack"])]))["levels"]
    assert [one["level"] for one in again] == [one["level"] for one in levels[is_removed:]]


def test_a_served_file_has_its_bases_and_the_commands_options(tmp_path):
    (tmp_path / "game.toml").write_text(RULES)
    (tmp_path / "w").mkdir()
    (path := tmp_path / "w" / "one.toml").write_text(text := LEVEL.replace("game.", "../game."))
    source = from_disk(path, WHOLE, None, {})
    origin = {"level": source.sent, "source": vars(source), "file": source.name}
    assert (as_text(origin), level_of(downloaded([origin])[1])) == (text, WHOLE)
    level = load(path, options={"bomb_radius": 2})
    source = from_disk(path, level, None, {"options": {"bomb_radius": 2}})
    assert source.text == text.replace("= 3", "= 2")


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("one.toml", LEVEL, "base_not_opened"),
        ("a.txt", "11", "needs_rules"),
        ("a.toml", b"%PDF-1.7", "file_is_pdf"),
        ("a.xlsx", zipped({"[Content_Types].xml": ""}), "file_is_document"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1", "file_is_document"),
        ("a.gz", b"\x1f\x8b\x08", "file_is_archive"),
        ("a.zip", zipped({"a.png": ""}), "archive_no_levels"),
        ("a.zip", zipped({"a.json": line("a")})[:-9], "bad_archive"),
        ("a.bin", bytes(range(256)), "not_text"),
        ("a.zip", zipped({"a.json": " " * (2**24 + 1)}), "pack_too_large"),
        ("a.jsonl", f"{line('a')}\n" * (packs.MOST_LEVELS + 1), "pack_too_long"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(name, content, code, tmp_path, monkeypatch):
    (tmp_path / "game.toml").write_text(GAME)
    monkeypatch.chdir(tmp_path)  # the server's own files are never read
    with pytest.raises(LevelError) as raised:
        opened({name: content})
    assert has_code(message_of(raised.value), code)


def test_a_level_whose_name_an_archive_would_pass_over_gets_another():
    answer = opened({"a.dat": line("1"), ".b.json": line("2")})
    again = opened(dict([downloaded(answer["levels"], answer["pack"])]))["levels"]
    assert [one["level"]["name"] for one in again] == ["1", "2"]


def test_a_command_changes_one_value_of_a_json_level_in_place(tmp_path):
    (tmp_path / "game.toml").write_text(GAME)
    text = '// Ours\n{\n\t"move_limit": 9, // tight\n\t"extends": "game.toml"\n}\n'
    (path := tmp_path / "a.json").write_text(text)
    [entry] = read_entries(path)
    tuned = entry.level.replace(move_limit=12)
    assert encoder_for(path, entry)(tuned).decode() == text.replace("9", "12")
    copied = encoder_for(tmp_path / "b.json", entry)(tuned)
    assert level_of(copied) == tuned
    assert copied.startswith(b'// Ours\n{\n\t"move_limit": 12, // tight\n\t"')
