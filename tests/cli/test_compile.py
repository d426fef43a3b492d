"""Compiling ahead of a first run, and beside it."""

import subprocess
import sys

import numpy as np
import pytest
from numba import types

from tilelab import Level, TilelabError, compile
from tilelab._core import ahead, cache
from tilelab._core.jit import entry
from tilelab._link.rules import gravity

ARRAY = types.int32[::1]
SETTLE = ARRAY, ARRAY, types.int64


def tilelab(*arguments, status=0):
    done = subprocess.run(
        [sys.executable, "-m", "tilelab", *map(str, arguments)], capture_output=True, text=True
    )
    assert done.returncode == status, done.stderr
    return done.stderr


def test_after_compile_no_command_compiles(tmp_path):
    (board := tmp_path / "board.txt").write_text("1 1 2\n3 3 2\n1 1 2")
    (link := tmp_path / "link.txt").write_text("1 2 3 4\n4 3 2 1\n5 6 6 5")
    for file, rules, is_faulty in (board, "samegame", False), (link, "link", True):
        tilelab("compile", file, "--rules", rules)
        for command in "moves", "play --bot expert", "playtest":
            assert "Compiling" not in tilelab(*command.split(), file, "--rules", rules)
        assert "Compiling" not in tilelab("check", file, "--rules", rules, status=int(is_faulty))
        assert "Compiling" not in tilelab("solve", file, file, "--rules", rules)


def test_compiling_for_a_template_covers_a_hard_board_under_its_rules(tmp_path, monkeypatch):
    monkeypatch.setenv("TILELAB_CACHE", str(tmp_path / "cache"))
    rules = "--rules", "link", "--set", "gravity=left"
    (template := tmp_path / "template.txt").write_text("? ? ? ?\n? ? ? ?")
    board = np.random.RandomState(0).permutation(192).reshape(8, 24) // 4 + 1
    np.savetxt(hard := tmp_path / "hard.txt", board, "%d")
    tilelab("compile", template, *rules)
    assert "Compiling" not in tilelab("solve", hard, *rules, "--nodes", 30_000, "--json")


def test_compile_takes_levels():
    with pytest.raises(TypeError, match="compile takes a Level"):
        compile(["09-crates"])
    with pytest.raises(TilelabError, match="jobs"):
        compile(Level([[1, 1]], rules="link"), jobs=0)


@pytest.fixture
def settle(monkeypatch, tmp_path):
    """A small entry that no cache holds, with a processor free for it."""
    monkeypatch.setenv("TILELAB_CACHE", str(tmp_path))
    monkeypatch.setattr(ahead, "processors", lambda: 2)
    monkeypatch.setattr(cache, "awaited", {})
    monkeypatch.setattr(ahead, "awaited", cache.awaited)
    kernel = entry(gravity.settle)
    kernel.__name__ = "settle_array"
    return kernel


@pytest.mark.parametrize("fails", [False, True])
def test_another_process_compiles_and_its_failure_costs_nothing(settle, fails):
    if fails:
        settle.__name__ = "missing"
    with ahead.side_by_side():
        ahead.compile_ahead(settle, SETTLE)
        settle.compile(SETTLE)
    assert (len(cache.awaited), len(settle.stats.cache_misses)) == (1, fails)


def test_the_library_starts_no_process_unasked(settle):
    ahead.compile_ahead(settle, SETTLE)
    assert not cache.awaited
