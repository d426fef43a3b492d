"""A game as plain text."""

from rich.cells import cell_len

from tilelab._core.structs import Struct
from tilelab._engine.base import Engine
from tilelab._engine.results import OUTCOMES, Goal
from tilelab._level.model import resolved
from tilelab._text import printable


def _goal_text(goal: Goal) -> str:
    label = goal.name if goal.color is None else f"colour {printable(goal.color)}"
    return f"{label} {min(goal.done, goal.needed)}/{goal.needed}"


def _table(grid: list[list[str]]) -> list[str]:
    rows = [["", *map(str, range(len(grid[0])))]]
    rows += [[str(number), *map(printable, row)] for number, row in enumerate(grid)]
    width = max(cell_len(cell) for row in rows for cell in row)
    return [" ".join(" " * (width - cell_len(cell)) + cell for cell in row) for row in rows]


def describe(engine: Engine, state: Struct) -> str:
    """The board with row and column numbers, any layers, and how the game stands."""
    spec, lines = resolved(engine.level), _table(engine.board(state))
    for name in dict.fromkeys(piece.spelling for piece in spec.pieces if piece.slot != "block"):
        if any(map(any, layers := engine.layers(state, name))):
            lines += [f"{name}:", *_table([[str(n or ".") for n in row] for row in layers])]
    facts = [
        OUTCOMES[int(state["outcome"])].replace("_", " "),
        f"score {state['score']}" if spec.traits.has_score else f"{state['cleared']} cleared",
    ]
    if (limit := engine.level.move_limit) is not None:
        facts.append(f"{limit - int(state['moves_played'])} moves left")
    return "\n".join([*lines, ", ".join([*facts, *map(_goal_text, engine.goals(state))])])
