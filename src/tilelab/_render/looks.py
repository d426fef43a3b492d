"""Which look each colour, kind or piece gets: the same in terminals, pictures and the page."""

from collections.abc import Iterable
from itertools import accumulate, count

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
