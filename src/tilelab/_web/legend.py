"""What each cell's text means, and which artwork it gets, so that the page parses no cell."""

from itertools import chain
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
from tilelab._level.model import resolved
from tilelab._render.looks import color_numbers
from tilelab._render.scene import FUSES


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


def legend_of(level: Level) -> dict[str, Meaning]:
    """Every cell that the level's boards and events can hold, or that a designer can paint."""
    faces = color_numbers(level)
    legend = {EMPTY: Meaning(occupant="empty"), RANDOM: Meaning(occupant="random")}
    legend |= {name: Meaning(occupant="plain", color=name, face=faces[name]) for name in faces}
    if level.family == "link":
        legend[HOLE] = Meaning(occupant="wall")
        for number, kinds in enumerate(resolved(level).settings.alike):
            for kind in faces.keys() & kinds:
                legend[kind].alike = number
    elif level.family == "swap":
        crates = (f"x{layers + 1}" for layers in range(MAX_CRATE_LAYERS))
        for text in chain((HOLE, RAINBOW, CHOCOLATE, INGREDIENT), crates):
            cell = read_swap_cell(text)
            legend[text] = Meaning(
                occupant=cell.occupant, layers=cell.layers if text[0] == "x" else None
            )
        for name, face in faces.items():
            for special in ("h", "v", "b"):
                legend.setdefault(name + special, Meaning(occupant=special, color=name, face=face))
        for text in FUSES:
            legend.setdefault(text, Meaning(occupant="fuse"))
    return legend
