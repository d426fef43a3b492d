"""The effort of finding pairs in link, whose real games are lost to the clock and not to dead ends.

A player looks at the tiles in no particular order, until one has a twin that it links to. If m of n
tiles have, that takes (n + 1) / (m + 1) looks on average.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from tilelab._core.kernel_table import PLAYING
from tilelab._engine.base import SolvingEngine
from tilelab._lab.trial import Stopped, Trial, seeds_of
from tilelab._level import Level
from tilelab._level.model import resolved
from tilelab._search.bots import Player

Effort = dict[str, float]

_GAMES = 30
#: On a large board, no further game is begun after this many moves.
_ENOUGH_MOVES = 3000


def _with_free_shuffles(level: Level) -> Level:
    rows, cols = level.shape
    return level.replace(move_limit=None, options={**level.options, "shuffles": rows * cols})


def _game(trial: Trial, player: Player, game: int, stopped: Stopped) -> Iterator[tuple[float, int]]:
    """For each move, the looks that it takes and the pairs that were legal."""
    engine = cast(SolvingEngine, trial.engine)
    deal, player.bot["rng"] = seeds_of(trial.seed, game, trial.same_deal)
    state, shuffles = engine.start(deal), 0
    while state["outcome"] == PLAYING and state["moves_played"] != trial.cap and not stopped():
        tiles, linked, pairs = engine.count_pairs(state)
        # To find that the board needed a shuffle, the player looked at every tile.
        in_vain, shuffles = tiles * (int(state["shuffles"]) - shuffles), int(state["shuffles"])
        yield in_vain + (tiles + 1) / (linked + 1), pairs
        engine.play(state, player.choose(state, int(player.bot["rng"])))


def effort_in(trial: Trial, games: int, stopped: Stopped = lambda: False) -> Effort | None:
    """That of a trial's first games, when they have free shuffles and no move limit.

    It is None outside link, for a function, if there is no pair to find, or once `stopped` holds.
    """
    if callable(trial.bot) or not resolved(trial.level).traits.has_kinds:
        return None
    trial = replace(trial, level=_with_free_shuffles(trial.level))
    player, played = Player(trial.engine, str(trial.bot)), 0
    moves: list[tuple[float, int]] = []
    while played < min(games, _GAMES) and len(moves) < _ENOUGH_MOVES:
        moves += _game(trial, player, played, stopped)
        played += 1
    if stopped() or not moves:
        return None
    looks, pairs = map(sum, zip(*moves, strict=True))
    return {
        "mean": looks / len(moves),
        "total": looks / played,
        "pairs": pairs / len(moves),
        "games": played,
    }


def link_effort(level: Level, bot: str, seed: int) -> Effort | None:
    return effort_in(Trial(level, bot, seed), _GAMES)
