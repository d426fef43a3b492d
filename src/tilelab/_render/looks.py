"""Which look each colour, kind or piece gets: the same in terminals, pictures and the page."""

from collections.abc import Iterable
from itertools import accumulate, count
from string import ascii_uppercase, digits
from typing import NamedTuple

from tilelab._level.model import MAX_COLORS, Level, resolved
from tilelab._level.pieces import Piece

#: Every set of artwork has its colours in this order, so that a tile named R or red is drawn red.
_COLORS = ("red", "yellow", "blue", "green", "purple", "orange", "cyan", "magenta", "white")
_LOOK_BY_NAME = {
    spelling: look
    for look, names in enumerate(zip(_COLORS, "红黄蓝绿紫橙青粉白", strict=True))
    for spelling in (*names, names[0][0])
}
_MOST_NUMBERED_KINDS = 1000
#: Of declared pieces, in their written order. All are pale enough to take dark lettering.
_TINTS = (
    *("#8fd3f4", "#f4a7b9", "#b8e986", "#f7d794", "#c3a6ff", "#ff9f6e"),
    *("#5fd6b5", "#e8e8e8", "#c2b83e", "#7f9cf5", "#e86fc4", "#b08968"),
)


class PieceLook(NamedTuple):
    initials: str
    tint: str
    #: The look of the only colour that hurts it.
    color: int | None = None


def color_numbers(level: Level) -> dict[str, int]:
    """Looks from 0. A number keeps its look whatever else is there; other names take those left."""
    spec = resolved(level)
    wishes, most = (
        ({}, _MOST_NUMBERED_KINDS) if spec.traits.has_kinds else (_LOOK_BY_NAME, MAX_COLORS)
    )
    looks: dict[str, int] = {}
    taken = set()
    for name in spec.palette:
        numbered = name.isascii() and name.isdigit() and int(name) > 0
        look = int(name) - 1 if numbered else wishes.get(name.lower())
        if look is not None and look not in taken and look < most:
            looks[name] = look
            taken.add(look)
    free = (look for look in count() if look not in taken)
    return {name: looks[name] if name in looks else next(free) for name in spec.palette}


def initials(piece: Piece, pieces: Iterable[Piece]) -> str:
    """The first letters of a piece's name: as many as tell it from the others of its slot."""
    others = [other.name for other in pieces if other.slot == piece.slot and other != piece]
    prefixes = accumulate(piece.name)
    return next((p for p in prefixes if not any(o.startswith(p) for o in others)), piece.name)


def piece_looks(level: Level, *, ascii_only: bool = False) -> dict[Piece, PieceLook]:
    """A declared piece gets a tint, and one or two letters that no other piece or colour has."""
    spec = resolved(level)
    built_in = [piece for piece in spec.pieces if not piece.declared]
    looks = {piece: PieceLook(initials(piece, built_in), piece.tint) for piece in built_in}
    if not spec.declared:
        return looks
    # X would pass for a crate.
    taken = {"X", *(name.rstrip(digits).capitalize() for name in spec.palette)}
    firsts, numbers = [name[0].lower() for name in spec.declared], color_numbers(level)
    for (name, piece), tint in zip(spec.declared.items(), _TINTS, strict=False):
        wishes = [name[0]] * (firsts.count(name[0].lower()) == 1)
        wishes += [*(name[0] + later for later in name[1:]), name[0], *ascii_uppercase]
        usable = (w.capitalize() for w in wishes if w.isalpha() and (w.isascii() or not ascii_only))
        letters = next(wish for wish in usable if wish not in taken)
        taken.add(letters)
        looks[piece] = PieceLook(letters, tint, numbers.get(piece.color or ""))
    return looks
