"""Reading single values and lists. Each reader raises `ValueError` for what it cannot take."""

import re
from collections.abc import Callable, Collection, Mapping
from numbers import Integral
from typing import Any

from tilelab._level.field_errors import at, invalid, suggestion
from tilelab._messages import Message, message_of

MAX_COUNT = 1_000_000_000  # counts are 32-bit in the kernels
_INTEGER = re.compile(r" *-?\d{1,100} *")


def unwrapped(value: Any) -> Any:
    """NumPy arrays and scalars as Python's own lists and numbers."""
    return value.tolist() if hasattr(value, "tolist") else value


def unexpected(expected: str, value: Any) -> ValueError:
    """`expected` is the code of a message that says what would do."""
    return invalid("unexpected", expected=Message(expected), given=value)


def as_list(value: Any, expected: str = "a_list") -> list[Any] | tuple[Any, ...]:
    if type(value) is list:
        return value
    items = unwrapped(value)
    if isinstance(items, range) and not items[1_000_000:]:
        return list(items)
    if not isinstance(items, list | tuple):
        raise unexpected(expected, value)
    return items


def as_table(value: Any) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise unexpected("a_table", value)
    return value


def as_text(value: Any) -> str:
    if not isinstance(value, str):
        raise unexpected("a_text", value)
    try:
        value.encode()
    except UnicodeError:
        raise invalid("not_unicode", given=value) from None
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
        code = "not_whole_or_word" if word else "not_whole"
        raise invalid(code, low=low, high=high, word=word, given=value)
    return number


def as_choice(value: Any, known: Collection[str]) -> str:
    if not isinstance(value, str) or value not in known:
        raise invalid("unknown_value", given=value, advice=suggestion(value, known))
    return str(value)


def as_flag(value: Any) -> bool:
    value = unwrapped(value)
    spelled = str(value).lower() if isinstance(value, bool | str) else ""
    if spelled not in ("true", "false"):
        raise unexpected("a_flag", value)
    return spelled == "true"


def as_weight(value: Any) -> float:
    value = unwrapped(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= MAX_COUNT:
        raise invalid("not_a_weight", most=MAX_COUNT, given=value)
    return float(value)


def is_long_and_flat(items: list[Any] | tuple[Any, ...]) -> bool:
    """Whether a list is best read by its distinct values. No booleans: a dict takes True for 1."""
    return len(items) > 100 and {int, str, float, type(None)}.issuperset(map(type, items))


def each(value: Any, read: Callable[[Any], Any], noun: str = "nth_item") -> tuple[Any, ...]:
    """Read every item of a list; an error says which item, counting from 0."""
    items, results = as_list(value), []
    distinct = list(dict.fromkeys(items)) if is_long_and_flat(items) else items
    try:
        for item in distinct:
            results.append(read(item))
    except ValueError as error:
        index = len(results) if distinct is items else items.index(distinct[len(results)])
        raise ValueError(at(Message(noun, index=index), message_of(error))) from None
    if len(results) == len(items):
        return tuple(results)
    return tuple(map(dict(zip(distinct, results, strict=True)).__getitem__, items))
