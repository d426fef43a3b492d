"""The solver for hard boards with gravity, under the usual limit of two turns.

It is a depth-first search that pops 64 positions at a time, and lists the moves of all of them
with the same vector instructions. That works because a tile never leaves its *line*, the row or
column along which it falls. A position is, for each line, a word with a bit for each tile that is
left, at the place where the tile began. A *vector* holds one word for each position of the batch,
and a *mask* one bit.

The table holds every position that has been pushed, so the stack may be taken in any order, but
nothing may be dropped from it.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilelab._core import planes
from tilelab._core.bits import count_bits, lowest_bit, without_lowest
from tilelab._core.jit import entry, inline
from tilelab._core.planes import Plane, Planes, block, columns, columns_used, down, up
from tilelab._core.rng import below
from tilelab._core.structs import Layout, Ref, Struct, aligned_rows, copy, row
from tilelab._link.rules.areas import WALL
from tilelab._link.rules.board import STRIDE, pair_code
from tilelab._link.rules.gravity import falls_along_rows
from tilelab._link.rules.setup import Setup
from tilelab._link.solvers import progress, transpositions
from tilelab._link.solvers.ordering import merit_of, restarted

_BATCH = 64
_MAX_SIDE = 32
_LINES = _MAX_SIDE + 2
_TILES = _MAX_SIDE**2
_PAIRS = 1024
_STACK_BYTES = 2**26
_FIRST_ALLOWANCE = 4000

#: What is fixed about a tile. Tiles are numbered line by line, and in a lane from its floor.
_TILE_FIELDS = (
    "line",
    "start_spot",
    "start",  # the same, as a bit
    "floor_spot",
    "floor",  # the same, as a bit, if no tile began beneath it; else 0
    "step",  # from a spot of its lane to the one upstream
    "beneath",  # the `start` of each tile downstream
    "above",
    "twin",  # the previous tile of its suit, or -1
    "last_twin",
)

_PAIR = Layout(
    "LinkLinked",
    {
        "tile": np.int32,
        "twin": np.int32,
        "change": np.uint64,  # to a key
        "legal": np.int64,  # a mask, like `safe`
        "safe": np.int64,
    },
)


@cache
def _layout(width: int) -> Layout:
    """For lines that fit words of 16 or 32 bits."""
    word, vector = f"u{width // 8}", Planes(width, _BATCH // width)
    position = Layout(
        f"LinkPosition{width}",
        {
            "key": np.uint64,
            "depth": np.int64,
            "left": (word, _LINES),
            "moves": (np.int32, _TILES // 2),  # last, so that only those played need room
        },
    )
    tile = {
        "bit": vector,  # where it lies, or 0
        "run": vector,  # that bit, and the empty cells on either side of it
        "present": np.int64,  # a mask
        "first_seen": np.int64,  # the lines that it can reach in a straight leg, in any position
        "last_seen": np.int64,
        "stranded": np.int64,
        **dict.fromkeys(_TILE_FIELDS, np.int64),
    }
    fields = {
        **progress.PROGRESS_FIELDS,
        "lines": np.int64,  # with the ring
        "exits": np.int64,  # the bits from which a path can step into the ring
        "top": np.int64,
        "pairs": np.int64,
        "restart_at": np.int64,
        "allowance": np.int64,
        "walls": (np.int64, _LINES),
        "keys": (np.uint64, _BATCH),
        "left": (word, _LINES, _BATCH),
        "blocked": (vector, _LINES),
        "hidden": (vector, _LINES, _LINES),  # all that is blocked after one line, up to another
        "tile": (Layout(f"LinkTile{width}", tile), _TILES),
        "linked": (_PAIR, _PAIRS),
        "order": (np.int64, _PAIRS),  # a merit above each index into `linked`, the best last
        "children": (np.int32, _PAIRS * _BATCH),
        "batch": (position, _BATCH),
    }
    return Layout(f"LinkLockstep{width}", fields, statics={"head_bytes": position.offsets["moves"]})


@inline
def _copy_position(work: Ref, target: Ref, source: Ref) -> None:
    copy(target, source, work.head_bytes + 4 * source.depth)


@inline
def _pop_batch(work: Ref, stack: Any, count: int) -> None:
    work.top -= count
    work.nodes += count
    for at in range(_BATCH):  # a short batch is filled with copies of its last
        position = row(stack, work.top + min(at, count - 1), work.batch[0])
        _copy_position(work, work.batch[at], position)
        work.keys[at] = position.key
        for line in range(1, work.lines - 1):
            work.left[line][at] = position.left[line]


@inline
def _left_in(work: Ref, line: int, bits: int) -> Plane:
    return planes.loaded(work.blocked[0], work.left[line]) & block(work.blocked[0], -1, bits)


@inline
def _place_tiles(work: Ref, used: int) -> None:
    """Stack each lane's tiles on its floor; but before the first move, gravity has yet to act."""
    free = none = planes.nothing(work.blocked[0])
    for line in range(work.lines):
        work.blocked[line] = none | block(none, -1, work.walls[line])
    for number in range(work.tiles):
        tile = work.tile[number]
        if tile.floor:
            free = none | block(none, -1, tile.floor)
        start = _left_in(work, tile.line, tile.start)
        bit = free & columns(start) if work.batch[0].depth else start
        free ^= bit ^ (up(bit) if tile.step > 0 else down(bit))
        tile.bit, tile.present = bit, columns_used(start) & used
        work.blocked[tile.line] |= bit
    for line in range(1, work.lines - 1):
        for step in (-1, 1):
            hidden = none
            for other in range(line + step, work.lines if step > 0 else -1, step):
                work.hidden[line][other] = hidden = hidden | work.blocked[other]


