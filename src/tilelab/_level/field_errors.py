"""Wording what is wrong with a value, and remembering where it stands."""

import difflib
import reprlib
import unicodedata
from collections.abc import Collection
from typing import Any

from tilelab._errors import LevelError
from tilelab._messages import Message, message_of

_short = reprlib.Repr()
_short.maxstring = _short.maxother = _short.maxlong = 40
_short.maxlevel = 3


def short_repr(value: Any) -> str:
    """A user's value for a message: short, and with control characters spelled out."""
    try:
        return _short.repr(value.tolist() if hasattr(value, "tolist") else value)
    except ValueError:  # Python refuses to print very long integers
        return "a huge number"


def at(place: str, problem: str) -> str:
    return Message("at", place=place, problem=problem) if place else problem


def at_cell(row: int, col: int, problem: str) -> str:
    return at(Message("cell", row=row, col=col), problem)


def family_name(family: str) -> str:
    return Message(f"{family}_family")


def invalid(code: str, /, **params: Any) -> ValueError:
    """An error about a value. `given` is shortened, and `family` becomes a message."""
    for name, shown in ("given", short_repr), ("family", family_name):
        if name in params:
            params[name] = shown(params[name])
    return ValueError(Message(code, **params))


def field_error(key: str, problem: str, row: int | None = None) -> LevelError:
    """An error about one key, which remembers the place so that a reader can name the line."""
    error = LevelError(at(key, problem))
    vars(error).update(key=key, problem=problem, row=row)
    return error


def place_of(error: Exception) -> tuple[str, int | None]:
    """The dotted key, and the row of its grid, that an error is about."""
    return getattr(error, "key", ""), getattr(error, "row", None)


def with_prefix(key: str, error: Exception) -> LevelError:
    """`error`, as an error about something inside `key`."""
    inner, row = place_of(error)
    problem = getattr(error, "problem", message_of(error))
    return field_error(".".join(filter(None, (key, inner))), problem, row)


def suggestion(given: Any, known: Collection[str]) -> str:
    """The nearest of `known`, or all of them, as the end of a message."""
    text = unicodedata.normalize("NFKC", given[:100]).lower() if isinstance(given, str) else ""
    if nearest := difflib.get_close_matches(text, known, n=1):
        return Message("nearest_name", name=nearest[0])
    return Message("known_names", names=", ".join(known))


def refuse_unknown(keys: Collection[Any], known: Collection[str]) -> None:
    for key in keys:
        if key not in known:
            label = key if isinstance(key, str) and key[:41].isidentifier() else short_repr(key)
            raise field_error(label[:40], Message("unknown_key", advice=suggestion(key, known)))
