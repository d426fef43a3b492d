"""A `Game` around a state that was reached some other way than by its `play`."""

from tilelab._core.structs import Struct
from tilelab._engine.base import Engine
from tilelab._game.game import Game


def game_at(engine: Engine, state: Struct, seed: int) -> Game:
    """A game with no past. It takes `state` over, so nothing may change that afterwards.

    It has a record only if `state` is what `seed` deals.
    """
    game = object.__new__(Game)
    game._begin(engine, state, seed, dealt=False)
    return game
