import io
import json
import tomllib

import pytest

import tilelab
from tilelab import Level, LevelError
from tilelab._formats.reading import parse
from tilelab._formats.rewriting import rewrite

GAME = """rules = "modern"
size = [9, 9]
move_limit = 20
options = { tile_points = 60, bomb_radius = 1 }

[pieces]
jar = { layers = 2 }
moss = { kind = "floor" }
"""
LEVEL = """extends = "game.toml"  # the studio's rules
options = { bomb_radius = 3 }
board = ["? ? ?", "? jar ?", "? ? ?"]
pieces = { jar = { falls = true } }
"""
WHOLE = Level(
    ["? ? ?", "? jar ?", "? ? ?"],
    rules="modern",
    move_limit=20,
    options={"tile_points": 60, "bomb_radius": 3},
    pieces={"jar": {"falls": True}, "moss": {"kind": "floor"}},
)


@pytest.fixture
def pack(tmp_path):
    (tmp_path / "game.toml").write_text(GAME)
    (tmp_path / "one.toml").write_text(LEVEL)
    return tmp_path


def test_a_level_takes_what_it_lacks_and_merges_options_and_pieces(pack):
    assert tilelab.load(pack / "one.toml") == WHOLE


def test_each_path_starts_from_the_file_that_names_it(pack):
    (pack / "world").mkdir()
    (pack / "world" / "base.json").write_text('{"extends": "../one.toml", "seed": 4}')
    lines = [{"extends": "world/base.json", "name": name} for name in "ab"]
    (pack / "all.jsonl").write_text("\n".join(map(json.dumps, lines)))
    levels = list(tilelab.load_all(pack / "all.jsonl"))
    assert levels == [WHOLE.replace(seed=4, name=name) for name in "ab"]


def test_a_folder_passes_over_only_the_boardless_files_that_are_extended(pack):
    (pack / "game.toml").write_text(GAME.replace("size = [9, 9]\n", ""))
    assert list(tilelab.load_all(pack)) == [WHOLE]
    (pack / "half.toml").write_text('rules = "line"')
    with pytest.raises(LevelError, match=r"half\.toml.*needs a board"):
        list(tilelab.load_all(pack))


@pytest.mark.parametrize(
    ("game", "said"),
    [
        (None, r"one\.toml, line 1: extends: .*game\.toml: no such file"),
        ('extends = "one.toml"', "in a loop"),
        ("rules = ", r"game\.toml: .*line 1"),
        (GAME.replace("60", "-1"), r"one\.toml, line 1: .*game\.toml, line 4: options\.tile_p"),
    ],
)
def test_a_fault_names_the_file_that_has_it(pack, game, said):
    (pack / "game.toml").unlink()
    if game:
        (pack / "game.toml").write_text(game)
    with pytest.raises(LevelError, match=said):
        tilelab.load(pack / "one.toml")


def test_text_that_is_no_file_follows_no_path(pack, monkeypatch):
    monkeypatch.chdir(pack)
    assert "only a level that is loaded from a file" in next(parse(LEVEL, name="one.toml")).error
    for load in lambda: tilelab.load(io.StringIO(LEVEL)), lambda: Level(**tomllib.loads(LEVEL)):
        with pytest.raises(LevelError, match="only a level that is loaded from a file"):
            load()


def test_a_change_in_place_keeps_extends_and_a_copy_stands_alone(pack):
    tuned = WHOLE.replace(move_limit=12)
    assert rewrite(LEVEL, tuned, pack) == LEVEL + "move_limit = 12\n"
    assert Level(**tomllib.loads(rewrite(LEVEL, tuned))) == tuned
    unlimited = WHOLE.replace(move_limit=None)  # which no file that extends this game can say
    assert Level(**tomllib.loads(rewrite(LEVEL, unlimited, pack))) == unlimited
