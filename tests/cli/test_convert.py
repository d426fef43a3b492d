"""`tilelab convert`, `tilelab.convert`, and the other commands on Tiled maps."""

import json
import re
from pathlib import Path

import pytest

import tilelab
from tilelab import Level, LevelError
from tilelab._formats import bundled

SWAP = {"rules": "classic", "size": [6, 6], "colors": 4, "move_limit": 3, "goals": {"score": 3000}}
LINK = {"rules": "link", "board": ["1212"]}
ADAPTER = """
import json

def read(path):
    for limit in json.loads(path.read_text())["turns"]:
        yield {"rules": "classic", "size": [5, 5], "move_limit": limit}
"""


def write(name, *levels):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(json.dumps(level) + "\n" for level in levels))


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("to", ["tmx", "tmj"])
def test_every_bundled_level_makes_the_round_trip(cli, to):
    names = bundled.names()
    result = cli(f"convert {' '.join(names)} --out maps --to {to} --json")
    assert result.objects == [{"source": n, "file": str(Path(f"maps/{n}.{to}"))} for n in names]
    assert cli("convert maps --out back.jsonl") == (0, "", "Saved 54 levels to back.jsonl.\n")
    assert list(tilelab.load_all("back.jsonl")) == [tilelab.load(name) for name in sorted(names)]


@pytest.mark.parametrize("out", ["all.jsonl", "folder"])
def test_a_bad_level_stops_no_other_and_python_saves_none(cli, out):
    write("pack.jsonl", SWAP, {"rules": "link"}, LINK)
    with pytest.raises(LevelError, match=r"pack\.jsonl, line 2"):
        tilelab.convert("pack.jsonl", out)
    assert not Path(out).exists()
    result = cli(f"convert pack.jsonl --out {out} --json")
    assert result.status == 2
    assert [next(iter(line)) for line in result.objects] == ["source", "error", "source"]
    assert list(tilelab.load_all(out)) == [Level(**SWAP), Level(**LINK)]


def test_a_level_that_a_format_cannot_hold_is_an_error_in_its_place(cli):
    result = cli("convert - --out out --json", [LINK | {"meta": {"a": None}}, LINK])
    assert (result.status, "error" in result.objects[0]) == (2, True)
    assert list(tilelab.load_all("out")) == [Level(**LINK)]


def test_options_are_written_into_the_level(cli):
    Path("a.txt").write_text("0 0 9\n")
    assert cli("convert a.txt --rules link --empty 9 --seed 4 --out a.tmj").status == 0
    level = tilelab.load("a.tmj")
    assert (level.board, level.seed) == ((("0", "0", "."),), 4)
    assert tilelab.convert(["a.txt"], "b.toml", rules="link", empty=9) == [Path("b.toml")]
    assert tilelab.load("b.toml").replace(seed=4) == level


def test_a_games_own_files_are_read_and_never_replaced(cli):
    Path("game.py").write_text(ADAPTER)
    write("game/a.json", {"turns": [7, 8]})
    write("game/b.json", {"turns": [9]})
    before = files()
    for line in "game --out game --to json", "game/b.json --out game/b.json":
        assert cli(f"convert {line} --format game.py").status == 2
    with pytest.raises(LevelError, match="would replace"):
        tilelab.convert("game/b.json", "game/b.json", format="game.py")
    assert files() == before
    assert cli("convert game --format game.py --out maps --to tmx").status == 0
    limits = {path.name: tilelab.load(path).move_limit for path in Path("maps").glob("*.tmx")}
    assert limits == {"a-1.tmx": 7, "a-2.tmx": 8, "b.tmx": 9}
    [path] = tilelab.convert("game/b.json", "b.json", format="game.py")
    assert tilelab.load(path) == tilelab.load("maps/b.tmx")


@pytest.mark.parametrize(
    ("out", "to", "problem"),
    [
        ("a.tmx", None, "several levels are saved as .jsonl, or in a folder"),
        ("a.yaml", None, "a level is saved as"),
        ("a.jsonl", "tmx", "cannot be saved as tmx"),
        ("pack.jsonl", None, "is being read|would replace"),
        ("old", None, r"would replace .*pack-2\.toml"),
    ],
)
def test_what_is_refused_writes_nothing(cli, out, to, problem):
    write("pack.jsonl", SWAP, LINK)
    write("old/pack-2.toml", SWAP)
    before = files()
    result = cli(f"convert pack.jsonl --out {out}" + f" --to {to}" * bool(to))
    assert result.status == 2 and re.search(problem, result.err)
    with pytest.raises(LevelError, match=problem):
        tilelab.convert("pack.jsonl", out, to=to)
    assert files() == before


def test_the_same_command_can_be_run_again(cli):
    write("pack.jsonl", SWAP, LINK)
    first = cli("convert pack.jsonl --out maps --to tmx"), files()
    assert (cli("convert pack.jsonl --out maps --to tmx"), files()) == first


@pytest.mark.parametrize("suffix", ["tmx", "tmj"])
@pytest.mark.parametrize("out", ["maps", "tuned"])
def test_tuning_a_map_changes_only_the_tuned_value(cli, suffix, out):
    Path("maps").mkdir()
    tilelab.save(Level(**SWAP), path := Path(f"maps/a.{suffix}"))
    path.write_text(before := path.read_text().replace("right-down", "left-up"))
    result = cli(f"tune maps --win-rate 0.9 --games 50 --jobs 1 --out {out} --json")
    limit = result.objects[0]["level"]["move_limit"]
    wanted = re.sub(r"(move_limit\D*)3", rf"\g<1>{limit}", before)
    if out == "tuned":
        wanted = wanted.replace("tilelab-", "../maps/tilelab-")
    assert limit != 3 and Path(out, path.name).read_text() == wanted


def test_a_record_is_saved_as_a_map(cli):
    tilelab.save(Level("1 1 2 2", rules="link"), "a.tmx")
    assert cli("solve a.tmx --out won.tmx").status == 0
    assert cli("replay won.tmx --json").objects[0]["outcome"] == "won"
