"""What the text of a cell means."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import Any, NamedTuple

from tilelab._level.field_errors import invalid
from tilelab._level.pieces import PIECES, Piece
from tilelab._level.specials import NO_COLOR, SPECIALS, SPECIALS_OF, Special
from tilelab._level.values import as_integer, as_text, unexpected, unwrapped

EMPTY, RANDOM, HOLE = ".", "?", "#"
_SYMBOLS = {EMPTY: "empty", RANDOM: "random", HOLE: "hole"}

# One character as a reader sees it: a flag, or a letter or emoji with its marks and joined parts.
_FLAG = "\U0001f1e6-\U0001f1ff"
_MARK = "\u0300-\u036f\u20e3\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f"
_CHARACTER = re.compile(f"[{_FLAG}]{{2}}|.(?:[{_MARK}]|\u200d.)*+")
_COMPOUND = re.compile(f"[{_FLAG}{_MARK}\u200d]")
_COLOR = f"([0-9]+|{_CHARACTER.pattern})"
_WHOLE = re.compile(r"(-?[0-9]+)(?:\.0*)?")
_SCIENTIFIC = re.compile(r"-?[0-9]+(?:\.[0-9]*)?[eE][-+][0-9]{1,2}")
MAX_NAME_LENGTH = 100
_COLORED = " or ".join({row.title.split()[-1]: 0 for row in SPECIALS if row.has_color})
BLOCKS = tuple(piece for piece in PIECES if piece.slot == "block")
#: A pattern for the cells that the format itself spells, where colours are numbers.
OWN_SPELLINGS = "|".join(
    re.escape(spelling).replace(r"\{\}", "[0-9]+")
    for spelling in (
        *_SYMBOLS,
        *(row.spelled(layer + 1) for row in BLOCKS for layer in range(row.max_layers)),
        *(row.spelling for row in SPECIALS),
    )
)

_PLAIN_FORMS = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # full-width ASCII
    **str.maketrans("\u3000\u00a0、\u2212“”‘’", "  ,-\"\"''", "\u200b\u200e\u200f\u2060\ufeff"),
}


class SwapCell(NamedTuple):
    #: `empty`, `random`, `hole`, `plain`, `piece` for a declared block, or the name of its
    #: special or built-in block.
    occupant: str
    color: str | None = None
    layers: int = 0
    special: Special | None = None
    piece: Piece | None = None


def plain_text(text: str) -> str:
    """`text` without what input methods and word processors do to it."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_PLAIN_FORMS))


def characters(text: str) -> list[str]:
    return list(text) if text.isascii() or not _COMPOUND.search(text) else _CHARACTER.findall(text)


def as_name(value: Any) -> str:
    """A cell or colour, given as a whole number or as text, as text.

    Spreadsheets, NumPy and people who align columns write 3 as 3.0, 3.000e+00 and 03.
    """
    if isinstance(value, str):
        is_plain = value.isascii() and value.isalnum() and value[0] != "0"
        if is_plain and len(value) <= MAX_NAME_LENGTH:
            return str(value)
        name = plain_text(as_text(value)).strip()
        if len(name) > MAX_NAME_LENGTH:
            raise invalid("long_name", most=MAX_NAME_LENGTH, given=name)
        if whole := _WHOLE.fullmatch(name):
            return str(int(whole[1]))
        if not (_SCIENTIFIC.fullmatch(name) and float(name).is_integer()):
            return name
        value = float(name)
    number = as_integer(value)
    if number is None or number.bit_length() > 256:
        raise unexpected("a_name", value)
    return str(number)


def canonical(name: str, empty: str | None) -> str:
    """The one spelling of a cell that the engines read. `empty` names the only empty cell."""
    if name in ("", empty) or (empty is None and name == "0"):
        return EMPTY
    return HOLE if name == "-1" else name


def read_cell(value: Any, empty: str | None) -> str:
    """Any value of a grid, as a canonical cell. None and NaN are a spreadsheet's empty cells."""
    value = value if type(value) in (int, str) else unwrapped(value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return EMPTY
    return canonical(as_name(value), empty)


def _spells(name: str, spelling: str, blank: str) -> re.Match[str] | None:
    return re.fullmatch(blank.join(map(re.escape, spelling.split("{}"))), name)


@lru_cache(maxsize=1024)
def read_swap_cell(name: str, version: int = 1) -> SwapCell:
    """Read a canonical cell of a swap board, unless it is a declared block."""
    if name in _SYMBOLS:
        return SwapCell(_SYMBOLS[name])
    for piece in BLOCKS:
        if found := _spells(name, piece.spelling, "([0-9]+)"):
            layers = int(found[1]) if found.groups() else 1
            if not 1 <= layers <= piece.max_layers:
                raise invalid("layer_count", name=name, piece=piece.name, most=piece.max_layers)
            return SwapCell(piece.name, layers=layers, piece=piece)
    for special in SPECIALS_OF[version]:
        if version > 1 and name == special.spelling.format(NO_COLOR):
            return SwapCell(special.name, special=special)
        if found := _spells(name, special.spelling, _COLOR):
            color = found[1] if special.has_color else None
            if color and (color.isspace() or read_swap_cell(color).occupant != "plain"):
                example = special.spelling.format(3)
                kinds = _COLORED if special in SPECIALS else special.title
                raise invalid("special_needs_color", name=name, specials=kinds, example=example)
            return SwapCell(special.name, color and as_name(color), special=special)
    return SwapCell("plain", name)


def name_order(name: str) -> tuple[bool, int, str]:
    """Sorts numbers first, by value, then other names by code point."""
    is_number = name.isascii() and name.isdigit()
    return not is_number, int(name) if is_number else 0, name
