"""The relaxed game that guides and prunes the solver for boards without gravity.

In it a tile may leave by linking to any allowed partner, even one that has been removed already.
Without gravity, removing a tile only opens paths, so every real solution is also a relaxed one, and
the relaxed game ends on the same tiles in whatever order it is played. If it sticks, so does every
real line. If it clears with no removed partner, it is a real solution.

The *plan* is the order in which tiles left, with the partner, or *witness*, of each. It is kept
from one node of the search to the next, and redone only from the first step that is not allowed.

The same pairs are tested again and again as tiles leave, and nearly always fail. So a *sieve* keeps
each tile's empty intervals up to date, and each pair names in advance three of the rows and three
of the columns that a bridge must cross. Where paths may turn more than twice, all pairs pass.
"""

import numpy as np

from tilelab._core.bits import highest_bit, lowest_bit
from tilelab._core.jit import call, entry, inline, noinline
from tilelab._core.structs import Layout, Ref
from tilelab._link.rules import board as boards
from tilelab._link.rules.board import BOARD, NO_LINE, OUTLOOK, SPOTS, STRIDE, interval
from tilelab._link.solvers.progress import ROSTER

_REACH = Layout("LinkReach", {"across": np.int64, "along": np.int64})

#: The intervals of each tile, at `spot + STRIDE`: the spare rows stand for what is beyond the ring.
SIEVE = (_REACH, SPOTS + 2 * STRIDE)

PAIR = Layout(
    "LinkPair",
    {"first": np.uint16, "second": np.uint16, "rows": (np.uint8, 3), "cols": (np.uint8, 3)},
)


@inline
def _name_between(board: Ref, lines: Ref, first: int, second: int) -> None:
    low, high = min(first, second), max(first, second)
    apart = (high - low > 1) & (board.max_turns <= 2)
    lines[0] = low + 1 if apart else NO_LINE
    lines[1] = high - 1 if apart else NO_LINE
    lines[2] = (low + high) >> 1 if apart else NO_LINE


@inline
def _play(plan: Ref, tile: int, witness: int) -> None:
    """Take a tile, and pass its intervals to the four blockers at their ends."""
    take(plan, tile, witness)
    sieve, board, spot = plan.sieve, plan.board, plan.roster.spots[tile]
    row, col = spot >> 6, spot & 63
    across, along = interval(board.rows[row], col), interval(board.cols[col], row)
    sieve[spot + STRIDE].across = sieve[spot + STRIDE].along = 0
    for end in (lowest_bit(across) - 1, highest_bit(across) + 1):
        sieve[(row + 1) * STRIDE + end].across |= across
    for end in (lowest_bit(along) - 1, highest_bit(along) + 1):
        sieve[(end + 1) * STRIDE + col].along |= along


@inline
def may_link(sieve: Ref, board: Ref, pair: Ref) -> bool:
    """False if either tile has gone, or no path joins them. It has no branch."""
    first, second = sieve[pair.first + STRIDE], sieve[pair.second + STRIDE]
    rows, cols = board.rows, board.cols
    blocked_cols = rows[pair.rows[0]] | rows[pair.rows[1]] | rows[pair.rows[2]]
    blocked_rows = cols[pair.cols[0]] | cols[pair.cols[1]] | cols[pair.cols[2]]
    return bool(
        first.across & second.across & ~blocked_cols | first.along & second.along & ~blocked_rows
    )


@inline
def on_board(sieve: Ref, spot: int) -> bool:
    """Whether a tile that has entered has not left."""
    return bool(sieve[spot + STRIDE].across)


NONE = -1
PRESENT = SPOTS
#: A few at a time leave more of the board to real moves, and so fewer flaws to repair.
_REMOVED_PARTNERS_A_ROUND = 6

_BY_TILE = (np.int16, SPOTS)
_MOST_PAIRS = SPOTS * SPOTS // 2  # only as much as a board needs is ever touched

