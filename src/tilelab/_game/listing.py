"""The legal moves as JSON keys, for `tilelab moves` and `/api/moves`."""

from typing import Any, NamedTuple

from tilelab._game.families import engine_class
from tilelab._game.game import Game, position_of, seed_for
from tilelab._level.model import Level, resolved

#: The options that turn shuffling off, for the rules that have them.
_NO_SHUFFLES = {"shuffle": False, "shuffles": 0}


class Listing(NamedTuple):
    level: Level
    #: None if the moves were listed without a game: the board may be too large to play.
    game: Game | None
    #: As from `list_moves`.
    data: dict[str, Any]


def never_shuffled(level: Level) -> Level:
    """The level, with a dead board left as it is."""
    settings = resolved(level).settings
    off = {key: value for key, value in _NO_SHUFFLES.items() if hasattr(settings, key)}
    return level.replace(options={**level.options, **off})


def moves_as_given(level: Level, seed: int | None = None, resume: bool = False) -> Listing:
    """The legal moves of the board, never shuffled; with `resume`, after a record's moves."""
    if resume and level.moves:
        game = Game(level, seed, resume=True)
    elif data := engine_class(level.family).list_written_moves(level, seed_for(level, seed)):
        return Listing(level, None, data)
    else:
        game = Game(never_shuffled(level), seed)
    return Listing(level, game, list_moves(game))


def list_moves(game: Game) -> dict[str, Any]:
    """`moves`, and in link their `turns` and `paths`. A game that has ended has none."""
    engine, state = position_of(game)
    return engine.list_moves(state)
