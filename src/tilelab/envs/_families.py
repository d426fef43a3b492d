"""What differs between the families: their planes, their counts and the numbers of their moves.

Each family's `observing` kernels fill in what is named here.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from math import isqrt
from typing import Any, ClassVar

from tilelab._core.structs import Struct
from tilelab._engine.base import Engine
from tilelab._errors import IllegalMoveError
from tilelab._game.game import Game, Turn
from tilelab._level import families
from tilelab._level.model import Level, Move, resolved
from tilelab._level.moves import is_tap


class Family(ABC):
    """A family's moves, on planes of `rows` × `cols` cells, for levels up to `version`."""

    name: ClassVar[families.Family]
    default_level: ClassVar[Mapping[str, Any]]
    #: What the first planes stand for, one each.
    tile_noun: ClassVar[str] = "color"
    #: The counts after the goals. Each is a key of the observation.
    supplies: ClassVar[tuple[str, ...]] = ()

    def __init__(self, rows: int, cols: int, version: int) -> None:
        self.rows, self.cols, self.version = rows, cols, version
        #: The size of the action space: one for each cell, unless the family says otherwise.
        self.actions = rows * cols

    @staticmethod
    def planes(engine: Any) -> Mapping[str, int]:
        """The planes after the colours, each with its highest value."""
        return {"tile": 1}

    @staticmethod
    def goals(engine: Any) -> tuple[str, ...]:
        return ("tiles",)

    @staticmethod
    def colors(engine: Engine) -> int:
        return len(resolved(engine.level).palette)

    @staticmethod
    def at_outset(engine: Engine, start: Struct) -> Struct:
        """A state whose counts no game of the level starts above. `start` is one game's."""
        return start

    @staticmethod
    @abstractmethod
    def most_moves(level: Level) -> int:
        """No game of the level is longer; 0 if it may go on for ever."""

    @abstractmethod
    def move(self, action: int) -> Move:
        """The move of an action that is in range."""

    @abstractmethod
    def action(self, reader: Engine, move: Any) -> int:
        """The action of a user's move. `reader` has a board as large as the planes."""

    @staticmethod
    def as_listed(game: Game, turn: Turn) -> Move:
        """The move of a turn that was played from `game`, as its legal moves spell it."""
        return turn.move


class Swap(Family):
    name = "swap"
    default_level: ClassVar = {"rules": "classic", "size": (9, 9), "move_limit": 30}

    def __init__(self, rows: int, cols: int, version: int) -> None:
        super().__init__(rows, cols, version)
        rightward = [((r, c), (r, c + 1)) for r in range(rows) for c in range(cols - 1)]
        forward = rightward + [((r, c), (r + 1, c)) for r in range(rows - 1) for c in range(cols)]
        self._moves: list[Move] = [*forward, *((second, first) for first, second in forward)]
        if version > 1:
            self._moves += [(r, c) for r in range(rows) for c in range(cols)]
        self._actions = {move: action for action, move in enumerate(self._moves)}
        self.actions = len(self._moves)

    @staticmethod
    def planes(engine: Any) -> Mapping[str, int]:
        return dict(engine.plane_names)

    @staticmethod
    def goals(engine: Any) -> tuple[str, ...]:
        return tuple(engine.goal_names)

    @staticmethod
    def at_outset(engine: Engine, start: Struct) -> Struct:
        """Nothing done yet: a cascade at the start does more on some seeds than on others."""
        return Struct(engine.layout)

    @staticmethod
    def most_moves(level: Level) -> int:
        return level.move_limit or 0

    def move(self, action: int) -> Move:
        return self._moves[action]

    def action(self, reader: Engine, move: Any) -> int:
        if self.version > 1 and is_tap(move):
            return self._actions[reader.read_cell(move)]
        first, second = reader.read_pair(move)
        if (first, second) not in self._actions:
            raise IllegalMoveError(f"{first} and {second} are not neighbours")
        return self._actions[first, second]

    @staticmethod
    def as_listed(game: Game, turn: Turn) -> Move:
        move: Any = turn.move
        if move in (legal := game.legal_moves()):
            return turn.move
        if isinstance(move[0], tuple):
            return move[1], move[0]
        region = next(event.cells for event in turn.events if event.kind == "match")
        return next(cell for cell in region if cell in legal)


class Tap(Family):
    name = "tap"
    default_level: ClassVar = {"rules": "samegame", "size": (15, 15)}

    @staticmethod
    def most_moves(level: Level) -> int:
        return level.shape[0] * level.shape[1]

    def move(self, action: int) -> Move:
        return divmod(action, self.cols)

    def action(self, reader: Engine, move: Any) -> int:
        row, col = reader.read_cell(move)
        return row * self.cols + col

    @staticmethod
    def as_listed(game: Game, turn: Turn) -> Move:
        return turn.events[0].cells[0]


class Link(Family):
    name = "link"
    default_level: ClassVar = {"rules": "link", "size": (6, 8)}
    tile_noun = "kind"
    supplies = ("shuffles_left",)

    def __init__(self, rows: int, cols: int, version: int) -> None:
        super().__init__(rows, cols, version)
        self.actions = self._pairs_before(rows * cols) + 1

    @staticmethod
    def planes(engine: Any) -> Mapping[str, int]:
        return {"tile": 1, "wall": 1, "playable": 1}

    @staticmethod
    def colors(engine: Any) -> int:
        return int(engine.suits)

    @staticmethod
    def most_moves(level: Level) -> int:
        return int(level.shape[0] * level.shape[1] // 2 + resolved(level).settings.shuffles)

    def _pairs_before(self, first: int) -> int:
        return first * (2 * self.rows * self.cols - first - 1) // 2

    def move(self, action: int) -> Move:
        later_pairs = self.actions - 2 - action
        if later_pairs < 0:
            return "shuffle"
        # Counted from the end, the cells begin 1, 2, 3, ... pairs: the triangular numbers.
        first = self.rows * self.cols - 2 - (isqrt(8 * later_pairs + 1) - 1) // 2
        second = first + 1 + action - self._pairs_before(first)
        return divmod(first, self.cols), divmod(second, self.cols)

    def action(self, reader: Engine, move: Any) -> int:
        if isinstance(move, str) and move == "shuffle":
            return self.actions - 1
        first, second = sorted(row * self.cols + col for row, col in reader.read_pair(move))
        if first == second:
            raise IllegalMoveError(f"a move is two cells, not {divmod(first, self.cols)} twice")
        return self._pairs_before(first) + second - first - 1
