"""Plain values that engines and searches hand to users. Nothing here loads Numba."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal

from tilelab._displayed import Displayed
from tilelab._level.model import Cell, Move

Outcome = Literal["playing", "won", "out_of_moves", "stuck", "exploded"]
Status = Literal["solved", "unsolvable", "optimal", "best", "unknown"]
#: A verdict on a position, and the best move known.
Advice = tuple[Status, Move | None]

#: By the kernels' codes.
OUTCOMES: tuple[Outcome, ...] = ("playing", "won", "out_of_moves", "stuck", "exploded")


def plain(value: Any) -> Any:
    """`value` with its tuples turned into lists, as JSON would give it back."""
    return [plain(item) for item in value] if isinstance(value, tuple | list) else value


@dataclass(frozen=True, slots=True)
class Event:
    """One thing that happened in a turn. docs/events.md lists the kinds.

    To follow the board without knowing a rule, apply events in order. With `to`, the occupants of
    `cells` move there, all at once. With `tiles`, `cells` now hold those. The kinds `jelly`,
    `unlock`, `floor` and `cover` take one layer from each of `cells`. No other event changes an
    occupant or a layer.
    """

    kind: str
    #: From 1; 0 for what happens before the first wave or after the last.
    wave: int
    cells: tuple[Cell, ...] = ()
    to: tuple[Cell, ...] = ()
    tiles: tuple[str, ...] = ()
    #: The corners of a link, the one cell where a blast starts, or the ends of a flight.
    path: tuple[Cell, ...] = ()
    #: A group's colour, or the name of a blast or of a declared piece.
    name: str = ""
    #: Points scored, the depth of a blast, or a new timer.
    amount: int = 0

    def to_dict(self) -> dict[str, Any]:
        """The event as JSON data, without its empty fields."""
        given = {key.name: plain(getattr(self, key.name)) for key in fields(self)}
        return {key: value for key, value in given.items() if value or key == "wave"}


@dataclass(frozen=True, slots=True)
class Goal:
    """Progress toward one goal. `color` is set when `name` is `colors`, `piece` when `pieces`."""

    name: str
    done: int
    needed: int
    color: str | None = None
    piece: str | None = None

    def __setstate__(self, state: list[Any]) -> None:
        """An older pickle lacks the later fields."""
        Goal.__init__(self, *state)

    @property
    def met(self) -> bool:
        return self.done >= self.needed


@dataclass(frozen=True, slots=True)
class Group:
    """Tiles that match. `cells` are in reading order."""

    color: str
    cells: tuple[Cell, ...]

    @property
    def size(self) -> int:
        return len(self.cells)


@dataclass(frozen=True, slots=True)
class Solution(Displayed):
    """What a search found."""

    status: Status
    moves: list[Move]
    score: int
    nodes: int
    seconds: float
    #: For a link board that was not cleared: the longest line of play that was found.
    furthest: list[Move] = field(default_factory=list)
    #: Why a link board is unsolvable, where there is more to say than that no line clears it.
    reason: str = ""
    #: The `kinds` and `count` of each link kind, or `alike` list, with an odd number of tiles.
    odd: list[dict[str, Any]] = field(default_factory=list)
    #: Whether a link board can be cleared with a shuffle that is in hand, and not without.
    needs_shuffle: bool = False

    def __setstate__(self, state: list[Any]) -> None:
        """An older pickle lacks the later fields."""
        Solution.__init__(self, *state)

    def to_dict(self) -> dict[str, Any]:
        """The solution as JSON data."""
        return {key: plain(value) for key, value in solution_fields(self).items()}


def solution_fields(solution: Solution) -> dict[str, Any]:
    """For writing JSON at once: copying moves into lists takes as long as solving a link board."""
    data = {key: getattr(solution, key) for key in Solution.__slots__}
    for key in ("furthest", "reason", "odd", "needs_shuffle"):
        if not data[key]:
            del data[key]
    return data
