"""`Trial`: an endless, numbered series of games, any stretch of which any worker can play."""

import time
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from tilelab._core.structs import Struct
from tilelab._engine.base import Engine
from tilelab._game.families import engine_for
from tilelab._game.game import Game, position_of
from tilelab._lab.build import BUILD
from tilelab._lab.scripted import BotFunction, ScriptedPlayouts, codes_in, seeds_of
from tilelab._lab.tally import Tally, tally_of
from tilelab._level import Level
from tilelab._level.model import resolved
from tilelab._search.bots import Player
from tilelab._search.playouts import NO_CAP, Playouts, batch_size

Bot = str | BotFunction

#: The default `max_moves` for a level with refills and no move limit, which may never end.
DEFAULT_MAX_MOVES = 200
_LEAST_OVERTIME, _MOST_OVERTIME = 10, 100


def name_of(bot: Bot) -> str:
    return bot if isinstance(bot, str) else str(getattr(bot, "__name__", type(bot).__name__))


def _never() -> bool:
    return False


@dataclass(frozen=True)
class Trial:
    level: Level
    bot: Bot
    seed: int
    max_moves: int | None = None
    overtime: bool = True

    @cached_property
    def engine(self) -> Engine:
        return engine_for(self.level)

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the engine, which holds addresses in this process."""
        return Trial, tuple(getattr(self, key.name) for key in fields(self))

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

    def play(self, first: int, end: int, stopped: Callable[[], bool] = _never) -> Tally:
        """Games `first` up to `end`, or those that were over when `stopped` first held."""
        engine, limits = self.engine, (self.seed, self.cap or NO_CAP, self.overtime_limit)
        playouts = (
            Playouts(engine, self.bot, *limits)
            if isinstance(self.bot, str)
            else ScriptedPlayouts(engine, self.bot, *limits)
        )
        tally = Tally()
        while True:
            start = first + tally.games
            batch = playouts.play(start, min(end, start + batch_size(engine)), stopped)
            tally += tally_of(engine, batch)
            if first + tally.games == end or stopped():
                return tally

    def _chooser(self, number: int) -> Callable[[Struct], int]:
        """From each state of one game, in turn, to the code of the bot's move."""
        if isinstance(self.bot, str):
            player = Player(self.engine, self.bot)
            player.bot["rng"] = seeds_of(self.seed, number)[1]
            return lambda state: player.choose(state, int(player.bot["rng"]))
        scripted = ScriptedPlayouts(self.engine, self.bot, self.seed, self.cap or NO_CAP, 0)
        return lambda state: scripted.choose(state, number)

    def record(self, number: int) -> Level:
        """Play one game again, and return its record."""
        game, choose = Game(self.level, seeds_of(self.seed, number)[0]), self._chooser(number)
        for _ in range(self.cap or NO_CAP):
            if game.outcome != "playing":
                break
            game.play(self.engine.decode(choose(position_of(game)[1])))
        return game.record()

    def record_of(self, number: int, line: bytes) -> Level:
        """The record of a game whose moves were kept."""
        moves = list(map(self.engine.decode, codes_in(line)))
        return self.level.replace(seed=seeds_of(self.seed, number)[0], moves=moves)


def play_timed(
    trial: Trial, first: int, end: int, stopped: Callable[[], bool] = _never
) -> tuple[Tally, float, str]:
    """One task for a worker: a stretch of games, the seconds that it took, and who played it."""
    began = time.perf_counter()
    return trial.play(first, end, stopped), time.perf_counter() - began, BUILD
