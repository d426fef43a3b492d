"""What is said above and below a board."""

from tilelab._game.game import Game
from tilelab._game.replay import Replay
from tilelab._level.model import Level, resolved
from tilelab._text import counted


def title_of(level: Level) -> str:
    rows, cols = level.shape
    title = f"{level.rules} {rows}x{cols}"
    return f"{level.name} ({title})" if level.name else title


def ending_of(game: Game) -> str:
    """How a game stands, in a sentence."""
    played = counted(len(game.turns), "move")
    ending = {
        "playing": "Still playing after",
        "won": "Won in",
        "stuck": "Stuck: no move is left after",
        "exploded": "Exploded: a timer ran out after",
    }.get(game.outcome, f"{game.outcome.replace('_', ' ').capitalize()} after")
    score = f", score {game.score:,}" if resolved(game.level).traits.has_score else ""
    return f"{ending} {played}{score}."


def verdict_of(replay: Replay) -> str:
    if (fault := replay.fault) is None:
        return f"valid. {ending_of(replay.game)}"
    return f"not valid. Move {fault.move} (counting from 0): {fault.reason}"
