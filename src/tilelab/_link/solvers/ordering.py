"""The solver for boards with gravity.

Falling tiles close paths as well as open them, so the order of play matters and no move is known
to be safe. This is a depth-first search with restarts. A bounded table keeps the Zobrist keys of
positions whose every move has failed, and outlives the restarts, which makes the search complete.
"""

from typing import Any

import numpy as np

from tilelab._core.jit import entry, inline, noinline
from tilelab._core.rng import below
from tilelab._core.structs import Layout, Ref, copy
from tilelab._link.rules import board as boards
from tilelab._link.rules.board import BOARD, SPOTS, STRIDE, board_key, spots_of, zobrist
from tilelab._link.rules.gravity import close_gap, reopen_gap, upper_first
from tilelab._link.rules.moves import list_moves
from tilelab._link.rules.state import board_bytes
from tilelab._link.solvers import progress

#: A position's moves are listed this many at a time.
_BATCH = 64
_MOVE_BITS = 24
_FIRST_ALLOWANCE = 20

# The terms of a move's merit. A tile gains _STRANDED at each restart that finds it on the board.
_NOISE = 256
_STRANDED = 100
_LAST_TWO = 100
_TILE_ABOVE = 24

_TAKEN = Layout(
    "LinkTaken",
    {"tile": np.int16, "spot": np.int16, "freed": np.int16, "absorbed": (np.int16, 4)},
)

_FRAME = Layout(
    "LinkFrame",
    {
        "key": np.uint64,
        "listed": np.int32,  # moves so far, or -1 once all have been
        "waiting": np.int32,
        "taken": (_TAKEN, 2),
        "moves": (np.int64, _BATCH),  # a merit above each code
    },
)