@inline
def _look(work: Ref, tile: Ref) -> None:
    bit, hidden, empty = tile.bit, work.hidden[tile.line], ~work.blocked[tile.line]
    run, distance = bit | (~empty - up(bit)) & empty, 1  # the borrow runs through empty cells
    if down(bit) & empty:
        while distance < planes.width(bit):
            run |= empty & planes.lowered(run, distance)
            empty &= planes.lowered(empty, distance)
            distance *= 2
    first = last = tile.line
    while first and bit & ~hidden[first - 1]:
        first -= 1
    while last + 1 < work.lines and bit & ~hidden[last + 1]:
        last += 1
    tile.run, tile.first_seen, tile.last_seen = run, first, last


@inline
def _linked(work: Ref, tile: Ref, twin: Ref) -> int:
    """The mask where two tiles link: by a bridge across the lines, or by one along a line."""
    one, other, shared = tile.bit, twin.bit, tile.run & twin.run
    if twin.line < tile.line:
        shared &= ~work.hidden[twin.line][tile.line - 1] | block(one, -1, work.exits)
    linked = columns_used(shared)
    first, last = max(tile.first_seen, twin.first_seen), min(tile.last_seen, twin.last_seen)
    for line in range(first, last + 1):
        legs = one & work.hidden[tile.line][line] | other & work.hidden[twin.line][line]
        bridge = (planes.below_lowest(one) ^ planes.below_lowest(other)) & ~(one | other)
        linked |= ~columns_used(legs | bridge & work.blocked[line])
    return int(linked)


@inline
def _covering(work: Ref, tile: Ref, twin: Ref) -> Plane:
    return _left_in(work, tile.line, tile.above & ~(twin.start * (twin.line == tile.line)))


@inline
def _note_pair(work: Ref, table: Any, number: int, other: int, legal: int) -> None:
    """Add it to `linked` and `order`. It is judged, and safe, as in ordering.py."""
    tile, twin, pair = work.tile[number], work.tile[other], work.linked[work.pairs]
    others, third = 0, tile.last_twin
    while third >= 0:
        others |= work.tile[third].present * ((third != number) & (third != other))
        third = work.tile[third].twin
    covered = columns_used(_covering(work, tile, twin) | _covering(work, twin, tile))
    pair.tile, pair.twin, pair.legal = number, other, legal
    pair.safe = legal & ~(others | covered) if work.batch[0].depth else 0
    sample, place = lowest_bit(legal), work.pairs
    left = work.batch[sample].left
    above = count_bits(left[tile.line] & tile.above) + count_bits(left[twin.line] & twin.above)
    merit = merit_of(work, not others >> sample & 1, tile.stranded + twin.stranded, above)
    while place and work.order[place - 1] > merit * _PAIRS:
        work.order[place] = work.order[place - 1]
        place -= 1
    work.order[place] = merit * _PAIRS + work.pairs
    work.pairs += 1
    pair.change = change = transpositions.key_change(number, other)
    while legal:
        transpositions.expect(table, work.keys[lowest_bit(legal)] ^ change)
        legal = without_lowest(legal)


