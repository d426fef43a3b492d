"""`Game` and `Turn`."""

from functools import cached_property
from operator import index
from threading import RLock
from typing import Any

import numpy as np
from rich.cells import cell_len

from tilelab._core.structs import Struct
from tilelab._displayed import Displayed
from tilelab._engine.base import Engine
from tilelab._engine.results import OUTCOMES, Event, Goal, Outcome
from tilelab._errors import IllegalMoveError, LevelError, TilelabError
from tilelab._game.families import engine_for
from tilelab._level.cells import EMPTY
from tilelab._level.model import MAX_SEED, Level, Move, resolved
from tilelab._level.pieces import Slot
from tilelab._messages import Message, message_of
from tilelab._text import printable

#: The grids of a position that only a version 2 level has.
VERSION_2_GRIDS = "covers", "floors", "carpet", "timers"


def seed_for(level: Level, seed: int | None) -> int:
    """The seed that was asked for, else the level's, else 0."""
    if seed is None:
        return level.seed or 0
    if not 0 <= index(seed) <= MAX_SEED:
        raise LevelError(Message("play_bad_seed", most=MAX_SEED, seed=seed))
    return index(seed)


class Turn:
    """What one move did."""

    def __init__(self, engine: Engine, before: Struct, code: int, after: Struct) -> None:
        self._engine, self._before, self._code, self._after = engine, before, code, after

    def _gain(self, field: str) -> int:
        return int(self._after[field] - self._before[field])

    @property
    def move(self) -> Move:
        return self._engine.decode(self._code)

    @property
    def score(self) -> int:
        """The points that this move made."""
        return self._gain("score")

    @property
    def cleared(self) -> int:
        """How many tiles went."""
        return self._gain("cleared")

    @property
    def waves(self) -> int:
        """How many waves ran: the turn's combo."""
        return int(self._after["combo"])

    @property
    def capped(self) -> bool:
        """Whether the cascade was cut off at `max_waves`."""
        return self._gain("capped") > 0

    @property
    def shuffled(self) -> bool:
        """Whether the board was shuffled."""
        return self._gain("shuffles") > 0

    @cached_property
    def events(self) -> tuple[Event, ...]:
        """All that happened, in order. It is worked out when first read."""
        return self._engine.events(self._before, self._code)

    def to_dict(self) -> dict[str, Any]:
        """The turn's figures as JSON data."""
        return {key: getattr(self, key) for key in ("cleared", "score", "waves", "capped")}

    def __repr__(self) -> str:
        return f"<Turn {self.move}: {self.cleared} cleared, {self.waves} waves, +{self.score}>"


