"""What only a real process shows: its imports, signals, pipes and encodings."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import tilelab

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(Path(tilelab.__file__).parent.parent)}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


@contextmanager
def started(line, *python, **variables):
    command = [sys.executable, *python, "-m", "tilelab", *line.split()]
    with subprocess.Popen(command, env=ENVIRONMENT | variables, text=True, **PIPES) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("line", ["--help", "--version"])
def test_help_loads_nothing_heavy(line):
    with started(line, "-X", "importtime") as process:
        out, imports = process.communicate()
    assert process.returncode == 0 and "tilelab" in out
    loaded = {row.split("|")[-1].strip() for row in imports.splitlines()}
    assert "click" in loaded and not loaded & {"numba", "numpy", "pydantic", "PIL"}


@posix_only
def test_a_closed_pipe_ends_an_endless_stream_quietly():
    with started("new --rules line --count 1000000000 --json") as process:
        assert json.loads(process.stdout.readline())["rules"] == "line"
        process.stdout.close()
        assert process.wait(60) == 141
        assert "Error" not in process.stderr.read()


@posix_only
def test_compilation_is_announced_and_can_be_interrupted(tmp_path):
    with started("play --bot greedy", TILELAB_CACHE=str(tmp_path)) as process:
        assert "Compiling" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        _, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (130, "Interrupted.\n")


def test_two_first_runs_at_once_agree_and_leave_a_sound_cache(tmp_path):
    board = tmp_path / "board.txt"
    board.write_text("1 1 2")
    line, cache = f"moves {board} --rules link --json", {"TILELAB_CACHE": str(tmp_path / "cache")}
    with started(line, **cache) as first, started(line, **cache) as second:
        runs = [first.communicate(), second.communicate()]
    with started(line, **cache) as later:
        runs.append(later.communicate())
    assert [json.loads(out)["moves"] for out, _ in runs] == [[[[0, 0], [0, 1]]]] * 3
    assert any("Compiling" in err for _, err in runs[:2])
    assert "Compiling" not in runs[2][1]


@posix_only
def test_ctrl_c_gives_and_saves_the_best_line_so_far(tmp_path):
    level, best = tmp_path / "level.json", tmp_path / "best.json"
    tilelab.save(tilelab.Level(rules="samegame", size=(15, 15)), level)
    tilelab.solve(tilelab.load(level), nodes=100_000)  # fills the cache
    with started(f"solve {level} --time 600 --json --out {best}") as process:
        assert any("best score" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate(timeout=60)
    found = json.loads(out)
    assert (process.returncode, found["status"]) == (130, "best")
    assert tilelab.replay(tilelab.load(best)).game.score == found["score"]


@posix_only
def test_a_closed_pipe_does_not_wait_for_the_searches_on_other_threads(tmp_path):
    levels = tmp_path / "levels.jsonl"
    endless = {"rules": "samegame", "size": [15, 15]}
    levels.write_text("\n".join(map(json.dumps, [{**endless, "size": [2, 2]}, endless, endless])))
    with started(f"solve {levels} --time 600 --jobs 3 --json") as process:
        process.stdout.close()
        assert process.wait(300) == 141


@posix_only
def test_ctrl_c_in_a_write_that_will_not_end_leaves_no_draft(tmp_path):
    script = (
        "import signal, time; from tilelab._cli import interrupt; from tilelab import _files\n"
        "interrupt.install()\n"
        "with _files.atomic_writer('a.gif') as stream:\n"
        "    signal.signal(signal.SIGINT, lambda *_: None)  # as in a long call of a library\n"
        "    signal.raise_signal(signal.SIGINT); time.sleep(60)"
    )
    ended = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=ENVIRONMENT, **PIPES)
    assert (ended.returncode, list(tmp_path.iterdir())) == (130, [])


@posix_only
def test_results_with_nowhere_to_go_are_a_failure():
    line = f"'{sys.executable}' -m tilelab --version >&-"
    ended = subprocess.run(line, shell=True, env=ENVIRONMENT, **PIPES)
    assert ended.returncode == 2 and ended.stderr.startswith(b"error: standard output: ")


def test_an_ascii_terminal_can_show_any_names():
    with started("solve - --rules link", PYTHONIOENCODING="ascii") as process:
        out, _ = process.communicate(json.dumps([["萬", "#", "萬"]]))
    assert process.returncode == 0 and out.isascii() and "\\u842c" in out
