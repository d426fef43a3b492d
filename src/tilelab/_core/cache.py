"""The on-disk cache of compiled kernels.

Numba's own cache notices only edits to a function's own file, and trusts what it reads. This one
is keyed on all the sources that a kernel can depend on, and keeps one checksummed, atomically
written file for each kernel, so neither damage nor two first runs at once can load wrong code.
A kernel may use code and constants from its own package and from `_core`, and from nowhere else.
"""

import hashlib
import os
import pickle
import shutil
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from subprocess import Popen
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import event
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.serialize import dumps

from tilelab._files import write_atomically

_ROOT = Path(__file__).parent.parent
_UNUSED_SECONDS = 14 * 24 * 3600
_CHECKSUM_BYTES = 32
_KEY_DIGITS = 16
#: How an unusable cache fails. `RuntimeError` is for a user who has no home folder.
_UNUSABLE = OSError, RuntimeError
_POLL_SECONDS = 0.02

#: For each file that another process is compiling, that process.
awaited: dict[Path, Popen[bytes]] = {}


def _home() -> Path:
    chosen = os.environ.get("TILELAB_CACHE") or platformdirs.user_cache_path("tilelab")
    return Path(chosen).expanduser() / "kernels"


@cache
def _folder_name(package: str) -> str:
    """It differs for any other sources of the package, and for any other compiler."""
    compiler = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    digest = hashlib.sha256(repr((compiler, numba.config.BOUNDSCHECK, numba.config.OPT)).encode())
    for name in ("_core", package):
        for source in sorted((_ROOT / name).rglob("*.py")):
            digest.update(source.read_bytes())
    return f"{package.strip('_')}-{digest.hexdigest()[:_KEY_DIGITS]}"


def _checksum(path: Path, payload: bytes) -> bytes:
    """It covers the name too, so that a sound file fails in another's place."""
    digest = hashlib.sha256(f"{path.parent.name}/{path.name}".encode())
    digest.update(payload)
    return digest.digest()


def _read(path: Path) -> bytes | None:
    stored = path.read_bytes()
    with suppress(OSError):
        os.utime(path.parent)  # marks it as in use
    checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return payload if checksum == _checksum(path, payload) else None


def _write(path: Path, payload: bytes) -> None:
    """Replaces whatever is in the way, under the two names that are the cache's own."""
    if path.parent.is_file():
        path.parent.unlink(missing_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_dir():
        shutil.rmtree(path)
    write_atomically(path, _checksum(path, payload) + payload)


def _prune() -> None:
    """Only folders named like ours go: `TILELAB_CACHE` may be a place that holds others."""
    with suppress(OSError):  # another run is pruning too
        for folder in _home().glob("*-" + "[0-9a-f]" * _KEY_DIGITS):
            if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)


@cache
def _warn_once(reason: str) -> None:
    warnings.warn(
        f"compiled kernels cannot be cached ({reason}), so the next run will compile them again; "
        "set TILELAB_CACHE to a folder that can be written",
        RuntimeWarning,
        stacklevel=1,
    )


def cached(package: str, key: object, make: Callable[[], bytes]) -> bytes:
    """What `make` builds from a package's kernels. `key` covers all else that it depends on."""
    name = hashlib.sha256(repr(key).encode()).hexdigest()[:_KEY_DIGITS]
    with suppress(*_UNUSABLE):
        if (found := _read(_home() / _folder_name(package) / name)) is not None:
            return found
    payload = make()
    with suppress(*_UNUSABLE):
        _write(_home() / _folder_name(package) / name, payload)
    return payload


class KernelCache(NullCache):
    """Stores one function's compiled forms. Where it cannot, they live in memory only."""

    def __init__(self, function: Callable[..., Any]) -> None:
        _, package, *modules = function.__module__.split(".")
        # Named now: by the first call, an upgrade may have replaced the sources that were imported.
        self._folder = _folder_name(package)
        self._name = ".".join([*modules, function.__qualname__])

    def _path(self, arguments: Any, codegen: Any) -> Path:
        variant = hashlib.sha256(repr((arguments, codegen.magic_tuple())).encode())
        return _home() / self._folder / f"{self._name}-{variant.hexdigest()[:_KEY_DIGITS]}"

    def vacancy(self, arguments: Any) -> Path | None:
        """The file of a compiled form, if it is missing, can be written, and is not awaited."""
        try:
            path = self._path(arguments, cpu_target.target_context.codegen())
            path.parent.mkdir(parents=True, exist_ok=True)
            is_vacant = not path.exists() and path not in awaited
        except _UNUSABLE:
            return None
        return path if is_vacant and os.access(path.parent, os.W_OK) else None

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            path = self._path(sig, target_context.codegen())
            if process := awaited.get(path):
                with event.trigger_event("numba:compile"):  # it is announced as one
                    while process.poll() is None and not path.exists():
                        time.sleep(_POLL_SECONDS)
            payload = _read(path)
        except _UNUSABLE:
            return None
        if payload is None:
            return None
        # Numba's cache first loads all its implementations and its allocator, which takes as long
        # as importing it. Kernels that are already compiled, and never allocate, need neither.
        return CompileResult._rebuild(target_context, *pickle.loads(payload))

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # holds addresses that die with this process
            return
        payload = dumps(cres._reduce())
        try:
            _write(self._path(sig, cres.codegen), payload)
        except _UNUSABLE as error:
            _warn_once(getattr(error, "strerror", None) or "there is no home folder")
        else:
            _prune()
