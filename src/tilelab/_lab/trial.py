"""`Trial`: an endless, numbered series of games, any stretch of which any worker can play."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from tilelab._core.kernel_table import OUT_OF_MOVES, PLAYING, WON
from tilelab._core.rng import derive
from tilelab._core.structs import Struct
from tilelab._engine.base import Engine
from tilelab._errors import IllegalMoveError
from tilelab._game.families import engine_for
from tilelab._game.game import Game, game_at, position_of
from tilelab._lab.build import BUILD
from tilelab._lab.tally import Tally, tally_of
from tilelab._level import Level
from tilelab._level.cells import RANDOM
from tilelab._level.model import resolved
from tilelab._search.bots import Player
from tilelab._search.playouts import (
    CODE,
    NO_CAP,
    NO_OVERTIME,
    NOT_WON,
    Batch,
    BatchBot,
    Playouts,
    Plays,
    batch_size,
    bot_seed,
    game_seed,
    is_sampled,
)

#: Takes a game, and returns a move.
BotFunction = Callable[[Game], Any]

Bot = str | BotFunction
Stopped = Callable[[], bool]

#: The default `max_moves` for a level with refills and no move limit, which may never end.
DEFAULT_MAX_MOVES = 200
_LEAST_OVERTIME, _MOST_OVERTIME = 10, 100


def seeds_of(seed: int, game: int, same_deal: bool = False) -> tuple[int, int]:
    """The seeds of a run's game, and of its bot."""
    with np.errstate(over="ignore"):
        return seed if same_deal else int(game_seed(seed, game)), int(bot_seed(seed, game))


def has_chance(level: Level) -> bool:
    """Whether a seed decides anything in the level: its deal, its refills or its shuffles."""
    spec = resolved(level)
    is_dealt = any(RANDOM in row for row in spec.cells)
    return is_dealt or spec.traits.refills or bool(spec.traits.has_kinds and spec.settings.shuffles)


def _without_secrets(level: Level, move_limit: int | None) -> Level:
    """The level without its seed, its solution or its order of refills and queues.

    Refills that chance cannot bring stay, sorted and once each, since the engine must know of them.
    """
    planned = set(level.refill).union(*level.queues or ())
    return level.replace(
        seed=None,
        moves=None,
        refill=sorted(planned - set(resolved(level).drawn_colors)) or None,
        queues=None,
        meta={key: value for key, value in level.meta.items() if key != "solution"},
        move_limit=move_limit,
    )


class ScriptedPlayouts:
    """As `Playouts`, for a Python function, which is shown only what a player could see."""

    def __init__(
        self,
        engine: Engine,
        bot: BotFunction,
        seed: int,
        cap: int,
        overtime_limit: int,
        same_deal: bool = False,
    ) -> None:
        self._engine, self._bot, self._seed = engine, bot, seed
        self._cap, self._overtime_limit = cap, overtime_limit
        self._same_deal = same_deal
        limits = {engine.level.move_limit or 0, overtime_limit}
        self._shown = {n: engine_for(_without_secrets(engine.level, n or None)) for n in limits}

    def choose(self, state: Struct, number: int) -> int:
        """The function's move. Its game has no past, and a future drawn from the bot's chance."""
        with np.errstate(over="ignore"):
            seed = derive(bot_seed(self._seed, number), int(state["moves_played"])) >> np.uint64(11)
        engine, resampled = self._shown[int(state["move_limit"])], state.copy()
        engine.kernels["resample_hidden"](engine.rules, resampled, seed)
        move = self._bot(game_at(engine, resampled, int(seed)))
        try:
            return self._engine.encode(state, move)
        except IllegalMoveError as error:
            raise IllegalMoveError(
                f"game {number}, move {state['moves_played']}: the bot chose {move!r}: {error}"
            ) from None

    def _turns(self, state: Struct, number: int, stopped: Stopped) -> Iterator[tuple[Struct, int]]:
        """Play `state` out, giving each move with the position before it."""
        while state["outcome"] == PLAYING and state["moves_played"] < self._cap and not stopped():
            before, code = state.copy(), self.choose(state, number)
            self._engine.play(state, code)
            yield before, code

    def play(self, first: int, end: int, stopped: Stopped) -> Batch:
        """The games that were over when `stopped` first held. A line has no overtime moves."""
        states, late, lines = [], [], []
        for number in range(first, end):
            state = self._engine.start(seeds_of(self._seed, number, self._same_deal)[0])
            codes, won_at = [], NO_OVERTIME
            for spare, code in self._turns(state, number, stopped):  # noqa: B007 - the last is used
                codes.append(code)
            if state["outcome"] == OUT_OF_MOVES and self._overtime_limit and is_sampled(number):
                spare["move_limit"] = self._overtime_limit
                self._engine.play(spare, code)
                deque(self._turns(spare, number, stopped), 0)
                won_at = int(spare["moves_played"]) if spare["outcome"] == WON else NOT_WON
            if stopped():
                break
            states.append(state.bytes.tobytes())
            late.append(won_at)
            lines.append(np.array(codes, CODE).tobytes())
        endings = np.frombuffer(b"".join(states), self._engine.layout.dtype)
        return Batch(first, endings, np.array(late, np.int64), tuple(lines))


