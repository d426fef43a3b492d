"""Reading single values, and wording what is wrong with them."""

import datetime
import difflib
import math
import reprlib
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from itertools import chain
from numbers import Integral
from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from tilelab._errors import LevelError

MAX_COUNT = 1_000_000_000  # counts are 32-bit in the kernels
MAX_NESTING = 32

_short = reprlib.Repr()
_short.maxstring = _short.maxother = _short.maxlong = 40
_short.maxlevel = 3


def shown(value: Any) -> str:
    """A user's value for a message: short, and with control characters spelled out."""
    try:
        return _short.repr(unwrapped(value))
    except ValueError:  # Python refuses to print very long integers
        return "a huge number"


def refusal(key: str, problem: str, row: int | None = None) -> LevelError:
    """An error about one key, which remembers the place so that a reader can name the line."""
    error = LevelError(f"{key}: {problem}" if key else problem)
    vars(error).update(key=key, problem=problem, row=row)
    return error


def place_of(error: Exception) -> tuple[str, int | None]:
    """The dotted key, and the row of its grid, that an error is about."""
    return getattr(error, "key", ""), getattr(error, "row", None)


def under(key: str, error: Exception) -> LevelError:
    """`error`, as a refusal of something inside `key`."""
    if isinstance(error, ValidationError):
        first = error.errors(include_url=False)[0]
        path = [key, *map(str, first["loc"])]
        problem = "this key is needed" if first["type"] == "missing" else first["msg"]
        cause = first.get("ctx", {}).get("error", ValueError(problem))
        return under(".".join(filter(None, path)), cause)
    inner, row = place_of(error)
    problem = getattr(error, "problem", str(error))
    return refusal(".".join(filter(None, (key, inner))), problem, row)


def suggestion(given: Any, known: Collection[str]) -> str:
    """The nearest of `known`, or all of them, as the end of a message."""
    text = given[:100].lower() if isinstance(given, str) else ""
    if nearest := difflib.get_close_matches(text, known, n=1):
        return f"did you mean {nearest[0]!r}?"
    return "choose from " + ", ".join(known)


def refuse_unknown(keys: Collection[Any], known: Collection[str]) -> None:
    for key in keys:
        if key not in known:
            label = key if isinstance(key, str) and key[:41].isidentifier() else shown(key)
            raise refusal(label[:40], f"unknown key; {suggestion(key, known)}")


def unwrapped(value: Any) -> Any:
    """NumPy arrays and scalars as Python's own lists and numbers."""
    return value.tolist() if hasattr(value, "tolist") else value


def as_list(value: Any, expected: str = "a list") -> list[Any] | tuple[Any, ...]:
    items = unwrapped(value)
    if isinstance(items, range) and not items[1_000_000:]:
        return list(items)
    if not isinstance(items, list | tuple):
        raise ValueError(f"expected {expected}, not {shown(value)}")
    return items


def as_table(value: Any) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise ValueError(f"expected a table of keys and values, not {shown(value)}")
    return value


def as_text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"expected text in quotes, not {shown(value)}")
    try:
        value.encode()
    except UnicodeError:
        raise ValueError(f"{shown(value)} is not valid Unicode") from None
    return str(value)


def as_integer(value: Any) -> int | None:
    """The whole number that `value` is or spells, if any. A boolean is none."""
    if type(value) is int:
        return value
    value = unwrapped(value)
    if isinstance(value, str):
        with suppress(ValueError):
            return int(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None


def as_whole(value: Any, low: int, high: int, word: str = "") -> int:
    number = as_integer(value)
    if number is None or not low <= number <= high:
        other = f" or {word!r}" if word else ""
        raise ValueError(
            f"expected a whole number from {low} to {high:,}{other}, not {shown(value)}"
        )
    return number


def whole(low: int, high: int = MAX_COUNT, *, word: str = "") -> BeforeValidator:
    """Accepts a whole number in a range, or one `word`."""

    def read(value: Any) -> int | str:
        if word and isinstance(value, str) and value == word:
            return word
        return as_whole(value, low, high, word)

    return BeforeValidator(read)


def as_choice(value: Any, known: Collection[str]) -> str:
    if not isinstance(value, str) or value not in known:
        raise ValueError(f"{shown(value)} is unknown; {suggestion(value, known)}")
    return str(value)


def as_flag(value: Any) -> bool:
    value = unwrapped(value)
    spelled = str(value).lower() if isinstance(value, bool | str) else ""
    if spelled not in ("true", "false"):
        raise ValueError(f"expected true or false, not {shown(value)}")
    return spelled == "true"


def as_weight(value: Any) -> float:
    value = unwrapped(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= MAX_COUNT:
        raise ValueError(f"expected a number from 0 to {MAX_COUNT:,}, not {shown(value)}")
    return float(value)


def each(value: Any, read: Callable[[Any], Any], noun: str = "item") -> tuple[Any, ...]:
    """Read every item of a list; an error says which item, counting from 0."""
    items = []
    for index, item in enumerate(as_list(value)):
        try:
            items.append(read(item))
        except ValueError as error:
            raise ValueError(f"{noun} {index}: {error}") from None
    return tuple(items)


def _number_lists(value: Any) -> list[Any] | None:
    """A quick copy of a list of moves or a grid of numbers; None for anything else."""
    leaves = value
    for depth in range(3):
        types = set(map(type, leaves))
        if types == {int} and -(2**63) <= min(leaves) <= max(leaves) < 2**63:
            if depth == 2:
                return [list(map(list, move)) for move in value]
            return list(map(list, value)) if depth else list(value)
        if not types <= {list, tuple}:
            break
        leaves = list(chain.from_iterable(leaves))
    return None


def as_data(value: Any, depth: int = 0) -> Any:
    """A copy of `value` as JSON would give it back, so that a saved level loads as an equal."""
    if type(value) in (list, tuple) and (numbers := _number_lists(value)) is not None:
        return numbers
    value = unwrapped(value)
    if value is None or (isinstance(value, int) and value.bit_length() < 4096):
        return value
    if depth > MAX_NESTING:
        raise ValueError(f"nested more than {MAX_NESTING} deep")
    if isinstance(value, list | tuple):
        return [as_data(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {as_text(str(key)): as_data(item, depth + 1) for key, item in value.items()}
    if isinstance(value, str):
        return as_text(value)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, float) and math.isfinite(value):
        return value
    raise ValueError(f"{shown(value)} cannot be stored as JSON")


class Section(BaseModel):
    """An unchangeable table inside a level. It refuses unknown keys, and None leaves a key out."""

    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        keys = dict(given) if isinstance(given, cls) else as_table(given)
        refuse_unknown(keys, cls.model_fields)
        return {key: value for key, value in keys.items() if value is not None}
