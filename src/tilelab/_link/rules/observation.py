"""A link game as an environment sees it. docs/environments.md lists these planes and counts."""

from tilelab._core.jit import entry, inline
from tilelab._core.kernel_table import ILLEGAL, NO_SPOT
from tilelab._core.structs import Ref
from tilelab._link.rules.areas import WALL
from tilelab._link.rules.board import STRIDE, spots_of
from tilelab._link.rules.moves import code_between
from tilelab._link.rules.state import SHUFFLE

# The planes after the suits.
_TILE, _WALL, _PLAYABLE = range(3)


@entry
def observe(rules: Ref, state: Ref, obs_layout: Ref, obs_buffer: Ref) -> int:
    """The counts are of the tiles left and of the shuffles in hand."""
    area, after = obs_layout.rows * obs_layout.cols, obs_layout.colors
    for row in range(rules.rows):
        for col in range(rules.cols):
            cell, at = state.board.cells[(row + 1) * STRIDE + col + 1], row * obs_layout.cols + col
            if cell >= 0:
                suit = rules.suit_of[cell]
                plane, number = (0, suit + 1) if obs_layout.compact else (suit, 1)
                obs_buffer.cells[plane * area + at] = number
                obs_buffer.cells[(after + _TILE) * area + at] = 1
            obs_buffer.cells[(after + (_WALL if cell == WALL else _PLAYABLE)) * area + at] = 1
    obs_layout.counts[0], obs_layout.counts[1] = state.tiles, rules.shuffles - state.shuffles
    return 0


@inline
def _cell_number(obs_layout: Ref, spot: int) -> int:
    return int((spot // STRIDE - 1) * obs_layout.cols + spot % STRIDE - 1)


@entry
def action(rules: Ref, state: Ref, obs_layout: Ref, move: int) -> int:
    """The pairs of cells, sorted by the first and then the second; then the shuffle."""
    cells = obs_layout.rows * obs_layout.cols
    if move == SHUFFLE:
        return int(cells * (cells - 1) // 2)
    first_spot, second_spot = spots_of(move)
    first, second = _cell_number(obs_layout, first_spot), _cell_number(obs_layout, second_spot)
    return int(first * (2 * cells - first - 1) // 2 + second - first - 1)


@entry
def move_of(rules: Ref, state: Ref, obs_layout: Ref, action: int) -> int:
    cols, first, partners = obs_layout.cols, 0, obs_layout.rows * obs_layout.cols - 1
    while 0 < partners <= action:
        first, action, partners = first + 1, action - partners, partners - 1
    one = other = NO_SPOT
    if partners:
        second = first + 1 + action
        if second // cols >= rules.rows or max(first % cols, second % cols) >= rules.cols:
            return ILLEGAL
        one = (first // cols + 1) * STRIDE + first % cols + 1
        other = (second // cols + 1) * STRIDE + second % cols + 1
    return code_between(rules, state, one, other)
