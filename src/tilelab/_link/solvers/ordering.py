"""The solver for boards with gravity.

Falling tiles close paths as well as open them, so the order of play matters, and a move is seldom
known to be safe. This is a depth-first search with restarts. The table holds the positions whose
every move has failed, and outlives the restarts, so the search is complete.
"""

from typing import Any

import numpy as np

from tilelab._core.jit import entry, inline, noinline
from tilelab._core.rng import below
from tilelab._core.structs import Layout, Ref, copy
from tilelab._link.rules import board as boards
from tilelab._link.rules.areas import EMPTY
from tilelab._link.rules.board import BOARD, SPOTS, STRIDE, spots_of
from tilelab._link.rules.gravity import close_gap, reopen_gap, settle, upper_first
from tilelab._link.rules.moves import list_moves
from tilelab._link.rules.state import board_bytes
from tilelab._link.solvers import progress, transpositions

#: A position's moves are listed this many at a time.
_BATCH = 64
_MOVE_BITS = 24
_FIRST_ALLOWANCE = 20

# The terms of a move's merit. A tile gains _STRANDED at each restart that finds it on the board.
_NOISE = 256
_STRANDED = 100
_LAST_TWO = 200
_TILE_ABOVE = 24

_TAKEN = Layout(
    "LinkTaken",
    {**dict.fromkeys(("tile", "suit", "spot", "freed"), np.int16), "absorbed": (np.int16, 4)},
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
        "has_alike": np.int64,  # never: the board's cells hold suits
        "suit_of": (np.int16, SPOTS),  # so each is its own
        "stranded": (np.int16, SPOTS),  # by tile
        "left": (np.int16, SPOTS),  # by suit
        "codes": (np.int32, _BATCH),
        "roster": progress.ROSTER,
        "root": BOARD,
        "board": BOARD,
        "root_tile_at": (np.int16, SPOTS),
        "tile_at": (np.int16, SPOTS),  # the board's cells again, with the tiles' numbers
        "frames": (_FRAME, SPOTS // 2),
    },
)


@inline
def _key_after(work: Ref, key: np.uint64, move: int) -> np.uint64:
    first, second = spots_of(move)
    return key ^ transpositions.key_change(work.tile_at[first], work.tile_at[second])


@inline
def _play(rules: Ref, work: Ref, move: int) -> None:
    board, frame, (first, second) = work.board, work.frames[work.depth], spots_of(move)
    in_order = upper_first(rules.upstream, first, second)
    work.left[board.cells[first]] -= 2
    key = _key_after(work, frame.key, move)
    for at in range(2):
        taken, spot = frame.taken[at], in_order[at]
        taken.tile, taken.suit, taken.spot = work.tile_at[spot], board.cells[spot], spot
        if not board.unsettled:
            close_gap(work.tile_at, rules.upstream, spot)
            taken.freed = close_gap(board.cells, rules.upstream, spot)
            boards.vacate(board, taken.freed, taken.absorbed)
    if board.unsettled:
        boards.remove_pair(board, rules.upstream, move)
        work.tile_at[first] = work.tile_at[second] = EMPTY
        settle(work.tile_at, rules.upstream, board.height * STRIDE)
    work.depth += 1
    frame = work.frames[work.depth]
    frame.key, frame.listed, frame.waiting = key, 0, 0
    work.nodes += 1


@noinline
def _take_back(rules: Ref, work: Ref) -> None:
    work.depth -= 1
    board, frame = work.board, work.frames[work.depth]
    work.left[frame.taken[0].suit] += 2
    if work.depth == 0:
        copy(board, work.root, board_bytes(board))
        copy(work.tile_at, work.root_tile_at, 2 * board.height * STRIDE)
        return
    for at in range(1, -1, -1):
        taken = frame.taken[at]
        boards.occupy(board, taken.freed, taken.absorbed)
        reopen_gap(board.cells, rules.upstream, taken.spot, taken.suit)
        reopen_gap(work.tile_at, rules.upstream, taken.spot, taken.tile)


