"""A full disk, a closed pipe and Ctrl-C lose no file, and --out loses nothing of what it read."""

import os
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

import tilelab
from tilelab._cli import batch, interrupt, output
from tilelab._cli.commands import play

resource = pytest.importorskip("resource", reason="needs POSIX limits and pipes")

LEVEL = """\
# Agreed on Monday.
rules = "line"
size = [6, 6]   # it fits a phone
move_limit = 3

[goals]
score = 900  # one star
"""
WRITERS = {
    "new a.toml --json --out": "out.toml",
    "new a.toml --json --count 3 --out": "out.jsonl",
    "solve a.toml --nodes 100 --out": "out.toml",
    "solve a.toml a.toml --nodes 100 --jobs 2 --json --out": "out.jsonl",
    "play a.toml --bot random --seed 1 --out": "out.json",
    "replay a.toml --gif": "out.gif",
    "playtest a.toml --games 20 --csv": "out.csv",
    "playtest a.toml --games 20 --game 0 --save": "out.toml",
    "tune a.toml --games 20 --win-rate 0.5 --out": "out.toml",
    "tune a.toml a.toml --games 20 --win-rate 0.5 --out": "out.jsonl",
}


@pytest.fixture(autouse=True)
def level(cli):
    Path("a.toml").write_text(LEVEL)


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@contextmanager
def disk_with_room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def failing(name, how):
    """Make `sys.stdout` or `sys.stderr` a pipe that has lost its reader, or else unwritable."""
    reading, writing = os.pipe()
    os.close(reading if how == "pipe" else writing)
    stream = os.fdopen(writing if how == "pipe" else reading, "w")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, name, stream)
        yield
    stream.close()  # fails if Python's own last flush would


@pytest.mark.parametrize(("line", "name"), WRITERS.items())
def test_a_full_disk_leaves_the_old_file(cli, line, name):
    assert cli(f"{line} {name}").status == 0
    Path(name).write_text("old")
    before = files()
    with disk_with_room_for(50):
        result = cli(f"{line} {name}")
    assert (result.status, files()) == (2, before)
    assert result.err.splitlines()[-1].startswith(f"error: {name}: ")
    assert result.out or "--gif" in line


def test_a_full_disk_leaves_whole_lines_of_results(cli):
    line = "playtest a.toml 09-crates --games 20 --json --out r.jsonl"
    cli(line)
    first = Path("r.jsonl").read_text().splitlines(keepends=True)[0]
    Path("r.jsonl").write_text(first)
    with disk_with_room_for(len(first) + 50):
        result = cli(line)
    assert result.status == 2 and "error: r.jsonl: " in result.err
    assert Path("r.jsonl").read_text() == first


@pytest.mark.parametrize(("line", "name"), WRITERS.items())
def test_files_are_finished_after_a_closed_pipe(cli, line, name):
    with failing("stdout", "pipe"):
        result = cli(f"{line} {name}")
    assert result.status == 141 and "error" not in result.err
    whole = files()[name]
    cli(f"{line} {name}")
    assert whole.count(b"\n") == files()[name].count(b"\n")


@pytest.mark.parametrize("line", ["--help", "solve -h", "--version", "levels", "play a.toml"])
@pytest.mark.parametrize(("how", "status"), [("pipe", 141), ("unwritable", 2)])
def test_failing_output_is_a_failure(cli, line, how, status):
    with failing("stdout", how):
        result = cli(line)
    assert result.status == status and result.err.startswith("error: ") == (status == 2)


@pytest.mark.parametrize("how", ["pipe", "unwritable"])
def test_the_work_goes_on_without_messages(cli, how):
    with failing("stderr", how):
        result = cli("solve missing a.toml --nodes 100 --json --out r.jsonl")
    assert (result.status, len(result.objects)) == (2, 2) and tilelab.load("r.jsonl").moves


def test_an_interrupted_batch_is_saved_beside_an_earlier_one(cli, monkeypatch):
    line = "solve a.toml a.toml a.toml --nodes 100 --json --out r.jsonl"
    cli(line)
    whole = Path("r.jsonl").read_text()
    monkeypatch.setattr(interrupt, "requested", threading.Event())
    monkeypatch.setattr(batch, "emit", lambda data: (output.emit(data), interrupt.requested.set()))
    assert "Saved 1 level to r-2.jsonl" in cli(line).err
    assert Path("r.jsonl").read_text() == whole == Path("r-2.jsonl").read_text() * 3


def test_a_persons_game_is_on_disk_after_every_move(cli, monkeypatch):
    typed, saved = ["p", "p", "undo", "quit"], []

    def answer(_):
        with suppress(tilelab.LevelError):
            saved.append(len(tilelab.load("game.toml").moves))
        return typed.pop(0)

    monkeypatch.setattr(play, "input", answer, raising=False)
    cli("play a.toml --seed 1 --out game.toml")
    assert saved == [1, 2, 1]


@pytest.mark.parametrize(
    ("line", "typed", "name"),
    [
        ("solve a.toml --nodes 100 --out a.toml", "", "a.toml"),
        ("solve . --nodes 100 --out a.toml", "", "a.toml"),
        ("solve a.toml --nodes 100 --out b.toml", "", "b.toml"),
        ("play a.toml --bot greedy --out a.toml", "", "a.toml"),
        ("play a.toml", "p\nsave a.toml\n", "a.toml"),
    ],
)
def test_a_record_keeps_its_levels_comments(cli, line, typed, name):
    assert cli(line, typed).status == 0
    assert set(LEVEL.splitlines()) <= set(Path(name).read_text().splitlines())
    record = tilelab.load(name)
    assert record.moves and tilelab.replay(record).valid


@pytest.mark.parametrize("command", ["solve", "play --bot greedy", "play", "new"])
def test_out_never_replaces_the_moves_or_the_template_that_it_read(cli, command):
    cli("play a.toml --out a.toml", "p\n")
    before = files()
    assert (cli(f"{command} a.toml --out ./a.toml").status, files()) == (2, before)
    if command != "new":
        first = tilelab.load("a.toml").moves[0]
        assert cli(f"{command} a.toml --resume --out a.toml").status == 0
        assert tilelab.load("a.toml").moves[0] == first


def test_a_batch_never_replaces_a_file_of_the_folder_that_it_reads(cli):
    tilelab.save(tilelab.load("a.toml"), "b.jsonl")
    before = files()
    assert (cli("solve . --out b.jsonl").status, files()) == (2, before)


def test_a_link_and_a_files_mode_outlast_saving(cli):
    Path("a.toml").chmod(0o600)
    Path("link.toml").symlink_to("a.toml")
    cli("solve link.toml --nodes 100 --out link.toml")
    assert tilelab.load("a.toml").moves and Path("a.toml").stat().st_mode & 0o777 == 0o600