@inline
def _list_moves(work: Ref, table: Any) -> int:
    """A position with a safe move keeps only that one. Returns the mask of those with any."""
    work.pairs = movable = forced = 0
    for number in range(work.tiles):
        tile = work.tile[number]
        if tile.present:
            _look(work, tile)
            other = tile.twin
            while other >= 0:
                twin = work.tile[other]
                both = tile.present & twin.present
                legal = both & _linked(work, tile, twin) if both else 0
                if legal:
                    _note_pair(work, table, number, other, legal)
                other = twin.twin
    for at in range(work.pairs):
        pair = work.linked[at]
        pair.safe &= ~forced
        forced, movable = forced | pair.safe, movable | pair.legal
    for at in range(work.pairs):
        pair = work.linked[at]
        pair.legal = pair.legal & ~forced | pair.safe
    return movable


@inline
def _find_children(work: Ref, table: Any) -> int:
    """Put the moves that lead to new positions in `children`, and return how many there are."""
    count = 0
    for rank in range(work.pairs):
        index = work.order[rank] & (_PAIRS - 1)
        pair = work.linked[index]
        legal, change = pair.legal, pair.change
        while legal:
            at, legal = lowest_bit(legal), without_lowest(legal)
            key, work.children[count] = work.keys[at] ^ change, index * _BATCH + at
            count += not transpositions.holds(table, key)
            transpositions.store(table, key)
    return count


@inline
def _spot_in(position: Ref, tile: Ref) -> int:
    height = count_bits(position.left[tile.line] & tile.beneath)
    return int(tile.floor_spot + tile.step * height if position.depth else tile.start_spot)


@inline
def _push(work: Ref, stack: Any, code: int) -> None:
    pair, parent = work.linked[code >> 6], work.batch[code & 63]
    child, tile, twin = row(stack, work.top, parent), work.tile[pair.tile], work.tile[pair.twin]
    _copy_position(work, child, parent)
    child.key = parent.key ^ pair.change
    child.left[tile.line] ^= tile.start
    child.left[twin.line] ^= twin.start
    child.moves[parent.depth] = pair_code(_spot_in(parent, tile), _spot_in(parent, twin))
    child.depth += 1
    work.top += 1


