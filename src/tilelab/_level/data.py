"""Free data, such as a level's `meta`, in the form that JSON keeps, and frozen.

The frozen types are subclasses, so whatever reads a dict or a list takes them. Copies are ordinary.
"""

import datetime
import math
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any, NoReturn

from tilelab._level.field_errors import invalid
from tilelab._level.values import as_text, is_long_and_flat, unwrapped


def _refuse(self: object, *arguments: Any, **keywords: Any) -> NoReturn:
    raise TypeError("a Level cannot be changed: level.replace(...) makes a changed copy")


class FrozenDict(dict[str, Any]):
    __slots__ = ()
    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __new__(cls, /, *arguments: Any, **keywords: Any) -> Any:
        """`dataclasses.asdict` copies by calling the type, so that gives an ordinary dict."""
        return dict(*arguments, **keywords)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class FrozenList(list[Any]):
    __slots__ = ()
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse

    def __new__(cls, items: Iterable[Any] = (), /) -> Any:
        return list(items)

    def __reduce__(self) -> tuple[Any, ...]:
        """Equal cells may be one list here, but must not be in a copy that can change."""
        return list, ([_apart(item) for item in self],)


def _apart(item: Any) -> Any:
    return [_apart(inner) for inner in item] if isinstance(item, FrozenList) else item


def frozen_dict(items: dict[str, Any]) -> FrozenDict:
    made = dict.__new__(FrozenDict)
    dict.update(made, items)
    return made


def frozen_list(items: Iterable[Any]) -> FrozenList:
    made = list.__new__(FrozenList)
    list.extend(made, items)
    return made


MAX_NESTING = 32
_LISTS = frozenset((list, tuple, FrozenList))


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


def as_data(value: Any, depth: int = 0) -> Any:
    """`value` as JSON would give it back, so that a saved level loads as an equal; but frozen."""
    value = unwrapped(value)
    if value is None or (isinstance(value, int) and value.bit_length() < 4096):
        return value
    if depth > MAX_NESTING:
        raise invalid("deep_data", most=MAX_NESTING)
    if isinstance(value, str):
        return as_text(value)
    if isinstance(value, list | tuple):
        if is_long_and_flat(value):
            for item in dict.fromkeys(value):
                as_data(item, depth + 1)
            return frozen_list(value)
        if depth < MAX_NESTING - 1 and is_plain_moves(value):
            return frozen_list([frozen_list(map(frozen_list, move)) for move in value])
        return frozen_list([as_data(item, depth + 1) for item in value])
    if isinstance(value, Mapping):
        if depth == 0 and isinstance(value, FrozenDict):  # another level's, and so checked
            return value
        return frozen_dict({as_text(str(k)): as_data(item, depth + 1) for k, item in value.items()})
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, float) and math.isfinite(value):
        return value
    raise invalid("not_json_data", given=value)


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
