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
from tilelab._level.specials import FUSES, NO_COLOR
from tilelab._render.looks import color_numbers, piece_looks
from tilelab._web.schemas import LevelRequest, with_codes

router = APIRouter(include_in_schema=False)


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


@dataclass
class DeclaredBlock(Meaning):
    #: As the catalog has it for a built-in piece.
    piece: dict[str, Any] | None = None


@dataclass
class Converted(Meaning):
    """With boosters, only a rainbow gives a special a colour. No level may write one."""

    unwritable: bool = True


def legend_of(level: Level) -> dict[str, Meaning]:
    """Every cell that the level's boards and events can hold, or that a designer can paint."""
    spec, faces = resolved(level), color_numbers(level)
    legend = {EMPTY: Meaning(occupant="empty"), RANDOM: Meaning(occupant="random")}
    legend |= {name: Meaning(occupant="plain", color=name, face=faces[name]) for name in faces}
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
    blocks = (piece for piece in spec.pieces if piece.slot == "block")
    for piece in sorted(blocks, key=lambda piece: piece.max_layers):
        for layers in range(1, piece.max_layers + 1):
            shown = layers if piece.max_layers > 1 else None
            legend[piece.spelled(layers)] = Meaning(occupant=piece.name, layers=shown)
            if piece.declared:
                keys = "name", "slot", "falls", "declared"
                drawn = {key: getattr(piece, key) for key in keys} | looks[piece]._asdict()
                legend[piece.spelled(layers)] = DeclaredBlock("piece", layers=layers, piece=drawn)
        if piece.declared:
            legend[piece.name] = legend[piece.spelled(piece.layers)]
    for name, row in product(faces, spec.specials):
        meaning = (Converted if has_boosters else Meaning)(row.name, name, faces[name])
        legend.setdefault(row.spelling.format(name), meaning)
    for text in FUSES if spec.specials else ():
        legend.setdefault(text, Meaning(occupant="fuse"))
    return legend


@router.post("/_legend")
def legend(asked: LevelRequest) -> dict[str, Any]:
    """What each cell's text means in a level, and which colours it draws; or why it is no level."""
    try:
        level = Level(**asked.level)
    except LevelError as error:
        return with_codes({"legend": None, "reason": _messages.message_of(error)})
    return {"legend": legend_of(level), "drawn": resolved(level).drawn_colors, "reason": None}
