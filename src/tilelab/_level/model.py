"""`Level`: one validated, unchangeable description of any game."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import chain
from typing import Any

from tilelab._level.cells import EMPTY, HOLE, RANDOM, SwapCell, name_order, read_swap_cell
from tilelab._level.chains import chains_of
from tilelab._level.data import as_data, thawed
from tilelab._level.families import TRAITS
from tilelab._level.field_errors import field_error, refuse_unknown, short_repr, with_prefix
from tilelab._level.goals import Goals, Ingredients, read_goals
from tilelab._level.grid import MAX_SIDE as MAX_SIDE
from tilelab._level.grid import Grid
from tilelab._level.keys import (
    LAYER_KEYS,
    Layers,
    read_board,
    read_colors,
    read_empty,
    read_layers,
    read_refill,
    read_size,
)
from tilelab._level.keys import MAX_COLORS as MAX_COLORS
from tilelab._level.keys import MAX_LAYERS as MAX_LAYERS
from tilelab._level.moves import Cell as Cell
from tilelab._level.moves import Move as Move
from tilelab._level.moves import read_moves
from tilelab._level.options import OPTION_MODELS, PRESETS, Family, settings_of
from tilelab._level.pieces import PIECES, Piece, Placed, Slot
from tilelab._level.sections import read_section, readers_of, section_data
from tilelab._level.specials import SPECIALS, Special
from tilelab._level.values import (
    MAX_COUNT,
    as_choice,
    as_integer,
    as_table,
    as_text,
    as_weight,
    as_whole,
    each,
)

VERSION = 1
MAX_SEED = 2**63 - 1
_NOTHING = as_data({})
_Reader = Callable[..., Any]
_SWAP_KEYS = frozenset(("goals", "ingredients", "refill", *LAYER_KEYS))
_TABLES = {
    "options": {key for model in OPTION_MODELS.values() for key in readers_of(model)},
    "goals": set(readers_of(Goals)),
    "ingredients": set(readers_of(Ingredients)),
}


@dataclass(frozen=True, init=False, repr=False)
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

        def take(key: str, read: _Reader, *context: Any) -> None:
            if (given := keys.get(key)) is not None:
                try:
                    vars(self)[key] = known[key] = read(given, *context)
                except ValueError as error:
                    raise with_prefix(key, error) from None

        vars(self).update(known)
        take("version", _read_version)  # first, since a newer level may have newer keys
        if not _PLAIN_KEYS.issuperset(keys):
            keys.pop("$schema", None)  # for editors
            _refuse_misplaced(keys)
            refuse_unknown(keys, KEYS)
        take("rules", as_choice, PRESETS)
        if not self.rules:
            raise field_error("rules", "this key is needed; choose from " + ", ".join(PRESETS))
        family = self.family
        vars(self)["_resolved"] = Resolved(known)
        take("options", lambda given: {k: v for k, v in as_table(given).items() if v is not None})
        if self.options is not _NOTHING:
            checked = vars(resolved(self).settings)
            vars(self)["options"] = as_data({key: checked[key] for key in self.options})
        take("empty", read_empty)
        take("size", read_size, family)
        take("board", read_board, family, self.empty)
        self._check_shape()
        take("name", as_text)
        take("colors", read_colors, family, self.empty)
        take("weights", each, as_weight)
        take("seed", as_whole, 0, MAX_SEED)
        take("moves", read_moves, family)
        take("meta", lambda given: as_data(as_table(given)))
        take("move_limit", _read_move_limit, family)
        if family == "swap":
            take("goals", read_goals)
            take("ingredients", read_section, Ingredients)
            take("refill", read_refill, self.empty)
            for key in LAYER_KEYS:
                take(key, read_layers, resolved(self).cells, key)
        else:
            for key in sorted(_SWAP_KEYS.intersection(keys)):
                take(key, _refuse_outside_swap, family)
        self._check_colors()

    def _check_shape(self) -> None:
        if self.board is None and self.size is None:
            raise field_error("", "a level needs a board, or a size such as [8, 8]")
        if self.board is not None and self.size is not None:
            rows, cols = len(self.board), len(self.board[0])
            if self.size != (rows, cols):
                raise field_error("size", f"the board is {rows}x{cols}; give a board or a size")
            del vars(self)["size"]

    def _check_colors(self) -> None:
        if self.family != "link" and len(resolved(self).palette) > MAX_COLORS:
            raise field_error(
                "board"
                if len(resolved(self).colors_in(chain(*resolved(self).cells))) > MAX_COLORS
                else "colors",
                f"a {self.family} level has at most {MAX_COLORS} colours, but this one has "
                f"{len(resolved(self).palette)}: {_listed(resolved(self).palette)}",
            )
        if self.weights is not None:
            if len(self.weights) != len(resolved(self).drawn_colors):
                colors = _listed(resolved(self).drawn_colors)
                problem = f"expected one for each of the colours {colors}, not {len(self.weights)}"
                raise field_error("weights", problem)
            if not any(self.weights):
                raise field_error("weights", "at least one must be above 0")
        for color in (self.goals and self.goals.colors) or ():
            if color not in resolved(self).palette:
                problem = f"no colour {color!r} in this level, which has {_listed(resolved(self).palette)}"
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
        data = self._given()
        for key, value in data.items():
            if key == "board":
                data[key] = list(map(list, value))
            elif isinstance(value, Goals | Ingredients):
                data[key] = section_data(value)
            else:
                data[key] = thawed(value)
        return data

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
        return (
            "Level(" + ", ".join(f"{key}={value!r}" for key, value in self._given().items()) + ")"
        )


class Resolved:
    """What follows from a level's keys: the interface through which the rest of tilelab reads it."""

    def __init__(self, keys: Mapping[str, Any]) -> None:
        self._keys = keys  # not the level: a cycle would keep a batch's levels in memory
        self.traits = TRAITS[PRESETS[keys["rules"]].family]

    @cached_property
    def cells(self) -> Grid:
        """The board, also where only a size was given."""
        rows, cols = self._keys.get("size") or (0, 0)
        board: Grid = self._keys.get("board") or ((RANDOM,) * cols,) * rows
        return board

    @cached_property
    def settings(self) -> Any:
        """The preset's options with this level's overrides, as the family's options model."""
        return settings_of(self._keys["rules"], self._keys["options"])

    def colors_in(self, cells: Iterable[str]) -> list[str]:
        names = set(cells) - {EMPTY, HOLE, RANDOM}
        if self.traits.has_pieces:
            names = {color for name in names if (color := self.read(name).color)}
        return sorted(names, key=name_order)

    @cached_property
    def drawn_colors(self) -> tuple[str, ...]:
        """The colours, or kinds, that random cells draw from, in the order of `weights`."""
        count = self._keys.get("colors")
        if isinstance(count, tuple):
            return count
        if count is None:
            randoms = sum(row.count(RANDOM) for row in self.cells)
            if not randoms and (found := self.colors_in(chain(*self.cells))):
                return tuple(found)
            count = PRESETS[self._keys["rules"]].colors or max(1, -(-randoms // 4))
        names = (str(number) for number in range(1, count + 2))
        return tuple(name for name in names if name != self._keys.get("empty"))[:count]

    @cached_property
    def palette(self) -> tuple[str, ...]:
        """Every colour or kind that can appear: the drawn ones, then those only authored."""
        others = set(chain(*self.cells, self._keys.get("refill", ()))).difference(self.drawn_colors)
        return tuple(dict.fromkeys([*self.drawn_colors, *self.colors_in(others)]))

    @property
    def has_empty_goals(self) -> bool:
        """Whether `goals` was written, yet asks for nothing. Without the key, play is for score."""
        return "goals" in self._keys and self._keys["goals"] is None

    # The rest is for families with pieces.

    @property
    def pieces(self) -> tuple[Piece, ...]:
        """Every piece that the level may name."""
        return PIECES if self.traits.has_pieces else ()

    @property
    def specials(self) -> tuple[Special, ...]:
        return SPECIALS if self.traits.has_pieces else ()

    def read(self, name: str) -> SwapCell:
        """What a cell of this level's boards or events holds."""
        return read_swap_cell(name)

    def placed(self, slot: Slot) -> dict[Cell, Placed]:
        """The pieces that are written in one slot."""
        if slot == "block":
            read = {at: self.read(name) for at, name in _by_cell(self.cells).items() if self.pieces}
            return {at: Placed(cell.piece, cell.layers) for at, cell in read.items() if cell.piece}
        return {
            at: Placed(piece, layers)
            for piece in self.pieces
            if piece.slot == slot
            for at, layers in _by_cell(self._keys.get(piece.spelling)).items()
        }

    @cached_property
    def chains(self) -> list[list[Cell]]:
        """The playable cells, in the sequences along which occupants fall."""
        playable = [at for at, name in _by_cell(self.cells).items() if name != HOLE]
        return chains_of(playable, self.settings.holes == "solid")

    @property
    def spawners(self) -> set[Cell]:
        grid = self._keys.get("spawners")
        return set(_by_cell(grid)) if grid else {cells[0] for cells in self.chains}

    @property
    def exits(self) -> set[Cell]:
        grid = self._keys.get("exits")
        return set(_by_cell(grid)) if grid else {cells[-1] for cells in self.chains}


def _by_cell(grid: Iterable[Iterable[Any]] | None) -> dict[Cell, Any]:
    """A grid's values, without its zeros."""
    return {(r, c): n for r, line in enumerate(grid or ()) for c, n in enumerate(line) if n}


def resolved(level: Level) -> Resolved:
    found: Resolved = vars(level)["_resolved"]
    return found


KEYS = dict.fromkeys(key.name for key in fields(Level)).keys()
_PLAIN_KEYS = frozenset(KEYS - _TABLES.keys())
_SET_YET_FALSE = [("name", ""), ("seed", 0), ("moves", ())]


def _read_version(given: Any) -> int:
    version = as_integer(given)
    if version is None or version < 1:
        raise ValueError(f"expected {VERSION}, not {short_repr(given)}")
    if version > VERSION:
        raise ValueError(
            f"this level is version {short_repr(version)}, but this tilelab reads only up to "
            f"version {VERSION}; upgrade tilelab"
        )
    return version


def _refuse_misplaced(keys: dict[str, Any]) -> None:
    """Say where a key belongs that is known, but stands in the wrong table."""
    for table, own in _TABLES.items():
        if strays := own.intersection(keys).difference(KEYS):
            raise field_error(min(strays), f"this key belongs in the table {table!r}")
        if isinstance(given := keys.get(table), dict) and (strays := (KEYS & given.keys()) - own):
            problem = f"this key belongs to the level itself, not to its {table}"
            advice = "in TOML, it goes above the first [heading]"
            raise field_error(f"{table}.{min(strays)}", f"{problem}; {advice}")


def _read_move_limit(given: Any, family: Family) -> int:
    if family == "tap":
        raise ValueError("a tap game is played to its end, so it takes no move limit")
    return as_whole(given, 1, MAX_COUNT)


def _refuse_outside_swap(given: Any, family: Family) -> None:
    raise ValueError(f"only swap levels have this key, and this is a {family} level")


def _listed(names: tuple[str, ...]) -> str:
    return ", ".join(map(short_repr, names[:12])) + ", ..." * (len(names) > 12)
