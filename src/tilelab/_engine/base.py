"""`Engine`: one level's rules, ready to run. Each family subclasses it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from operator import index
from typing import Any, ClassVar, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from tilelab._core.kernel_table import KERNEL_TABLE, connect
from tilelab._core.structs import Layout, Struct
from tilelab._engine.results import Event, Goal
from tilelab._errors import IllegalMoveError
from tilelab._level.cells import EMPTY, HOLE
from tilelab._level.model import Cell, Level, Move, resolved
from tilelab._level.pieces import Placed, Slot


class Undone(NamedTuple):
    #: For each goal, what each game still lacked.
    short: list[NDArray[np.int64]]
    #: For each cell, how many games left it uncleared.
    cells: NDArray[np.int64]


class Engine(ABC):
    """Holds nothing that play changes, so any number of games and threads can share one."""

    #: The family's entry for each slot of `_core.kernel_table`.
    kernels: ClassVar[Mapping[str, Any]]
    #: The waves that the expert may simulate for one choice.
    expert_budget: ClassVar[int] = 4000

    def __init__(self, level: Level, rules: Struct, layout: Layout) -> None:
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
    def _kernel_table(self) -> Struct:
        """Made on first use. Unlike `cached_property`, this gives racing threads the same one."""
        kept: dict[str, Struct] = vars(self)
        return kept.get("_kernels") or kept.setdefault("_kernels", Struct(KERNEL_TABLE))

    def kernel_table(self, *slots: str) -> Struct:
        """The table, with at least these kernels compiled. It is valid while the engine lives."""
        self._kernel_table["rules"] = self.rules.address
        self._kernel_table["state_size"] = self.state_size
        for slot in slots:
            if not self._kernel_table[slot]:
                connect(
                    self._kernel_table, slot, self.kernels[slot], self.rules.layout, self.layout
                )
        return self._kernel_table

    @abstractmethod
    def start(self, seed: int) -> Struct:
        """The state before the first move. Raises `LevelError` if it cannot be dealt."""

    @abstractmethod
    def legal_moves(self, state: Struct) -> list[Move]:
        """The legal moves of a game that is being played, sorted."""

    @abstractmethod
    def encode(self, state: Struct, move: object) -> int:
        """The code of a user's move. Raises `IllegalMoveError`, saying why, if it is not legal."""

    @abstractmethod
    def decode(self, code: int) -> Move:
        """The move that a code stands for."""

    def play(self, state: Struct, code: int) -> None:
        """Play a legal move, changing `state`."""
        self.kernels["play"](self.rules, state, code, 0)

    @abstractmethod
    def events(self, state: Struct, code: int) -> tuple[Event, ...]:
        """What playing a legal move would do. `state` stays as it is."""

    @abstractmethod
    def board(self, state: Struct) -> list[list[str]]:
        """The cells, spelled as in a level file."""

    def placed(self, state: Struct, slot: Slot) -> dict[Cell, Placed]:
        """The pieces that lie in one slot."""
        return {}

    def layers(self, state: Struct, name: str) -> list[list[int]]:
        """The layers of the floor or cover that a level writes under this key."""
        rows, cols = self.level.shape
        grid = [[0] * cols for _ in range(rows)]
        for piece in resolved(self.level).pieces:
            for (row, col), placed in (
                self.placed(state, piece.slot).items() if piece.spelling == name else ()
            ):
                grid[row][col] = placed.layers * (placed.piece is piece)
        return grid

    def shuffles_left(self, state: Struct) -> int | None:
        """How many shuffles the player has in hand; None if the level gives none."""
        return None

    @abstractmethod
    def undone(self, states: NDArray[np.void]) -> Undone:
        """What some lost games left undone. `states` have the fields of `layout`."""

    def goals(self, state: Struct) -> list[Goal]:
        return []

    def targets(self) -> list[Goal]:
        """What a win takes, in the order of `Undone.short`: the goals, or an empty board."""
        spec = resolved(self.level)
        if spec.traits.refills:
            return self.goals(Struct(self.layout))
        tiles = sum(cell not in (EMPTY, HOLE) for row in spec.cells for cell in row)
        return [Goal("tiles", 0, tiles)]

    def variants(self, state: Struct) -> list[int]:
        """The variants of `expand` that are worth a beam's while, the most promising first."""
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