class Game(Displayed):
    """A level being played.

    `seed` decides the deal and all later chance; it defaults to the level's, else to 0.
    With `resume`, a record's moves are played first. Threads may share a game.
    """

    def __init__(self, level: Level, seed: int | None = None, *, resume: bool = False) -> None:
        if not isinstance(level, Level):
            raise TypeError("Game takes a Level: make one with tilelab.load or tilelab.Level")
        seed, engine = seed_for(level, seed), engine_for(level)
        self._begin(engine, engine.start(seed), seed, dealt=True)
        for number, move in enumerate(level.moves or () if resume else ()):
            try:
                self.play(move)
            except IllegalMoveError as error:
                place, problem = Message("play_move", number=number), message_of(error)
                raise IllegalMoveError(Message("at", place=place, problem=problem)) from None

    def _begin(self, engine: Engine, state: Struct, seed: int, *, dealt: bool) -> None:
        """`dealt` says that `state` is known to be what the seed deals."""
        self._engine, self._seed, self._dealt = engine, seed, dealt
        # A state is never changed once it is here, so turns and copies of the game share it.
        self._state = state
        self._turns: list[Turn] = []
        self._lock = RLock()

    @property
    def level(self) -> Level:
        return self._engine.level

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def outcome(self) -> Outcome:
        """`playing`, `won`, `out_of_moves`, `stuck`, or `exploded` if a timer ran out."""
        return OUTCOMES[int(self._state["outcome"])]

    @property
    def score(self) -> int:
        return int(self._state["score"])

    @property
    def cleared(self) -> int:
        """How many tiles have gone."""
        return int(self._state["cleared"])

    @property
    def max_combo(self) -> int:
        """The most waves in any turn so far."""
        return int(self._state["max_combo"])

    @property
    def moves_left(self) -> int | None:
        """None where there is no move limit."""
        limit = self.level.move_limit
        return None if limit is None else limit - int(self._state["moves_played"])

    @property
    def shuffles_left(self) -> int | None:
        """How many shuffles the player has in hand. None where the level gives none."""
        return self._engine.shuffles_left(self._state)

    @property
    def goals(self) -> list[Goal]:
        """Progress toward each of the level's goals."""
        return self._engine.goals(self._state)

    @property
    def board(self) -> list[list[str]]:
        """The cells, spelled as in a level file."""
        return self._engine.board(self._state)

    @property
    def jelly(self) -> list[list[int]]:
        return self._engine.layers(self._state, "jelly")

    @property
    def locks(self) -> list[list[int]]:
        return self._engine.layers(self._state, "locks")

    @property
    def covers(self) -> list[list[str]]:
        """The declared covers: `name:layers`, or `.` for none."""
        return self._declared("cover")

    @property
    def floors(self) -> list[list[str]]:
        """The declared floors: `name:layers`, or `.` for none."""
        return self._declared("floor")

    def _declared(self, slot: Slot) -> list[list[str]]:
        rows, cols = self.level.shape
        grid = [[EMPTY] * cols for _ in range(rows)]
        for (row, col), (piece, layers) in self._engine.placed(self._state, slot).items():
            if piece.declared:
                grid[row][col] = piece.spelled(layers)
        return grid

    @property
    def carpet(self) -> list[list[int]]:
        """1 where carpet lies."""
        return self._engine.carpet(self._state)

    @property
    def timers(self) -> list[list[int]]:
        """The timer of each tile, or 0."""
        return self._engine.timers(self._state)

    @property
    def turns(self) -> tuple[Turn, ...]:
        """The turns played so far."""
        return tuple(self._turns)

    def legal_moves(self) -> list[Move]:
        """Sorted by first cell, with a tap before its swaps. A game that has ended has none."""
        with self._lock:
            return self._engine.legal_moves(self._state) if self.outcome == "playing" else []

    def play(self, move: Any) -> Turn:
        """Play a move. If it is illegal, `IllegalMoveError` says why and nothing changes."""
        with self._lock:
            refuse_if_over(self)
            before, after = self._state, self._state.copy()
            code = self._engine.encode(before, move)
            self._engine.play(after, code)
            turn = Turn(self._engine, before, code, after)
            self._turns.append(turn)
            self._state = after
            return turn

    def undo(self) -> Turn:
        """Take back the last turn, chance included, and return it."""
        with self._lock:
            if not self._turns:
                raise IllegalMoveError(Message("play_no_undo"))
            turn = self._turns.pop()
            self._state = turn._before
            return turn

    def copy(self) -> "Game":
        """An independent game with the same past and the same future."""
        twin = object.__new__(Game)
        with self._lock:
            vars(twin).update(vars(self), _turns=list(self._turns), _lock=RLock())
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Game":
        return self.copy()

    def record(self) -> Level:
        """The level with this game's seed and moves: save it, and it replays alike.

        Raises `TilelabError` for a game that began at a position which its seed does not deal.
        """
        if not self._began_at_the_deal():
            raise TilelabError(
                "this game has no record: it began at a position whose past and chance are hidden, "
                "as a bot's game does, or an environment's after set_state with a seed. "
                "To keep the position, copy or pickle the game"
            )
        return self.level.replace(seed=self._seed, moves=[turn.move for turn in self.turns])

    def _began_at_the_deal(self) -> bool:
        if self._dealt:
            return True
        try:
            deal = self._engine.start(self._seed)
        except LevelError:
            return False
        size = self._engine.state_size
        return np.array_equal(states_of(self)[0].bytes[:size], deal.bytes[:size])

    def __reduce__(self) -> tuple[Any, ...]:
        past = self.level, self._seed, [turn.move for turn in self.turns]
        if self._began_at_the_deal():
            return _resumed, past
        return _resumed, (*past, (self._engine.layout.dtype, states_of(self)[0].bytes.tobytes()))

    def __str__(self) -> str:
        """The board with row and column numbers, any layers, and how the game stands."""
        game, spec = self.copy(), resolved(self.level)  # another thread may play on
        lines = _table(game.board)
        built_in = (p.spelling for p in spec.pieces if p.slot != "block" and not p.declared)
        grids: dict[str, Any] = {name: game._engine.layers(game._state, name) for name in built_in}
        grids |= {name: getattr(game, name) for name in VERSION_2_GRIDS}
        for name, grid in (grids | {"flow": self.level.flow or ()}).items():
            texts = [[str(value or EMPTY) for value in row] for row in grid]
            if any(text != EMPTY for row in texts for text in row):
                lines += [f"{name}:", *_table(texts)]
        lines += [f"portal from {entry} to {to}" for entry, to in self.level.portals]
        facts = [game.outcome.replace("_", " ")]
        facts.append(f"score {game.score}" if spec.traits.has_score else f"{game.cleared} cleared")
        if game.moves_left is not None:
            facts.append(f"{game.moves_left} moves left")
        for goal in game.goals:
            label = (goal.piece or goal.name) if goal.color is None else f"colour {goal.color}"
            facts.append(f"{printable(label)} {min(goal.done, goal.needed)}/{goal.needed}")
        return "\n".join([*lines, ", ".join(facts)])

    def __repr__(self) -> str:
        rows, cols = self.level.shape
        return (
            f"<Game {self.level.rules} {rows}x{cols}: {self.outcome}, "
            f"{len(self._turns)} moves, score {self.score}>"
        )


