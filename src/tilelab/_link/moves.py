"""All the legal moves of a board of up to 62 x 62."""

import numpy as np

from tilelab._core.bits import lowest_bit, without_lowest
from tilelab._core.jit import inline, noinline
from tilelab._core.structs import Layout, Ref, local
from tilelab._link.board import OUTLOOK, SPOTS, STRIDE, look, sees

ALL = 2**31

#: The exposed tiles met so far, chained by suit.
_CHAINS = Layout("LinkChains", {"latest": (np.int16, SPOTS), "earlier": (np.int16, SPOTS)})


@inline
def _buried(board: Ref, row: int) -> int:
    """The cells of a row that are blocked, as are all their neighbours."""
    blocked = board.rows[row]
    return int(blocked & blocked << 1 & blocked >> 1 & board.rows[row - 1] & board.rows[row + 1])


@inline
def _note(out: Ref, room: int, place: int, first: int, second: int) -> int:
    if 0 <= place < room:
        out[place] = first * SPOTS + second
    return 1


@noinline
def list_moves(
    board: Ref, suit_of: Ref, suits: int, out: Ref, room: int, skip: int, enough: int
) -> int:
    """Count the moves until there are `enough`. After `skip` of them, write up to `room` to `out`.

    A buried tile can only go with a neighbour, so paths are tested among the exposed tiles alone.
    """
    chains, outlook, cells = local(_CHAINS), local(OUTLOOK), board.cells
    for suit in range(suits):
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
                look(board, spot, outlook)
                while twin:
                    if sees(board, outlook, twin):
                        count += _note(out, room, count - skip, twin, spot)
                    twin = chains.earlier[twin]
        beside = (buried | buried << 1) & board.rows[row] & inside
        below = (buried | _buried(board, row - 1)) & inside if row > 1 else 0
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
