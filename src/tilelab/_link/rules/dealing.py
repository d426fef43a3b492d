"""Deals and shuffles that can be cleared. Records depend on every draw here: it never changes.

The dealer plays the board out with its dealt tiles face down, under the level's own options, and
only then gives each two that left together the same suit. That is reverse placement, run forward
so that gravity needs no inverse. docs/link.md lists the draws in order.
"""

import numpy as np

from tilelab._core.bits import lowest_bit, without_lowest
from tilelab._core.jit import inline, noinline
from tilelab._core.rng import below
from tilelab._core.structs import Layout, Ref, copy, local
from tilelab._link.rules.areas import EMPTY, neighbour
from tilelab._link.rules.board import (
    BOARD,
    OUTLOOK,
    SPOTS,
    STRIDE,
    look,
    pair_code,
    remove_pair,
    survey,
)
from tilelab._link.rules.state import UNDEALT, board_bytes

_NONE = -1
_ATTEMPTS_A_TILE = 64
_MOST_TILES_TRIED = 2**20
#: For this many attempts, neighbours become twins only as a last resort.
_CHOOSY_ATTEMPTS = 16

_BY_TILE = (np.int16, SPOTS)

#: Here a tile is known by the spot on which it starts.
DEAL = Layout(
    "LinkDeal",
    {
        "tiles": np.int64,
        "bag_size": np.int64,
        "played": np.int64,  # pairs so far
        "spare_pairs": np.int64,  # in the bag, and not yet spoken for
        "bag": _BY_TILE,
        "in_bag": _BY_TILE,  # by suit
        "order": _BY_TILE,
        "choices": _BY_TILE,
        "spot": _BY_TILE,  # where each tile is now, or _NONE
        "suit": _BY_TILE,  # _NONE while face down
        "mate": _BY_TILE,  # in the latest attempt that paired the tile
        "line": (np.int32, SPOTS // 2),  # the moves, which clear the dealt board
        "start": BOARD,  # with kinds, and UNDEALT for the tiles to deal
        "board": BOARD,  # with tiles
        "outlook": OUTLOOK,
    },
)


@inline
def _shuffle(generator: Ref, items: Ref, count: int) -> None:
    for last in range(count - 1, 0, -1):
        other = below(generator, last + 1)
        items[last], items[other] = items[other], items[last]


@inline
def _lay_out(rules: Ref, deal: Ref) -> None:
    """Prepare an attempt: all tiles on the board, and a full bag."""
    copy(deal.board, deal.start, board_bytes(deal.start))
    deal.board.keeps_areas = 0
    deal.tiles = deal.played = deal.spare_pairs = 0
    for spot in range(deal.board.height * STRIDE):
        kind = deal.start.cells[spot]
        if kind >= 0:
            deal.board.cells[spot] = deal.spot[spot] = deal.order[deal.tiles] = spot
            deal.suit[spot] = _NONE if kind == UNDEALT else rules.suit_of[kind]
            deal.tiles += 1
    for suit in range(rules.suits):
        deal.in_bag[suit] = 0
    for at in range(deal.bag_size):
        suit = rules.suit_of[deal.bag[at]]
        deal.spare_pairs += deal.in_bag[suit] & 1
        deal.in_bag[suit] += 1


@inline
def _could_match(deal: Ref, tile: int, other: int) -> bool:
    lower, suit = min(deal.suit[tile], deal.suit[other]), max(deal.suit[tile], deal.suit[other])
    if lower != _NONE:
        return bool(lower == suit)
    if suit == _NONE:
        return bool(deal.spare_pairs > 0)
    return bool(deal.in_bag[suit] & 1 or (deal.in_bag[suit] > 0 and deal.spare_pairs > 0))


@inline
def _has_mate(deal: Ref, tile: int) -> bool:
    return bool(deal.mate[tile] != _NONE and deal.spot[deal.mate[tile]] != _NONE)


@inline
def _enclosed(board: Ref, spot: int) -> bool:
    nearest = 0
    for side in range(4):
        nearest = min(nearest, board.cells[neighbour(spot, side, STRIDE)])
    return nearest > EMPTY


@inline
def _partner(generator: Ref, deal: Ref, tile: int, choosy: bool, patient: bool) -> int:
    """A tile that `tile` can leave with now, or _NONE.

    A patient tile waits for its mate from the last attempt; one without a mate prefers another
    such. So a new attempt keeps what worked, and the tiles that were stranded go looking.
    """
    board, outlook = deal.board, deal.outlook
    if choosy and not _has_mate(deal, tile) and _enclosed(board, deal.spot[tile]):
        return _NONE
    look(board, deal.spot[tile], outlook)
    survey(board, outlook)
    count, only_single = 0, False
    for row in range(1, board.height - 1):
        met = outlook.seen[row] & board.rows[row]
        while met:
            other = board.cells[row * STRIDE + lowest_bit(met)]
            met = without_lowest(met)
            if other < 0 or other == tile or not _could_match(deal, tile, other):
                continue
            if patient and _has_mate(deal, tile):
                if other == deal.mate[tile]:
                    return int(other)
                continue
            single = not _has_mate(deal, other)
            beside = abs(other - tile) == 1 or abs(other - tile) == STRIDE
            if (choosy and beside) or (only_single and not single):
                continue
            if single and not only_single:
                count, only_single = 0, True
            deal.choices[count] = other
            count += 1
    return int(deal.choices[below(generator, count)]) if count else _NONE


@inline
def _pair_off(rules: Ref, deal: Ref, tile: int, other: int) -> None:
    suit = max(deal.suit[tile], deal.suit[other])
    if suit == _NONE:
        deal.spare_pairs -= 1
    elif deal.suit[tile] != deal.suit[other]:
        deal.in_bag[suit] -= 1
        deal.spare_pairs -= deal.in_bag[suit] & 1
        deal.suit[tile] = deal.suit[other] = suit
    move = deal.line[deal.played] = pair_code(deal.spot[tile], deal.spot[other])
    deal.played += 1
    board, was_unsettled = deal.board, deal.board.unsettled
    remove_pair(board, rules.upstream, move)
    for leaving in (tile, other):
        spot = deal.spot[leaving]
        while board.cells[spot] >= 0:
            deal.spot[board.cells[spot]] = spot
            spot = rules.upstream[spot]
    for spot in range(board.height * STRIDE if was_unsettled else 0):
        if board.cells[spot] >= 0:
            deal.spot[board.cells[spot]] = spot
    deal.spot[tile] = deal.spot[other] = _NONE
    deal.mate[tile], deal.mate[other] = other, tile


@inline
def _attempt(rules: Ref, generator: Ref, deal: Ref, choosy: bool) -> bool:
    """Go round the tiles, pairing each that can be. After an idle round, any pair will do."""
    _lay_out(rules, deal)
    _shuffle(generator, deal.order, deal.tiles)
    at = idle = 0
    while 2 * deal.played < deal.tiles and idle < 2 * deal.tiles:
        tile, patient = deal.order[at], idle < deal.tiles
        at = (at + 1) % deal.tiles
        idle += 1
        if deal.spot[tile] != _NONE:
            other = _partner(generator, deal, tile, choosy and patient, patient)
            if other != _NONE:
                _pair_off(rules, deal, tile, other)
                idle = 0
    for at in range(deal.tiles):
        if deal.spot[deal.order[at]] != _NONE:
            deal.mate[deal.order[at]] = _NONE
    return bool(2 * deal.played == deal.tiles)


@inline
def _turn_up(rules: Ref, generator: Ref, deal: Ref) -> None:
    """Share out the bag's remaining pairs of suits, and then its kinds within each suit."""
    pairs = 0
    for suit in range(rules.suits):
        for _ in range(deal.in_bag[suit] // 2):
            deal.choices[pairs] = suit
            pairs += 1
    _shuffle(generator, deal.choices, pairs)
    for at in range(deal.tiles):
        tile = deal.order[at]
        if deal.suit[tile] == _NONE:
            pairs -= 1
            deal.suit[tile] = deal.suit[deal.mate[tile]] = deal.choices[pairs]
    _shuffle(generator, deal.bag, deal.bag_size)
    latest, earlier = deal.in_bag, deal.choices  # chains each suit's places in the bag
    for at in range(deal.bag_size):
        suit = rules.suit_of[deal.bag[at]]
        earlier[at], latest[suit] = latest[suit], at
    for at in range(deal.tiles):
        tile = deal.order[at]
        if deal.start.cells[tile] == UNDEALT:
            place = latest[deal.suit[tile]]
            deal.start.cells[tile], latest[deal.suit[tile]] = deal.bag[place], earlier[place]


@inline
def _suits_are_even(rules: Ref, deal: Ref) -> bool:
    for at in range(deal.tiles):
        if deal.suit[deal.order[at]] != _NONE:
            deal.in_bag[deal.suit[deal.order[at]]] += 1
    odd = 0
    for suit in range(rules.suits):
        odd |= deal.in_bag[suit] & 1
    return not odd


@noinline
def _deal_solvable(rules: Ref, generator: Ref, deal: Ref) -> bool:
    """Deal `deal.bag` onto `deal.start` so that `deal.line` clears it, if a way can be found."""
    _lay_out(rules, deal)
    if not _suits_are_even(rules, deal):
        return False
    tiles = max(deal.tiles, 1)
    for attempt in range(min(_ATTEMPTS_A_TILE * tiles, _MOST_TILES_TRIED // tiles)):
        if attempt % tiles == 0:
            for spot in range(deal.start.height * STRIDE):
                deal.mate[spot] = _NONE
        if _attempt(rules, generator, deal, attempt < _CHOOSY_ATTEMPTS):
            _turn_up(rules, generator, deal)
            return True
        if not deal.played:
            break
    return False


@inline
def deal_start(rules: Ref, state: Ref, deal: Ref) -> bool:
    """Fill the state's `?` cells: so that `deal.line` clears them, if it returns True."""
    copy(deal.start, state.board, board_bytes(state.board))
    copy(deal.bag, rules.bag, 2 * rules.bag_size)
    deal.bag_size = rules.bag_size
    solvable = bool(_deal_solvable(rules, state, deal))
    if not solvable:
        _shuffle(state, deal.bag, deal.bag_size)
        for spot in range(deal.start.height * STRIDE):
            if deal.start.cells[spot] == UNDEALT:
                deal.bag_size -= 1
                deal.start.cells[spot] = deal.bag[deal.bag_size]
    copy(state.board, deal.start, board_bytes(state.board))
    return solvable


@noinline
def shuffle_board(rules: Ref, state: Ref) -> bool:
    """Spend a shuffle, unless none is left or none would help. Then nothing changes."""
    if state.shuffles >= rules.shuffles:
        return False
    deal, before = local(DEAL), state.rng
    copy(deal.start, state.board, board_bytes(state.board))
    deal.bag_size = 0
    for spot in range(deal.start.height * STRIDE):
        if deal.start.cells[spot] >= 0:
            deal.bag[deal.bag_size] = deal.start.cells[spot]
            deal.bag_size += 1
            deal.start.cells[spot] = UNDEALT
    if not _deal_solvable(rules, state, deal):
        state.rng = before
        return False
    copy(state.board, deal.start, board_bytes(state.board))
    state.shuffles += 1
    return True
