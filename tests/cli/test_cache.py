"""The cache of compiled kernels, tried on two tiny ones."""

import os
import shutil
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

from tilelab._core import cache
from tilelab._core.jit import entry
from tilelab._files import is_replaceable


def double(x):
    return x + x


def square(x):
    return x * x


# Only tilelab's kernels are cached, and loading one imports its module.
double.__module__ = square.__module__ = cache.__name__


def compilations():
    """Call both kernels as a new run would, and count those that were not found in the cache."""
    kernels = entry(double), entry(square)
    assert [kernel(5) for kernel in kernels] == [10, 25]
    return sum(len(kernel.stats.cache_misses) for kernel in kernels)


@pytest.fixture
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("TILELAB_CACHE", str(tmp_path))
    cache._warn_once.cache_clear()
    return tmp_path / "kernels"


def flip(file, _):
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)


DAMAGE = {
    "emptied": lambda file, _: file.write_bytes(b""),
    "cut short": lambda file, _: file.write_bytes(file.read_bytes()[:-1]),
    "one bit flipped": flip,
    "another kernel's file": lambda file, other: shutil.copy(other, file),
    "a folder for a file": lambda file, _: (file.unlink(), (file / "x").mkdir(parents=True)),
    "a file for a folder": lambda file, _: (shutil.rmtree(file.parent), file.parent.touch()),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_compiled_again_and_mended(home, damage):
    assert compilations() == 2
    DAMAGE[damage](*sorted(home.glob("*/*")))
    assert compilations() == (2 if damage == "a file for a folder" else 1)
    assert compilations() == 0


def test_a_file_from_other_sources_is_not_loaded(home, monkeypatch):
    compilations()
    shutil.copytree(*home.iterdir(), home / "core-0123456789abcdef")
    monkeypatch.setattr(cache, "_folder_name", lambda _: "core-0123456789abcdef")
    assert compilations() == 2


def no_home(_):
    raise RuntimeError("could not determine the home directory")


@pytest.mark.parametrize("reason", ["Not a directory", "no home folder"])
def test_without_a_cache_kernels_work_and_say_so_once(home, monkeypatch, reason):
    home.write_text("the user's")
    if reason == "no home folder":
        monkeypatch.delenv("TILELAB_CACHE")
        monkeypatch.setattr(cache.platformdirs, "user_cache_path", no_home)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert compilations() == 2
    assert [reason in str(warning.message) for warning in caught] == [True]
    assert home.read_text() == "the user's"


def test_only_old_folders_of_kernels_are_pruned(home):
    old, recent, foreign = (home / name for name in (f"a-{0:016}", f"b-{0:016}", "python3"))
    for folder in old, recent, foreign:
        folder.mkdir(parents=True)
    for folder in old, foreign:
        os.utime(folder, (0, 0))
    compilations()
    assert [folder.exists() for folder in (old, recent, foreign)] == [False, True, True]


def test_a_file_that_another_writer_has_just_made_is_not_taken_for_a_device(tmp_path):
    class Racing(type(tmp_path)):
        def stat(self, **keys):
            try:
                return super().stat(**keys)
            finally:
                (tmp_path / "kernel").touch()

    assert is_replaceable(Racing(tmp_path / "kernel"))


def test_writers_of_one_file_never_show_a_reader_a_mixture(home):
    path, payloads = home / "folder" / "kernel", [bytes([n]) * 300_000 for n in range(4)]

    def write_and_read(payload):
        cache._write(path, payload)
        return cache._read(path)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write_and_read, payloads * 5)) <= set(payloads)
    assert list(path.parent.iterdir()) == [path]