@inline
def merit_of(generator: Ref, are_last: bool, stranded: int, above: int) -> int:
    """Prefer tiles that were stranded lately, a suit's last two, and tiles with few above them."""
    return int(below(generator, _NOISE) + _LAST_TWO * are_last + stranded - _TILE_ABOVE * above)


@inline
def restarted(stranded: int, is_left: int) -> int:
    """A tile's `stranded` after a restart."""
    return stranded - (stranded >> 3) + _STRANDED * is_left


@inline
def _merit(rules: Ref, work: Ref, move: int) -> int:
    stranded = above = 0
    for spot in spots_of(move):
        stranded += work.stranded[work.tile_at[spot]]
        while work.board.cells[spot] >= 0:
            spot, above = rules.upstream[spot], above + 1
    return merit_of(work, work.left[work.board.cells[spots_of(move)[0]]] == 2, stranded, above)


@inline
def _is_safe(rules: Ref, work: Ref, move: int) -> bool:
    """Whether it takes a suit's last two from the tops of their stacks, so that nothing falls.

    No other tile's place will ever depend on them, so any solution, less that move, still works.
    """
    cells, (first, second) = work.board.cells, spots_of(move)
    above, other = rules.upstream[first], rules.upstream[second]
    is_top = (cells[above] < 0) | (above == second), (cells[other] < 0) | (other == first)
    return bool((work.left[cells[first]] == 2) & is_top[0] & is_top[1] & (not work.board.unsettled))


@inline
def _list_next_moves(rules: Ref, work: Ref, frame: Ref, table: Any) -> None:
    """Put the position's next batch of moves in its frame, less those known to fail."""
    board, enough = work.board, frame.listed + _BATCH + 1
    count = list_moves(board, work, work.codes, _BATCH, frame.listed, enough)
    work.effort += work.tiles + count
    listed, frame.listed = min(count - frame.listed, _BATCH), frame.listed + _BATCH
    for at in range(listed):
        if _is_safe(rules, work, work.codes[at]):
            work.codes[0], listed, count = work.codes[at], 1, 1
            break
    if count < enough:
        frame.listed = -1
    for at in range(listed):  # with no branch, so that the slow reads of the table overlap
        key = _key_after(work, frame.key, work.codes[at])
        frame.moves[frame.waiting] = work.codes[at]
        frame.waiting += not transpositions.holds(table, key)
    for at in range(frame.waiting if frame.waiting > 1 else 0):
        frame.moves[at] |= _merit(rules, work, frame.moves[at]) << _MOVE_BITS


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
        work.stranded[tile] = restarted(work.stranded[tile], 0)
    for spot in range(work.board.height * STRIDE):
        if work.tile_at[spot] >= 0:
            work.stranded[work.tile_at[spot]] += _STRANDED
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
        transpositions.store(table, frame.key)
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
    copy(work.tile_at, board.cells, 2 * board.height * STRIDE)
    for suit in range(work.suits):
        work.left[suit] = roster.first[suit + 1] - roster.first[suit]
        for tile in range(roster.first[suit], roster.first[suit + 1]):
            board.cells[roster.spots[tile]], work.tile_at[roster.spots[tile]] = suit, tile
            work.stranded[tile] = 0
        work.suit_of[suit] = suit
    copy(work.root_tile_at, work.tile_at, 2 * board.height * STRIDE)
    copy(work.root, board, board_bytes(board))
    work.depth, work.failures, work.allowance = 0, 0, _FIRST_ALLOWANCE
    root = work.frames[0]
    root.key, root.listed, root.waiting = transpositions.ROOT_KEY, 0, 0


@entry
def search(
    rules: Ref, state: Ref, work: Ref, fresh: bool, nodes: int, effort: int, table: Any
) -> int:
    """Search on, until a verdict, or `nodes` in all, or `effort` more. Returns the verdict."""
    if fresh:
        _begin(rules, state, work)
    work.effort = 0
    while work.verdict == progress.RUNNING and work.nodes < nodes and work.effort < effort:
        _step(rules, work, table)
    return int(work.verdict)
