"""A game's own files, in and out through `--format`."""

import json
import os
import sys
from pathlib import Path

import pytest

import tilelab

READ = """
import json

def read(path):
    for stage in json.loads(path.read_bytes())["stages"]:
        yield {
            "name": f"{path.stem} {stage['id']}",
            "rules": "line",
            "size": [6, 6],
            "colors": 4,
            "move_limit": stage["turns"],
            "goals": {"score": stage["target"]},
            "meta": {"approximations": ["No pets."]},
        }
"""
WRITE = """
def write(path, levels):
    data = json.loads(path.read_bytes())
    for stage, level in zip(data["stages"], levels):
        stage["turns"] = level.move_limit
    return json.dumps(data, indent=4)
"""
PACK = (
    '\ufeff{"title": "关卡 1", "stages": [\r\n'
    '  {"id": 1, "turns": %d, "target": 900, "zoom": 1.50},\n'
    '  {"id": 2, "turns": %d,   "target": 900}]}'
)
TUNE = "tune --format game.py --win-rate 0.5 --games 100 --jobs 1 --json"


@pytest.fixture(autouse=True)
def game(cli):
    Path("game.py").write_text(READ + WRITE)
    Path("pack").mkdir()
    Path("pack/a.json").write_bytes((PACK % (50, 60)).encode())


def stage(turns=50):
    return json.dumps({"stages": [{"id": 1, "turns": turns, "target": 900}]})


def limits(result):
    return tuple(each["level"]["move_limit"] for each in result.objects)


@pytest.mark.parametrize(
    "command", ["check", "moves", "playtest --games 5 --jobs 1", "solve --nodes 50"]
)
def test_commands_read_through_it(cli, command):
    result = cli(f"{command} pack --format game.py --json")
    assert (result.status, len(result.objects)) == (0, 2)


def test_approximations_are_shown(cli):
    assert cli("check pack --format game.py --json").objects[0]["approximations"] == ["No pets."]
    for line in "check --format game.py", TUNE.removesuffix(" --json"):
        assert "  approximation: No pets.\n" in cli(f"{line} pack").out


def test_an_installed_adapter_runs_only_when_named(cli, monkeypatch, tmp_path):
    info = tmp_path / "studio-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: studio\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[tilelab.formats]\nstudio = studio_levels\n")
    Path("studio_levels.py").write_text(READ)
    monkeypatch.syspath_prepend(tmp_path)
    assert "--format" in cli("check pack").err
    assert "(studio)" in cli("check pack --format studoi").err
    assert "studio_levels" not in sys.modules
    assert [level.move_limit for level in tilelab.load_all("pack", format="studio")] == [50, 60]
    del sys.modules["studio_levels"]


def test_a_folder_is_read_in_the_order_of_its_numbers(cli):
    for name in "10.json", "9.json", "9.json.meta", ".hidden.json":
        Path("pack", name).write_text(stage())
    Path("pack/cover.png").write_bytes(b"\x89PNG")
    with pytest.warns(UserWarning, match="passed over .*: cover.png$"):
        names = [level.name for level in tilelab.load_all("pack", format="game.py")]
    assert names == ["9 1", "10 1", "a 1", "a 2"]


def test_a_bad_level_or_file_stops_no_other(cli):
    Path("pack/a.json").write_bytes((PACK % (0, 60)).encode())
    Path("pack/b.json").write_text('{"stages": [{}]}')
    Path("pack/c.json").write_text(stage())
    result = cli("check pack --format game.py --json")
    first, second, third, fourth = (each.get("error", "") for each in result.objects)
    assert first.startswith(f"{Path('pack/a.json')}, level 1: move_limit")
    assert first.endswith("(from the adapter game.py, line 6)")
    assert third == f"{Path('pack/b.json')}, level 1: the adapter game.py, line 7: KeyError: 'id'"
    assert (result.status, second, fourth) == (2, "", "")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def read(path:\n", "game.py, line 1: SyntaxError"),
        ("\nimport no_such_module", "game.py, line 2: ModuleNotFoundError"),
        ("read = 3", "has no function read(path)"),
        ("def read(): pass", "TypeError: read() takes 0"),
        ("def read(path): raise SystemExit(0)", "line 1: SystemExit"),
        ("def read(path): pass", "found no level"),
        ("def read(path): yield [1]", "read() gave [1], not a Level"),
        ("def read(path): yield {'rules': 'line', 'colours': 4}", "did you mean 'colors'"),
    ],
)
def test_a_broken_adapter(cli, code, message):
    Path("game.py").write_text(code)
    result = cli("check pack/a.json --format game.py")
    assert result.status == 2
    assert message in result.err


