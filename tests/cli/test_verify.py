import json
import subprocess
import sys
from pathlib import Path

import pytest

WIN = json.dumps({"seed": 3, "moves": [[[0, 0], [0, 1]]], "outcome": "won"})


@pytest.fixture(autouse=True)
def level(cli):
    Path("a.toml").write_text('rules = "link"\nboard = ["1 1"]\nseed = 9\n')


@pytest.mark.parametrize("jobs", [1, 2])
def test_bad_lines_do_not_stop_or_shift_the_others(cli, jobs):
    lines = [b"\xef\xbb\xbf" + WIN.encode(), b"", b"\xff", b" " * (3 << 20) + WIN.encode()]
    Path("c.jsonl").write_bytes(b"\r\n".join([*lines, *[WIN.encode()] * 2000]))
    result = cli(f"verify a.toml c.jsonl --json --jobs {jobs}")
    assert result.status == 1
    assert result.objects[0] == {
        "valid": True,
        "fault": None,
        "outcome": "won",
        "score": 0,
        "line": 1,
    }
    assert [each["line"] for each in result.objects] == [1, *range(3, 2005)]
    assert [each["fault"] for each in result.objects if not each["valid"]] == [
        {"move": None, "reason": "the claim is not UTF-8 text"},
        {"move": None, "reason": "the claim is longer than 1 MB"},
    ]
    assert result.err.count("warning: the level has the seed 9") == 1


def test_the_words_and_the_status(cli):
    assert cli("verify a.toml - --seed 3", WIN) == (
        0,
        "line 1: valid: won, score 0\n1 claim: 1 valid, 0 not valid.\n",
        "",
    )
    result = cli("verify a.toml - --seed 0", WIN)
    assert result.status == 1
    assert "line 1: not valid: the claim has the seed 3, and only 0 is allowed" in result.out


@pytest.mark.parametrize("files", ["a.toml missing.jsonl", "missing.toml -", "- -", "a.toml ."])
def test_what_cannot_be_read_is_an_error(cli, files):
    result = cli(f"verify {files}", WIN)
    assert (result.status, result.out, result.err[:6]) == (2, "", "error:")


def test_each_line_is_answered_before_the_next_is_sent():
    line = [sys.executable, "-m", "tilelab", "verify", "a.toml", "-", "--json", "--jobs", "2"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        for claim, valid in (WIN, True), ("{", False), (WIN, True):
            print(claim, file=server.stdin, flush=True)
            assert json.loads(server.stdout.readline())["valid"] is valid
    assert server.returncode == 1


def test_an_empty_file_gets_a_warning(cli):
    assert cli("verify a.toml - --json", "\n") == (
        0,
        "",
        "warning: there are no claims to verify\n",
    )
