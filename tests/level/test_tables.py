"""A new row of PIECES or SPECIALS is enough for a level to read, save and describe it."""

import subprocess
import sys
from pathlib import Path

import tilelab

SCRIPT = """
import importlib.util, pickle, sys
from dataclasses import fields

def load_alone(name):
    path = f"{sys.argv[1]}/{name}.py"
    spec = importlib.util.spec_from_file_location(f"tilelab._level.{name}", path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module

pieces, specials = load_alone("pieces"), load_alone("specials")
pieces.PIECES += (
    pieces.Piece("moss", "floor", "moss", "moss", max_layers=2),
    pieces.Piece("ice", "cover", "ice", "ice", max_layers=12),
    pieces.Piece("barrel", "block", "o{}", "barrels", max_layers=3, falls=True),
)
specials.SPECIALS += (specials.Special("f", "fish", "{}f", "fish", specials.Blast("fish"), 9),)
specials.SPECIALS_OF[1] = specials.SPECIALS
specials.SPECIALS_OF[2] += specials.SPECIALS[-1:]

import pytest
from tilelab import Level, LevelError
from tilelab._formats.reading import parse
from tilelab._formats.writing import dumps
from tilelab._level.keys import LEVEL_KEYS
from tilelab._level.model import resolved

goals = {"moss": "all", "ice": 1, "barrels": 2, "fish": 1}
level = Level("o2 2f", rules="classic", moss="1 2", ice="0 12", refill="o1 1f", goals=goals)
assert resolved(level).placed("cover")[0, 1].layers == 12
assert resolved(level).read("2f").special.title == "fish"
assert level.to_dict()["goals"] == goals and level.moss == ((1, 2),)
assert next(parse(dumps(level))).level == pickle.loads(pickle.dumps(level)) == level
assert [key.name for key in fields(level.goals)][12:] == ["pieces", *goals]
assert goals.keys() < LEVEL_KEYS["goals"].type.schema["properties"].keys()
assert "'o1' to 'o3': barrel" in LEVEL_KEYS["board"].about
for change, problem in [
    ({"moss": "3 0"}, "from 0 to 2"),
    ({"board": "o4 1"}, "a barrel has 1 to 3 layers"),
    ({"ice": "1 0"}, "can be covered, not 'o2'"),
    ({"jelly": "0 1"}, "a cell has one floor, and this one has jelly"),
]:
    with pytest.raises(LevelError, match=problem):
        level.replace(**change)
with pytest.raises(LevelError, match="moss: only swap levels"):
    Level("1 1", rules="link", moss="1 1")
"""


def test_new_rows_need_no_other_edit():
    tables = Path(tilelab.__file__).parent / "_level"
    subprocess.run([sys.executable, "-c", SCRIPT, str(tables)], check=True)
