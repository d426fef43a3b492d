"""A tap game as an environment sees it. `envs/_families.py` names these planes and counts."""

from tilelab._core.cells import equal_to
from tilelab._core.jit import entry
from tilelab._core.planes import count, nonzero, width
from tilelab._core.records import Ref
from tilelab._core.sight import paint


@entry
def observe(rules: Ref, state: Ref, sight: Ref, picture: Ref) -> int:
    """A plane for each colour, and one for all tiles. The one count is of the tiles left."""
    for color in range(rules.colors):
        paint(sight, picture, color, equal_to(state.tiles, color + 1))
    paint(sight, picture, sight.colours, nonzero(state.tiles))
    sight.counts[0] = count(nonzero(state.tiles))
    return 0


@entry
def action(rules: Ref, state: Ref, sight: Ref, move: int) -> int:
    """The cells in reading order."""
    col, height = move // width(state.tiles), move % width(state.tiles)
    return int((sight.board_rows - 1 - height) * sight.cols + col)
