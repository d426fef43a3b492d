"""Whole games played by a built-in bot, inside one kernel.

Game i of a run depends only on the level, the bot, the run's seed and i. A game that runs out of
moves can go into *overtime*: a copy of it is played on, to see how many moves it lacked.
"""

import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tilelab._core import kernel_table as slots
from tilelab._core.jit import entry, inline
from tilelab._core.kernel_table import HEAD, OUT_OF_MOVES, PLAYING, WON, copy_state
from tilelab._core.rng import derive
from tilelab._core.structs import Layout, Ref, Struct, aligned_rows, row
from tilelab._engine.base import Engine
from tilelab._errors import LevelError
from tilelab._game.game import Game
from tilelab._level.model import Move
from tilelab._messages import Message
from tilelab._search.bots import Player, bot_move, play_counted

#: What a game's entry in `Batch.late` holds if it is not the move of a win in overtime.
NO_OVERTIME, NOT_WON = 0, -1
#: Of the codes in `Batch.lines`.
CODE = np.dtype("<i4")
#: More moves than any game can count.
NO_CAP = 2**31 - 1

# Overtime can double the length of a game, so in a long run only a sample of games have it.
_ALL_SAMPLED, _THEN_EVERY = 500, 25

_BATCH_BYTES = 2 << 20
_SECONDS_A_CALL = 0.02
_FRESH, _REGULAR, _OVERTIME = range(3)

_RUN = Layout(
    "Run",
    {
        "seed": np.uint64,
        "same_deal": np.int64,  # whether `seed` is itself the seed of every game
        "cap": np.int64,  # a game is left unfinished after this many moves
        "overtime_limit": np.int64,  # the move limit in overtime; 0 for no overtime
        "first": np.int64,  # the game in the batch's first row
        "game": np.int64,
        "end": np.int64,
        "phase": np.int64,
        "last_move": np.int64,
    },
)


@inline
def game_seed(seed: Any, game: Any) -> Any:
    """The seed of a game's deal and refills. Its 53 bits are exact in every JSON reader."""
    return derive(seed, 2 * game) >> np.uint64(11)


@inline
def bot_seed(seed: Any, game: int) -> Any:
    return derive(seed, 2 * game + 1)


@inline
def is_sampled(game: Any) -> Any:
    """Whether a game goes into overtime if it runs out of moves."""
    return (game < _ALL_SAMPLED) | (game % _THEN_EVERY == 0)


def sampled_among(games: int) -> int:
    """How many of a run's first games are sampled."""
    return min(games, _ALL_SAMPLED) + len(range(_ALL_SAMPLED, games, _THEN_EVERY))


@entry
def _play_on(
    kernels: Ref,
    bot: Ref,
    codes: Any,
    run: Ref,
    endings: Any,
    late: Any,
    spare: Ref,
    pause: int,
) -> bool:
    """Play until the batch is full or `bot.work` reaches `pause`. False if a deal fails."""
    while run.game < run.end:
        at = run.game - run.first
        state = spare if run.phase == _OVERTIME else row(endings, at, HEAD)
        if run.phase == _FRESH:
            deal = run.seed if run.same_deal else game_seed(run.seed, run.game)
            if slots.start(kernels, state, deal):
                return False
            bot.rng = bot_seed(run.seed, run.game)
            late[at] = NO_OVERTIME
            run.phase = _REGULAR
        may_overrun = run.phase == _REGULAR and run.overtime_limit > 0 and is_sampled(run.game)
        while state.outcome == PLAYING and state.moves_played < run.cap:
            if bot.work >= pause:
                return True
            move = bot_move(kernels, bot, state, codes)
            if may_overrun and state.moves_played + 1 == state.move_limit:
                # A game that has ended cannot be reopened, so overtime repeats the last move.
                copy_state(kernels, spare, state)
                spare.move_limit, run.last_move = run.overtime_limit, move
            play_counted(kernels, bot, state, move)
        if may_overrun and state.outcome == OUT_OF_MOVES:
            slots.play(kernels, spare, run.last_move, 0)
            run.phase = _OVERTIME
            continue
        if run.phase == _OVERTIME:
            late[at] = state.moves_played if state.outcome == WON else NOT_WON
        run.phase = _FRESH
        run.game += 1
    return True