@inline
def _restart(work: Ref, stack: Any) -> None:
    """Bring random positions to the top. The rest pile up, so this ends at half a stack."""
    work.allowance += work.allowance // 16
    work.restart_at = work.nodes + work.allowance
    for number in range(work.tiles):
        tile = work.tile[number]
        tile.stranded = restarted(tile.stranded, tile.present & 1)
    spare = work.batch[0]
    for at in range(_BATCH if _BATCH < work.top < len(stack) // 2 else 0):
        one = row(stack, work.top - 1 - at, spare)
        other = row(stack, below(work, work.top - _BATCH), spare)
        _copy_position(work, spare, one)
        _copy_position(work, one, other)
        _copy_position(work, other, spare)


@entry
def _search(work: Ref, nodes: int, stack: Any, table: Any) -> bool:
    while work.verdict == progress.RUNNING and work.nodes < nodes:
        count = min(work.top, _BATCH, nodes - work.nodes)
        used = ~(-2 << (count - 1))
        _pop_batch(work, stack, count)
        _place_tiles(work, used)
        stuck = used & ~_list_moves(work, table)
        while stuck:
            position, stuck = work.batch[lowest_bit(stuck)], without_lowest(stuck)
            if position.depth > work.length:
                work.length = position.depth
                copy(work.line, position.moves, 4 * position.depth)
        children = _find_children(work, table)
        if 2 * work.length == work.tiles:
            work.verdict = progress.SOLVED
        elif work.top + children > len(stack):
            return False
        elif work.top + children == 0:
            work.verdict = progress.UNSOLVABLE
        else:
            for at in range(children):
                _push(work, stack, work.children[at])
            if work.nodes >= work.restart_at:
                _restart(work, stack)
    return True


def can_take(setup: Setup) -> bool:
    """Whether this search suits a level that has gravity."""
    is_small = max(setup.level.shape) <= _MAX_SIDE and setup.max_moves <= _PAIRS
    return is_small and setup.options.max_turns == 2


def _tiles_in(spots: list[int], cells: list[int], upstream: list[int]) -> Iterator[dict[str, int]]:
    """For each tile in a line, the fields that its lane decides."""
    bit = {spot: 1 << at for at, spot in enumerate(spots)}
    for floor in sorted(bit.keys() - {upstream[spot] for spot in spots}):
        lane = [floor]
        while upstream[lane[-1]]:
            lane.append(upstream[lane[-1]])
        held = [spot for spot in lane if cells[spot] >= 0]
        for at, spot in enumerate(held):
            yield {
                "start_spot": spot,
                "start": bit[spot],
                "floor_spot": floor,
                "floor": 0 if at else bit[floor],
                "step": upstream[floor] - floor,
                "beneath": sum(bit[each] for each in held[:at]),
                "above": sum(bit[each] for each in held[at + 1 :]),
            }


def _load(setup: Setup, state: Struct) -> tuple[Struct, NDArray[np.uint8]]:
    """The `work` and the `stack` of a search from this position."""
    cells, upstream = setup.cells(state).tolist(), setup.rules["upstream"].tolist()
    rows, cols = setup.level.shape
    grid = np.arange(len(cells)).reshape(-1, STRIDE)[: rows + 2, : cols + 2]
    lines = (grid if falls_along_rows(setup.options.gravity) else grid.T)[:, 1:-1].tolist()
    length = len(lines[0])
    work = Struct(_layout(planes.width_for(1, length)))
    work["lines"], work["exits"] = len(lines), (1 | 1 << length - 1) * setup.options.ring
    work["tiles"], work["top"], work["allowance"] = state["tiles"], 1, _FIRST_ALLOWANCE
    root, suits = work["batch"][0], list[int]()
    latest: dict[int, int] = {}
    for line, spots in enumerate(lines):
        walls = sum(1 << at for at, spot in enumerate(spots) if cells[spot] == WALL)
        work["walls"][line] = -1 << length | walls
        for fields in _tiles_in(spots, cells, upstream):
            suit = setup.tiles.suit_of[cells[fields["start_spot"]]]
            tile = work["tile"][len(suits)]
            for name, value in {**fields, "line": line, "twin": latest.get(suit, -1)}.items():
                tile[name] = value
            root["left"][line] |= fields["start"]
            latest[suit] = len(suits)
            suits.append(suit)
    work["tile"]["last_twin"][: len(suits)] = [latest[suit] for suit in suits]
    root["key"] = transpositions.ROOT_KEY
    size = work.layout.statics["head_bytes"] + 2 * len(suits)
    stack = aligned_rows(_STACK_BYTES // size, size)
    stack[0, :size] = np.frombuffer(root.tobytes(), np.uint8, size)
    return work, stack


def compile_kernels() -> None:
    for width in (16, 32):
        _search(Struct(_layout(width)), 0, aligned_rows(2, 1), transpositions.new_table())


class Search:
    """A search from one position. Making one compiles the kernel, if need be."""

    def __init__(self, setup: Setup, state: Struct) -> None:
        self.work, self._stack = _load(setup, state)
        self._table = transpositions.new_table()
        self.run_to(0)

    def run_to(self, nodes: int) -> bool:
        """Go on until a verdict, or so many nodes in all. Returns False if the stack fills."""
        self._table = transpositions.with_room(self._table, int(self.work["nodes"]))
        return _search(self.work, nodes, self._stack, self._table)
