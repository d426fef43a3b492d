"""The built-in bots, ready to run on a level."""

import numpy as np

from tilelab._core.kernel_table import HEAD
from tilelab._core.structs import Struct
from tilelab._engine.base import Engine
from tilelab._errors import TilelabError
from tilelab._game.game import Game, position_of, refuse_if_over
from tilelab._level.model import Move, resolved
from tilelab._search.bot_names import BOTS as BOTS
from tilelab._search.choosing import BOT, RANDOM, choose_move


class Player:
    """A built-in bot at one level, with its working memory. Each thread needs its own."""

    def __init__(self, engine: Engine, bot: str) -> None:
        if bot not in BOTS:
            raise TilelabError(f"unknown bot {bot!r}; the bots are {', '.join(BOTS)}")
        self.engine = engine
        self.bot = Struct(BOT)
        self.bot["kind"] = list(BOTS).index(bot)
        self.bot["budget"] = engine.expert_budget
        # Refills soon hide a game's future. Without them, a playout is worth finishing.
        self.bot["horizon"] = 1 if resolved(engine.level).traits.refills else 1 << 20
        self._spares = Struct(engine.layout), Struct(engine.layout)
        self.bot["scratch_state"], self.bot["trial"] = (spare.address for spare in self._spares)
        if self.bot["kind"] == RANDOM:
            self.kernel_table = engine.kernel_table("random_move")
        else:
            own_rating = {"rate"} & set(engine.kernels)
            self.kernel_table = engine.kernel_table(
                "legal", "play", "resample_hidden", "value", *own_rating
            )
        self.codes = np.empty(engine.max_moves, np.int32)

    def choose(self, state: Struct, seed: int) -> int:
        """The code of the bot's move. It depends on what a player can see, and on `seed`."""
        self.bot["rng"] = seed
        return choose_move(self.kernel_table, self.bot, Struct(HEAD, state.bytes), self.codes)


def choose(game: Game, bot: str, seed: int = 0) -> Move:
    """The move that a built-in bot would play now."""
    engine, state = position_of(game)
    player = Player(engine, bot)
    refuse_if_over(game)
    # Each move of a game gets chance of its own from the one seed.
    return engine.decode(player.choose(state, (seed + (int(state["moves_played"]) << 40)) % 2**64))
