"""generated.h: all that runtime/tilelab.c shares with Python, so that none is written twice."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from numba import types

from tilelab._core import kernel_table, log
from tilelab._core.kernel_table import CELL, HEAD, KERNEL_TABLE, signature_of
from tilelab._core.structs import Layout
from tilelab._engine.results import OUTCOMES
from tilelab._export import pack
from tilelab._export.kernels import CALLED_SLOTS, HINT, Kernel
from tilelab._search import bots

_MOST_LOG_WORDS = log.LOG.dtype["words"].shape[0]
_CONSTANTS = {
    **{name: getattr(kernel_table, name) for name in ("NO_SPOT", "ILLEGAL")},
    **{name: getattr(log, name) for name in ("HEADER_WORDS", "CLEAR", "MATCH")},
    **{name: getattr(bots, name) for name in ("GREEDY", "EXPERT", "TURN_SHIFT")},
    "BLOCK_BYTES": pack.BLOCK_BYTES,
    "MOST_LOG_WORDS": _MOST_LOG_WORDS,
}


def _struct(layout: Layout) -> str:
    """C pads its fields as a layout does. A log's words are a flexible array."""
    fields = []
    for name in layout.fields:
        dtype = layout.dtype[name]
        kind = "double" if dtype.base.kind == "f" else f"{dtype.base.name}_t"
        lengths = "".join(f"[{'' if n == _MOST_LOG_WORDS else n}]" for n in dtype.shape)
        fields.append(f"{kind} {name}{lengths};")
    return f"typedef struct {{ {' '.join(fields)} }} {layout.name};"


def _parameters(arguments: Sequence[Any]) -> str:
    def spelled(kind: Any) -> str:
        if isinstance(kind, types.Array):
            return "ARRAY"
        return "void *" if isinstance(kind, Layout) else "int64_t"

    return f"(RESULTS, {', '.join(map(spelled, arguments))})"


def _lines(kernels: Sequence[Kernel]) -> Iterator[str]:
    yield from (f"#define {name} ({value})" for name, value in _CONSTANTS.items())
    for name, texts in ("KINDS", log.KINDS), ("OUTCOMES", OUTCOMES):
        yield f"static const char *const {name}[] = {{{json.dumps(texts)[1:-1]}}};"
    yield from map(_struct, (HEAD, CELL, KERNEL_TABLE, log.LOG, bots.BOT, *pack.LAYOUTS))
    for slot in CALLED_SLOTS:
        yield f"typedef int32_t {slot}_kernel{_parameters(signature_of(slot, HEAD, HEAD))};"
    for kernel in HINT, *kernels:
        yield f"int32_t {kernel.symbol}{_parameters(kernel.arguments)};"
    yield f"#define hint_move {HINT.symbol}"
    listed = "".join(f", (void (*)(void)){kernel.symbol}" for kernel in kernels)
    yield f"static void (*const KERNELS[])(void) = {{NULL{listed}}};"


def declarations(kernels: Sequence[Kernel]) -> str:
    """`kernels` are in the order in which the pack numbers them."""
    return "".join(f"{line}\n" for line in _lines(kernels))