PLAN = Layout(
    "LinkPlan",
    {
        "tiles": np.int64,
        "gone": np.int64,
        "play_on": np.int64,  # the address of that entry, which is half of the search's code
        "effort": np.int64,  # roughly, pair tests since the last return to Python
        "pair_count": np.int64,
        "half_removed_count": np.int64,
        "roster": ROSTER,
        "suit_of": _BY_TILE,
        "order": _BY_TILE,  # the tiles that are gone, and then the rest
        "place": _BY_TILE,  # in `order`, or PRESENT
        "witness": _BY_TILE,
        "mate": _BY_TILE,  # the partner that it is committed to, or NONE
        "waiting": _BY_TILE,
        "absorbed": (np.int16, SPOTS, 4),  # by place
        "tile_at": (np.int16, SPOTS),  # by spot
        "sieve": SIEVE,
        "outlook": OUTLOOK,
        "board": BOARD,
        "bans": (np.int64, SPOTS // 64, SPOTS),  # a bit for each other tile
        "pairs": (PAIR, _MOST_PAIRS),  # allowed, with both tiles on the board
        "half_removed": (np.int32, _MOST_PAIRS),  # allowed, with one
    },
)


@inline
def start_plan(plan: Ref, suits: int) -> None:
    """Put every tile of the roster on the board, with any twin allowed."""
    plan.gone = 0
    for suit in range(suits):
        first, end = plan.roster.first[suit], plan.roster.first[suit + 1]
        for tile in range(first, end):
            plan.suit_of[tile], plan.place[tile], plan.order[tile] = suit, PRESENT, tile
            plan.mate[tile], plan.witness[tile] = NONE, tile
            plan.tile_at[plan.roster.spots[tile]] = tile
            for word in range(first >> 6, (end >> 6) + 1):
                plan.bans[word][tile] = 0
            plan.bans[tile >> 6][tile] = 1 << (tile & 63)


@inline
def twins(plan: Ref, tile: int) -> range:
    """The tiles of this one's suit."""
    return range(plan.roster.first[plan.suit_of[tile]], plan.roster.first[plan.suit_of[tile] + 1])


@inline
def allowed(plan: Ref, tile: int, other: int) -> bool:
    """Whether two twins may be a pair. It has no branch to mispredict."""
    mate, banned = plan.mate[tile], plan.bans[other >> 6][tile] >> (other & 63) & 1
    return bool((mate == other) | ((mate == NONE) & (plan.mate[other] == NONE) & (banned == 0)))


@inline
def toggle_ban(plan: Ref, tile: int, other: int) -> None:
    plan.bans[other >> 6][tile] ^= 1 << (other & 63)
    plan.bans[tile >> 6][other] ^= 1 << (tile & 63)


@inline
def _joined(plan: Ref, tile: int, other: int) -> bool:
    boards.aim(plan.board, plan.roster.spots[tile], plan.outlook)
    return boards.sees(plan.board, plan.outlook, plan.roster.spots[other])


@noinline
def joined(plan: Ref, tile: int, other: int) -> bool:
    """Whether a path joins the cells of two tiles."""
    plan.outlook.surveyed = 0
    return _joined(plan, tile, other)


@inline
def take(plan: Ref, tile: int, witness: int) -> None:
    boards.vacate(plan.board, plan.roster.spots[tile], plan.absorbed[plan.gone])
    plan.order[plan.gone], plan.place[tile], plan.witness[tile] = tile, plan.gone, witness
    plan.gone += 1
    plan.outlook.surveyed = 0


@noinline
def put_back(plan: Ref, gone: int) -> None:
    """Return tiles to the board, latest first, until at most `gone` are off it."""
    while plan.gone > gone:
        plan.gone -= 1
        tile = plan.order[plan.gone]
        boards.occupy(plan.board, plan.roster.spots[tile], plan.absorbed[plan.gone])
        plan.board.cells[plan.roster.spots[tile]] = plan.suit_of[tile]
        plan.place[tile] = PRESENT


@inline
def retract(plan: Ref, changed: int) -> None:
    """After a change to the pairs that a tile's suit allows, undo the plan as far as need be."""
    gone = plan.gone
    for tile in twins(plan, changed):
        if not allowed(plan, tile, plan.witness[tile]):
            gone = min(gone, plan.place[tile])
    put_back(plan, gone)


@inline
def _replay_old_pairs(plan: Ref, count: int) -> None:
    """Try the real pairs of the last plan: most will work again, in the same order."""
    at = 0
    while at < count - 1:
        tile, other = plan.waiting[at], plan.waiting[at + 1]
        at += 1
        was_pair = (plan.witness[tile] == other) & allowed(plan, tile, other)
        if was_pair and _joined(plan, tile, other):
            take(plan, tile, other)
            take(plan, other, tile)
            at += 1


@inline
def _list_pairs(plan: Ref, count: int) -> None:
    """List what the tiles on the board are allowed, and enter those tiles in the sieve."""
    pairs, halves, spots = 0, 0, plan.roster.spots
    for at in range(count):
        tile = plan.waiting[at]
        if plan.place[tile] == PRESENT:
            board, spot = plan.board, spots[tile]
            across = interval(board.rows[spot >> 6], spot & 63)
            plan.sieve[spot + STRIDE].across = across if board.max_turns <= 2 else -1
            plan.sieve[spot + STRIDE].along = interval(board.cols[spot & 63], spot >> 6)
            for other in twins(plan, tile):
                plan.pairs[pairs].first, plan.pairs[pairs].second = spots[tile], spots[other]
                plan.half_removed[halves] = tile * SPOTS + other
                may, here = allowed(plan, tile, other), plan.place[other] == PRESENT
                pairs += may & here & (other > tile)
                halves += may & (not here)
    for at in range(pairs):
        pair = plan.pairs[at]
        _name_between(plan.board, pair.rows, pair.first >> 6, pair.second >> 6)
        _name_between(plan.board, pair.cols, pair.first & 63, pair.second & 63)
    plan.pair_count, plan.half_removed_count = pairs, halves


@inline
def _play_pairs(plan: Ref) -> None:
    """Go round the list of pairs, playing those that link, until a whole round has found none."""
    count = plan.pair_count
    at, end, latest = 0, count, 0
    while True:
        while at < end and not may_link(plan.sieve, plan.board, plan.pairs[at]):
            at += 1
        if at < end:
            tile, other = plan.tile_at[plan.pairs[at].first], plan.tile_at[plan.pairs[at].second]
            if _joined(plan, tile, other):
                _play(plan, tile, other)
                _play(plan, other, tile)
                end, latest = count, at
            at += 1
        else:
            plan.effort += end
            if not latest:
                return
            at, end, latest = 0, latest, 0


@inline
def _sort_out_pairs(plan: Ref) -> None:
    """Drop the pairs that have lost a tile, and list apart those that have one left."""
    kept, halves = 0, plan.half_removed_count
    for at in range(plan.pair_count):
        first, second = plan.pairs[at].first, plan.pairs[at].second
        here = on_board(plan.sieve, first) + on_board(plan.sieve, second)
        plan.half_removed[halves] = plan.tile_at[first] * SPOTS + plan.tile_at[second]
        halves += here == 1
        plan.pairs[kept] = plan.pairs[at]
        kept += here == 2
    plan.pair_count, plan.half_removed_count = kept, halves


@inline
def _play_removed_partners(plan: Ref) -> bool:
    """Let a few tiles leave with removed partners, and say whether any could."""
    kept, gone = 0, plan.gone
    plan.effort += plan.half_removed_count
    for at in range(plan.half_removed_count):
        pair = plan.half_removed[kept] = plan.half_removed[at]
        tile, other = pair >> 12, pair & SPOTS - 1
        if plan.place[tile] != PRESENT:
            tile, other = other, tile
        if plan.place[tile] == PRESENT:
            if plan.gone < gone + _REMOVED_PARTNERS_A_ROUND and _joined(plan, tile, other):
                _play(plan, tile, other)
            else:
                kept += 1
    plan.half_removed_count = kept
    return bool(plan.gone > gone)


@inline
def extend(plan: Ref, relaxed: bool) -> bool:
    return bool(call(plan.play_on, plan, relaxed))


@entry
def play_on(plan: Ref, relaxed: bool) -> int:
    """Play on as far as possible, with removed partners last. Returns whether it clears."""
    count = plan.tiles - plan.gone
    for at in range(count):
        plan.waiting[at] = plan.order[plan.gone + at]
    plan.outlook.surveyed = 0
    _replay_old_pairs(plan, count)
    _list_pairs(plan, count)
    while True:
        _play_pairs(plan)
        if plan.gone == plan.tiles or not relaxed:
            break
        _sort_out_pairs(plan)
        if not _play_removed_partners(plan):
            break
    end = plan.gone
    for at in range(count):
        plan.order[end] = plan.waiting[at]
        end += plan.place[plan.waiting[at]] == PRESENT
    return int(plan.gone == plan.tiles)
