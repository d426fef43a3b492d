"""The table of pieces: all that can lie on a swap board besides tiles.

Parsing, goals, the kernels, checks, drawing and observations all follow these rows. A cell has
three slots, each with room for one piece: a floor, a block in place of a tile, and a cover.
A version 2 level may declare rows of its own.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Slot = Literal["floor", "block", "cover"]
#: `hit`: a match or a blast takes in the cell. `beside`: a match is next to it. `cleared`: the
#: tile next to it is cleared.
Cause = Literal["hit", "beside", "cleared"]
#: A lock holds its occupant fixed, and a shell also hides its colour. Ice only stops the player.
Covering = Literal["lock", "shell", "ice"]

MAX_DECLARED = 12
MAX_SPAWN_RULES = 32


@dataclass(frozen=True)
class Piece:
    name: str
    slot: Slot
    #: A built-in block's cell, with `{}` for its layers. For any other piece, the key of its grid.
    spelling: str
    #: The key under `goals` that counts it.
    goal: str
    hurt_by: tuple[Cause, ...] = ("hit", "beside")
    max_layers: int = 1
    falls: bool = False
    exits: bool = False
    spreads: bool = False
    #: The kind of event that tells of a lost layer.
    event: str = "damage"
    #: For bots: a guess at the work of one unit of its goal, in tiles cleared.
    work: float = 4.0
    #: How a terminal with Unicode shows it, if not as it is spelled, and in which Rich style.
    sign: str = ""
    style: str = ""
    #: Its colour in pictures and on the page, where they have no artwork under its name.
    tint: str = "#9aa3b5"
    #: Whether a level declared it. It may then share a built-in piece's name, and its goal counts
    #: whole pieces, not layers.
    declared: bool = False
    #: How many layers it has when it grows, or is written without a number.
    layers: int = 1
    covering: Covering = "lock"
    #: The colour of the only neighbours that hurt it.
    color: str | None = None
    size: tuple[int, int] = (1, 1)
    #: Whether damage counts toward its goal in place of taking a layer.
    endless: bool = False
    #: The cells, one of which takes its place when its last layer goes.
    becomes: tuple[str, ...] = ()
    #: The cell of a spreading block that also grows from beside this one.
    source_of: str | None = None
    stops_lasers: bool = False

    @property
    def locks(self) -> bool:
        """Whether it is a cover that holds its occupant fixed."""
        return self.slot == "cover" and self.covering != "ice"

    def spelled(self, layers: int = 1) -> str:
        """Its cell in a grid, if it is a block or is declared."""
        return f"{self.name}:{layers}" if self.declared else self.spelling.format(layers)


class Placed(NamedTuple):
    """A piece in a cell."""

    piece: Piece
    layers: int


#: In the order of their goals.
PIECES = (
    Piece(
        "jelly",
        "floor",
        "jelly",
        "jelly",
        hurt_by=("hit",),
        max_layers=9,
        event="jelly",
        style="on color(53)",
        tint="#e296cc",
    ),
    Piece(
        "crate",
        "block",
        "x{}",
        "crates",
        max_layers=5,
        style="color(16) on color(179)",
        tint="#d6a460",
    ),
    Piece(
        "lock",
        "cover",
        "locks",
        "locks",
        hurt_by=("hit",),
        max_layers=9,
        event="unlock",
        work=5,
        style="bold",
        tint="#d6dce8",
    ),
    Piece(
        "chocolate",
        "block",
        "~",
        "chocolate",
        spreads=True,
        work=5,
        sign="▒",
        style="color(137) on color(52)",
        tint="#7e4c2e",
    ),
    Piece(
        "ingredient",
        "block",
        "$",
        "ingredients",
        hurt_by=(),
        falls=True,
        exits=True,
        work=70,
        style="bold color(231) on color(28)",
        tint="#ce2040",
    ),
)
