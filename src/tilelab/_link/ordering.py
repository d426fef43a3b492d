"""The solver for boards with gravity.

Falling tiles close paths as well as open them, so the order of play matters and no move is known
to be safe. This is a depth-first search with restarts. A bounded table keeps the Zobrist keys of
positions whose every move has failed, and outlives the restarts, which makes the search complete.
"""

from typing import Any

import numpy as np

from tilelab._core.jit import entry, inline, kernel
from tilelab._core.records import Layout, Ref, copy
from tilelab._core.rng import below
from tilelab._link.board import (
    BOARD,
    OUTLOOK,
    SPOTS,
    STRIDE,
    look,
    occupy,
    pair_code,
    remove_pair,
    sees,
    vacate,
    zobrist,
)
from tilelab._link.gravity import close_gap, reopen_gap, upper_first
from tilelab._link.progress import PROGRESS_FIELDS, RUNNING, SOLVED, UNSOLVABLE, begin
from tilelab._link.state import ROSTER, board_bytes

#: A position's moves are listed this many at a time.
_BATCH = 64
_TILE_BITS = 12
_PAIR_BITS = 24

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
        "moves": (np.int64, _BATCH),  # a merit, and then two tiles
    },
)

ORDERING = Layout(
    "LinkOrdering",
    {
        **PROGRESS_FIELDS,
        "effort": np.int64,  # roughly, pair tests since the last return to Python
        "depth": np.int64,
        "key": np.uint64,
        "odd": np.int64,
        "restart_at": np.int64,
        "allowance": np.int64,
        "roster": ROSTER,  # the spot of a tile that is gone is 0
        "suit_of": (np.int16, SPOTS),
        "left": (np.int16, SPOTS),  # by suit
        "height": (np.int16, SPOTS),  # by spot
        "stranded": (np.int32, SPOTS),
        "outlook": OUTLOOK,
        "root": BOARD,
        "board": BOARD,  # with tiles in its cells
        "frames": (_FRAME, SPOTS // 2),
    },
)


ORDERING = Layout("LinkOrdering2", {"p": (np.int64, 16), **ORDERING.fields})


@inline
def _slot(table: Any, key: Any) -> int:
    return int(np.int64(key) & (len(table) - 1))


@kernel
def _locate_all(work: Ref) -> None:
    """Work out the tiles' spots and the key from the board."""
    work.key = 1  # the table's empty slots hold 0
    for spot in range(work.board.height * STRIDE):
        tile = work.board.cells[spot]
        if tile >= 0:
            work.roster.spots[tile] = spot
            work.key ^= zobrist(spot, work.suit_of[tile])


@inline
def _toggle_stack(rules: Ref, work: Ref, spot: int) -> None:
    """Put the tiles from `spot` upstream in the key, or take them out, and note their spots."""
    while work.board.cells[spot] >= 0:
        tile = work.board.cells[spot]
        work.roster.spots[tile] = spot
        work.key ^= zobrist(spot, work.suit_of[tile])
        spot = rules.upstream[spot]


@inline
def _play(rules: Ref, work: Ref, frame: Ref, move: int) -> None:
    board, spots = work.board, work.roster.spots
    one, two = spots[move >> _TILE_BITS & SPOTS - 1], spots[move & SPOTS - 1]
    in_order = upper_first(rules.upstream, min(one, two), max(one, two))
    work.left[work.suit_of[move & SPOTS - 1]] -= 2
    for at in range(2):
        taken, spot = frame.taken[at], in_order[at]
        taken.tile, taken.spot = board.cells[spot], spot
        if not board.unsettled:
            _toggle_stack(rules, work, spot)
            taken.freed = close_gap(board.cells, rules.upstream, spot)
            vacate(board, taken.freed, taken.absorbed)
            _toggle_stack(rules, work, spot)
        spots[taken.tile] = 0
    if board.unsettled:
        remove_pair(board, rules.upstream, pair_code(one, two))
        _locate_all(work)


@kernel
def _take_back(rules: Ref, work: Ref, depth: int) -> None:
    board, frame = work.board, work.frames[depth]
    work.left[work.suit_of[frame.taken[0].tile]] += 2
    if depth == 0 and work.root.unsettled:
        copy(board, work.root, board_bytes(board))
        _locate_all(work)
        return
    for at in range(1, -1, -1):
        taken = frame.taken[at]
        occupy(board, taken.freed, taken.absorbed)
        reopen_gap(board.cells, rules.upstream, taken.spot, taken.tile)
        spot = taken.spot
        while board.cells[spot] >= 0:
            work.roster.spots[board.cells[spot]] = spot
            spot = rules.upstream[spot]
    work.key = frame.key


@inline
def _stack_above(rules: Ref, work: Ref, spot: int) -> int:
    count = -1
    while work.board.cells[spot] >= 0:
        spot, count = rules.upstream[spot], count + 1
    return count


@inline
def _merit(rules: Ref, work: Ref, tile: int, other: int) -> int:
    p = work.p
    merit = below(work, 256) + p[0] * (work.left[work.suit_of[tile]] == 2)
    for each in (tile, other):
        spot = work.roster.spots[each]
        above = _stack_above(rules, work, spot)
        merit += p[1] * work.height[spot] + p[2] * above + (p[3] * work.stranded[each] >> 10)
    return int(merit)


@inline
def _list_moves(rules: Ref, work: Ref, frame: Ref) -> None:
    """Fill the frame with its position's next batch of moves."""
    spots, first, found = work.roster.spots, work.roster.first, 0
    for suit in range(work.suits):
        if not work.left[suit]:
            continue
        end = first[suit + 1]
        for tile in range(first[suit], end - 1):
            if not spots[tile]:
                continue
            look(work.board, spots[tile], work.outlook)
            work.effort += end - tile
            for other in range(tile + 1, end):
                if spots[other] and sees(work.board, work.outlook, spots[other]):
                    found += 1
                    if found > frame.listed:
                        merit = _merit(rules, work, tile, other)
                        frame.moves[frame.waiting] = (
                            merit << _PAIR_BITS | tile << _TILE_BITS | other
                        )
                        frame.waiting += 1
                        if frame.waiting == _BATCH:
                            frame.listed = found
                            return
    frame.listed = -1


@inline
def _pop_best(frame: Ref) -> int:
    best = 0
    for at in range(1, frame.waiting):
        if frame.moves[at] > frame.moves[best]:
            best = at
    frame.waiting -= 1
    move, frame.moves[best] = frame.moves[best], frame.moves[frame.waiting]
    return int(move)


@inline
def _enter(work: Ref) -> None:
    frame = work.frames[work.depth]
    frame.key, frame.listed, frame.waiting = work.key, 0, 0
    work.nodes += 1


@inline
def _keep_if_longest(work: Ref) -> None:
    if work.depth > work.length:
        work.length = work.depth
        for depth in range(work.depth):
            taken = work.frames[depth].taken
            work.line[depth] = pair_code(taken[0].spot, taken[1].spot)


@inline
def _restart(rules: Ref, work: Ref) -> None:
    p = work.p
    for tile in range(work.tiles):
        work.stranded[tile] += ((1024 if work.roster.spots[tile] else 0) - work.stranded[tile]) * p[
            4
        ] >> 8
    target = 0
    if below(work, 256) < p[7]:
        target = below(work, work.depth + 1)
    while work.depth > target:
        work.depth -= 1
        _take_back(rules, work, work.depth)
    if not target:
        _enter(work)
    else:
        frame = work.frames[target]
        frame.listed = frame.waiting = 0
    work.allowance += work.allowance * p[5] // 1024 + 1
    work.restart_at = work.allowance
    work.odd &= 1


@inline
def _step(rules: Ref, work: Ref, table: Any) -> None:
    frame = work.frames[work.depth]
    if not frame.waiting and frame.listed >= 0:
        _list_moves(rules, work, frame)
    if frame.waiting:
        _play(rules, work, frame, _pop_best(frame))
        work.effort += 8
        if table[_slot(table, work.key)] == work.key:
            _take_back(rules, work, work.depth)
        else:
            work.depth += 1
            _enter(work)
        return
    _keep_if_longest(work)
    table[_slot(table, work.key)] = work.key
    work.restart_at -= 1
    if 2 * work.depth == work.tiles:
        work.verdict = SOLVED
    elif work.depth == 0 or (work.odd and work.nodes > 8 * work.tiles):
        work.verdict = UNSOLVABLE
    elif work.restart_at <= 0:
        _restart(rules, work)
    else:
        work.depth -= 1
        _take_back(rules, work, work.depth)


@inline
def _begin(rules: Ref, state: Ref, work: Ref) -> None:
    work.odd = begin(rules, state, work, work.board, work.roster)
    for suit in range(work.suits):
        work.left[suit] = work.roster.first[suit + 1] - work.roster.first[suit]
        for tile in range(work.roster.first[suit], work.roster.first[suit + 1]):
            work.board.cells[work.roster.spots[tile]] = tile
            work.suit_of[tile], work.stranded[tile] = suit, 0
    size = work.board.height * STRIDE
    for spot in range(size):
        work.height[spot] = 0
    for spot in range(size):
        above = rules.upstream[spot]
        while above:
            work.height[above] += 1
            above = rules.upstream[above]
    copy(work.root, work.board, board_bytes(work.board))
    _locate_all(work)
    work.depth = 0
    work.restart_at = work.allowance = work.p[6]
    _enter(work)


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
    while work.verdict == RUNNING and work.nodes < nodes and work.effort < effort:
        _step(rules, work, table)
    return int(work.verdict)
