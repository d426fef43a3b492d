"""Whole games played by a built-in bot, inside one kernel."""

from typing import Any

import numpy as np

from tilelab._core import machine as family
from tilelab._core.jit import entry
from tilelab._core.machine import HEAD, PLAYING, WON
from tilelab._core.records import Layout, Record, Ref
from tilelab._core.rng import derive
from tilelab._engine.base import Engine
from tilelab._search.bots import Player
from tilelab._search.choosing import bot_move

_WAVES_A_CALL = 50_000

_RUN = Layout(
    "Run",
    {
        "seed": np.uint64,
        **dict.fromkeys(
            ("game", "end", "under_way", "wins", "moves", "cleared", "score"), np.int64
        ),
    },
)


@entry
def _play_on(machine: Ref, bot: Ref, state: Ref, codes: Any, run: Ref) -> None:
    pause = bot.work + _WAVES_A_CALL
    while run.game < run.end:
        if not run.under_way:
            family.start(machine, state, derive(run.seed, 2 * run.game) >> np.uint64(11))
            bot.rng = derive(run.seed, 2 * run.game + 1)
            run.under_way = 1
        while state.outcome == PLAYING:
            if bot.work >= pause:
                return
            family.play(machine, state, bot_move(machine, bot, state, codes), 0)
            bot.work += state.combo
        run.wins += state.outcome == WON
        run.moves += state.moves_played
        run.cleared += state.cleared
        run.score += state.score
        run.under_way = 0
        run.game += 1


def play_games(engine: Engine, bot: str, games: int, seed: int) -> Record:
    """Totals over `games` games of a level that must end. Game i depends only on `seed` and i."""
    player = Player(engine, bot)
    machine = engine.machine("start", "play")
    state = Record(HEAD, Record(engine.layout).bytes)
    run = Record(_RUN)
    run["seed"], run["end"] = seed, games
    while run["game"] < games:
        _play_on(machine, player.bot, state, player.codes, run)
    return run