def game_at(engine: Engine, state: Struct, seed: int) -> Game:
    """A game with no past. It takes `state` over, so nothing may change that afterwards.

    It has a record only if `state` is what `seed` deals.
    """
    game = object.__new__(Game)
    game._begin(engine, state, seed, dealt=False)
    return game


def _resumed(level: Level, seed: int, moves: list[Move], start: Any = None) -> Game:
    """Pickles name this function. `start` is the first state, unless the seed deals it."""
    if start is None:
        game = Game(level, seed)
    else:
        engine, (fields, content) = engine_for(level), start
        if fields != engine.layout.dtype:
            raise TilelabError("a game without a record loads only in the tilelab that pickled it")
        state = Struct(engine.layout)
        state.bytes[:] = np.frombuffer(content, np.uint8)
        game = game_at(engine, state, seed)
    for move in moves:
        game.play(move)
    return game


def refuse_if_over(game: Game) -> None:
    if game.outcome != "playing":
        raise IllegalMoveError(Message(f"play_over_{game.outcome}"))


def position_of(game: Game) -> tuple[Engine, Struct]:
    """For the layers above: the game's engine and its state, which must be copied to be changed."""
    if not isinstance(game, Game):
        raise TypeError(
            f"this takes a Game, not a {type(game).__name__}: start one with Game(level)"
        )
    return game._engine, game._state


def states_of(game: Game) -> list[Struct]:
    """For the layers above: the state before each turn, and the present one."""
    with game._lock:
        return [*(turn._before for turn in game._turns), game._state]


def _table(grid: list[list[str]]) -> list[str]:
    rows = [["", *map(str, range(len(grid[0])))]]
    rows += [[str(number), *map(printable, row)] for number, row in enumerate(grid)]
    width = max(cell_len(cell) for row in rows for cell in row)
    return [" ".join(" " * (width - cell_len(cell)) + cell for cell in row) for row in rows]
