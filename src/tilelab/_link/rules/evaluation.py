"""How good link positions and moves look, and the hash of a position."""

from typing import Any

import numpy as np

from tilelab._core.jit import entry, inline
from tilelab._core.kernel_table import WON
from tilelab._core.rng import mix, scale
from tilelab._core.structs import Layout, Ref, local
from tilelab._link.rules.areas import NO_AREA, area_of, neighbour
from tilelab._link.rules.board import OUTLOOK, SPOTS, STRIDE, board_key, look, sees, spots_of

_AREAS = Layout("LinkAreas", {"roots": (np.int16, 8)})

# What `rate` gives for each feature of a move; its last _NOISE points are chance.
_NOISE = 16
_EDGE_TILE = 1 * _NOISE
_AREA_OPENED = 3 * _NOISE
_TILE_DROPPED = 1 * _NOISE
_ENDS_SUIT = 256 * _NOISE


@inline
def _areas_touched(board: Ref, move: int) -> int:
    roots, count = local(_AREAS).roots, 0
    for spot in spots_of(move):
        for side in range(4):
            root = area_of(board.cells, neighbour(spot, side, STRIDE))
            known = root == NO_AREA
            for at in range(count):
                known |= roots[at] == root
            roots[count] = root
            count += not known
    return count


@inline
def _ends_its_suit(rules: Ref, board: Ref, move: int) -> bool:
    """Whether a move leaves none of its suit, or just two tiles that link already."""
    first, second = spots_of(move)
    suit, others, third, fourth = rules.suit_of[board.cells[first]], 0, 0, 0
    for row in range(1, rules.rows + 1):
        for spot in range(row * STRIDE + 1, row * STRIDE + rules.cols + 1):
            twin = board.cells[spot] >= 0 and rules.suit_of[board.cells[spot]] == suit
            if twin and spot != first and spot != second:
                others, third, fourth = others + 1, fourth, spot
    if others != 2:
        return others == 0
    outlook = local(OUTLOOK)
    look(board, third, outlook)
    return sees(board, outlook, fourth)


@entry
def rate(rules: Ref, state: Ref, move: int, word: Any) -> int:
    """Moves that end a suit first; then those that join areas, take edge tiles, or drop few."""
    board = state.board
    rating = scale(word, _NOISE) + _ENDS_SUIT * _ends_its_suit(rules, board, move)
    rating += _AREA_OPENED * max(_areas_touched(board, move) - 1, 0)
    for spot in spots_of(move):
        row, col = spot >> 6, spot & 63
        rating += _EDGE_TILE * (min(row, col, rules.rows + 1 - row, rules.cols + 1 - col) == 1)
        above = rules.upstream[spot]
        while board.cells[above] >= 0:
            above, rating = rules.upstream[above], rating - _TILE_DROPPED
    return rating


@entry
def value(rules: Ref, state: Ref) -> int:
    return int(state.cleared + SPOTS * (state.outcome == WON))


@entry
def key(rules: Ref, state: Ref) -> int:
    shuffles_left = rules.shuffles - state.shuffles
    moves_left = state.move_limit - state.moves_played if state.move_limit else 0
    total = mix(-1 - (shuffles_left << 31 | moves_left))
    if shuffles_left:
        total ^= mix(state.rng)
    return int(np.int64(total ^ board_key(state.board, rules.suit_of)))
