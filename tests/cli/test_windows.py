"""Windows, by mocks: a shell that leaves wildcards, a pipe that gives EINVAL, a plain console."""

import errno
import io
import sys
from pathlib import Path

import pytest

from tilelab._cli import windows
from tilelab._cli.status import StatusLine


@pytest.fixture(autouse=True)
def on_windows(cli, monkeypatch):
    monkeypatch.setattr(windows, "IS_WINDOWS", True)
    Path("old [1]").mkdir()
    for name, board in {"b.txt": "1 * 1", "a.txt": "1 1 *", "old [1]/c.txt": "* 1 1"}.items():
        Path(name).write_text(board)


def test_wildcards_are_expanded_in_files_and_not_in_options(cli):
    result = cli("moves *.txt old?[1]/?.txt --rules link --empty * --json")
    cells = [[col for _, col in found["moves"][0]] for found in result.objects]
    assert (result.status, cells) == (0, [[0, 1], [0, 2], [1, 2]])
    assert "*.toml: no such file" in cli("moves *.toml").err


def test_a_wildcard_for_one_file_must_match_one(cli):
    assert cli("play a*.txt --rules link --empty *").status == 0
    assert "matches several files" in cli("play *.txt --rules link").err


class ClosedPipe(io.StringIO):
    def write(self, text):
        raise OSError(errno.EINVAL, "Invalid argument")


@pytest.mark.parametrize("line", ["--help", "levels", "levels --json", "play a.txt --rules link"])
def test_a_closed_pipe_ends_quietly(cli, monkeypatch, line):
    monkeypatch.setattr(sys, "stdout", ClosedPipe())
    result = cli(line)
    assert result.status == 141 and "error" not in result.err


def test_a_bad_file_name_is_no_closed_pipe(cli, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(Path, "replace", refuse)
    result = cli("new --rules line --out a:b.toml")
    assert result.status == 2 and "a:b.toml: Invalid argument" in result.err


def test_the_status_line_is_erased_without_escape_codes(monkeypatch):
    console = io.StringIO()
    console.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", console)
    monkeypatch.setenv("TERM", "")
    line = StatusLine()
    with line.compilation():
        pass
    line.close("Interrupted.")
    screen = ""
    for part in console.getvalue().removesuffix("\n").split("\r"):
        screen = part + screen[len(part) :]
    assert "Compiling" in console.getvalue() and "\x1b" not in console.getvalue()
    assert screen.rstrip() == "Interrupted."