class Batch(NamedTuple):
    """Consecutive games. The arrays are valid until the next batch is played."""

    first: int
    #: The last state of each game, with the fields of the engine's layout.
    states: NDArray[np.void]
    late: NDArray[np.int64]
    #: Each game's move codes, from a bot that might not repeat them.
    lines: tuple[bytes, ...] = ()

    def totals(self) -> dict[str, int]:
        """The sums over its games, in Python's integers since one of scores can pass 64 bits."""
        fields = {"moves": "moves_played", "cleared": "cleared", "score": "score"}
        sums = {name: sum(self.states[field].tolist()) for name, field in fields.items()}
        return {"wins": int(np.count_nonzero(self.states["outcome"] == WON)), **sums}


def batch_size(engine: Engine) -> int:
    return max(1, _BATCH_BYTES // engine.layout.size)


class Plays(Protocol):
    def play(self, first: int, end: int, stopped: Callable[[], bool]) -> Batch:
        """Games `first` up to `end`, or the first of them, if `stopped` comes to hold."""


class BatchBot(ABC):
    """A bot that chooses for many games at once, and plays them side by side."""

    #: How many games it wants at a time.
    batch_size: int

    @abstractmethod
    def __call__(self, game: Game) -> Move:
        """Its move in one game."""

    @abstractmethod
    def playouts(
        self, engine: Engine, seed: int, cap: int, overtime_limit: int, same_deal: bool
    ) -> Plays:
        """As `Playouts`."""


class Playouts:
    """A built-in bot's games of one level, with their working memory. Each thread needs its own."""

    def __init__(
        self,
        engine: Engine,
        bot: str,
        seed: int,
        cap: int = NO_CAP,
        overtime_limit: int = 0,
        same_deal: bool = False,
    ) -> None:
        self._engine, self._player = engine, Player(engine, bot)
        self._kernel_table = engine.kernel_table("start", "play")
        self._spare = Struct(HEAD, Struct(engine.layout).bytes)
        self._run = run = Struct(_RUN)
        run["seed"], run["cap"], run["overtime_limit"] = seed, cap, overtime_limit
        run["same_deal"] = same_deal
        self._endings, self._late = aligned_rows(1, engine.layout.size), np.empty(1, np.int64)
        self._waves_a_call = 1000

    def play(self, first: int, end: int, stopped: Callable[[], bool]) -> Batch:
        """Games `first` up to `end`, or those that were over when `stopped` first held."""
        run, bot, layout = self._run, self._player.bot, self._engine.layout
        if len(self._late) < end - first:
            self._endings = aligned_rows(end - first, layout.size)
            self._late = np.empty(end - first, np.int64)
        run["first"], run["game"], run["end"], run["phase"] = first, first, end, _FRESH
        memory = self._player.codes, run, self._endings, self._late, self._spare
        while True:
            began = time.perf_counter()
            if not _play_on(self._kernel_table, bot, *memory, bot["work"] + self._waves_a_call):
                place = Message("play_game", number=int(run["game"]))
                raise LevelError(Message("at", place=place, problem=Message("undealable")))
            if run["game"] == end or stopped():
                break
            if time.perf_counter() - began < _SECONDS_A_CALL:
                self._waves_a_call *= 2
        played = int(run["game"]) - first
        states = self._endings[:played, : layout.size].view(layout.dtype)[:, 0]
        return Batch(first, states, self._late[:played])


def play_games(engine: Engine, bot: str, games: int, seed: int) -> dict[str, int]:
    """Only the totals over `games` games of a level that must end."""
    playouts, size = Playouts(engine, bot, seed), batch_size(engine)
    totals: Counter[str] = Counter()
    for first in range(0, games, size):
        totals.update(playouts.play(first, min(games, first + size), lambda: False).totals())
    return dict(totals)
