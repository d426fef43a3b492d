"""Boards, moves and results, as the commands show them to people."""

from collections.abc import Iterable

from rich.text import Text

from tilelab._cli.output import console, counted, escaped, show
from tilelab._game.game import Game
from tilelab._level.model import Level, Move, resolved
from tilelab._render.scene import Scene, cells_of, scene_of
from tilelab._render.terminal import TerminalView, flow


def view_of(level: Level, *, shapes: bool = False) -> TerminalView:
    return TerminalView(level, encoding=console().encoding, shapes=shapes)


def move_text(move: Move) -> str:
    """A move, in a form that `play` reads."""
    return " ".join(f"{row},{col}" for row, col in cells_of(move)) or "shuffle"


def title_of(level: Level) -> str:
    rows, cols = level.shape
    title = f"{level.rules} {rows}x{cols}"
    return f"{level.name} ({title})" if level.name else title


def heading(text: str) -> Text:
    return Text(escaped(text), "bold")


def lines(*parts: Text) -> Text:
    return Text("\n").join(parts)


def flowed(entries: Iterable[Text]) -> list[Text]:
    return flow(entries, console().width)


def show_scene(level: Level, scene: Scene) -> None:
    view = view_of(level)
    show(lines(view.board(scene), *flowed(view.legend(scene))))


def show_game(game: Game) -> None:
    show_scene(game.level, scene_of(game))
    show(lines(*flowed(view_of(game.level).standing(game))))


def show_moves(moves: list[Move]) -> None:
    """A numbered list of one move or more, in columns."""
    texts = [move_text(move) for move in moves]
    digits, width = len(str(len(texts))), max(map(len, texts))
    entries = (
        Text.assemble((f"{number:>{digits}}: ", "dim"), text.ljust(width))
        for number, text in enumerate(texts, 1)
    )
    show(lines(*flowed(entries)))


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
