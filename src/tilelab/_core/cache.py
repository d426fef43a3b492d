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
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from tilelab._files import write_atomically

_ROOT = Path(__file__).parent.parent
_UNUSED_SECONDS = 14 * 24 * 3600
_DIGEST_BYTES = 32


def _home() -> Path:
    chosen = os.environ.get("TILELAB_CACHE")
    return (Path(chosen) if chosen else platformdirs.user_cache_path("tilelab")) / "kernels"


@cache
def _folder(package: str) -> Path:
    """Where the kernels of one package are kept, given today's sources and compiler."""
    compiler = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    digest = hashlib.sha256(repr((compiler, numba.config.BOUNDSCHECK, numba.config.OPT)).encode())
    for name in ("_core", package):
        for source in sorted((_ROOT / name).rglob("*.py")):
            digest.update(source.read_bytes())
    folder = _home() / f"{package.strip('_')}-{digest.hexdigest()[:16]}"
    with suppress(OSError):
        os.utime(folder)  # marks it as in use
    return folder


def _prune() -> None:
    for folder in _home().iterdir():
        if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


class KernelCache(NullCache):
    """Stores one function's compiled forms. Where it cannot, they live in memory only."""

    def __init__(self, function: Callable[..., Any]) -> None:
        _, self._package, *modules = function.__module__.split(".")
        self._name = ".".join([*modules, function.__qualname__])

    def _path(self, arguments: Any, codegen: Any) -> Path:
        variant = hashlib.sha256(repr((arguments, codegen.magic_tuple())).encode())
        return _folder(self._package) / f"{self._name}-{variant.hexdigest()[:16]}"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            stored = self._path(sig, target_context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
        if hashlib.sha256(payload).digest() != checksum:
            return None
        # Numba's cache first loads all its implementations and its allocator, which takes as long
        # as importing it. Kernels that are already compiled, and never allocate, need neither.
        return CompileResult._rebuild(target_context, *pickle.loads(payload))

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # holds addresses that die with this process
            return
        path = self._path(sig, cres.codegen)
        payload = dumps(cres._reduce())
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, hashlib.sha256(payload).digest() + payload)
            _prune()
