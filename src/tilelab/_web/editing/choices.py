"""What Design's controls may offer. It is found by asking the level's own readers."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from tilelab._level.chains import STEPS
from tilelab._level.declared import Declaration
from tilelab._level.keys import LEVEL_KEYS
from tilelab._level.occupants import read_entering
from tilelab._level.resolved import Resolved
from tilelab._level.sections import keys_of, read_section
from tilelab._level.spawns import MAX_TIMER, SPAWN_RULES
from tilelab._web.editing.edit import Edit
from tilelab._web.routes.legend import legend_of

_DESCRIBED = "pieces", "spawns", "goals", "ingredients", "start_specials"
#: A value of each property of a piece that is no flag, to try it with.
_SAMPLES: dict[str, Any] = {"kind": None, "layers": 1, "hurt_by": [], "size": [2, 2]}
_SAMPLES |= dict.fromkeys(("color", "becomes", "source_of"), "1")


def choices_for(edit: Edit) -> dict[str, Any]:
    """Empty but for swap levels. The cells are those that the level would have in version 2."""
    if not edit.spec.traits.has_pieces:
        return {}
    refill = _entering(edit)
    edit.upgrade()
    edit.settle()
    spec, cells = edit.spec, _cells(edit)
    spreaders = [row.name if row.declared else row.spelled() for row in spec.pieces if row.spreads]

    def is_small(cell: str) -> bool:
        return (piece := spec.read(cell).piece) is None or piece.size == (1, 1)

    def is_spawned(cell: str) -> bool:
        return _passes(SPAWN_RULES.read, [{"cell": cell, "gap": 1}], spec)

    return {
        "schemas": {key: LEVEL_KEYS[key].type.schema for key in _DESCRIBED},
        "legend": legend_of(edit.level),
        "cells": cells,
        "refill": refill,
        "queues": _entering(edit),
        "spawns": list(filter(is_spawned, cells)),
        "becomes": list(filter(is_small, cells)),
        "source_of": spreaders,
        "pieces": [_piece(name, table, spec) for name, table in edit.level.pieces.items()],
        "arrows": list(STEPS),
        "timer": MAX_TIMER,
    }


def _passes(read: Callable[[Any, Any], object], given: Any, context: Any) -> bool:
    with suppress(ValueError):
        read(given, context)
        return True
    return False


def _cells(edit: Edit) -> list[str]:
    """The tiles, specials and blocks that the level can write."""
    spec = edit.spec
    specials = [
        text
        for text, meaning in legend_of(edit.level).items()
        if any(meaning.occupant == row.name for row in spec.specials)
        and _passes(read_entering, [text], spec)
        and spec.read(text).special
    ]
    blocks = [
        row.name if row.declared else row.spelled(layers)
        for row in spec.pieces
        if row.slot == "block"
        for layers in range(1, 2 if row.declared else row.max_layers + 1)
    ]
    return [*spec.palette, *specials, *blocks]


def _entering(edit: Edit) -> list[str]:
    return [cell for cell in _cells(edit) if _passes(read_entering, [cell], edit.spec)]


def _piece(name: str, table: dict[str, Any], spec: Resolved) -> dict[str, Any]:
    """A declared piece, with the value of each property that it can be given as it now is."""
    piece = spec.declared[name]

    def is_open(key: str) -> bool:
        tried = table | {key: _SAMPLES.get(key, True)}
        return key == "kind" or key in table or _passes(read_section, tried, Declaration)

    values = vars(piece) | {"kind": table.get("kind", "block")}
    properties = {key: values[key] for key in keys_of(Declaration) if is_open(key)}
    return {"name": name, "slot": piece.slot, "grid": piece.spelling, "properties": properties}