ORDERING = Layout(
    "LinkOrdering",
    {
        **progress.PROGRESS_FIELDS,
        "effort": np.int64,  # roughly, pair tests since the last return to Python
        "depth": np.int64,
        "odd": np.int64,
        "failures": np.int64,  # since the last restart
        "allowance": np.int64,
        "suit_of": (np.int16, SPOTS),  # by tile
        "stranded": (np.int16, SPOTS),  # by tile
        "left": (np.int16, SPOTS),  # by suit
        "codes": (np.int32, _BATCH),
        "roster": progress.ROSTER,
        "root": BOARD,
        "board": BOARD,  # with tiles in its cells
        "frames": (_FRAME, SPOTS // 2),
    },
)


@inline
def _slot(table: Any, key: Any) -> int:
    return int(np.int64(key) & (len(table) - 1))


@inline
def _key_after(rules: Ref, work: Ref, key: np.uint64, move: int) -> np.uint64:
    """The key that a settled board would have after a move, without playing it."""
    cells, (first, second) = work.board.cells, spots_of(move)
    upper, lower = upper_first(rules.upstream, first, second)
    source = target = lower
    while True:
        while cells[source] >= 0:
            suit = work.suit_of[cells[source]]
            key ^= zobrist(source, suit)
            if source == upper:
                upper = 0
            elif source != lower:
                key ^= zobrist(target, suit)
                target = rules.upstream[target]
            source = rules.upstream[source]
        if not upper:
            return key
        source = target = upper


@inline
def _play(rules: Ref, work: Ref, move: int) -> None:
    board, frame, (first, second) = work.board, work.frames[work.depth], spots_of(move)
    in_order = upper_first(rules.upstream, first, second)
    work.left[work.suit_of[board.cells[first]]] -= 2
    key = _key_after(rules, work, frame.key, move)
    for at in range(2):
        taken, spot = frame.taken[at], in_order[at]
        taken.tile, taken.spot = board.cells[spot], spot
        if not board.unsettled:
            taken.freed = close_gap(board.cells, rules.upstream, spot)
            boards.vacate(board, taken.freed, taken.absorbed)
    if board.unsettled:
        boards.remove_pair(board, rules.upstream, move)
        key = board_key(board, work.suit_of)
    work.depth += 1
    frame = work.frames[work.depth]
    frame.key, frame.listed, frame.waiting = key, 0, 0
    work.nodes += 1


@noinline
def _take_back(rules: Ref, work: Ref) -> None:
    work.depth -= 1
    board, frame = work.board, work.frames[work.depth]
    work.left[work.suit_of[frame.taken[0].tile]] += 2
    if work.depth == 0:
        copy(board, work.root, board_bytes(board))
        return
    for at in range(1, -1, -1):
        taken = frame.taken[at]
        boards.occupy(board, taken.freed, taken.absorbed)
        reopen_gap(board.cells, rules.upstream, taken.spot, taken.tile)


@inline
def _merit(rules: Ref, work: Ref, move: int) -> int:
    """Prefer tiles that were stranded lately, a suit's last two, and tiles with few above them."""
    merit = below(work, _NOISE)
    for spot in spots_of(move):
        tile = work.board.cells[spot]
        merit += work.stranded[tile] + _LAST_TWO * (work.left[work.suit_of[tile]] == 2)
        while work.board.cells[spot] >= 0:
            spot, merit = rules.upstream[spot], merit - _TILE_ABOVE
    return int(merit)


@inline
def _list_next_moves(rules: Ref, work: Ref, frame: Ref, table: Any) -> None:
    """Put the position's next batch of moves in its frame, less those known to fail."""
    board, enough = work.board, frame.listed + _BATCH + 1
    count = list_moves(board, work.suit_of, work.suits, work.codes, _BATCH, frame.listed, enough)
    work.effort += work.tiles + count
    for at in range(min(count - frame.listed, _BATCH)):
        move = work.codes[at]
        key = _key_after(rules, work, frame.key, move)
        if board.unsettled or table[_slot(table, key)] != key:
            frame.moves[frame.waiting] = _merit(rules, work, move) << _MOVE_BITS | move
            frame.waiting += 1
    frame.listed = frame.listed + _BATCH if count >= enough else -1


@inline
def _pop_best(frame: Ref) -> int:
    best = 0
    for at in range(1, frame.waiting):
        if frame.moves[at] > frame.moves[best]:
            best = at
    frame.waiting -= 1
    move, frame.moves[best] = frame.moves[best], frame.moves[frame.waiting]
    return int(move & ~(-1 << _MOVE_BITS))


@inline
def _restart(rules: Ref, work: Ref) -> None:
    for tile in range(work.tiles):
        work.stranded[tile] -= work.stranded[tile] >> 3
    for spot in range(work.board.height * STRIDE):
        if work.board.cells[spot] >= 0:
            work.stranded[work.board.cells[spot]] += _STRANDED
    while work.depth:
        _take_back(rules, work)
    work.frames[0].listed = work.frames[0].waiting = work.failures = 0
    work.allowance += work.allowance // 64 + 1


@inline
def _step(rules: Ref, work: Ref, table: Any) -> None:
    frame = work.frames[work.depth]
    if frame.waiting:
        _play(rules, work, _pop_best(frame))
    elif frame.listed >= 0:
        _list_next_moves(rules, work, frame, table)
    else:
        if work.depth > work.length:
            work.length = work.depth
            for depth in range(work.depth):
                taken = work.frames[depth].taken
                work.line[depth] = boards.pair_code(taken[0].spot, taken[1].spot)
        table[_slot(table, frame.key)] = frame.key
        work.failures += 1
        if 2 * work.depth == work.tiles:
            work.verdict = progress.SOLVED
        elif work.depth == 0 or (work.odd and work.nodes > 8 * work.tiles):
            work.verdict = progress.UNSOLVABLE
        elif work.failures > work.allowance:
            _restart(rules, work)
        else:
            _take_back(rules, work)


@inline
def _begin(rules: Ref, state: Ref, work: Ref) -> None:
    board, roster = work.board, work.roster
    work.odd = progress.begin(rules, state, work, board, roster)
    for suit in range(work.suits):
        work.left[suit] = roster.first[suit + 1] - roster.first[suit]
        for tile in range(roster.first[suit], roster.first[suit + 1]):
            board.cells[roster.spots[tile]] = tile
            work.suit_of[tile], work.stranded[tile] = suit, 0
    copy(work.root, board, board_bytes(board))
    work.depth, work.failures, work.allowance = 0, 0, _FIRST_ALLOWANCE
    root = work.frames[0]
    root.key, root.listed, root.waiting = board_key(board, work.suit_of), 0, 0


@entry
def search(
    rules: Ref, state: Ref, work: Ref, fresh: bool, nodes: int, effort: int, table: Any
) -> int:
    """Search on, until a verdict, or `nodes` in all, or `effort` more. Returns the verdict.

    `table` starts as zeros, and its length is a power of two.
    """
    if fresh:
        _begin(rules, state, work)
    work.effort = 0
    while work.verdict == progress.RUNNING and work.nodes < nodes and work.effort < effort:
        _step(rules, work, table)
    return int(work.verdict)
