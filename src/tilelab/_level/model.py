"""`Level`: one validated, unchangeable description of any game."""

from contextlib import suppress
from dataclasses import dataclass, field, fields
from itertools import chain
from typing import Any

from tilelab._level.data import as_data, thawed
from tilelab._level.families import Family
from tilelab._level.field_errors import family_name, field_error, refuse_unknown, short_repr
from tilelab._level.grid import Grid
from tilelab._level.keys import LEVEL_KEYS, VERSION, Layers
from tilelab._level.keys import MAX_COLORS as MAX_COLORS
from tilelab._level.keys import MAX_SEED as MAX_SEED
from tilelab._level.moves import Cell as Cell
from tilelab._level.moves import Move as Move
from tilelab._level.options import PRESETS, Goals, Ingredients, read_goals
from tilelab._level.resolved import Resolved as Resolved
from tilelab._level.sections import as_json, read_key, with_keys
from tilelab._messages import Message

_NOTHING = as_data({})
#: The tables inside a level, each with its keys.
_TABLES = {
    name: set(key.type.schema["properties"])
    for name, key in LEVEL_KEYS.items()
    if "properties" in key.type.schema
}
_FIRST_KEYS = "options", "empty", "size", "board"
_LATER_KEYS = [name for name in LEVEL_KEYS if name not in ("version", "rules", *_FIRST_KEYS)]


@dataclass(frozen=True, init=False, repr=False)
@with_keys(LEVEL_KEYS)
class Level:
    """A board, its rules and its goals; with `moves`, a record. See docs/levels.md for the keys.

    Raises `LevelError`, naming the key and cell, if they do not make a level.
    """

    version: int = VERSION
    name: str | None = None
    rules: str = ""
    options: dict[str, Any] = field(default_factory=dict, hash=False)
    size: tuple[int, int] | None = None
    colors: int | tuple[str, ...] | None = None
    weights: tuple[float, ...] | None = None
    seed: int | None = None
    move_limit: int | None = None
    goals: Goals | None = field(default=None, hash=False)
    ingredients: Ingredients | None = None
    empty: str | None = None
    board: Grid | None = None
    jelly: Layers | None = None
    locks: Layers | None = None
    spawners: Layers | None = None
    exits: Layers | None = None
    refill: tuple[str, ...] = ()
    moves: tuple[Move, ...] | None = None
    meta: dict[str, Any] = field(default_factory=dict, hash=False)

    def __init__(self, /, board: Any = None, **keys: Any) -> None:
        keys["board"] = board
        known: dict[str, Any] = {"options": _NOTHING, "meta": _NOTHING}
        spec = None

        def take(*names: str) -> None:
            for name in names:
                if (given := keys.get(name)) is not None:
                    vars(self)[name] = known[name] = read_key(name, LEVEL_KEYS[name], given, spec)

        vars(self).update(known)
        take("version")  # first, since a newer level may have newer keys
        if not _PLAIN_KEYS.issuperset(keys):
            keys.pop("$schema", None)  # for editors
            _refuse_misplaced(keys)
            refuse_unknown(keys, KEYS)
        take("rules")
        if not self.rules:
            raise field_error("rules", Message("rules_key_needed", names=", ".join(PRESETS)))
        spec = vars(self)["_resolved"] = Resolved(known)
        take(*_FIRST_KEYS)
        if self.board is None and self.size is None:
            raise field_error("", Message("needs_board"))
        if self.board is not None and self.size is not None:
            rows, cols = len(self.board), len(self.board[0])
            if vars(self).pop("size") != (rows, cols):
                raise field_error("size", Message("board_and_size", rows=rows, cols=cols))
        take(*_LATER_KEYS)
        self._check_colors(spec)

    def _check_colors(self, spec: Resolved) -> None:
        if not spec.traits.has_kinds and len(spec.palette) > MAX_COLORS:
            key = "board" if len(spec.colors_in(chain(*spec.cells))) > MAX_COLORS else "colors"
            found = {"count": len(spec.palette), "colors": _listed(spec.palette)}
            family = family_name(self.family)
            raise field_error(key, Message("palette_size", family=family, most=MAX_COLORS, **found))
        if self.weights is not None:
            if len(self.weights) != len(spec.drawn_colors):
                colors = _listed(spec.drawn_colors)
                problem = Message("weight_count", colors=colors, count=len(self.weights))
                raise field_error("weights", problem)
            if not any(self.weights):
                raise field_error("weights", Message("zero_weights"))
        for color in (self.goals and self.goals.colors) or ():
            if color not in spec.palette:
                problem = Message("absent_color", color=color, colors=_listed(spec.palette))
                raise field_error("goals.colors", problem)

    @property
    def family(self) -> Family:
        """`swap`, `tap` or `link`."""
        return PRESETS[self.rules].family

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, columns)."""
        return self.size or (len(resolved(self).cells), len(resolved(self).cells[0]))

    def replace(self, /, **changes: Any) -> "Level":
        """A copy with some keys changed, validated anew. None removes a key."""
        keys = self._given()
        if changes.get("board") is not None:
            keys.pop("size", None)
        return Level(**{**keys, **changes})

    def to_dict(self) -> dict[str, Any]:
        """The level as JSON data, without the keys that are at their defaults."""
        return {
            key: list(map(list, value)) if key == "board" else as_json(value)
            for key, value in self._given().items()
        }

    def _given(self) -> dict[str, Any]:
        values = ((key, getattr(self, key)) for key in KEYS)
        return {key: value for key, value in values if value or (key, value) in _SET_YET_FALSE}

    def __getstate__(self) -> dict[str, Any]:
        state = {key: value for key, value in vars(self).items() if key in KEYS}
        return state | {"options": thawed(self.options), "meta": thawed(self.meta)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        for key, freeze in ("options", as_data), ("goals", read_goals), ("meta", as_data):
            with suppress(ValueError):  # in an old pickle, they may have been changed to anything
                if state.get(key) is not None:
                    vars(self)[key] = freeze(state[key])
        vars(self)["_resolved"] = Resolved(dict(vars(self)))

    def __repr__(self) -> str:
        keys = ", ".join(f"{key}={value!r}" for key, value in self._given().items())
        return f"Level({keys})"


def resolved(level: Level) -> Resolved:
    found: Resolved = vars(level)["_resolved"]
    return found


KEYS = dict.fromkeys(key.name for key in fields(Level)).keys()
_PLAIN_KEYS = frozenset(KEYS - _TABLES.keys())
_SET_YET_FALSE = [("name", ""), ("seed", 0), ("moves", ())]


def _refuse_misplaced(keys: dict[str, Any]) -> None:
    """Say where a key belongs that is known, but stands in the wrong table."""
    for table, own in _TABLES.items():
        if strays := own.intersection(keys).difference(KEYS):
            raise field_error(min(strays), Message("key_of_table", table=table))
        if isinstance(given := keys.get(table), dict) and (strays := (KEYS & given.keys()) - own):
            raise field_error(f"{table}.{min(strays)}", Message("key_of_level", table=table))


def _listed(names: tuple[str, ...]) -> str:
    return ", ".join(map(short_repr, names[:12])) + ", ..." * (len(names) > 12)
