"""The levels of an export, as one block of bytes that runtime/tilelab.c reads.

Fields that refer to other data hold its offset. Equal data is stored once, and a level's rules are
cut into blocks, so that a pack's levels share most of theirs.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tilelab._core.kernel_table import KERNEL_TABLE
from tilelab._core.structs import Layout
from tilelab._engine.base import Engine
from tilelab._errors import TilelabError
from tilelab._export.kernels import Kernel, kernels_of
from tilelab._formats.writing import dumps
from tilelab._search.bots import horizon_of

BLOCK_BYTES = 64
_MOST_BYTES = 1 << 30


def _numbers(names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), np.int32)


PACK = Layout("Pack", {"build": np.uint64, **_numbers("size level_count levels")})
LEVEL = Layout(
    "PackedLevel",
    {
        "seed": np.int64,  # -1 for none
        **_numbers("name file family json rows cols width by_columns shuffles"),
        **_numbers("rules blocks relocations relocation_count"),
        # `kernels` has a place in the list of kernels for each field of a kernel table.
        **_numbers("kernels state_size used_size max_moves expert_budget horizon"),
        **_numbers("spellings spelling_count labels label_count goals goal_count"),
    },
)
#: A field of the rules that gets the address of packed data, or with -1 that of the kernel table.
RELOCATION = Layout("Relocation", _numbers("field target"))
WORDS = Layout("Words", _numbers("number first second"))
GOAL = Layout("PackedGoal", {"needed": np.int64, **_numbers("done_at net_at name color piece")})
LAYOUTS = PACK, LEVEL, RELOCATION, WORDS, GOAL


class Packer:
    def __init__(self) -> None:
        self._data, self._offsets = bytearray(PACK.size), dict[tuple[bytes, int], int]()
        self._levels: list[tuple[int, ...]] = []
        #: Those that the levels need, numbered from 1.
        self.kernels: dict[Kernel, int] = {}

    def _stored(self, data: bytes, alignment: int = 8) -> int:
        if (data, alignment) not in self._offsets:
            self._data += bytes(-len(self._data) % alignment)
            self._offsets[data, alignment] = len(self._data)
            self._data += data
            if len(self._data) > _MOST_BYTES:
                raise TilelabError("these levels take over 1 GB: export them in several parts")
        return self._offsets[data, alignment]

    def _text(self, text: str | None) -> int:
        return self._stored((text or "").encode(errors="replace") + b"\0", 1)

    def _table(self, layout: Layout, rows: Iterable[tuple[int, ...]]) -> tuple[int, int]:
        table = np.zeros(len(rows := list(rows)), layout.dtype)  # its padding too
        for name, column in zip(layout.fields, zip(*rows, strict=True), strict=False):
            table[name] = column
        return self._stored(table.tobytes()), len(rows)

    def _list(self, numbers: Iterable[int]) -> int:
        return self._stored(np.fromiter(numbers, "<i4").tobytes())

    def _words(self, texts: dict[int, tuple[str, str]]) -> tuple[int, int]:
        return self._table(WORDS, ((n, *map(self._text, texts[n])) for n in sorted(texts)))

    def _rules(self, engine: Engine) -> tuple[int, ...]:
        rules = engine.rules.copy()
        targets = {name: self._stored(data.tobytes()) for name, data in engine.referenced.items()}
        if "kernel_table" in rules.layout.fields:
            targets["kernel_table"] = -1
        for name in targets:
            rules[name] = 0
        data = rules.bytes.tobytes() + bytes(-rules.layout.size % BLOCK_BYTES)
        starts = range(0, len(data), BLOCK_BYTES)
        blocks = [self._stored(data[start : start + BLOCK_BYTES]) for start in starts]
        relocations = [(rules.layout.offsets[name], to) for name, to in targets.items()]
        return self._list(blocks), len(blocks), *self._table(RELOCATION, relocations)

    def add(self, engine: Engine, file: str) -> None:
        level, notation, kernels = engine.level, engine.notation, kernels_of(engine)
        numbers = {s: self.kernels.setdefault(k, len(self.kernels) + 1) for s, k in kernels.items()}
        json = dumps(level.replace(seed=None, moves=None), "jsonl").strip()
        goals = [
            (goal.needed, done_at, net_at, *map(self._text, (goal.name, goal.color, goal.piece)))
            for goal, done_at, net_at in engine.counters()
        ]
        self._levels.append(
            (
                -1 if level.seed is None else level.seed,
                *map(self._text, (level.name, file, level.family, json)),
                *(*level.shape, notation.width, notation.by_columns, engine.shuffles),
                *self._rules(engine),
                self._list(numbers.get(slot, 0) for slot in KERNEL_TABLE.fields),
                *(engine.layout.size, engine.state_size, engine.max_moves),
                *(engine.expert_budget, horizon_of(level)),
                *self._words({code: (text, "") for code, text in notation.spellings.items()}),
                *self._words({k << 16 | n: label for (k, n), label in notation.labels.items()}),
                *self._table(GOAL, goals),
            )
        )

    def finish(self, build: int) -> bytes:
        """`build` identifies the engine that can read the pack."""
        levels, count = self._table(LEVEL, self._levels)
        head = np.zeros(1, PACK.dtype)
        head["build"], head["size"] = build, len(self._data)
        head["level_count"], head["levels"] = count, levels
        return head.tobytes() + self._data[PACK.size :]
