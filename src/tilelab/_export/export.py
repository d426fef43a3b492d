"""`export`: the engine and some levels, to build into a game."""

import hashlib
import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from tilelab._errors import LevelError, TilelabError
from tilelab._export.declarations import declarations
from tilelab._export.kernels import HINT, Kernel, data_object, object_of
from tilelab._export.pack import Packer
from tilelab._export.platforms import NATIVE, WASM, Platform, this_platform
from tilelab._extras import require_extra
from tilelab._files import write_atomically
from tilelab._formats.file_names import file_of
from tilelab._game.families import engine_for
from tilelab._level import Level

_PACKAGE = {
    "name": "tilelab-engine",
    "private": True,
    "type": "module",
    "main": "tilelab.js",
    "types": "tilelab.d.ts",
}
_C_FLAGS = "-std=c11", "-O2", "-g0", "-s", "-fvisibility=hidden", "-fno-strict-aliasing"


def _source(name: str) -> bytes:
    return files(__package__).joinpath("runtime", name).read_bytes()


def _platform(target: str, name: str | None) -> Platform:
    if target not in ("js", "c"):
        raise TilelabError(f"the target is js or c, not {target!r}")
    if target == "js":
        if name is not None:
            raise TilelabError("a platform is for the target c: WebAssembly runs on them all")
        return WASM
    if (name := name or this_platform()) not in NATIVE:
        raise TilelabError(f"the platform is one of {', '.join(NATIVE)}, not {name!r}")
    return NATIVE[name]


def _check_folder(folder: Path, target: str) -> None:
    """The folder's other files stay, and so does a package.json that is not ours."""
    package = folder / "package.json"
    if target == "js" and package.exists() and b'"tilelab-engine"' not in package.read_bytes():
        raise TilelabError(f"{package} would be replaced: give the engine a folder of its own")
    folder.mkdir(parents=True, exist_ok=True)


def _linked(sources: dict[str, bytes], platform: Platform) -> dict[str, bytes]:
    """The library, and on Windows its import library."""
    with TemporaryDirectory(prefix="tilelab-") as scratch:
        for name, content in sources.items():
            Path(scratch, name).write_bytes(content)
        inputs = [name for name in sources if not name.endswith(".h")]
        command = ["-m", "ziglang", "cc", *platform.zig, *_C_FLAGS, *inputs, "-o", platform.library]
        done = subprocess.run([sys.executable, *command], cwd=scratch, capture_output=True)
        if done.returncode:
            problem = done.stderr.decode(errors="replace")
            raise TilelabError(f"Zig could not link the engine:\n{problem}")
        made = [Path(scratch, platform.library), *Path(scratch).glob("*.lib")]
        return {path.name: path.read_bytes() for path in made}


def _packed(levels: Iterable[tuple[str, Level]], progress: Callable[[str], None]) -> Packer:
    packer = Packer()
    for number, (where, level) in enumerate(levels, 1):
        if not isinstance(level, Level):
            raise TypeError("export takes Levels: make them with tilelab.load or tilelab.Level")
        progress(f"Packing level {number:,}")
        try:
            packer.add(engine_for(level), file_of(where).stem if where else "")
        except LevelError as error:
            raise LevelError(f"{where or f'level {number}'}: {error}") from None
    if not packer.kernels:
        raise TilelabError("there is no level to export")
    return packer


def export_named(
    levels: Iterable[tuple[str, Level]],
    out: Path,
    target: str,
    platform_name: str | None,
    progress: Callable[[str], None],
) -> list[Path]:
    """`export`, for levels that each come with the name of their file, which may be empty."""
    platform = _platform(target, platform_name)
    require_extra("export", "ziglang")
    packer = _packed(levels, progress)
    _check_folder(out, target)

    sources = {name: _source(name) for name in ("tilelab.h", "tilelab.c")}
    sources["generated.h"] = declarations(list(packer.kernels)).encode()
    units = defaultdict[object, list[Kernel]](list)
    for kernel in *sorted(packer.kernels, key=lambda kernel: kernel.symbol), HINT:
        units[kernel.unit].append(kernel)
    for number, kernels in enumerate(units.values(), 1):
        progress(f"Compiling the engine, part {number} of {len(units)}")
        sources[f"kernels{number}.o"] = object_of(kernels, platform)
    build = int.from_bytes(hashlib.sha256(b"".join(sources.values())).digest()[:8])
    sources["generated.h"] += f"#define BUILD UINT64_C({build})\n".encode()

    pack = packer.finish(build)
    if platform is WASM:
        made = {"levels.bin": pack, "package.json": json.dumps(_PACKAGE, indent=2).encode() + b"\n"}
        made |= {name: _source(name) for name in ("tilelab.js", "tilelab.d.ts")}
    else:
        made = {"tilelab.h": sources["tilelab.h"]}
        sources["pack.o"] = data_object("pack", pack, platform)
    progress("Linking")
    made = _linked(sources, platform) | made
    for name, content in made.items():
        write_atomically(out / name, content)
    return [out / name for name in made]


def export(
    levels: Level | Iterable[Level] | Mapping[str, Level],
    out: str | os.PathLike[str],
    *,
    target: str,
    platform: str | None = None,
    progress: Callable[[str], None] | None = None,
) -> list[Path]:
    """Write an engine that plays these levels into the folder `out`, and return its files.

    `target` is `js`, for WebAssembly with an ES module, or `c`, for a shared library with a header.
    That is built for `platform`, such as `windows-x86_64`, by default this one. `levels` may be a
    mapping from their files' names, by which a game can then ask for them. `progress` gets lines of
    text. It needs the `export` extra.
    """
    named: Iterable[tuple[str, Level]]
    if isinstance(levels, Mapping):
        named = ((str(name), level) for name, level in levels.items())
    else:
        named = (("", level) for level in ([levels] if isinstance(levels, Level) else levels))
    return export_named(named, Path(out), target, platform, progress or (lambda _: None))
