"""Reading single values and lists. Each reader raises `ValueError` for what it cannot take."""

import re
from collections.abc import Callable, Collection, Mapping
from itertools import chain
from numbers import Integral
from typing import Any

from tilelab._level.field_errors import short_repr, suggestion
from tilelab._level.frozen import FrozenList

MAX_COUNT = 1_000_000_000  # counts are 32-bit in the kernels
_LISTS = frozenset((list, tuple, FrozenList))
_INTEGER = re.compile(r" *-?\d{1,100} *")


def unwrapped(value: Any) -> Any:
    """NumPy arrays and scalars as Python's own lists and numbers."""
    return value.tolist() if hasattr(value, "tolist") else value


def as_list(value: Any, expected: str = "a list") -> list[Any] | tuple[Any, ...]:
    if type(value) is list:
        return value
    items = unwrapped(value)
    if isinstance(items, range) and not items[1_000_000:]:
        return list(items)
    if not isinstance(items, list | tuple):
        raise ValueError(f"expected {expected}, not {short_repr(value)}")
    return items


def as_table(value: Any) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise ValueError(f"expected a table of keys and values, not {short_repr(value)}")
    return value


def as_text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"expected text in quotes, not {short_repr(value)}")
    try:
        value.encode()
    except UnicodeError:
        raise ValueError(f"{short_repr(value)} is not valid Unicode") from None
    return str(value)


def as_integer(value: Any) -> int | None:
    """The whole number that `value` is or spells, if any. A boolean is none."""
    if type(value) is int:
        return value
    value = unwrapped(value)
    if isinstance(value, str):
        return int(value) if _INTEGER.fullmatch(value) else None
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None


def as_whole(value: Any, low: int, high: int, word: str = "") -> int:
    number = as_integer(value)
    if number is None or not low <= number <= high:
        other = f" or {word!r}" if word else ""
        raise ValueError(
            f"expected a whole number from {low} to {high:,}{other}, not {short_repr(value)}"
        )
    return number


def as_choice(value: Any, known: Collection[str]) -> str:
    if not isinstance(value, str) or value not in known:
        raise ValueError(f"{short_repr(value)} is unknown; {suggestion(value, known)}")
    return str(value)


def as_flag(value: Any) -> bool:
    value = unwrapped(value)
    spelled = str(value).lower() if isinstance(value, bool | str) else ""
    if spelled not in ("true", "false"):
        raise ValueError(f"expected true or false, not {short_repr(value)}")
    return spelled == "true"


def as_weight(value: Any) -> float:
    value = unwrapped(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= MAX_COUNT:
        raise ValueError(f"expected a number from 0 to {MAX_COUNT:,}, not {short_repr(value)}")
    return float(value)


def is_long_and_flat(items: list[Any] | tuple[Any, ...]) -> bool:
    """Whether a list is best read by its distinct values. No booleans: a dict takes True for 1."""
    return len(items) > 100 and {int, str, float, type(None)}.issuperset(map(type, items))


def each(value: Any, read: Callable[[Any], Any], noun: str = "item") -> tuple[Any, ...]:
    """Read every item of a list; an error says which item, counting from 0."""
    items, results = as_list(value), []
    distinct = list(dict.fromkeys(items)) if is_long_and_flat(items) else items
    try:
        for item in distinct:
            results.append(read(item))
    except ValueError as error:
        index = len(results) if distinct is items else items.index(distinct[len(results)])
        raise ValueError(f"{noun} {index}: {error}") from None
    if len(results) == len(items):
        return tuple(results)
    return tuple(map(dict(zip(distinct, results, strict=True)).__getitem__, items))


def is_plain_moves(items: list[Any] | tuple[Any, ...]) -> bool:
    """Whether each item is two cells, in plain lists and small numbers.

    Every line of a batch may hold such a list, which is then copied without a call for each number.
    """
    if not all(_LISTS.issuperset(map(type, part)) for part in (items, chain.from_iterable(items))):
        return False
    try:
        for (a, b), (c, d) in items:
            if not (type(a) is type(b) is type(c) is type(d) is int and 0 <= a | b | c | d < 1024):
                return False
    except ValueError:
        return False
    return True
