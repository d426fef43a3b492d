"""`Engine`: one level's rules, ready to run. Each family subclasses it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from operator import index
from typing import Any, ClassVar, NamedTuple, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from tilelab._core.kernel_table import KERNEL_TABLE, NO_SPOT, PLAYING, connect
from tilelab._core.structs import Layout, Struct
from tilelab._engine.budget import Budget
from tilelab._engine.notation import Notation
from tilelab._engine.results import Advice, Event, Goal, Solution
from tilelab._errors import IllegalMoveError, LevelError
from tilelab._level.cells import EMPTY, HOLE
from tilelab._level.model import Cell, Level, Move, resolved
from tilelab._level.pieces import Placed, Slot
from tilelab._messages import Message


class Dealer(Protocol):
    def __call__(
        self, level: Level, seed: int, difficulty: str | None, progress: Callable[[str], None]
    ) -> Level:
        """The level with its random cells dealt."""


def read_cell(given: Any, rows: int, cols: int) -> Cell:
    """A user's (row, col), which must be on the board."""
    try:
        row, col = given
        cell = index(row), index(col)
    except (TypeError, ValueError):
        raise IllegalMoveError(Message("play_bad_cell", given=given)) from None
    if not (0 <= cell[0] < rows and 0 <= cell[1] < cols):
        raise IllegalMoveError(Message("play_off_board", cell=cell, row=rows - 1, col=cols - 1))
    return cell


class Undone(NamedTuple):
    #: For each goal, what each game still lacked.
    short: list[NDArray[np.int64]]
    #: For each cell, how many games left it uncleared.
    cells: NDArray[np.int64]


class GoalCounter(NamedTuple):
    """Which 64-bit words of a state count toward a goal, which needs `goal.needed` at first."""

    goal: Goal
    done_at: int
    #: That count, less what has been added since. Such growth shows as more to do.
    net_at: int


