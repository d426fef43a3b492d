"""A `Game` around a state that was reached some other way than by its `play`."""

from tilelab._core.records import Record
from tilelab._engine.base import Engine
from tilelab._game.game import Game


def game_at(engine: Engine, state: Record, seed: int) -> Game:
    """A game with no past. It takes `state` over, so nothing may change that afterwards."""
    game = object.__new__(Game)
    game._engine, game._state, game._seed, game._turns = engine, state, seed, []
    return game
