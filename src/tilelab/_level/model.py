"""`Level`: one validated, unchangeable description of any game."""

from functools import cached_property
from itertools import chain
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from tilelab._errors import LevelError
from tilelab._level.cells import EMPTY, HOLE, RANDOM, Name, canonical, name_order, read_swap_cell
from tilelab._level.grid import Grid, read_grid
from tilelab._level.options import MAX_COUNT, OPTION_MODELS, PRESETS, Family, Section

MAX_SIDE: dict[Family, int] = {"swap": 32, "tap": 32, "link": 1000}
MAX_COLORS = 9
MAX_LAYERS = 9
MAX_SEED = 2**63 - 1

Cell = tuple[int, int]
Move = tuple[Cell, Cell] | Cell | Literal["shuffle"]

Count = Annotated[int, Field(ge=1, le=MAX_COUNT)]
Amount = Count | Literal["all"]
Layers = Annotated[
    tuple[tuple[Annotated[int, Field(ge=0, le=MAX_LAYERS)], ...], ...], BeforeValidator(read_grid)
]


class Goals(Section):
    score: Annotated[int, Field(ge=1, le=2**53)] | None = None
    colors: dict[Name, Count] | None = None
    jelly: Amount | None = None
    crates: Amount | None = None
    locks: Amount | None = None
    chocolate: Amount | None = None
    ingredients: Count | None = None
    lasers: Count | None = None
    bombs: Count | None = None
    rainbows: Count | None = None


class Ingredients(Section):
    total: Count
    max_on_board: Count = 1
    min_gap: Annotated[int, Field(ge=0, le=MAX_COUNT)] = 0


class Level(Section):
    """A board, its rules and its goals; with `moves`, a record. See docs/levels.md for the keys."""

    version: Literal[1] = 1
    name: str | None = None
    rules: str
    options: dict[str, Any] = Field(default_factory=dict)
    size: tuple[Count, Count] | None = None
    colors: Count | tuple[Name, ...] | None = None
    weights: tuple[Annotated[float, Field(ge=0, allow_inf_nan=False)], ...] | None = None
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] | None = None
    move_limit: Count | None = None
    goals: Goals | None = None
    ingredients: Ingredients | None = None
    empty: Name | None = None
    board: Grid | None = None
    jelly: Layers | None = None
    locks: Layers | None = None
    spawners: Layers | None = None
    exits: Layers | None = None
    refill: tuple[Name, ...] = ()
    moves: tuple[Move, ...] | None = None
    meta: dict[str, Any] = Field(default_factory=dict)

    def __init__(self, board: Any = None, **keys: Any) -> None:
        try:
            super().__init__(**{**keys, "board": board})
        except ValidationError as error:
            raise LevelError(str(error)) from None

    @model_validator(mode="before")
    @classmethod
    def _read_board(cls, keys: dict[str, Any]) -> dict[str, Any]:
        if keys.get("board") is None:
            return keys
        empty = None if keys.get("empty") is None else str(keys["empty"])
        rows = read_grid(keys["board"])
        return {**keys, "board": tuple(tuple(canonical(c, empty) for c in row) for row in rows)}

    @model_validator(mode="after")
    def _check(self) -> "Level":
        if self.rules not in PRESETS:
            raise ValueError(f"unknown rules {self.rules!r}")
        if (self.board is None) == (self.size is None):
            raise ValueError("give either board or size")
        if max(self.shape) > MAX_SIDE[self.family]:
            raise ValueError(f"a {self.family} board has at most {MAX_SIDE[self.family]} a side")
        self._settings  # noqa: B018
        if self.family != "link" and len(self._palette) > MAX_COLORS:
            raise ValueError(f"at most {MAX_COLORS} colours")
        return self

    @property
    def family(self) -> Family:
        """`swap`, `tap` or `link`."""
        return PRESETS[self.rules].family

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, columns)."""
        return self.size or (len(self._cells), len(self._cells[0]))

    def replace(self, **changes: Any) -> "Level":
        """A copy with some keys changed, validated anew. None removes a key."""
        keys = {**{key: getattr(self, key) for key in type(self).model_fields}, **changes}
        return Level(**{key: value for key, value in keys.items() if value is not None})

    def to_dict(self) -> dict[str, Any]:
        """The level as JSON data, without the keys that are at their defaults."""
        return {"version": self.version, **self.model_dump(mode="json", exclude_defaults=True)}

    # The rest is what the engines read.

    @cached_property
    def _cells(self) -> Grid:
        """The board, also where only a size was given."""
        if self.board is not None:
            return self.board
        rows, cols = self.shape
        return ((RANDOM,) * cols,) * rows

    @cached_property
    def _settings(self) -> Any:
        """The preset's options with this level's overrides, as the family's options model."""
        return OPTION_MODELS[self.family](**{**PRESETS[self.rules].options, **self.options})

    def _colors_in(self, cells: Any) -> list[str]:
        names = set(cells) - {EMPTY, HOLE, RANDOM}
        if self.family == "swap":
            names = {color for name in names if (color := read_swap_cell(name).color)}
        return sorted(names, key=name_order)

    @cached_property
    def _drawn_colors(self) -> tuple[str, ...]:
        """The colours, or kinds, that random cells draw from, in the order of `weights`."""
        if isinstance(self.colors, tuple):
            return self.colors
        count = self.colors
        if count is None:
            randoms = sum(row.count(RANDOM) for row in self._cells)
            if not randoms and (found := self._colors_in(chain(*self._cells))):
                return tuple(found)
            count = PRESETS[self.rules].colors or max(1, -(-randoms // 4))
        return tuple(str(number) for number in range(1, count + 1))

    @cached_property
    def _palette(self) -> tuple[str, ...]:
        """Every colour or kind that can appear: the drawn ones, then those only authored."""
        authored = self._colors_in(chain(*self._cells, self.refill))
        return tuple(dict.fromkeys([*self._drawn_colors, *authored]))