class Engine(ABC):
    """Holds nothing that play changes, so any number of games and threads can share one."""

    #: The family's entry for each slot of `_core.kernel_table`.
    kernels: ClassVar[Mapping[str, Any]]
    #: The waves that the expert may simulate for one choice.
    expert_budget: ClassVar[int] = 4000
    #: Without one, a level is dealt by starting a game, and has no difficulty.
    dealer: ClassVar[Dealer | None] = None
    #: The code of a move that `legal` leaves out and `play` may refuse, or -1.
    unlisted_move = -1
    #: How many shuffles the player has in hand at the start.
    shuffles = 0

    def __init__(self, level: Level, rules: Struct, layout: Layout, notation: Notation) -> None:
        self.level = level
        self.rules = rules
        self.notation = notation
        #: The memory whose address each of these fields of `rules` holds.
        self.referenced: dict[str, NDArray[Any]] = {}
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

    def kernel_table(self, *slots: str) -> Struct:
        """The table, with at least these kernels compiled. It is valid while the engine lives."""
        # Unlike `cached_property`, this gives racing threads the same one.
        kept: dict[str, Struct] = vars(self)
        table = kept.get("_table") or kept.setdefault("_table", Struct(KERNEL_TABLE))
        table["rules"], table["state_size"] = self.rules.address, self.state_size
        for slot in slots:
            if not table[slot]:
                connect(table, slot, self.kernels[slot], self.rules.layout, self.layout)
        return table

    def start(self, seed: int) -> Struct:
        """The state before the first move. Raises `LevelError` if it cannot be dealt."""
        state = Struct(self.layout)
        if self.kernels["start"](self.rules, state, np.uint64(seed)):
            raise LevelError(Message("undealable"))
        return state

    def legal_codes(self, state: Struct) -> list[int]:
        """The legal moves of a game that is being played, in the kernels' order."""
        codes = np.empty(self.max_moves, np.int32)
        return list(codes[: self.kernels["legal"](self.rules, state, codes)].tolist())

    def legal_moves(self, state: Struct) -> list[Move]:
        """The legal moves, sorted, of a game that is being played."""
        return sorted(map(self.decode, self.legal_codes(state)))

    def list_moves(self, state: Struct) -> dict[str, Any]:
        """JSON keys: `moves`, and a list of the same length for each fact about them."""
        return {"moves": self.legal_moves(state) if state["outcome"] == PLAYING else []}

    @staticmethod
    def list_written_moves(level: Level, seed: int) -> dict[str, Any] | None:
        """`list_moves` of the board as given, if the family can tell without starting a game."""
        return None

    @abstractmethod
    def encode(self, state: Struct, move: object) -> int:
        """The code of a user's move. Raises `IllegalMoveError`, saying why, if it is not legal."""

    def code_between(self, state: Struct, first: Cell | None, second: Cell | None) -> int:
        """The code of a move on the board, or `ILLEGAL`. A tap has no second cell."""
        spots = (NO_SPOT if cell is None else self.notation.spot(cell) for cell in (first, second))
        return int(self.kernels["encode"](self.rules, state, *spots))

    @abstractmethod
    def decode(self, code: int) -> Move:
        """The move that a code stands for."""

    def play(self, state: Struct, code: int) -> None:
        """Play a legal move, changing `state`."""
        self.kernels["play"](self.rules, state, code, 0)

    def events(self, state: Struct, code: int) -> tuple[Event, ...]:
        """What playing a legal move would do. `state` stays as it is."""

        def run(log: int) -> None:
            self.kernels["play"](self.rules, after := state.copy(), code, log)
            if "narrate" in self.kernels:
                self.kernels["narrate"](self.rules, state, code, after.address, log)

        return tuple(self.notation.events(run))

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
        for slot in {piece.slot for piece in resolved(self.level).pieces if piece.spelling == name}:
            for (row, col), placed in self.placed(state, slot).items():
                grid[row][col] = placed.layers * (placed.piece.spelling == name)
        return grid

    def carpet(self, state: Struct) -> list[list[int]]:
        """1 where carpet lies."""
        return self.layers(state, "carpet")

    def timers(self, state: Struct) -> list[list[int]]:
        """Each tile's timer, or 0."""
        return self.layers(state, "timers")

    def shuffles_left(self, state: Struct) -> int | None:
        """How many shuffles the player has in hand; None if the level gives none."""
        return self.shuffles - int(state["shuffles"]) if self.shuffles else None

    @abstractmethod
    def undone(self, states: NDArray[np.void]) -> Undone:
        """What some lost games left undone. `states` have the fields of `layout`."""

    def counters(self) -> list[GoalCounter]:
        return []

    def goals(self, state: Struct) -> list[Goal]:
        goals, words = [], state.bytes.view(np.int64)
        for goal, done_at, net_at in self.counters():
            done, net = int(words[done_at]), int(words[net_at])
            goals.append(replace(goal, done=done, needed=goal.needed + done - net))
        return goals

    def targets(self) -> list[Goal]:
        """What a win takes, in the order of `Undone.short`: the goals, or an empty board."""
        spec = resolved(self.level)
        if spec.traits.refills:
            return self.goals(Struct(self.layout))
        tiles = sum(cell not in (EMPTY, HOLE) for row in spec.cells for cell in row)
        return [Goal("tiles", 0, tiles)]

    def beam_weights(self) -> int:
        """The address of the weights with which `expand` ranks positions, if it has any."""
        return 0

    def variants(self, state: Struct) -> list[int]:
        """The variants of `expand` that are worth a beam's while, the most promising first."""
        return [0]

    def read_cell(self, given: Any) -> Cell:
        return read_cell(given, *self.level.shape)

    def read_pair(self, given: Any) -> tuple[Cell, Cell]:
        """A user's two cells, which must be on the board."""
        try:
            first, second = given
            len(first), len(second)
        except (TypeError, ValueError):
            raise IllegalMoveError(Message("play_bad_pair", given=given)) from None
        return self.read_cell(first), self.read_cell(second)


class SolvingEngine(Engine):
    """For a family with an exact solver of its own, which replaces the general searches.

    With `shuffles`, a line may spend one that is in hand.
    """

    @staticmethod
    @abstractmethod
    def solve_as_given(level: Level, seed: int, budget: Budget, shuffles: bool) -> Solution:
        """Solve the level's board before any shuffle. `seed` deals its random cells."""

    @abstractmethod
    def solve(self, state: Struct, budget: Budget, shuffles: bool) -> Solution:
        """Solve from a position, which is only read."""

    @abstractmethod
    def advise(self, state: Struct, budget: Budget) -> Advice:
        """Whether a position can be won, with any shuffles in hand, and how to go on."""

    @abstractmethod
    def count_pairs(self, state: Struct) -> tuple[int, int, int]:
        """How many tiles are left, how many of them are in a legal pair, and how many pairs are."""
