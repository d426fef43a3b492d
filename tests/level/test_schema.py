import json
import runpy
import tomllib
from dataclasses import MISSING, fields
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import pytest
from jsonschema import Draft202012Validator

from tests.cases import LEVEL_FILES, cases
from tests.formats.fuzzing import SAMPLES
from tilelab import Level, LevelError, load, save
from tilelab._formats import bundled
from tilelab._formats.reading import parse
from tilelab._level.goals import Goals, Ingredients
from tilelab._level.model import KEYS
from tilelab._level.options import OPTION_MODELS, PRESETS

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "docs" / "level.schema.json").read_text("utf-8"))
VALIDATOR = Draft202012Validator(SCHEMA)
TABLES = {"options": OPTION_MODELS.values(), "goals": [Goals], "ingredients": [Ingredients]}


def keys_of(table):
    return SCHEMA["properties"][table]["properties"]


def is_level(keys):
    try:
        Level(**keys)
    except LevelError:
        return False
    return True


def test_the_schema_is_valid_and_describes_every_key():
    Draft202012Validator.check_schema(SCHEMA)
    for keys in SCHEMA["properties"], *map(keys_of, TABLES):
        assert all(key["description"] for key in keys.values())


def test_the_schema_is_what_the_declared_keys_give():
    generated = runpy.run_path(str(ROOT / "tools" / "level_schema.py"))["level_schema"]()
    assert generated == SCHEMA, "run python tools/level_schema.py"


def test_the_bundled_levels_fit():
    for name in bundled.names():
        VALIDATOR.validate(tomllib.loads(bundled.path(name).read_text("utf-8")))


@pytest.mark.parametrize("file", LEVEL_FILES)
def test_the_vectors_fit(file):
    for _, case in cases(file):
        VALIDATOR.validate(case["level"])


@pytest.mark.parametrize("reader", ["level", "record", "id"])
def test_what_is_saved_fits(reader, tmp_path):
    for text in SAMPLES[reader]():
        for suffix, loads in ("toml", tomllib.loads), ("json", json.loads), ("jsonl", json.loads):
            save(next(parse(text)).level, path := tmp_path / f"a.{suffix}")
            VALIDATOR.validate(loads(path.read_text("utf-8")))


def test_a_level_may_name_its_schema(tmp_path):
    keys = {"$schema": "level.schema.json", "rules": "link", "board": "1 1"}
    VALIDATOR.validate(keys)
    (tmp_path / "a.json").write_text(json.dumps(keys))
    (tmp_path / "a.toml").write_text('#:schema level.schema.json\nrules = "link"\nboard = "1 1"')
    assert load(tmp_path / "a.json") == load(tmp_path / "a.toml") == Level("11", rules="link")


@pytest.mark.parametrize(
    "mistake",
    [
        {"move_limt": 5},
        {"gravity": "down"},
        {"rules": "clasic"},
        {"rules": None},
        {"size": None},
        {"size": [8]},
        {"version": 3},
        {"name": 3},
        {"options": {"chain": "deep"}},
        {"options": {"slide": "no"}},
        {"goals": {"jely": "all"}},
        {"goals": {"colors": [1, 20]}},
        {"ingredients": {"min_gap": 1}},
        {"colors": ["a", "a"]},
        {"weights": [1, 1, 1, 1, -1]},
        {"board": [1, 2]},
        {"board": [[1, True]]},
        {"jelly": [[0, 10]]},
        {"exits": [[0, 2]]},
        {"rules": "link", "moves": [[0, 1]]},
        {"moves": ["shuffle"]},
        {"rules": "samegame", "moves": [[[0, 0], [0, 1]]]},
        {"meta": "mine"},
    ],
    ids=str,
)
def test_the_schema_and_the_reader_both_refuse(mistake):
    keys = {"rules": "line", "size": [1, 2]}
    assert VALIDATOR.is_valid(keys)
    keys = {key: value for key, value in (keys | mistake).items() if value is not None}
    assert not VALIDATOR.is_valid(keys)
    assert not is_level(keys)


def test_keys_words_and_defaults_are_those_of_the_code():
    assert list(SCHEMA["properties"]) == ["$schema", "extends", *KEYS]
    assert SCHEMA["properties"]["rules"]["enum"] == list(PRESETS)
    by_preset = {key for preset in PRESETS.values() for key in preset.options}
    for table, models in TABLES.items():
        assert list(keys_of(table)) == [key.name for model in models for key in fields(model)]
        for model in models:
            for key in fields(model):
                described, hint = keys_of(table)[key.name], get_type_hints(model)[key.name]
                if get_origin(hint) is Literal:
                    assert described["enum"] == list(get_args(hint))
                has_none = key.name in by_preset or key.default in (MISSING, None, ())
                assert described.get("default") == (None if has_none else key.default)


def telling_values(described):
    """Each word that a key takes, and the numbers on both sides of each of its bounds."""
    for choice in described.get("anyOf", [described]):
        yield from choice.get("enum", [choice["const"]] if "const" in choice else [])
        if choice.get("type") == "boolean":
            yield from (True, False)
        if choice.get("type") == "integer":
            low, high = choice["minimum"], choice["maximum"]
            yield from (low - 1, low, high, high + 1)


@pytest.mark.parametrize("rules", ["line", "popstar", "link"])
def test_bounds_and_families_are_those_of_the_code(rules):
    changes = [
        *({key: v} for key, about in SCHEMA["properties"].items() for v in telling_values(about)),
        *({"size": [1, side]} for side in (0, 32, 33, 1000, 1001)),
        *({"colors": count} for count in (9, 10)),
        *({key: [[1, 0]]} for key in ("jelly", "locks", "spawners", "exits", "board")),
        {"refill": [1]},
    ]
    for table in TABLES:
        needed = {"total": 1} if table == "ingredients" else {}
        for key, about in keys_of(table).items():
            changes += ({table: needed | {key: value}} for value in telling_values(about))
    for change in changes:
        keys = {"rules": rules, "size": [1, 2]} | change
        if rules == "line" and change in (
            {"options": {"min_match": 2}},
            {"options": {"move": "tap"}},
        ):
            keys["rules"] = "collapse"  # which options go together is beyond the schema
        assert VALIDATOR.is_valid(keys) == is_level(keys), keys