def name_of(bot: Bot) -> str:
    return bot if isinstance(bot, str) else str(getattr(bot, "__name__", type(bot).__name__))


@dataclass(frozen=True)
class Trial:
    level: Level
    bot: Bot
    seed: int
    max_moves: int | None = None
    overtime: bool = True
    #: Whether every game has `seed` itself for its deal and refills.
    same_deal: bool = False

    @property
    def engine(self) -> Engine:
        return engine_for(self.level)

    @property
    def cap(self) -> int | None:
        """After how many moves a game is left unfinished."""
        endless = resolved(self.level).traits.refills and self.level.move_limit is None
        return self.max_moves or (DEFAULT_MAX_MOVES if endless else None)

    @property
    def overtime_limit(self) -> int:
        """The move up to which lost games are played on; 0 if they are not."""
        limit = self.level.move_limit
        if not (self.overtime and limit and self.level.goals):
            return 0
        extended = limit + min(max(limit, _LEAST_OVERTIME), _MOST_OVERTIME)
        extended = min(extended, self.cap or NO_CAP)
        return extended if extended > limit else 0

    def _playouts(self) -> Plays:
        bot, terms = self.bot, (self.seed, self.cap or NO_CAP, self.overtime_limit, self.same_deal)
        if isinstance(bot, str):
            return Playouts(self.engine, bot, *terms)
        if isinstance(bot, BatchBot):
            return bot.playouts(self.engine, *terms)
        return ScriptedPlayouts(self.engine, bot, *terms)

    def batches(self, first: int, end: int, stopped: Stopped) -> Iterator[Batch]:
        """Games `first` up to `end`, or those that were over when `stopped` first held."""
        engine, bot, playouts = self.engine, self.bot, self._playouts()
        size = bot.batch_size if isinstance(bot, BatchBot) else batch_size(engine)
        while True:
            batch = playouts.play(first, min(end, first + size), stopped)
            yield batch
            first += len(batch.states)
            if first == end or stopped():
                return

    def play(self, first: int, end: int, stopped: Stopped = lambda: False) -> Tally:
        """The tally of those `batches`."""
        return sum((tally_of(self.engine, b) for b in self.batches(first, end, stopped)), Tally())

    def record(self, number: int, line: bytes | None = None) -> Level:
        """One game's record: from its `line` of moves if that was kept, else by replaying it."""
        engine, (seed, chance) = self.engine, seeds_of(self.seed, number, self.same_deal)
        if line is not None:
            moves = list(map(engine.decode, np.frombuffer(line, CODE).tolist()))
            return self.level.replace(seed=seed, moves=moves)
        if isinstance(self.bot, str):
            player = Player(engine, self.bot)
            player.bot["rng"] = chance

            def choose(state: Struct) -> int:
                return player.choose(state, int(player.bot["rng"]))
        else:
            scripted = ScriptedPlayouts(engine, self.bot, self.seed, NO_CAP, 0)
            choose = partial(scripted.choose, number=number)
        game = Game(self.level, seed)
        while game.outcome == "playing" and len(game.turns) < (self.cap or NO_CAP):
            game.play(engine.decode(choose(position_of(game)[1])))
        return game.record()


class Summable(Protocol):
    """What is kept of a stretch of games. That of the next stretch can be added to it."""

    @property
    def games(self) -> int: ...

    def __add__(self, other: Self, /) -> Self: ...


T_co = TypeVar("T_co", bound=Summable, covariant=True)


class Series(Protocol[T_co]):
    """Numbered games that workers can share out, as those of a `Trial` are."""

    def play(self, first: int, end: int, stopped: Stopped = ..., /) -> T_co: ...


def play_timed(
    series: Series[T_co], first: int, end: int, stopped: Stopped = lambda: False
) -> tuple[T_co, float, str]:
    """One task for a worker: a stretch of games, the seconds that it took, and who played it."""
    began = time.perf_counter()
    return series.play(first, end, stopped), time.perf_counter() - began, BUILD
