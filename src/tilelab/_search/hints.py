"""Advice for a player."""

from bisect import bisect_left

from tilelab._core.structs import Struct
from tilelab._engine.base import SolvingEngine
from tilelab._errors import TilelabError
from tilelab._game.game import Game, position_of, seed_for, states_of
from tilelab._level.model import Move
from tilelab._messages import Message
from tilelab._search.solve import budget_for

_SECONDS = 2.0


def hint(game: Game, *, bot: str | None = None, seed: int = 0) -> Move | None:
    """A good move now, or None if the game is over. The game is left as it is.

    In link it is a move that keeps the board solvable, where there is one; that may be "shuffle".
    Otherwise, or if `bot` names one, it is a bot's choice (by default the expert's), made without
    seeing the refills. `seed` decides the bot's own chance, such as the refills that it imagines.
    """
    position_of(game)  # refuses anything but a game
    seed = seed_for(game.level, seed)
    game = game.copy()  # another thread may play on
    if game.outcome != "playing":
        return None
    engine, state = position_of(game)
    if isinstance(engine, SolvingEngine) and bot is None:
        return engine.advise(state, budget_for(_SECONDS, None))[1] or game.legal_moves()[0]
    from tilelab._search.bots import choose

    return choose(game, bot or "expert", seed)


def last_winnable(game: Game) -> int | None:
    """How many moves of a link game had been played at its last winnable position.

    That is all of them unless the game is proved lost, and None if it was lost from the start.
    """
    engine, _ = position_of(game)
    if not isinstance(engine, SolvingEngine):
        raise TilelabError(Message("link_games_only", rules=game.level.rules))
    states, budget = states_of(game), budget_for(_SECONDS, None)

    def lost(state: Struct) -> bool:
        return engine.advise(state, budget)[0] == "unsolvable"

    if not lost(states[-1]):
        return len(states) - 1
    # What follows a lost position is lost, so the first one can be found by halving.
    first_lost = bisect_left(states, True, hi=len(states) - 1, key=lost)
    return first_lost - 1 if first_lost else None
