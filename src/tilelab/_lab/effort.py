"""The effort of finding pairs in link, whose real games are lost to the clock and not to dead ends.

A player looks at the tiles in no particular order, until one has a twin that it links to. If m of n
tiles have, that takes (n + 1) / (m + 1) looks on average.
"""

from collections.abc import Iterator

from tilelab._core.kernel_table import PLAYING
from tilelab._engine.base import SolvingEngine
from tilelab._game.families import engine_for
from tilelab._lab.trial import Stopped, seeds_of
from tilelab._level import Level
from tilelab._level.model import resolved
from tilelab._search.bots import Player

GAMES = 30
#: On a large board, no further game is begun after this many moves.
_ENOUGH_MOVES = 3000


def _with_free_shuffles(level: Level) -> Level:
    rows, cols = level.shape
    return level.replace(move_limit=None, options={**level.options, "shuffles": rows * cols})


def _game(
    engine: SolvingEngine, player: Player, seeds: tuple[int, int], stopped: Stopped
) -> Iterator[tuple[float, int]]:
    """For each move, the looks that it takes and the pairs that were legal."""
    state, player.bot["rng"] = engine.start(seeds[0]), seeds[1]
    shuffles = int(state["shuffles"])
    while state["outcome"] == PLAYING and not stopped():
        tiles, linked, pairs = engine.count_pairs(state)
        # To find that a board needs its shuffle, the player looked at every tile.
        in_vain, shuffles = tiles * (int(state["shuffles"]) - shuffles), int(state["shuffles"])
        yield in_vain + (tiles + 1) / (linked + 1), pairs
        engine.play(state, player.choose(state, int(player.bot["rng"])))


def link_effort(
    level: Level,
    bot: str,
    seed: int,
    games: int = GAMES,
    same_deal: bool = False,
    stopped: Stopped = lambda: False,
) -> dict[str, float] | None:
    """The effort in a built-in bot's first games, played with free shuffles and no move limit.

    It is None outside link, if there is no pair to find, or once `stopped` holds.
    """
    if not resolved(level).traits.has_kinds:
        return None
    engine = engine_for(_with_free_shuffles(level))
    assert isinstance(engine, SolvingEngine)
    player, played = Player(engine, bot), 0
    moves: list[tuple[float, int]] = []
    while played < games and len(moves) < _ENOUGH_MOVES and not stopped():
        moves += _game(engine, player, seeds_of(seed, played, same_deal), stopped)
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
