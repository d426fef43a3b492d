"""The adapters in examples/, on small files in their games' formats."""

import json
import shutil
from pathlib import Path

import pytest

import tilelab

ADAPTERS = Path(__file__).parents[2] / "examples" / "adapters"
BLAST = """{
    "level_number": 7, "grid_width": 3, "grid_height": 3,
    "move_count": 9,
    "grid": ["bo", "s", "v",   "r", "r", "t",   "rand", "g", "rand"]
}"""
UNITY = """%YAML 1.1
--- !u!114 &1
MonoBehaviour:
  m_Name: Pond
  width: 4
  height: 3
  colorCount: 4
  movesLimit: 9
  objectives:
  - type: 1
    colorIndex: 2
    amount: 15
  - type: 5
    colorIndex: 0
    amount: 2
  jellyRows: 1
  jellyLayers: 2
  lockCells:
  - {x: 3, y: 2}
  frostingCells:
  - {x: 1, y: 0, z: 2}
  swirlCells:
  - {x: 0, y: 2}
  eggCells: []
  bombCount: 1
  bombTimerMoves: 7
"""
LINK = """[
{"index": 0, "type": 1, "totalTime": 19, "iconTypes": 2, "shiftDir": 3, "shiftEdge": 2,
 "map": [[0,0,0,0,0], [0,1,0,1,0], [0,1,0,1,0], [0,0,0,0,0]]},
{"index": 1, "type": 2, "targetScore": 500, "iconTypes": 1,
 "map": [[0,0,0,0], [0,1,1,0], [0,0,0,0]]}
]"""


def load(adapter, text):
    Path("level.dat").write_bytes(text.encode())
    return list(tilelab.load_all("level.dat", format=ADAPTERS / adapter))


def rows(grid):
    return [" ".join(map(str, row)) for row in grid]


def test_blast(cli):
    [level] = load("blast.py", BLAST)
    assert rows(level.board) == ["? g ?", "r r *b", "box:1 stone:1 vase:2"]
    assert level.to_dict()["goals"] == {"pieces": dict.fromkeys(["box", "stone", "vase"], "all")}
    tilelab.save(level, "new.dat", format=ADAPTERS / "blast.py")
    assert json.loads(Path("new.dat").read_text()) == json.loads(BLAST) | {"level_number": 1}


def test_unity(cli):
    [level] = load("unity_match3.py", UNITY)
    assert rows(level.board) == ["swirl ? ? ?", "? ? ? ?", "? x2 ? ?"]
    assert rows(level.locks) == ["0 0 0 1", "0 0 0 0", "0 0 0 0"]
    assert rows(level.jelly) == ["0 0 0 0", "0 0 0 0", "2 2 2 2"]
    assert level.to_dict()["goals"] == {"colors": {"3": 15}, "crates": 2}
    assert level.to_dict()["spawns"][0]["timer"] == 7


def test_a_time_limit_becomes_moves_at_a_stated_pace(cli):
    timed, scored = load("kaka_link.py", LINK)
    assert (rows(timed.board), timed.options["gravity"]) == (["? . ?", "? . ?"], "down")
    assert (timed.move_limit, scored.move_limit) == (9, None)
    assert "19 seconds is counted as 2 for each pair" in timed.meta["approximations"][0]


@pytest.mark.parametrize(
    ("adapter", "text", "change", "old", "new"),
    [
        ("blast.py", BLAST, {"move_limit": 12}, ": 9", ": 12"),
        ("unity_match3.py", UNITY, {"move_limit": 12}, ": 9", ": 12"),
        ("unity_match3.py", UNITY, {"colors": 5}, "Count: 4", "Count: 5"),
        ("unity_match3.py", UNITY, {"goals": {"colors": {"3": 8}, "crates": 2}}, ": 15", ": 8"),
        ("kaka_link.py", LINK, {"move_limit": 12}, ": 19", ": 24"),
        ("kaka_link.py", LINK, {"colors": 1}, 'Types": 2', 'Types": 1'),
    ],
    ids=lambda value: "file" if "\n" in value else None,
)
def test_only_the_changed_value_is_written(cli, adapter, text, change, old, new):
    text = "\ufeff" + text.replace("\n", "\r\n")
    first, *others = load(adapter, text)
    tilelab.save([first.replace(**change), *others], "level.dat", format=ADAPTERS / adapter)
    assert Path("level.dat").read_bytes() == text.replace(old, new).encode()


def test_generated_levels_are_saved_for_the_game(cli):
    grid = ["bo"] * 6 + ["rand"] * 30
    level = {"level_number": 1, "grid_width": 6, "grid_height": 6, "move_count": 9, "grid": grid}
    Path("one.json").write_text(json.dumps(level))
    shutil.copy(ADAPTERS / "blast.py", "blast.py")
    line = "generate one.json --format blast.py --count 1 --win-rate 0.6 --games 50 --keep-outline"
    [made] = cli(f"{line} --jobs 1 --seed 1 --json --out new").objects
    saved = json.loads(Path("new/one.json").read_text())
    assert saved["move_count"] == made["level"]["move_limit"]
    cells = [cell for row in reversed(made["level"]["board"]) for cell in row]
    assert saved["grid"] == ["rand" if cell == "?" else "bo" for cell in cells] != grid
