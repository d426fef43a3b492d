"""The platforms that an engine can be built for. Nothing here loads Numba."""

import platform
import sys
from typing import NamedTuple


class Platform(NamedTuple):
    # As LLVM names it, and the oldest processor that it must run on.
    triple: str
    cpu: str
    features: str
    #: The same, for `zig cc`.
    zig: tuple[str, ...]
    library: str


_X86, _SO, _DYLIB, _DLL = "x86-64-v2", "libtilelab.so", "libtilelab.dylib", "tilelab.dll"
_LINKING = {
    _SO: [f"-Wl,-soname,{_SO}"],
    _DYLIB: [f"-Wl,-install_name,@rpath/{_DYLIB}"],
    # Zig would take minutes to build a C runtime.
    _DLL: ["-nostdlib", "-ffreestanding", "-rtlib=compiler-rt"],
}


def _native(triple: str, cpu: str, zig_target: str, library: str) -> Platform:
    zig = "-target", zig_target, f"-mcpu={cpu.replace('-', '_')}", "-shared"
    return Platform(triple, cpu, "", (*zig, *_LINKING[library]), library)


WASM = Platform(
    "wasm32-unknown-unknown",
    "mvp",
    "+simd128,+bulk-memory,+sign-ext,+nontrapping-fptoint,+mutable-globals",
    (
        *("-target", "wasm32-freestanding", "-mcpu=mvp+simd128+bulk_memory+sign_ext"),
        *("-Wl,--no-entry", "-Wl,--export=__heap_base", "-rdynamic", "-Wl,-z,stack-size=524288"),
    ),
    "tilelab.wasm",
)

NATIVE = {
    "linux-x86_64": _native("x86_64-unknown-linux-gnu", _X86, "x86_64-linux-gnu.2.17", _SO),
    "linux-arm64": _native("aarch64-unknown-linux-gnu", "generic", "aarch64-linux-gnu.2.17", _SO),
    "windows-x86_64": _native("x86_64-w64-windows-gnu", _X86, "x86_64-windows-gnu", _DLL),
    "macos-arm64": _native("arm64-apple-macosx11.0", "apple-m1", "aarch64-macos.11.0", _DYLIB),
    "macos-x86_64": _native("x86_64-apple-macosx11.0", _X86, "x86_64-macos.11.0", _DYLIB),
}


def this_platform() -> str:
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    machine = platform.machine().lower()
    return f"{system}-{ {'amd64': 'x86_64', 'aarch64': 'arm64'}.get(machine, machine) }"
