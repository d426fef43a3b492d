"""The manual's examples run, and its links lead somewhere."""

import io
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tilelab._cli import output
from tilelab._cli.app import run

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
READ_THE_USERS_FILES = {"levels.md"}
#: Their `tilelab` commands are run too, in order.
WALK_THROUGHS = {
    "README.md",
    "README.zh-CN.md",
    "player.md",
    "designer.md",
    "researcher.md",
    "developer.md",
}


def blocks(page):
    """Each fenced block: the file that it is to be saved as, if any; its language; its text."""
    fence = r"(?:Save this as `(\S+)`:\n\n)?^```(\w*)\n(.*?)^```"
    return re.findall(fence, page.read_text("utf-8"), re.M | re.S)


def has_examples(page):
    has_python = any(language == "python" for _, language, _ in blocks(page))
    return page.name in WALK_THROUGHS or (has_python and page.name not in READ_THE_USERS_FILES)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    """Runs a block's `tilelab` commands beside a copy of examples/, and gives their output."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tilelab._web.server.Server.run", lambda server: server._socket.close())
    monkeypatch.setattr("tilelab._web.server.shorten_pauses", lambda: None)

    def run_block(text):
        for folder in re.findall(r"^cd (.*)", text, re.M):
            monkeypatch.chdir(folder)
        for line in re.findall(r"^tilelab (.*)", text, re.M):
            arguments = shlex.split(line, comments=True)
            if arguments[0] == "serve":
                arguments += ["--no-browser", "--port", "0"]
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"hint\nquit\n")))
            output.console.cache_clear()
            assert run(arguments) == 0, line
        return capsys.readouterr().out

    return run_block


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, shell):
    names, printed = {}, ""
    for file, language, text in blocks(page):
        if file:
            Path(file).write_text(text, "utf-8")
        elif language == "python":  # its own assertions are the checks
            exec(compile(text, page.name, "exec"), names)
        elif language == "sh" and page.name in WALK_THROUGHS:
            printed = shell(text)
        elif language == "text" and page.name in WALK_THROUGHS:
            assert set(text.splitlines()) <= {"", *map(str.rstrip, printed.splitlines())}


def test_the_players_board_is_the_one_in_examples():
    board = (ROOT / "examples" / "board.txt").read_text("utf-8")
    assert ("", "", board) in blocks(ROOT / "docs" / "player.md")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    link = r"""(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)"""
    for file, anchor in re.findall(link, page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_named_source_files_exist(page):
    path = r"`(?:python )?((?:_\w+|src|tests|tools|benchmarks|\.ci)/[\w./-]+)`"
    named = re.findall(path, page.read_text("utf-8"))
    homes = ROOT, ROOT / "src" / "tilelab"
    assert [name for name in named if not any((home / name).exists() for home in homes)] == []
