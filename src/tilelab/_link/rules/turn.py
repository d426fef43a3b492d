"""Starting a link game, and playing a move.

`start` and `play` come in two forms, so that a level with no `?` and no shuffles never has to
compile the dealer.
"""

from typing import Any

from tilelab._core.jit import entry, inline
from tilelab._core.kernel_table import OUT_OF_MOVES, PLAYING, STUCK, WON
from tilelab._core.structs import Ref, local
from tilelab._link.rules.areas import EMPTY, WALL
from tilelab._link.rules.board import STRIDE, index_board, remove_pair
from tilelab._link.rules.dealing import DEAL, deal_start, shuffle_board
from tilelab._link.rules.moves import has_move
from tilelab._link.rules.state import SHUFFLE


@inline
def _set_outcome(rules: Ref, state: Ref) -> None:
    """It leaves shuffles aside."""
    if not state.tiles:
        state.outcome = WON
    elif 0 < state.move_limit <= state.moves_played:
        state.outcome = OUT_OF_MOVES
    elif has_move(rules, state.board):
        state.outcome = PLAYING
    else:
        state.outcome = STUCK


@inline
def _rescue(rules: Ref, state: Ref) -> None:
    if state.outcome == STUCK and shuffle_board(rules, state):
        state.outcome = PLAYING


@inline
def _set_up(rules: Ref, state: Ref, seed: Any) -> int:
    """Make `state` the board as written, with its `?` cells undealt and no outcome set."""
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
    return 0


set_up, deal_cells = entry(_set_up), entry(deal_start)


@entry
def start(rules: Ref, state: Ref, seed: Any) -> int:
    _set_up(rules, state, seed)
    _set_outcome(rules, state)
    return 0


@entry
def start_with_dealer(rules: Ref, state: Ref, seed: Any) -> int:
    _set_up(rules, state, seed)
    if rules.bag_size:
        deal_start(rules, state, local(DEAL))
    _set_outcome(rules, state)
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
    _set_outcome(rules, state)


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
def resample_hidden(rules: Ref, state: Ref, seed: Any) -> int:
    state.rng = seed
    return 0
