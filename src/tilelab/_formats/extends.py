"""`extends`: a level takes the keys that it lacks from another file."""

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from tilelab._errors import LevelError
from tilelab._formats.drafts import Draft, Reading, Unreadable
from tilelab._level.field_errors import at, field_error, short_repr
from tilelab._messages import Message, message_of

MERGED = "options", "pieces"
#: A level that has either takes neither.
_BOARD_KEYS = frozenset(("board", "size"))
_LONGEST_CHAIN = 32


class Base(NamedTuple):
    path: Path
    draft: Draft


class Bases:
    """The files that the levels of one source extend. Each is read once."""

    def __init__(self, read: Callable[[Path], Iterable[Reading]]) -> None:
        self._read = read
        self.drafts: dict[Path, Draft] = {}

    def identity(self, path: Path) -> Path:
        """The same for every path to one file."""
        if not path.is_file():  # nor a pipe or a device, which might never end
            raise LevelError(Message("base_missing"))
        return path.resolve()

    def _draft(self, path: Path) -> Draft:
        if (real := self.identity(path)) not in self.drafts:
            found = list(islice(self._read(path), 2))
            if found and isinstance(first := found[0], Unreadable):
                line = Message("nth_line", line=first.line) if first.line else ""
                raise LevelError(at(line, first.problem))
            if len(found) != 1 or not isinstance(found[0], Draft) or found[0].bare:
                raise LevelError(Message("base_not_one_level"))
            self.drafts[real] = found[0]
        return self.drafts[real]

    def of(self, keys: dict[str, Any], folder: Path) -> list[Base]:
        """The files that a level in `folder` extends, the nearest first."""
        chain: list[Base] = []
        while (name := keys.get("extends")) is not None:
            if not isinstance(name, str) or not name:
                raise field_error("extends", Message("base_name", given=short_repr(name)))
            path = folder / name.replace("\\", "/")
            try:
                draft = self._draft(path)
                if len(chain) == _LONGEST_CHAIN or any(draft is base.draft for base in chain):
                    raise LevelError(Message("base_loop", most=_LONGEST_CHAIN))
            except (LevelError, OSError, ValueError) as error:
                problem = getattr(error, "strerror", None) or message_of(error)
                raise field_error("extends", at(str(path), problem)) from None
            chain.append(Base(path, draft))
            keys, folder = draft.keys, path.parent
        return chain


def inherited(keys: dict[str, Any], bases: Iterable[Base]) -> dict[str, Any]:
    """A level's keys, with those that it takes from its bases and without `extends`."""
    keys = dict(keys)
    for base in bases:
        has_board = any(keys.get(key) is not None for key in _BOARD_KEYS)
        for key, value in base.draft.keys.items():
            own = keys.get(key)
            if key in MERGED and isinstance(own, dict) and isinstance(value, dict):
                keys[key] = value | own
            elif not (has_board and key in _BOARD_KEYS):
                keys.setdefault(key, value)
    keys.pop("extends", None)
    return keys


def writes(keys: dict[str, Any], place: str) -> bool:
    """Whether these keys hold the dotted key that an error is about."""
    key, *inner = place.split(".")
    if key in MERGED and inner and isinstance(table := keys.get(key), dict):
        return inner[0] in table
    return key in keys
