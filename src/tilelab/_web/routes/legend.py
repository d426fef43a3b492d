"""The private route that tells the page what a level's cells mean, so that it parses none."""

from dataclasses import dataclass
from itertools import product
from typing import Any

from fastapi import APIRouter

from tilelab import _messages
from tilelab._errors import LevelError
from tilelab._level import Level
from tilelab._level.cells import EMPTY, HOLE, RANDOM
from tilelab._level.model import resolved
from tilelab._level.pieces import Piece
from tilelab._level.specials import FUSES, NO_COLOR
from tilelab._render.looks import PieceLook, color_numbers, piece_looks
from tilelab._render.scene import marked_exits
from tilelab._web.schemas import LevelRequest, with_codes

router = APIRouter(include_in_schema=False)

#: What the page needs of a declared piece to draw, name, animate and paint it.
_PIECE_KEYS = (
    *("name", "slot", "covering", "layers", "size", "declared", "event", "hurt_by", "color"),
    *("falls", "exits", "spreads", "endless", "stops_lasers"),
)


@dataclass
class Meaning:
    """What the text of a cell stands for, so that the page parses no cell."""

    #: plain, empty, random, hole, wall, fuse, piece, or the name of a special or a built-in block.
    occupant: str
    color: str | None = None
    #: Which picture the page gives this colour or kind.
    face: int | None = None
    layers: int | None = None
    #: Which of a link level's `alike` lists has it.
    alike: int | None = None
    #: Whether this colour is drawn as a cube, as in tap to collapse.
    cube: bool = False


@dataclass
class Declared(Meaning):
    """A block, cover or floor of the level's own."""

    #: As the catalog has it for a built-in piece.
    piece: dict[str, Any] | None = None


@dataclass
class Converted(Meaning):
    """With boosters, only a rainbow gives a special a colour. No level may write one."""

    unwritable: bool = True


def _spellings(piece: Piece, look: PieceLook) -> dict[str, Meaning]:
    counts = range(1, piece.max_layers + 1)
    if not piece.declared:
        return {
            piece.spelled(n): Meaning(piece.name, layers=n if len(counts) > 1 else None)
            for n in counts
        }
    drawn = {key: getattr(piece, key) for key in _PIECE_KEYS}
    drawn |= {"initials": look.initials, "tint": look.tint, "face": look.color}
    layers = {piece.spelled(n): n for n in counts} | {piece.name: piece.layers}
    return {text: Declared("piece", layers=n, piece=drawn) for text, n in layers.items()}


def legend_of(level: Level) -> dict[str, Meaning]:
    """Every cell that the level's boards and events can hold, or that a designer can paint."""
    spec, faces = resolved(level), color_numbers(level)
    legend = {EMPTY: Meaning(occupant="empty"), RANDOM: Meaning(occupant="random")}
    cube = spec.traits.has_pieces and spec.settings.move == "tap"
    legend |= {name: Meaning("plain", name, faces[name], cube=cube) for name in faces}
    if spec.traits.blocked_cell:
        legend[HOLE] = Meaning(occupant=spec.traits.blocked_cell)
    for number, kinds in enumerate(spec.settings.alike if spec.traits.has_kinds else ()):
        for kind in faces.keys() & kinds:
            legend[kind].alike = number
    # The page offers its brushes in this order.
    legend |= {
        row.spelling: Meaning(occupant=row.name) for row in spec.specials if not row.has_color
    }
    has_boosters = spec.traits.has_pieces and spec.settings.boosters
    for row in spec.specials if has_boosters else ():
        legend[row.spelling.format(NO_COLOR)] = Meaning(occupant=row.name)
    looks = piece_looks(level)
    spelled = (piece for piece in spec.pieces if piece.slot == "block" or piece.declared)
    for piece in sorted(spelled, key=lambda piece: piece.max_layers):
        legend |= _spellings(piece, looks[piece])
    for name, row in product(faces, spec.specials):
        meaning = (Converted if has_boosters else Meaning)(row.name, name, faces[name], cube=cube)
        legend.setdefault(row.spelling.format(name), meaning)
    for text in FUSES if spec.specials else ():
        legend.setdefault(text, Meaning(occupant="fuse"))
    return legend


def _chains_of(level: Level) -> list[dict[str, Any]]:
    """The cells along which tiles fall, and whether the last of them is marked as an exit."""
    spec = resolved(level)
    if not spec.traits.has_pieces:
        return []
    exits = marked_exits(level)
    return [{"cells": cells, "exit": cells[-1] in exits} for cells in spec.chains]


@router.post("/_legend")
def legend(asked: LevelRequest) -> dict[str, Any]:
    """What each cell's text means in a level, what it draws and how it flows; or why it is none."""
    try:
        level = Level(**asked.level)
    except LevelError as error:
        return with_codes({"legend": None, "reason": _messages.message_of(error)})
    return {
        "legend": legend_of(level),
        "drawn": resolved(level).drawn_colors,
        "chains": _chains_of(level),
        "reason": None,
    }
