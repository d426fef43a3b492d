"""What sets the families apart. The layers above the engines ask for a trait, never for a name."""

from dataclasses import dataclass
from typing import Literal

Family = Literal["swap", "tap", "link"]


@dataclass(frozen=True, kw_only=True)
class Traits:
    #: What `#` is on a board: a hole that is not drawn, a wall that is, or refused.
    blocked_cell: Literal["hole", "wall"] | None
    #: Whether cells can hold the rows of `pieces.py` and `specials.py`.
    has_pieces: bool = False
    #: Whether tiles are any number of named kinds that leave in pairs, and not a few colours.
    has_kinds: bool = False
    #: Whether a move follows a path, which may run round the board.
    has_paths: bool = False
    has_score: bool = True
    #: Whether new tiles enter. If none do, a game is won by clearing the board.
    refills: bool = False


TRAITS: dict[Family, Traits] = {
    "swap": Traits(blocked_cell="hole", has_pieces=True, refills=True),
    "tap": Traits(blocked_cell=None),
    "link": Traits(blocked_cell="wall", has_kinds=True, has_paths=True, has_score=False),
}
