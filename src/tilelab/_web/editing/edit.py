"""`Edit`: a level on its way from one valid state to the next."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from copy import deepcopy
from itertools import chain
from typing import Any

from tilelab._errors import LevelError
from tilelab._level import Level
from tilelab._level.model import resolved
from tilelab._level.occupants import is_color
from tilelab._level.resolved import Resolved
from tilelab._messages import Message
from tilelab._web.editing.mending import BLANKS, mended
from tilelab._web.editing.spelling import Keys, replacing, respell

#: Left out, these follow from the other keys.
_IMPLIED = "colors", "version"


class Edit:
    """`keys` may be changed freely, and `settle` makes them `level` again.

    Meanwhile the implied keys are written out, so that they cannot change by the way.
    """

    def __init__(self, given: Keys) -> None:
        #: The keys that lost something that the user did not ask to remove.
        self.lost: set[str] = set()
        self.notes: list[str] = []
        self.keys: Keys
        try:
            self.level = Level(**given)
            self._given = {k: v for k, v in self.level.to_dict().items() if k in given}
        except LevelError:  # an earlier release let a draft become invalid
            self._given, self.keys = given, deepcopy(given)
            self.settle()
        self.keys = self.level.to_dict()
        self.unwritten = [key for key in _IMPLIED if key not in given]
        self.keys["board"] = self.keys.get("board") or list(map(list, self.spec.cells))
        self.keys.pop("size", None)
        self.keys.setdefault("colors", as_colors(self.spec.drawn_colors))
        self.keys["version"] = self.level.version

    @property
    def spec(self) -> Resolved:
        return resolved(self.level)

    def settle(self, may_remove: Callable[[str], bool] = lambda key: True) -> None:
        before = deepcopy(self.keys)
        self.level = mended(self.keys, may_remove)
        self.lost |= changed(before, self.keys)

    def respell(self, new: Callable[[str], str | None], *, loses: bool = False) -> None:
        before = deepcopy(self.keys)
        respell(self.keys, new)
        self.lost |= changed(before, self.keys) if loses else set()

    def upgrade(self) -> dict[str, str | None]:
        """Make the level version 2. Returns the colours that had to be renamed."""
        self.keys["version"] = 2
        return self.rename_misread(self.spec.palette) if self.level.version == 1 else {}

    def rename_misread(self, colors: Collection[str]) -> dict[str, str | None]:
        """Rename those of `colors`, such as `3p`, that would now be read as something else."""
        spec = Resolved({"options": {}} | self.keys)
        names: dict[str, str | None] = {}
        for color in colors:
            name = color
            while not _is_color(name, spec) or (name != color and name in colors):
                name = name.replace(":", "_") if ":" in name else f"{name}_"
            if name != color:
                names[color] = name
        before = repr(self.keys)
        self.respell(replacing(names))
        if repr(self.keys) != before:
            self.notes += [Message("color_renamed", old=old, new=new) for old, new in names.items()]
        return names

    def changes(self) -> dict[str, Any]:
        """The keys that differ from those given, with None for one that is gone."""
        for key, blank in (BLANKS | {"queues": None}).items():
            # All zeros are no spawners or exits, which differs from the default ones.
            is_blank = key not in ("spawners", "exits") and {blank} >= set(
                chain(*self.keys.get(key, ()))
            )
            if is_blank and self.keys.get(key) != self._given.get(key):
                self.keys.pop(key, None)
        level = Level(**self.keys)
        left_out = [key for key in self.unwritten if _is_implied(level, key)]
        keys = {key: value for key, value in level.to_dict().items() if key not in left_out}
        given = self._given
        return {key: keys.get(key) for key in keys | given if keys.get(key) != given.get(key)}


def changed(before: Keys, after: Keys) -> set[str]:
    return {key for key in before | after if before.get(key) != after.get(key)}


def as_colors(names: Sequence[str]) -> int | list[str]:
    """The shortest value of `colors` that draws these."""
    is_count = all(name == str(number) for number, name in enumerate(names, 1))
    return len(names) if is_count else list(names)


def _is_color(name: str, spec: Resolved) -> bool:
    with suppress(ValueError):
        return is_color(name, spec)
    return False


def _is_implied(level: Level, key: str) -> bool:
    with suppress(LevelError):
        spec, bare = resolved(level), resolved(level.replace(**{key: None}))
        return (spec.drawn_colors, spec.palette) == (bare.drawn_colors, bare.palette)
    return False
