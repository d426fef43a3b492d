"""The link family's kernels for the slots of `_core.kernel_table`.

`start` and `play` come in two forms, so that a level with no `?` and no shuffles never has to
compile the dealer.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilelab._core.jit import entry, inline
from tilelab._core.kernel_table import OUT_OF_MOVES, PLAYING, STUCK, WON
from tilelab._core.rng import derive, mix, scale
from tilelab._core.structs import Layout, Ref, copy, local
from tilelab._link.areas import EMPTY, NO_AREA, WALL, area_of, neighbour
from tilelab._link.board import (
    BOARD,
    OUTLOOK,
    SPOTS,
    STRIDE,
    index_board,
    look,
    remove_pair,
    sees,
    spots_of,
    zobrist,
)
from tilelab._link.dealer import DEAL, deal_start, shuffle_board
from tilelab._link.moves import ALL, list_moves
from tilelab._link.state import SHUFFLE, board_bytes

_BATCH = 512
_MOVES = Layout("LinkMoves", {"codes": (np.int32, _BATCH)})
_AREAS = Layout("LinkAreas", {"roots": (np.int16, 8)})

# What `rate` gives for each feature of a move; its last _NOISE points are chance.
_NOISE = 16
_EDGE_TILE = 1 * _NOISE
_AREA_OPENED = 3 * _NOISE
_TILE_DROPPED = 1 * _NOISE
_ENDS_SUIT = 256 * _NOISE


@inline
def _moves(rules: Ref, board: Ref, out: Ref, room: int, skip: int, enough: int) -> int:
    return list_moves(board, rules.suit_of, rules.suits, out, room, skip, enough)


@inline
def _judge(rules: Ref, state: Ref) -> None:
    """Set the outcome, leaving shuffles aside."""
    if not state.tiles:
        state.outcome = WON
    elif 0 < state.move_limit <= state.moves_played:
        state.outcome = OUT_OF_MOVES
    elif _moves(rules, state.board, local(_MOVES).codes, 0, 0, 1):
        state.outcome = PLAYING
    else:
        state.outcome = STUCK


@inline
def _rescue(rules: Ref, state: Ref) -> None:
    if state.outcome == STUCK and shuffle_board(rules, state):
        state.outcome = PLAYING


@inline
def _set_up(rules: Ref, state: Ref, seed: Any) -> None:
    state.rng = seed
    state.score = state.cleared = state.moves_played = state.combo = state.max_combo = 0
    state.capped = state.shuffles = state.tiles = 0
    state.move_limit = rules.move_limit
    state.outcome = PLAYING
    board = state.board
    board.max_turns, board.keeps_areas, board.unsettled = rules.max_turns, 1, rules.has_gravity
    board.height, board.width = rules.rows + 2, rules.cols + 2
    for row in range(board.height):
        for col in range(STRIDE):
            cell = EMPTY if rules.ring and col < board.width else WALL
            if 0 < row <= rules.rows and 0 < col <= rules.cols:
                cell = rules.grid[(row - 1) * rules.cols + col - 1]
                state.tiles += cell >= 0
            board.cells[row * STRIDE + col] = cell
    index_board(board)


@entry
def set_up(rules: Ref, state: Ref, seed: Any) -> int:
    """Make `state` the board as written, with its `?` cells undealt and its outcome unjudged."""
    _set_up(rules, state, seed)
    return 0


@entry
def deal_cells(rules: Ref, state: Ref, deal: Ref) -> bool:
    """Fill the `?` cells after `set_up`. Returns whether `deal.line` clears the board."""
    return deal_start(rules, state, deal)


@entry
def start(rules: Ref, state: Ref, seed: Any) -> int:
    _set_up(rules, state, seed)
    _judge(rules, state)
    return 0


@entry
def start_with_dealer(rules: Ref, state: Ref, seed: Any) -> int:
    _set_up(rules, state, seed)
    if rules.bag_size:
        deal_start(rules, state, local(DEAL))
    _judge(rules, state)
    _rescue(rules, state)
    return 0


@inline
def _play(rules: Ref, state: Ref, move: int) -> None:
    if move != SHUFFLE:
        remove_pair(state.board, rules.upstream, move)
        state.tiles -= 2
        state.cleared += 2
    state.moves_played += 1
    state.combo = state.max_combo = 1
    _judge(rules, state)


@entry
def play(rules: Ref, state: Ref, move: int, log: int) -> int:
    _play(rules, state, move)
    return 0


@entry
def play_with_dealer(rules: Ref, state: Ref, move: int, log: int) -> int:
    """Returns 1, and changes nothing, if the move is a shuffle that cannot be made."""
    if move == SHUFFLE and not shuffle_board(rules, state):
        return 1
    _play(rules, state, move)
    _rescue(rules, state)
    return 0


@entry
def joined(state: Ref, first: int, second: int) -> bool:
    """Whether a path within the turn limit joins two spots."""
    outlook = local(OUTLOOK)
    look(state.board, first, outlook)
    return sees(state.board, outlook, second)


@entry
def legal(rules: Ref, state: Ref, out: NDArray[np.int32]) -> int:
    return min(_moves(rules, state.board, out, len(out), 0, len(out)), len(out))


@inline
def _pick_move(rules: Ref, board: Ref, word: Any) -> int:
    """The legal move that a random word picks, or 0 if there is none."""
    codes = local(_MOVES).codes
    count = _moves(rules, board, codes, _BATCH, 0, ALL)
    chosen = scale(word, count)
    if chosen >= _BATCH:
        _moves(rules, board, codes, 1, chosen, chosen + 1)
        chosen = 0
    return int(codes[chosen]) if count else 0


@entry
def random_move(rules: Ref, state: Ref, word: Any) -> int:
    return _pick_move(rules, state.board, word)


@entry
def play_randomly(rules: Ref, state: Ref, seed: Any, line: NDArray[np.int32]) -> int:
    """Play a copy of the board out, without shuffles. Fills `line`, and returns how far."""
    board = local(BOARD)
    copy(board, state.board, board_bytes(state.board))
    board.keeps_areas = rules.max_turns > 2
    for count in range(len(line)):
        move = line[count] = _pick_move(rules, board, derive(seed, count))
        if not move:
            return count
        remove_pair(board, rules.upstream, move)
    return len(line)


@entry
def resample_hidden(rules: Ref, state: Ref, seed: Any) -> int:
    state.rng = seed
    return 0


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
    for spot in range(state.board.height * STRIDE):
        if state.board.cells[spot] >= 0:
            total ^= zobrist(spot, rules.suit_of[state.board.cells[spot]])
    return int(np.int64(total))
