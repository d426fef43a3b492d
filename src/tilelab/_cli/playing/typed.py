"""Reading the moves that people type."""

import re
import unicodedata

from tilelab._errors import IllegalMoveError
from tilelab._game.game import Game
from tilelab._level.families import MoveForm
from tilelab._level.model import Cell, Move, resolved
from tilelab._render.scene import cells_of

_EXAMPLES: dict[MoveForm, str] = {
    "neighbors": "row and column of two neighbours, as in 3 4 3 5 or 3 4 right",
    "pair": "row and column of two tiles, as in 0 2 3 5",
    "cell": "row and column of a tile in a group, as in 3 4",
}
_STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_ARROWS = {"↑": "up", "^": "up", "↓": "down", "v": "down", "←": "left", "<": "left"}
_ARROWS |= {"→": "right", ">": "right"}
_DIRECTIONS = {word: word for word in _STEPS} | {word[0]: word for word in _STEPS} | _ARROWS
#: Words that people put around the numbers, as in "swap r3c4 with r3c5".
_FILLERS = {"r", "c", "row", "col", "column", "to", "and", "with", "move", "swap", "link", "tap"}


def how_to_move(game: Game) -> str:
    forms = resolved(game.level).traits.move_forms
    return ", or ".join(f"the {text}" for form, text in _EXAMPLES.items() if form in forms)


def _only_move_of(cell: Cell, game: Game) -> Move:
    moves = [move for move in game.legal_moves() if cell in cells_of(move)]
    if len(moves) != 1:
        problem = f"is in {len(moves)} moves: name both cells" if moves else "is in no legal move"
        raise IllegalMoveError(f"{cell} {problem}")
    return moves[0]


def read_move(line: str, game: Game) -> Move:
    """Raises `IllegalMoveError` unless `line` spells a move. The game judges if it is legal."""
    forms = resolved(game.level).traits.move_forms
    takes_two = "neighbors" in forms or "pair" in forms
    text = unicodedata.normalize("NFKC", line).lower().strip()
    # A dash between two cells only parts them; at the start of a number it is a sign.
    words = re.findall(r"(?:(?<![^\s(\[,])-)?[0-9]{1,9}|[^\W0-9_]+|[←-↓<>^]$", text)
    direction = _DIRECTIONS.get(words[-1]) if words else None
    digits = [word for word in words[: -1 if direction else None] if word not in _FILLERS]
    if all(re.fullmatch(r"-?[0-9]+", word) for word in digits):
        cells = 2 if takes_two and not direction else 1
        joined = "".join(digits)
        if max(game.level.shape) <= 10 and joined.isdigit() and len(joined) in (2, 2 * cells):
            digits = digits if len(digits) > cells else list(joined)  # "34 35", "3435"
        numbers = [int(word) for word in digits]
        match numbers:
            case [row, col] if "cell" in forms and not direction:
                return row, col
            case [row, col] if "neighbors" in forms and direction:
                down, right = _STEPS[direction]
                return (row, col), (row + down, col + right)
            case [row, col] if not direction:
                return _only_move_of((row, col), game)
            case [row, col, other_row, other_col] if takes_two and not direction:
                return (row, col), (other_row, other_col)
    raise IllegalMoveError(f"type {how_to_move(game)}")
