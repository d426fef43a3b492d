"""Advice for a player."""

from tilelab._game.game import Game, position_of
from tilelab._level.model import Move
from tilelab._search.solve import budget_for

_SECONDS = 2.0


def hint(game: Game, *, bot: str | None = None) -> Move | None:
    """A good move now, or None if the game is over. The game is left as it is.

    In link it is a move that keeps the board solvable, where there is one. Otherwise, or if `bot`
    names one, it is a bot's choice (by default the expert's), made without seeing the refills.
    """
    if game.outcome != "playing":
        return None
    if game.level.family == "link" and bot is None:
        from tilelab._link import advice

        return advice.hint(*position_of(game), budget_for(_SECONDS, None))
    from tilelab._search.bots import choose

    return choose(game, bot or "expert")
