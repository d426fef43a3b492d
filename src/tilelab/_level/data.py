"""Free data, such as a level's `meta`, in the form that JSON keeps."""

import datetime
import math
from collections.abc import Mapping
from functools import cache
from typing import Any

from tilelab._level.field_errors import short_repr
from tilelab._level.frozen import FrozenDict, FrozenList, frozen_dict, frozen_list, frozen_rows
from tilelab._level.values import as_text, is_long_and_flat, is_plain_moves, unwrapped

MAX_NESTING = 32
_SIDE = 64  # beyond any board that can be played


@cache
def _frozen_cells() -> list[list[FrozenList]]:
    return [[frozen_list((row, col)) for col in range(_SIDE)] for row in range(_SIDE)]


def _frozen_moves(items: list[Any] | tuple[Any, ...]) -> FrozenList | None:
    """A list of pairs of cells, with no Python call for each; or None if it is anything else."""
    if not is_plain_moves(items):
        return None
    cells = _frozen_cells()
    try:
        return frozen_rows([(cells[a][b], cells[c][d]) for (a, b), (c, d) in items])
    except IndexError:
        return None


def as_data(value: Any, depth: int = 0) -> Any:
    """`value` as JSON would give it back, so that a saved level loads as an equal; but frozen."""
    value = unwrapped(value)
    if value is None or (isinstance(value, int) and value.bit_length() < 4096):
        return value
    if depth > MAX_NESTING:
        raise ValueError(f"nested more than {MAX_NESTING} deep")
    if isinstance(value, str):
        return as_text(value)
    if isinstance(value, list | tuple):
        if is_long_and_flat(value):
            for item in dict.fromkeys(value):
                as_data(item, depth + 1)
            return frozen_list(value)
        if depth < MAX_NESTING - 1 and (moves := _frozen_moves(value)):
            return moves
        return frozen_list([as_data(item, depth + 1) for item in value])
    if isinstance(value, Mapping):
        if depth == 0 and isinstance(value, FrozenDict):  # another level's, and so checked
            return value
        return frozen_dict({as_text(str(k)): as_data(item, depth + 1) for k, item in value.items()})
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, float) and math.isfinite(value):
        return value
    raise ValueError(f"{short_repr(value)} cannot be stored as JSON")


def thawed(value: Any) -> Any:
    """A copy of a level's checked data, in ordinary dicts and lists."""
    if isinstance(value, dict):
        return {key: thawed(item) for key, item in value.items()}
    if not isinstance(value, list | tuple):
        return value
    if is_long_and_flat(value):
        return list(value)
    if is_plain_moves(value):
        return [[[a, b], [c, d]] for (a, b), (c, d) in value]
    return [thawed(item) for item in value]
