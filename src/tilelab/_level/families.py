"""What sets the families apart. The layers above the engines ask for a trait, never for a name."""

from dataclasses import dataclass
from typing import Literal

Family = Literal["swap", "tap", "link"]
#: A move is one cell, two neighbouring cells, any two cells, or the word `shuffle`.
MoveForm = Literal["cell", "neighbors", "pair", "shuffle"]


@dataclass(frozen=True, kw_only=True)
class Traits:
    #: What `#` is on a board: a hole that is not drawn, a wall that is, or refused.
    blocked_cell: Literal["hole", "wall"] | None
    move_forms: tuple[MoveForm, ...]
    #: Whether cells can hold the rows of `pieces.py` and `specials.py`.
    has_pieces: bool = False
    #: Whether tiles are any number of named kinds that leave in pairs, and not a few colours.
    has_kinds: bool = False
    #: Whether a move follows a path, which may run round the board.
    has_paths: bool = False
    has_score: bool = True
    #: Whether new tiles enter. If none do, a game is won by clearing the board.
    refills: bool = False
    #: Whether tiles always settle into the bottom left corner.
    collapses: bool = False
    #: Whether a search can usually prove, and quickly, if a board can be cleared.
    decidable: bool = False
    #: The fewest colours that make a game. With fewer, refills would cascade without end.
    fewest_colors: int = 1


TRAITS: dict[Family, Traits] = {
    "swap": Traits(
        blocked_cell="hole",
        move_forms=("neighbors",),
        has_pieces=True,
        refills=True,
        fewest_colors=4,
    ),
    "tap": Traits(blocked_cell=None, move_forms=("cell",), collapses=True, fewest_colors=2),
    "link": Traits(
        blocked_cell="wall",
        move_forms=("pair", "shuffle"),
        has_kinds=True,
        has_paths=True,
        has_score=False,
        decidable=True,
    ),
}
