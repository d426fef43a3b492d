"""Advice for a player."""

from tilelab._errors import TilelabError
from tilelab._game.game import Game, position_of, states_of
from tilelab._level.model import Move
from tilelab._search.solve import budget_for

_SECONDS = 2.0


def hint(game: Game, *, bot: str | None = None) -> Move | None:
    """A good move now, or None if the game is over. The game is left as it is.

    In link it is a move that keeps the board solvable, where there is one; that may be "shuffle".
    Otherwise, or if `bot` names one, it is a bot's choice (by default the expert's), made without
    seeing the refills.
    """
    position_of(game)  # refuses anything but a game
    game = game.copy()  # another thread may play on
    if game.outcome != "playing":
        return None
    if game.level.family == "link" and bot is None:
        from tilelab._link import advice

        return advice.hint(*position_of(game), budget_for(_SECONDS, None))
    from tilelab._search.bots import choose

    return choose(game, bot or "expert")


def last_winnable(game: Game) -> int | None:
    """How many moves of a link game had been played at its last winnable position.

    That is all of them unless the game is proved lost, and None if it was lost from the start.
    """
    engine, _ = position_of(game)
    if game.level.family != "link":
        raise TilelabError(f"last_winnable is for link games, not {game.level.rules!r}")
    from tilelab._link import advice

    return advice.last_winnable(engine, states_of(game), budget_for(_SECONDS, None))
