"""Free data, such as a level's `meta`, in the form that JSON keeps."""

import datetime
import math
from collections.abc import Mapping
from typing import Any

from tilelab._level.refusals import shown
from tilelab._level.values import as_text, is_plain_moves, unwrapped

MAX_NESTING = 32


def as_data(value: Any, depth: int = 0) -> Any:
    """A copy of `value` as JSON would give it back, so that a saved level loads as an equal."""
    value = unwrapped(value)
    if value is None or (isinstance(value, int) and value.bit_length() < 4096):
        return value
    if depth > MAX_NESTING:
        raise ValueError(f"nested more than {MAX_NESTING} deep")
    if isinstance(value, str):
        return as_text(value)
    if isinstance(value, list | tuple):
        if depth < MAX_NESTING - 1 and is_plain_moves(value):
            return [[[a, b], [c, d]] for (a, b), (c, d) in value]
        return [as_data(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {as_text(str(key)): as_data(item, depth + 1) for key, item in value.items()}
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, float) and math.isfinite(value):
        return value
    raise ValueError(f"{shown(value)} cannot be stored as JSON")
