"""Games played by a Python function, which is shown only what a player could see."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tilelab._core.kernel_table import OUT_OF_MOVES, PLAYING, WON
from tilelab._core.rng import derive
from tilelab._core.structs import Struct
from tilelab._engine.base import Engine
from tilelab._errors import IllegalMoveError
from tilelab._game.families import engine_for
from tilelab._game.game import Game, game_at
from tilelab._level import Level
from tilelab._level.model import resolved
from tilelab._search.playouts import NO_OVERTIME, NOT_WON, Batch, bot_seed, game_seed, is_sampled

#: Takes a game, and returns a move.
BotFunction = Callable[[Game], Any]

_CODE = np.dtype("<i4")


def codes_in(line: bytes) -> list[int]:
    """The moves of one of a batch's `lines`."""
    codes: list[int] = np.frombuffer(line, _CODE).tolist()
    return codes


def seeds_of(seed: int, game: int) -> tuple[int, int]:
    """The seeds of a run's game, and of its bot."""
    with np.errstate(over="ignore"):
        return int(game_seed(seed, game)), int(bot_seed(seed, game))


def _without_secrets(level: Level, move_limit: int | None) -> Level:
    """The level without its seed, its solution or its order of refills.

    Refills that chance cannot bring stay, sorted and once each, since the engine must know of them.
    """
    return level.replace(
        seed=None,
        moves=None,
        refill=sorted(set(level.refill) - set(resolved(level).drawn_colors)) or None,
        meta={key: value for key, value in level.meta.items() if key != "solution"},
        move_limit=move_limit,
    )


class ScriptedPlayouts:
    """As `Playouts`, for a function."""

    def __init__(
        self, engine: Engine, bot: BotFunction, seed: int, cap: int, overtime_limit: int
    ) -> None:
        self._engine, self._bot, self._seed = engine, bot, seed
        self._cap, self._overtime_limit = cap, overtime_limit
        limits = {engine.level.move_limit or 0, overtime_limit}
        self._shown = {n: engine_for(_without_secrets(engine.level, n or None)) for n in limits}

    def _view(self, state: Struct, number: int) -> Game:
        """A game in this position with no past, whose future is drawn from the bot's own chance."""
        with np.errstate(over="ignore"):
            seed = derive(bot_seed(self._seed, number), int(state["moves_played"])) >> np.uint64(11)
        engine, resampled = self._shown[int(state["move_limit"])], state.copy()
        engine.kernels["resample_hidden"](engine.rules, resampled, seed)
        return game_at(engine, resampled, int(seed))

    def choose(self, state: Struct, number: int) -> int:
        """The code of the function's move in game `number`."""
        move = self._bot(self._view(state, number))
        try:
            return self._engine.encode(state, move)
        except IllegalMoveError as error:
            raise IllegalMoveError(
                f"game {number}, move {state['moves_played']}: the bot chose {move!r}: {error}"
            ) from None

    def _turns(self, state: Struct, number: int) -> Iterator[tuple[Struct, int]]:
        """Play `state` out, giving each move with the position before it."""
        while state["outcome"] == PLAYING and state["moves_played"] < self._cap:
            before, code = state.copy(), self.choose(state, number)
            self._engine.play(state, code)
            yield before, code

    def _game(self, number: int, stopped: Callable[[], bool]) -> tuple[Struct, int, bytes] | None:
        """A game's last state, its entry in `Batch.late`, and its moves before any overtime."""
        state, codes = self._engine.start(seeds_of(self._seed, number)[0]), []
        for turn in self._turns(state, number):
            if stopped():
                return None
            last_turn = turn
            codes.append(turn[1])
        line = np.array(codes, _CODE).tobytes()
        if not (state["outcome"] == OUT_OF_MOVES and self._overtime_limit and is_sampled(number)):
            return state, NO_OVERTIME, line
        spare, code = last_turn
        spare["move_limit"] = self._overtime_limit
        self._engine.play(spare, code)
        if any(stopped() for _ in self._turns(spare, number)):
            return None
        return state, int(spare["moves_played"]) if spare["outcome"] == WON else NOT_WON, line

    def play(self, first: int, end: int, stopped: Callable[[], bool]) -> Batch:
        states, late, lines = [], [], []
        for number in range(first, end):
            if (ending := self._game(number, stopped)) is None:
                break
            states.append(ending[0].bytes.tobytes())
            late.append(ending[1])
            lines.append(ending[2])
        endings = np.frombuffer(b"".join(states), self._engine.layout.dtype)
        return Batch(first, endings, np.array(late, np.int64), tuple(lines))
