"""Exported engines play as Python does, and refuse what is wrong. One file, to export only once."""

import ctypes
import json
import os
import shutil
import subprocess
from ctypes import byref
from pathlib import Path

import pytest

import tilelab
from tests.export import comparing, library
from tests.export.library import Game, Move, Status, memory, packed

#: They lead the pack, so a test can name them.
NAMED = {
    "pond.toml": tilelab.load("29-workshop").replace(name='Pond "é" 池 100%', seed=2**63 - 1),
    "endless.toml": tilelab.Level(rules="classic", size=(9, 9), name="Twin"),
    "small.toml": tilelab.Level(["1 2 1 2", "3 3 4 4"], rules="link", name="Twin"),
    "blank.toml": tilelab.Level(rules="line", size=(5, 5), colors=1),
    "shuffled.toml": tilelab.load("link-gravity").replace(options={"shuffles": 2}),
    "same.toml": tilelab.Level(rules="samegame", size=(8, 8), colors=3),
}
POND, ENDLESS, SMALL, BLANK = range(4)


@pytest.fixture(scope="module")
def sample():
    """Larger boards would need all the kernels again."""
    small = (one for one in comparing.cases(25) if one.family == "link" or max(one.shape) <= 16)
    rows = ["jelly . . . .", *[". . . . ."] * 4]
    namesake = {"pieces": {"jelly": {"kind": "floor"}}, "floors": rows}
    jelly = ["0 0 0 0 0"] * 4 + ["1 1 2 1 1"]
    return [*small, tilelab.Level(rules="modern", size=(5, 5), jelly=jelly, **namesake)]


@pytest.fixture(scope="module")
def exported(sample, tmp_path_factory):
    """A folder for each target. The sample comes after the levels of `NAMED`."""
    if not (os.environ.get("CI") or shutil.which("node")):
        pytest.skip("this needs Node")
    levels = NAMED | {f"case {number}": level for number, level in enumerate(sample)}
    folders = {target: tmp_path_factory.mktemp(target) for target in ("js", "c")}
    for target, folder in folders.items():
        tilelab.export(levels, folder, target=target)
    return folders


@pytest.fixture(scope="module")
def scripts(sample):
    return [comparing.script_of(level, n % 10 == 0) for n, level in enumerate(sample)]


@pytest.fixture(scope="module")
def c(exported):
    return library.load(exported["c"])


@pytest.mark.parametrize("target", comparing.RUNNERS)
def test_a_sample_of_the_vectors_and_records_plays_as_in_python(exported, sample, scripts, target):
    assert {(level.family, level.version) for level in sample} >= {("swap", 2), ("tap", 1)}
    comparing.check(target, exported[target], sample, scripts, first=len(NAMED))


def test_the_javascript_api(exported):
    variables = os.environ | {"ENGINE": str(exported["js"])}
    script = Path(__file__).with_name("api.test.mjs")
    ended = subprocess.run(["node", script], env=variables, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr


def test_a_bad_handle_gives_an_error_code(c):
    game, move = Game(c, SMALL, 0, 4), byref(Move())
    moved = type(game.handle).from_buffer_copy(game.handle)
    for handle in None, memory(4096), (ctypes.c_int64 * 512)(), moved, byref(game.handle, 1):
        errors = [
            c.tl_play(handle, move, None),
            c.tl_undo(handle),
            c.tl_hint(handle, 0, move),
            c.tl_get_status(handle, byref(Status())),
            c.tl_events(handle, 0, None, byref(ctypes.c_size_t())),
            c.tl_record(handle, None, 0),
            c.tl_copy(moved, len(moved) * 8, handle),
            *(call(handle, None, 0) for call in (c.tl_legal_moves, c.tl_get_board, c.tl_get_goals)),
        ]
        assert set(errors) == {library.BAD_GAME}


def test_bad_arguments_give_error_codes(c):
    game = Game(c, SMALL, 0, 4)
    size, before = c.tl_game_size(SMALL, 0), game.position()
    assert c.tl_game_size(-1, 0) == c.tl_start(memory(size), size, 10**6, 0) == library.BAD_LEVEL
    assert (c.tl_find_level(b"Twin"), c.tl_find_level(b"small")) == (library.BAD_LEVEL, SMALL)
    assert c.tl_start(memory(size), size - 1, SMALL, 0) == library.TOO_SMALL
    assert c.tl_undo(game.handle) == library.NO_TURN
    errors = [
        c.tl_start(None, size, SMALL, 0),
        c.tl_start(memory(size), size, SMALL, 2**63),
        c.tl_play(game.handle, None, None),
        c.tl_play(game.handle, byref(Move(7)), None),
        c.tl_legal_moves(game.handle, None, 5),
        c.tl_hint(game.handle, 9, byref(Move())),
    ]
    assert set(errors) == {library.BAD_ARGUMENT}
    for move in [[0, 0], [-1, 0]], [[1, 0], [1, 2**31 - 1]], [[0, 0], [0, 1]], [0, 0], "shuffle":
        assert c.tl_play(game.handle, byref(packed(move)), None) == library.ILLEGAL_MOVE
    assert game.position() == before
    size = c.tl_game_size(BLANK, 0)
    assert b"cannot be dealt" in c.tl_error_text(c.tl_start(memory(size), size, BLANK, 0))


def test_a_full_game_moves_to_larger_memory_and_its_copy_is_independent(c):
    game = Game(c, ENDLESS, 5, 9, turns=16)
    for _ in range(16):
        game.play(game.hint("greedy"))
    move, full = game.hint("greedy"), game.position()
    assert c.tl_play(game.handle, byref(packed(move)), None) == library.TOO_SMALL
    larger = Game(c, SMALL, 0, 9)
    larger.handle = memory(size := c.tl_game_size(ENDLESS, 17))
    assert c.tl_copy(larger.handle, size, game.handle) == 0
    assert larger.play(move) and game.position() == full
    ctypes.memset(game.handle, 0, len(game.handle) * 8)
    replayed = tilelab.replay(tilelab.Level(**larger.record())).game
    assert (len(replayed.turns), replayed.board) == (17, larger.position()["board"])
    assert larger.events(3) == [event.to_dict() for event in replayed.turns[3].events]


def test_text_is_cut_to_its_buffer(c):
    game = Game(c, POND, 1, 9)
    buffer = ctypes.create_string_buffer(b"x" * 20)
    assert c.tl_claim(game.handle, buffer, 10) == len(json.dumps(game.claim(), separators=",:"))
    assert buffer.raw == b'{"score":\0' + b"x" * 10 + b"\0"


def test_only_the_levels_kernels_go_in_and_an_export_repeats(exported, cli):
    for folder in "one", "two":
        [result] = cli(f"export 09-crates --target js --out {folder} --json").objects
        assert result["levels"] == 1 and all(map(os.path.isfile, result["files"]))
    for path in Path("one").iterdir():
        assert path.read_bytes() == Path("two", path.name).read_bytes()
    whole = (exported["js"] / "tilelab.wasm").stat().st_size
    assert Path("one/tilelab.wasm").stat().st_size < whole / 2


def test_an_export_that_fails_writes_nothing(cli):
    Path("bad.toml").write_text('rules = "line"\nboard = "1 1 1"')
    result = cli("export 09-crates bad.toml --target js --out engine")
    assert result.status == 2 and "bad.toml" in result.err and not Path("engine").exists()
    Path("package.json").write_text("{}")
    assert "a folder of its own" in cli("export 09-crates --target js --out .").err
    assert Path("package.json").read_text() == "{}"
    assert cli("export 09-crates --target js --platform linux-arm64 --out engine").status == 2
