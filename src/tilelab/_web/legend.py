"""What each cell's text means, and which artwork it gets, so that the page parses no cell."""

from dataclasses import asdict
from itertools import product
from typing import Any

from pydantic import BaseModel, Field

from tilelab._level import Level
from tilelab._level.cells import EMPTY, HOLE, RANDOM
from tilelab._level.model import resolved
from tilelab._level.pieces import PIECES
from tilelab._level.specials import FUSES, SPECIALS
from tilelab._render.looks import color_numbers, initials


class Meaning(BaseModel):
    """What the text of a cell stands for."""

    occupant: str = Field(
        description="plain, empty, random, hole, wall, fuse, or the name of a special or a block."
    )
    color: str | None = None
    face: int | None = Field(
        default=None, description="Which picture the page gives this colour or kind."
    )
    layers: int | None = None
    alike: int | None = Field(
        default=None, description="Which of a link level's `alike` lists has it."
    )


def piece_rows() -> list[dict[str, Any]]:
    return [asdict(piece) | {"initials": initials(piece, PIECES)} for piece in PIECES]


def special_rows() -> list[dict[str, Any]]:
    keys = "name", "title", "goal", "has_color"
    return [{key: getattr(special, key) for key in keys} for special in SPECIALS]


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
    for piece in sorted(spec.pieces, key=lambda piece: piece.max_layers):
        for layers in range(1, piece.max_layers + 1) if piece.slot == "block" else ():
            shown = layers if piece.max_layers > 1 else None
            legend[piece.spelled(layers)] = Meaning(occupant=piece.name, layers=shown)
    for name, row in product(faces, spec.specials):
        meaning = Meaning(occupant=row.name, color=name, face=faces[name])
        legend.setdefault(row.spelling.format(name), meaning)
    for text in FUSES if spec.specials else ():
        legend.setdefault(text, Meaning(occupant="fuse"))
    return legend
