"""All the legal moves of a board of up to 62 x 62."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import NDArray

from tilelab._core.bits import lowest_bit, without_lowest
from tilelab._core.jit import Emitter, entry, inline, instruction, noinline
from tilelab._core.kernel_table import ILLEGAL, NO_SPOT
from tilelab._core.rng import derive, scale
from tilelab._core.structs import Layout, Ref, copy, local
from tilelab._link.rules.board import (
    BOARD,
    OUTLOOK,
    SPOTS,
    STRIDE,
    look,
    pair_code,
    remove_pair,
    sees,
    spots_of,
)
from tilelab._link.rules.state import SHUFFLE, board_bytes

_ALL = 2**31
_BATCH = 512
_MOVES = Layout("LinkMoves", {"codes": (np.int32, _BATCH)})

#: The exposed tiles met so far, chained by suit.
_CHAINS = Layout("LinkChains", {"latest": (np.int16, SPOTS), "earlier": (np.int16, SPOTS)})


@inline
def _buried(board: Ref, row: int) -> int:
    """The cells of a row that are blocked, as are all their neighbours."""
    blocked = board.rows[row]
    return int(blocked & blocked << 1 & blocked >> 1 & board.rows[row - 1] & board.rows[row + 1])


@instruction
def _equal_cells(cells: Any, first: Any, second: Any) -> tuple[Any, Emitter]:
    """For a row's worth of cells from each of two spots, a bit for each two that are the same."""
    vector = ir.VectorType(ir.IntType(16), STRIDE)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start = builder.bitcast(values[0], vector.element.as_pointer())
        rows = (builder.bitcast(builder.gep(start, [at]), vector.as_pointer()) for at in values[1:])
        equal = builder.icmp_signed("==", *(builder.load(each, align=1) for each in rows))
        return builder.bitcast(equal, ir.IntType(STRIDE))

    return types.int64, emit


@inline
def _note(out: Ref, room: int, place: int, first: int, second: int) -> int:
    if 0 <= place < room:
        out[place] = first * SPOTS + second
    return 1


@noinline
def list_moves(board: Ref, kinds: Ref, out: Ref, room: int, skip: int, enough: int) -> int:
    """Count the moves until there are `enough`. After `skip` of them, write up to `room` to `out`.

    A buried tile can only go with a neighbour, so paths are tested among the exposed tiles alone.
    `kinds` has the fields `suit_of`, `suits` and `has_alike`, as the rules do.
    """
    chains, outlook, cells = local(_CHAINS), local(OUTLOOK), board.cells
    suit_of = kinds.suit_of
    for suit in range(kinds.suits):
        chains.latest[suit] = 0
    count = 0
    for row in range(1, board.height - 1):
        inside = ~(-1 << (board.width - 1)) & -2
        buried = _buried(board, row) & inside
        exposed = board.rows[row] & inside & ~buried
        while exposed and count < enough:
            spot = row * STRIDE + lowest_bit(exposed)
            exposed = without_lowest(exposed)
            if cells[spot] >= 0:
                suit = suit_of[cells[spot]]
                twin = chains.earlier[spot] = chains.latest[suit]
                chains.latest[suit] = spot
                if twin:
                    look(board, spot, outlook)
                while twin:
                    if sees(board, outlook, twin):
                        count += _note(out, room, count - skip, twin, spot)
                    twin = chains.earlier[twin]
        beside = (buried | buried << 1) & board.rows[row] & inside
        below = (buried | _buried(board, row - 1)) & inside if row > 1 else 0
        if not kinds.has_alike:
            beside &= _equal_cells(cells, row * STRIDE, row * STRIDE - 1)
            below &= _equal_cells(cells, row * STRIDE, (row - 1) * STRIDE)
        for step, touching in ((1, beside), (STRIDE, below)):
            while touching:
                spot = row * STRIDE + lowest_bit(touching)
                touching = without_lowest(touching)
                tile, other = cells[spot], cells[spot - step]
                if min(tile, other) >= 0 and suit_of[tile] == suit_of[other]:
                    count += _note(out, room, count - skip, spot - step, spot)
        if count >= enough:
            break
    return count


@inline
def _moves(rules: Ref, board: Ref, out: Ref, room: int, skip: int, enough: int) -> int:
    return list_moves(board, rules, out, room, skip, enough)


@inline
def has_move(rules: Ref, board: Ref) -> bool:
    return _moves(rules, board, local(_MOVES).codes, 0, 0, 1) > 0


@inline
def code_between(rules: Ref, state: Ref, first: int, second: int) -> int:
    if min(first, second) == NO_SPOT:
        return SHUFFLE if first == second and state.shuffles < rules.shuffles else ILLEGAL
    one, other = state.board.cells[first], state.board.cells[second]
    if first == second or min(one, other) < 0 or rules.suit_of[one] != rules.suit_of[other]:
        return ILLEGAL
    outlook = local(OUTLOOK)
    look(state.board, first, outlook)
    return pair_code(first, second) if sees(state.board, outlook, second) else ILLEGAL


encode = entry(code_between)


@entry
def end_of(rules: Ref, state: Ref, move: int, which: int) -> int:
    return NO_SPOT if move == SHUFFLE else spots_of(move)[which]


@entry
def legal(rules: Ref, state: Ref, out: NDArray[np.int32]) -> int:
    return min(_moves(rules, state.board, out, len(out), 0, len(out)), len(out))


@inline
def _pick_move(rules: Ref, board: Ref, word: Any) -> int:
    """The legal move that a random word picks, or 0 if there is none."""
    codes = local(_MOVES).codes
    count = _moves(rules, board, codes, _BATCH, 0, _ALL)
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
