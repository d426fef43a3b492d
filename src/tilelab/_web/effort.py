"""Keeping bots off boards where one move would take them long.

A bot's choice of a move cannot be interrupted, so no time limit holds it. Its work is estimated
beforehand, by counting and not by timing, so that a request always gets the same answer.
"""

from tilelab._errors import TilelabError
from tilelab._game.game import Game
from tilelab._web import limits
from tilelab._web.schemas import Bot

#: The expert plays out 16, 8, 4 and 2 candidates, each at least once.
_PLAYOUTS = 30
#: A swap wave is about as much work as this many link or tap positions.
_WAVE = 10
_SAMPLED_MOVES = 3


def _positions_tried(game: Game) -> dict[Bot, int]:
    """About how many positions each bot tries for its next move, the strongest bot first."""
    moves = game.legal_moves()
    if game.level.family == "swap":
        waves = max((game.copy().play(move).waves for move in moves[:_SAMPLED_MOVES]), default=0)
        glance, playout = len(moves) * waves * _WAVE, 1
    else:
        rows, cols = game.level.shape
        glance, playout = len(moves), rows * cols // 2
    return {"expert": glance * playout * _PLAYOUTS, "greedy": glance, "random": 0}


def quick_bots(game: Game) -> list[Bot]:
    """The bots that may play this game, the strongest first."""
    return [bot for bot, tried in _positions_tried(game).items() if tried <= limits.BOT_POSITIONS]


def require_quick(game: Game, bot: Bot) -> None:
    if bot not in (allowed := quick_bots(game)):
        raise TilelabError(
            f"the {bot} bot would take too long over each move on this board; "
            f"choose the {allowed[0]} bot"
        )
