"""Boards, moves and results, as the commands show them to people."""

from collections.abc import Iterable

from rich.text import Text

from tilelab._cli.output import console, escaped, show
from tilelab._game.game import Game
from tilelab._level.model import Level, Move
from tilelab._render.scene import Scene, cells_of, scene_of
from tilelab._render.terminal import TerminalView, flow


def view_of(level: Level, *, shapes: bool = False) -> TerminalView:
    return TerminalView(level, encoding=console().encoding, shapes=shapes)


def move_text(move: Move) -> str:
    """A move, in a form that `play` reads."""
    return " ".join(f"{row},{col}" for row, col in cells_of(move)) or "shuffle"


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
