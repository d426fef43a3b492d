import io
import json
import sys
from typing import NamedTuple

import pytest

from tilelab._cli import output
from tilelab._cli.app import run


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Run a command line in this process, in an empty folder. `stdin` is text, or levels."""
    monkeypatch.chdir(tmp_path)
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)

    def call(line, stdin=""):
        if not isinstance(stdin, str):
            stdin = "".join(json.dumps(level) + "\n" for level in stdin)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8"))
        output.console.cache_clear()
        status = run(line.split())
        return Result(status, *capsys.readouterr())

    return call
