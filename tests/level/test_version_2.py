import json
import pickle
import tomllib
from pathlib import Path

import pytest

from tests.cases import cases
from tilelab import Level, LevelError
from tilelab._formats.writing import dumps
from tilelab._level.model import resolved

ROW = ["1 2 3"]


@pytest.mark.parametrize("name", ["board", "collapse", "mixed", "pieces", "specials"])
def test_a_level_survives_every_way_of_storing_it(name):
    for label, case in list(cases(f"swap2_{name}"))[::4]:
        level = Level(**case["level"])
        assert Level(**tomllib.loads(dumps(level))) == level, label
        assert Level(**json.loads(dumps(level, "json"))) == level, label
        copy = pickle.loads(pickle.dumps(level))
        assert (copy, hash(copy), copy.replace()) == (level, hash(level), level), label


def test_the_schema_accepts_the_new_keys():
    import jsonschema

    schema = json.loads((Path(__file__).parents[2] / "docs/level.schema.json").read_text("utf-8"))
    validator = jsonschema.validators.validator_for(schema)(schema)
    for name in "board", "collapse", "mixed", "pieces":
        for label, case in list(cases(f"swap2_{name}"))[::12]:
            assert validator.is_valid(case["level"] | {"extends": "game.toml"}), label
    assert validator.is_valid({"extends": "game.toml", "move_limit": 9})


@pytest.mark.parametrize(
    "keys",
    [
        {"rules": "modern"},
        {"options": {"tile_points": 10}},
        {"goals": {"propellers": 1}},
        {"carpet": ["1 0 0"]},
        {"version": 1, "start_specials": ["bomb"]},
    ],
)
def test_anything_new_makes_a_level_version_2(keys):
    assert Level(ROW, **{"rules": "line"} | keys).to_dict()["version"] == 2


def test_the_new_spellings_are_colors_in_version_1():
    old = Level(["3p jar:2 1"], rules="line")
    assert (old.version, resolved(old).palette) == (1, ("1", "3p", "jar:2"))
    assert resolved(Level(["3p 2 1"], rules="line", version=2)).palette == ("1", "2", "3")


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"board": ["1 jra:2 3"]}, r"board: cell \(0, 1\).*'jar'"),
        ({"goals": {"pieces": {"urn": 1}}}, r"goals\.pieces"),
        ({"pieces": {"jar": {"color": "R"}}}, r"pieces\.jar\.color"),
        ({"pieces": {"jar": {"kind": "ice", "falls": False}}}, r"pieces\.jar\.falls"),
        ({"colors": ["1", "jar"]}, "colors"),
        ({"spawns": [{"cell": "$", "total": 10_001}]}, "10,?000"),
        ({"spawns": [{"timer": 3}] * 33}, "32"),
        ({"options": {"tile_points": 10**6 + 1}}, "tile_points"),
        ({"flow": [">^<"]}, r"flow: cell \(0, 1\)"),
    ],
)
def test_a_refusal_names_its_place(keys, said):
    with pytest.raises(LevelError, match=said):
        Level(**{"rules": "modern", "board": ROW, "pieces": {"jar": {}}} | keys)
