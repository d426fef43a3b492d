"""A game as plain text."""

from typing import TYPE_CHECKING

from rich.cells import cell_len

from tilelab._engine.results import Goal
from tilelab._text import printable

if TYPE_CHECKING:
    from tilelab._game.game import Game


def goal_text(goal: Goal) -> str:
    label = goal.name if goal.color is None else f"colour {printable(goal.color)}"
    return f"{label} {min(goal.done, goal.needed)}/{goal.needed}"


def _table(grid: list[list[str]]) -> list[str]:
    rows = [["", *map(str, range(len(grid[0])))]]
    rows += [[str(number), *map(printable, row)] for number, row in enumerate(grid)]
    width = max(cell_len(cell) for row in rows for cell in row)
    return [" ".join(" " * (width - cell_len(cell)) + cell for cell in row) for row in rows]


def describe(game: "Game") -> str:
    """The board with row and column numbers, any layers, and how the game stands."""
    lines = _table(game.board)
    for name, layers in (("jelly", game.jelly), ("locks", game.locks)):
        if any(map(any, layers)):
            lines += [f"{name}:", *_table([[str(n or ".") for n in row] for row in layers])]
    facts = [game.outcome.replace("_", " ")]
    facts.append(
        f"{game.cleared} cleared" if game.level.family == "link" else f"score {game.score}"
    )
    if game.moves_left is not None:
        facts.append(f"{game.moves_left} moves left")
    return "\n".join([*lines, ", ".join([*facts, *map(goal_text, game.goals)])])
