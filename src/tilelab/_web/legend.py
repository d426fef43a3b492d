"""What each cell's text means, and which artwork it gets, so that the page parses no cell."""

from itertools import chain, count
from typing import Literal

from pydantic import BaseModel, Field

from tilelab._level import Level
from tilelab._level.cells import (
    CHOCOLATE,
    EMPTY,
    HOLE,
    INGREDIENT,
    MAX_CRATE_LAYERS,
    RAINBOW,
    RANDOM,
    Occupant,
    read_swap_cell,
)
from tilelab._level.model import MAX_COLORS

#: In the order of the page's gems, so that a tile named R or red is drawn red.
_GEM_COLORS = ("red", "yellow", "blue", "green", "purple", "orange", "cyan", "magenta", "white")
_GEM_BY_NAME = {
    spelling: face
    for face, names in enumerate(zip(_GEM_COLORS, "红黄蓝绿紫橙青粉白", strict=True))
    for spelling in (*names, names[0][0])
}
_FUSES = ("@3", "@5")


class Meaning(BaseModel):
    """What the text of a cell stands for. `h`, `v` and `b` are the two lasers and the bomb."""

    occupant: Occupant | Literal["wall", "fuse"]
    color: str | None = None
    face: int | None = Field(
        default=None, description="Which picture the page gives this colour or kind."
    )
    layers: int | None = None
    alike: int | None = Field(
        default=None, description="Which of a link level's `alike` lists has it."
    )


def _faces(level: Level) -> dict[str, int]:
    """A number keeps its face whatever else is on the board. Other names take those left."""
    link = level.family == "link"
    wishes = {} if link else _GEM_BY_NAME
    faces: dict[str, int] = {}
    taken = set()
    for name in level._palette:
        numbered = name.isascii() and name.isdigit() and int(name) > 0
        face = int(name) - 1 if numbered else wishes.get(name.lower())
        if face is not None and face not in taken and face < (1000 if link else MAX_COLORS):
            faces[name] = face
            taken.add(face)
    free = (face for face in count() if face not in taken)
    return {name: faces[name] if name in faces else next(free) for name in level._palette}


def legend_of(level: Level) -> dict[str, Meaning]:
    """Every cell that the level's boards and events can hold, or that a designer can paint."""
    faces = _faces(level)
    legend = {EMPTY: Meaning(occupant="empty"), RANDOM: Meaning(occupant="random")}
    legend |= {name: Meaning(occupant="plain", color=name, face=faces[name]) for name in faces}
    if level.family == "link":
        legend[HOLE] = Meaning(occupant="wall")
        for number, kinds in enumerate(level._settings.alike):
            for kind in faces.keys() & kinds:
                legend[kind].alike = number
    elif level.family == "swap":
        crates = (f"x{layers + 1}" for layers in range(MAX_CRATE_LAYERS))
        for text in chain((HOLE, RAINBOW, CHOCOLATE, INGREDIENT), crates):
            cell = read_swap_cell(text)
            legend[text] = Meaning(occupant=cell.occupant, layers=cell.layers or None)
        for name, face in faces.items():
            for special in ("h", "v", "b"):
                legend.setdefault(name + special, Meaning(occupant=special, color=name, face=face))
        for text in _FUSES:
            legend.setdefault(text, Meaning(occupant="fuse"))
    return legend