def test_printing_stays_out_of_the_results(cli):
    Path("game.py").write_text(READ.replace("        yield", "        print(1); yield"))
    result = cli("check pack --format game.py --json")
    assert (len(result.objects), result.err) == (2, "1\n1\n")


@pytest.mark.parametrize(
    ("out", "saved"),
    [("pack/a.json",) * 2, ("pack", "pack/a.json"), ("new", "new/a.json"), ("b.json",) * 2],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be"])
def test_tuning_changes_only_the_tuned_values(cli, out, saved, encoding):
    Path("pack/a.json").write_bytes((PACK % (50, 60)).encode(encoding))
    result = cli(f"{TUNE} pack/a.json --out {out}")
    assert result.status == 0
    assert max(limits(result)) < 50
    assert Path(saved).read_bytes() == (PACK % limits(result)).encode(encoding)
    assert [level.move_limit for level in tilelab.load_all("pack", format="game.py")] == (
        list(limits(result)) if "pack" in out else [50, 60]
    )


def test_a_suffix_that_the_game_lacks_saves_tilelabs_own(cli):
    Path("game.py").write_text(READ)
    result = cli(f"{TUNE} pack --out tuned.jsonl")
    assert tuple(level.move_limit for level in tilelab.load_all("tuned.jsonl")) == limits(result)


@pytest.mark.parametrize(
    ("write", "more", "message", "worked"),
    [
        ("", "", "has no function write", False),
        (WRITE, "--vary score", "level 1 reads back with other values of goals", True),
        (WRITE.replace("indent=4", "sort_keys=True"), "", "change other parts of the file", True),
        ("def write(path, levels): path.write_text('')", "", "must return the file's new", True),
        ("def write(path, levels): return '{}'", "", "does not read back", True),
        ("def write(path, levels): return 1 / 0", "", "ZeroDivisionError", True),
        (f"def write(path, levels): return {stage()!r}", "", "given 2 levels, and wrote 1", True),
    ],
)
def test_a_refusal_loses_nothing(cli, write, more, message, worked):
    Path("game.py").write_text(READ + write)
    result = cli(f"{TUNE} pack --out pack {more}")
    assert (result.status, bool(result.out)) == (2, worked)
    assert message in result.err
    assert os.listdir("pack") == ["a.json"]  # noqa: PTH208
    assert Path("pack/a.json").read_bytes() == (PACK % (50, 60)).encode()


def test_what_cannot_be_saved_is_refused_before_the_work(cli):
    Path("a.json").write_text(stage())
    Path("bad.json").write_bytes((PACK % (0, 60)).encode())
    for more, message in [
        ("pack a.json --out new", "would both be saved as"),
        ("pack a.json --out all.json", "saved in a folder"),
        ("bad.json --out new", "mend that level first"),
    ]:
        result = cli(f"{TUNE} {more}")
        assert (result.status, result.out) == (2, "")
        assert message in result.err


def test_a_record_never_replaces_the_games_file(cli):
    Path("one.json").write_text(stage(3))
    solve = "solve one.json --format game.py --nodes 50 --out"
    assert "the game's own file" in cli(f"{solve} one.json").err
    assert Path("one.json").read_text() == stage(3)
    assert cli(f"{solve} line.json").status == 0
    assert tilelab.load("line.json").move_limit == 3


def test_it_finds_its_neighbours_when_it_writes(cli):
    Path("shared.txt").write_text("4")
    reach = 'int((path.parent.parent / "shared.txt").read_text())'
    Path("game.py").write_text(READ.replace('"colors": 4', f'"colors": {reach}') + WRITE)
    first, second = tilelab.load_all("pack/a.json", format="game.py")
    tilelab.save([first, second.replace(move_limit=7)], "pack/a.json", format="game.py")
    assert Path("pack/a.json").read_bytes() == (PACK % (50, 7)).encode()
    assert Path("shared.txt").read_text() == "4"


def test_a_new_file_from_an_adapter_that_needs_no_model(cli):
    Path("rows.py").write_text(
        "import tilelab\n"
        "def read(path):\n"
        "    return tilelab.Level(path.read_text().split('/'), rules='link', colors=2)\n"
        "def write(path, levels):\n"
        "    return '/'.join(''.join(row) for row in levels[0].board)\n"
    )
    line = "new --rules link --size 2x4 --colors 2 --format rows.py --json --out"
    [dealt] = cli(f"{line} one.lvl").objects
    assert Path("one.lvl").read_text() == "/".join(map("".join, dealt["board"]))


@pytest.mark.parametrize("to", ["toml", "json", "tmx"])
def test_converting_there_and_back(cli, to):
    assert cli(f"convert pack --format game.py --to {to} --out ours").status == 0
    second = Path(f"ours/a-2.{to}")
    tilelab.save(tilelab.load(second).replace(move_limit=7), second)
    assert "holds 2 levels, and 1" in cli(f"convert {second} --format game.py --out pack").err
    assert "is not known" in cli("convert ours --format game.py --out empty").err
    assert cli("convert ours --format game.py --out pack").status == 0
    assert Path("pack/a.json").read_bytes() == (PACK % (50, 7)).encode()
    tilelab.save(tilelab.load(second).replace(colors=5), second)
    with pytest.raises(tilelab.LevelError, match="level 2 reads back with other values of colors"):
        tilelab.convert("ours", "pack", format="game.py")
    assert Path("pack/a.json").read_bytes() == (PACK % (50, 7)).encode()


def test_new_levels_that_it_cannot_save_are_kept(cli):
    Path("one.json").write_text(stage())
    result = cli("new one.json --format game.py --count 2 --json --out new")
    assert result.status == 2
    assert "other values of board" in result.err
    assert [level.to_dict() for level in tilelab.load_all("new/unsaved.jsonl")] == result.objects


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"level_number": 1, "grid": ["r"], "move_count": 5}'),
        ("a.json", '[{"map": [[1]], "type": 1}]'),
        ("a.json", '{"stages": []}'),
        ("a.asset", "%YAML 1.1\n--- !u!114 &1\nMonoBehaviour:\n  width: 8\n"),
        ("a.yaml", "width: 8\nheight: 8\nmoves: 20\ngoals:\n  - red: 5\n"),
        ("a.xml", '<level moves="5">\n<row>1 2</row>\n</level>'),
        ("a.tres", '[gd_resource type="Resource" format=3]\n[resource]\nmoves = 5\n'),
        ("a.toml", "turns = 5\nwidth = 8\n"),
    ],
)
@pytest.mark.parametrize("rules", ["", "--rules line"])
def test_a_games_file_points_to_adapters(cli, name, text, rules):
    Path(name).write_text(text)
    assert "write an adapter and give it as --format" in cli(f"check {name} {rules}").err


@pytest.mark.parametrize(
    "level",
    [{"rule": "line", "sise": [6, 6]}, {"rules": "line", "colours": 4, "foo": 1, "baz": 2}],
)
def test_a_typo_keeps_its_suggestion(cli, level):
    error = cli("check -", [level]).err
    assert "did you mean" in error
    assert "adapter" not in error
