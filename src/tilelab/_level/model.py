"""`Level`: one validated, unchangeable description of any game."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from itertools import chain
from typing import Any

from tilelab._displayed import Displayed
from tilelab._level.data import as_data, thawed
from tilelab._level.declared import not_declared
from tilelab._level.families import Family
from tilelab._level.field_errors import family_name, field_error, refuse_unknown, short_repr
from tilelab._level.goals import VERSION_2_GOALS, Goals, Ingredients, read_goals
from tilelab._level.grid import Grid
from tilelab._level.keys import LEVEL_KEYS, VERSION_2_KEYS
from tilelab._level.keys import MAX_COLORS as MAX_COLORS
from tilelab._level.keys import MAX_SEED as MAX_SEED
from tilelab._level.moves import Cell as Cell
from tilelab._level.moves import Move as Move
from tilelab._level.occupants import check_references
from tilelab._level.options import PRESETS, VERSION_2_OPTIONS
from tilelab._level.overlays import Layers
from tilelab._level.resolved import Resolved as Resolved
from tilelab._level.sections import as_json, read_key, with_keys
from tilelab._level.spawns import SpawnRule
from tilelab._messages import Message

_NOTHING = as_data({})
_MOST_PRINTED_CELLS = 4096
#: The tables inside a level, each with its keys.
_TABLES = {
    name: set(key.type.schema["properties"])
    for name, key in LEVEL_KEYS.items()
    if "properties" in key.type.schema
}
_FIRST_KEYS = "options", "empty", "pieces", "size", "board"
_LATER_KEYS = [name for name in LEVEL_KEYS if name not in ("version", "rules", *_FIRST_KEYS)]


@dataclass(frozen=True, init=False, repr=False)
@with_keys(LEVEL_KEYS)
class Level(Displayed):
    """A board, its rules and its goals; with `moves`, a record. See docs/levels.md for the keys.

    Raises `LevelError`, naming the key and cell, if they do not make a level.
    """

    version: int = 1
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
    pieces: dict[str, dict[str, Any]] = field(default_factory=dict, hash=False)
    empty: str | None = None
    board: Grid | None = None
    jelly: Layers | None = None
    locks: Layers | None = None
    spawners: Layers | None = None
    exits: Layers | None = None
    covers: Grid | None = None
    floors: Grid | None = None
    carpet: Layers | None = None
    timers: Layers | None = None
    flow: Grid | None = None
    portals: tuple[tuple[Cell, Cell], ...] = ()
    start_specials: tuple[str, ...] = ()
    spawns: tuple[SpawnRule, ...] = ()
    queues: tuple[tuple[str, ...], ...] = ()
    refill: tuple[str, ...] = ()
    moves: tuple[Move, ...] | None = None
    meta: dict[str, Any] = field(default_factory=dict, hash=False)

    def __init__(self, /, board: Any = None, **keys: Any) -> None:
        keys["board"] = board
        known: dict[str, Any] = {"options": _NOTHING, "pieces": _NOTHING, "meta": _NOTHING}
        spec = None

        def take(*names: str) -> None:
            for name in names:
                if (given := keys.get(name)) is not None:
                    vars(self)[name] = known[name] = read_key(name, LEVEL_KEYS[name], given, spec)

        vars(self).update(known)
        take("version")  # first, since a newer level may have newer keys
        if not _PLAIN_KEYS.issuperset(keys):
            keys.pop("$schema", None)  # for editors
            if keys.pop("extends", None) is not None:
                raise field_error("extends", Message("extends_needs_file"))
            _refuse_misplaced(keys)
            refuse_unknown(keys, KEYS)
        take("rules")
        if not self.rules:
            raise field_error("rules", Message("rules_key_needed", names=", ".join(PRESETS)))
        if PRESETS[self.rules].version == 2 or _uses_version_2(keys):
            vars(self)["version"] = known["version"] = 2
        spec = vars(self)["_resolved"] = Resolved(known)
        take(*_FIRST_KEYS)
        if self.board is None and self.size is None:
            raise field_error("", Message("needs_board"))
        if self.board is not None and self.size is not None:
            rows, cols = len(self.board), len(self.board[0])
            if vars(self).pop("size") != (rows, cols):
                raise field_error("size", Message("board_and_size", rows=rows, cols=cols))
        take(*filter(keys.__contains__, _LATER_KEYS))
        if self.version == 2 and spec.traits.has_pieces:
            self._check_pieces(spec)
        self._check_colors(spec)

    def _check_pieces(self, spec: Resolved) -> None:
        check_references(spec)
        _ = spec.rectangles, spec.chains  # each refuses a board that it cannot divide
        for name in (self.goals and self.goals.pieces) or ():
            if name not in spec.declared:
                raise field_error("goals.pieces", not_declared(name, spec.declared))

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
        named = [("goals.colors", color) for color in (self.goals and self.goals.colors) or ()]
        for name, table in self.pieces.items():
            named += [(f"pieces.{name}.color", table["color"])] if "color" in table else []
        for key, color in named:
            if color not in spec.palette:
                problem = Message("absent_color", color=color, colors=_listed(spec.palette))
                raise field_error(key, problem)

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
        own = {"version": 1} | vars(self)
        values = ((key, own[key]) for key in KEYS if key in own)
        return {key: value for key, value in values if value or (key, value) in _SET_YET_FALSE}

    def __getstate__(self) -> dict[str, Any]:
        state = {key: value for key, value in vars(self).items() if key in KEYS}
        return state | {key: thawed(state[key]) for key in ("options", "pieces", "meta")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, pieces=as_data(state.get("pieces", {})))
        for key, freeze in ("options", as_data), ("goals", read_goals), ("meta", as_data):
            with suppress(ValueError):  # in an old pickle, they may have been changed to anything
                if state.get(key) is not None:
                    vars(self)[key] = freeze(state[key])
        vars(self)["_resolved"] = Resolved(dict(vars(self)))

    def __repr__(self) -> str:
        keys = ", ".join(f"{key}={value!r}" for key, value in self._given().items())
        return f"Level({keys})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """A notebook stores this text beside the picture, and a `repr` can take megabytes."""
        rows, cols = self.shape
        is_huge = self.board is not None and rows * cols > _MOST_PRINTED_CELLS
        printer.text(f"<Level {self.rules} {rows}x{cols}>" if is_huge else repr(self))


def resolved(level: Level) -> Resolved:
    found: Resolved = vars(level)["_resolved"]
    return found


KEYS = dict.fromkeys(key.name for key in fields(Level)).keys()
_PLAIN_KEYS = frozenset(KEYS - _TABLES.keys())
_VERSION_2_PLACES = VERSION_2_KEYS | {"options", "goals"}
_SET_YET_FALSE = [("name", ""), ("seed", 0), ("moves", ())]


def _uses_version_2(keys: dict[str, Any]) -> bool:
    if _VERSION_2_PLACES.isdisjoint(keys):
        return False
    tables = keys, keys.get("options"), keys.get("goals")
    for given, new in zip(
        tables, (VERSION_2_KEYS, VERSION_2_OPTIONS, VERSION_2_GOALS), strict=True
    ):
        table = vars(given) if isinstance(given, Goals) else given
        if isinstance(table, Mapping) and any(table[key] is not None for key in new & set(table)):
            return True
    return False


def _refuse_misplaced(keys: dict[str, Any]) -> None:
    """Say where a key belongs that is known, but stands in the wrong table."""
    for table, own in _TABLES.items():
        if strays := own.intersection(keys).difference(KEYS):
            raise field_error(min(strays), Message("key_of_table", table=table))
        if isinstance(given := keys.get(table), dict) and (strays := (KEYS & given.keys()) - own):
            raise field_error(f"{table}.{min(strays)}", Message("key_of_level", table=table))


def _listed(names: tuple[str, ...]) -> str:
    return ", ".join(map(short_repr, names[:12])) + ", ..." * (len(names) > 12)
