"""What the text of a cell means."""

import re
from functools import lru_cache
from numbers import Integral
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator

EMPTY, RANDOM, HOLE = ".", "?", "#"
RAINBOW, CHOCOLATE, INGREDIENT = "*", "~", "$"

Occupant = Literal[
    "empty", "random", "hole", "plain", "h", "v", "b", "rainbow", "crate", "chocolate", "ingredient"
]

_SYMBOLS: dict[str, Occupant] = {
    EMPTY: "empty",
    RANDOM: "random",
    HOLE: "hole",
    RAINBOW: "rainbow",
    CHOCOLATE: "chocolate",
    INGREDIENT: "ingredient",
}
_SUFFIXES: dict[str, Occupant] = {"h": "h", "v": "v", "b": "b"}
_SPECIAL = re.compile(r"([0-9]+|.\ufe0f?)([hvb])")
_CRATE = re.compile(r"x([0-9]+)")
MAX_CRATE_LAYERS = 5


class SwapCell(NamedTuple):
    """A swap cell. `h`, `v` and `b` are the row laser, the column laser and the bomb."""

    occupant: Occupant
    color: str | None = None
    layers: int = 0


def as_name(value: Any) -> str:
    """A cell or colour, given as a whole number or as text, as text."""
    if isinstance(value, str):
        return value.strip()
    if not isinstance(value, bool) and (
        isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    ):
        return str(int(value))
    raise ValueError(f"expected a whole number or a name, not {value!r}")


Name = Annotated[str, BeforeValidator(as_name)]


def canonical(name: str, empty: str | None) -> str:
    """The one spelling of a cell that the engines read. `empty` names the only empty cell."""
    if name in ("", EMPTY, "0" if empty is None else empty):
        return EMPTY
    return HOLE if name == "-1" else name


@lru_cache(maxsize=1024)
def read_swap_cell(name: str) -> SwapCell:
    """Read a canonical cell of a swap board."""
    if name in _SYMBOLS:
        return SwapCell(_SYMBOLS[name])
    if crate := _CRATE.fullmatch(name):
        if not 1 <= int(crate[1]) <= MAX_CRATE_LAYERS:
            raise ValueError(f"{name!r}: a crate has 1 to {MAX_CRATE_LAYERS} layers")
        return SwapCell("crate", layers=int(crate[1]))
    if special := _SPECIAL.fullmatch(name):
        if special[1] in _SYMBOLS:
            raise ValueError(f"{name!r}: a laser or bomb needs a colour, as in 3{special[2]}")
        return SwapCell(_SUFFIXES[special[2]], special[1])
    return SwapCell("plain", name)


def name_order(name: str) -> tuple[bool, int, str]:
    """Sorts numbers first, by value, then other names by code point."""
    is_number = name.isascii() and name.isdigit()
    return not is_number, int(name) if is_number else 0, name
