"""A dict and a list that cannot be changed, for a level's free data.

They are subclasses, so whatever reads a dict or a list takes them. Copies of them are ordinary.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any, NoReturn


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


def frozen_rows(rows: Sequence[Iterable[Any]]) -> FrozenList:
    """A frozen list of frozen lists. The loops run in C."""
    made = frozen_list(map(list.__new__, repeat(FrozenList, len(rows))))
    deque(map(list.extend, made, rows), maxlen=0)
    return made
