"""`Engine`: one level's rules, ready to run. Each family subclasses it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from operator import index
from typing import Any, ClassVar, Literal, cast

from tilelab._core.machine import MACHINE, connect
from tilelab._core.records import Layout, Record
from tilelab._engine.results import Event, Goal
from tilelab._errors import IllegalMoveError
from tilelab._level.model import Cell, Level, Move


class Engine(ABC):
    """Holds nothing that play changes, so any number of games and threads can share one."""

    #: The family's entry for each slot of `_core.machine`.
    kernels: ClassVar[Mapping[str, Any]]

    def __init__(self, level: Level, rules: Record, layout: Layout) -> None:
        self.level = level
        self.rules = rules
        #: Of a state, which begins with `HEAD_FIELDS`.
        self.layout = layout
        #: How many leading bytes of a state must be copied.
        self.state_size = layout.size

    def __getstate__(self) -> dict[str, Any]:
        """The rest holds addresses, which a copy must not inherit."""
        return {"level": self.level}

    def __setstate__(self, state: dict[str, Any]) -> None:
        cast(Any, self).__init__(state["level"])

    @property
    @abstractmethod
    def max_moves(self) -> int:
        """A buffer of this many codes holds the legal moves of any position."""

    @property
    def _machine(self) -> Record:
        """Made on first use. Unlike `cached_property`, this gives racing threads the same one."""
        kept: dict[str, Record] = vars(self)
        return kept.get("_kernels") or kept.setdefault("_kernels", Record(MACHINE))

    def machine(self, *slots: str) -> Record:
        """The machine, with at least these kernels compiled. It is valid while the engine lives."""
        self._machine["rules"] = self.rules.address
        self._machine["state_size"] = self.state_size
        for slot in slots:
            if not self._machine[slot]:
                connect(self._machine, slot, self.kernels[slot], self.rules.layout, self.layout)
        return self._machine

    @abstractmethod
    def start(self, seed: int) -> Record:
        """The state before the first move. Raises `LevelError` if it cannot be dealt."""

    @abstractmethod
    def legal_moves(self, state: Record) -> list[Move]:
        """The legal moves of a game that is being played, sorted."""

    @abstractmethod
    def encode(self, state: Record, move: object) -> int:
        """The code of a user's move. Raises `IllegalMoveError`, saying why, if it is not legal."""

    @abstractmethod
    def decode(self, code: int) -> Move:
        """The move that a code stands for."""

    def play(self, state: Record, code: int) -> None:
        """Play a legal move, changing `state`."""
        self.kernels["play"](self.rules, state, code, 0)

    @abstractmethod
    def events(self, state: Record, code: int) -> tuple[Event, ...]:
        """What playing a legal move would do. `state` stays as it is."""

    @abstractmethod
    def board(self, state: Record) -> list[list[str]]:
        """The cells, spelled as in a level file."""

    def layers(self, state: Record, name: Literal["jelly", "locks"]) -> list[list[int]]:
        rows, cols = self.level.shape
        return [[0] * cols for _ in range(rows)]

    def goals(self, state: Record) -> list[Goal]:
        return []

    def styles(self, state: Record) -> list[int]:
        """The varieties of `expand` that are worth a beam's while, the most promising first."""
        return [0]

    def read_cell(self, given: Any) -> Cell:
        """A user's (row, col), which must be on the board."""
        try:
            row, col = given
            cell = index(row), index(col)
        except (TypeError, ValueError):
            raise IllegalMoveError(f"a cell is (row, col), not {given!r}") from None
        rows, cols = self.level.shape
        if not (0 <= cell[0] < rows and 0 <= cell[1] < cols):
            raise IllegalMoveError(
                f"{cell} is off the board, which has rows 0 to {rows - 1} "
                f"and columns 0 to {cols - 1}"
            )
        return cell

    def read_pair(self, given: Any) -> tuple[Cell, Cell]:
        """A user's two cells, which must be on the board."""
        try:
            first, second = given
            len(first), len(second)
        except (TypeError, ValueError):
            raise IllegalMoveError(
                f"a move is two cells, ((row, col), (row, col)), not {given!r}"
            ) from None
        return self.read_cell(first), self.read_cell(second)
