"""The table of special tiles: what makes each, and the blast that it fires alone or in a pair."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

#: Whether a blast hits the cell that lies so many rows below and columns right of its centre.
Area = Callable[[int, int], bool]


def square(radius: int) -> Area:
    return lambda down, across: max(abs(down), abs(across)) <= radius


@dataclass(frozen=True)
class Blast:
    #: As `fire` events give it.
    name: str
    #: How many whole rows and columns it hits around its centre, and what other cells.
    rows: int = 0
    columns: int = 0
    area: Area = lambda down, across: False
    #: In place of a shape: all tiles of the commonest colour, or of the swapped partner's.
    color: Literal["commonest", "partner"] | None = None
    #: Whether the specials that it hits fire in turn.
    chains: bool = True
    #: The fuse that it leaves at its centre, where bombs blast twice.
    fuse: str | None = None
    #: The option that may set another area, as the radius of a square.
    radius: str | None = None
    #: How many cells it flies to. It brings the area of any laser or bomb that it is paired with.
    targets: int = 0

    def hits(self, down: int, across: int) -> bool:
        return (
            2 * abs(down) < self.rows or 2 * abs(across) < self.columns or self.area(down, across)
        )


@dataclass(frozen=True)
class Special:
    #: As the page's legend gives it.
    name: str
    title: str
    #: Its cell, with `{}` for its colour if it has one.
    spelling: str
    #: The key under `goals` that counts it. Specials of one goal combine alike.
    goal: str
    blast: Blast
    #: For bots: a guess at the work of making and firing one, in tiles cleared.
    work: float
    #: How a terminal with Unicode shows it, if not as it is spelled.
    sign: str = ""

    @property
    def has_color(self) -> bool:
        return "{}" in self.spelling


SPECIALS = (
    Special("h", "row laser", "{}h", "lasers", Blast("row", rows=1), 15, "↔"),
    Special("v", "column laser", "{}v", "lasers", Blast("column", columns=1), 15, "↕"),
    Special(
        "b",
        "bomb",
        "{}b",
        "bombs",
        Blast("bomb", area=square(1), radius="bomb_radius", fuse="@3"),
        25,
        "¤",
    ),
    Special("rainbow", "rainbow", "*", "rainbows", Blast("rainbow", color="commonest"), 50),
)
PROPELLER = Special("p", "propeller", "{}p", "propellers", Blast("propeller", targets=1), 15, "✢")
#: By the version of a level. In version 1, `3p` is the name of a colour.
SPECIALS_OF = {1: SPECIALS, 2: (*SPECIALS, PROPELLER)}
#: What a booster has in its spelling, in place of a colour.
NO_COLOR = "*"
#: The words of `start_specials`, each with its special as a booster is spelled.
START_SPECIALS = {"laser": "*h", "bomb": "*b", "propeller": "*p", "rainbow": "*"}

#: What a bomb leaves to fire in the next wave. Only events hold these cells.
FUSES = {"@3": Blast("fuse", area=square(1)), "@5": Blast("fuse", area=square(2))}

#: A rainbow swapped with any tile of a colour.
ONE_COLOR = Blast("rainbow", color="partner")

#: The blast of two specials that are swapped together, by their goals.
COMBINATIONS = {
    ("lasers", "lasers"): Blast("cross", rows=1, columns=1),
    ("lasers", "bombs"): Blast("wide-cross", rows=3, columns=3),
    ("bombs", "bombs"): Blast("big-bomb", area=square(2), radius="combo_radius", fuse="@5"),
    ("rainbows", "rainbows"): Blast("everything", area=lambda down, across: True, chains=False),
    ("propellers", "propellers"): Blast("propellers", targets=3),
    ("propellers", "lasers"): Blast("flying-laser", targets=1),
    ("propellers", "bombs"): Blast("flying-bomb", targets=1),
}

#: What a group needs to make each special. Under the region rule it is so many cells, unless a
#: level's options say otherwise. Under the line rule it is a run so long, and for a bomb one in
#: each direction.
THRESHOLDS = {
    "region": {"lasers": 4, "bombs": 5, "rainbows": 7},
    "line": {"lasers": 4, "bombs": 3, "rainbows": 5},
}
