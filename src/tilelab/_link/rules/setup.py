"""A link level in the kernels' terms, and their moves and boards in a user's."""

import heapq
from collections import Counter, defaultdict
from functools import cached_property
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilelab._core.structs import Struct
from tilelab._engine.notation import Notation
from tilelab._errors import LevelError
from tilelab._level import cells
from tilelab._level.model import Cell, Level, Move, resolved
from tilelab._link.rules import turn
from tilelab._link.rules.areas import EMPTY, WALL
from tilelab._link.rules.board import ANY_TURNS, MAX_SIDE, SPOTS, STRIDE
from tilelab._link.rules.dealing import DEAL
from tilelab._link.rules.gravity import upstream_table
from tilelab._link.rules.state import RULES, SHUFFLE, STATE, UNDEALT
from tilelab._messages import Message

SYMBOLS = {cells.EMPTY: EMPTY, cells.HOLE: WALL, cells.RANDOM: UNDEALT}


class Tiles(NamedTuple):
    """Kinds are numbered as they first appear, in reading order and then in the bag."""

    names: list[str]
    #: A kind, `EMPTY`, `WALL` or `UNDEALT` for each cell.
    grid: NDArray[np.int32]
    #: By kind. Suits are numbered in the order of their first kinds.
    suit_of: list[int]
    bag: list[int]

    def kinds(self) -> list[int]:
        """The kind of each tile that is written, and then of each in the bag."""
        return [*self.grid[(self.grid >= 0) & (self.grid != UNDEALT)].tolist(), *self.bag]

    def suit_sizes(self) -> Counter[int]:
        return Counter(self.suit_of[kind] for kind in self.kinds())


def read_tiles(level: Level) -> Tiles:
    if level.family != "link":
        raise LevelError(f"this needs a link level, not one with the rules {level.rules!r}")
    spec = resolved(level)
    leaders = {name: names[0] for names in spec.settings.alike for name in names}
    numbers = defaultdict(count().__next__, SYMBOLS)  # a new name takes the next number
    numbered = map(numbers.__getitem__, chain.from_iterable(spec.cells))
    grid = np.fromiter(numbered, np.int32, len(spec.cells) * len(spec.cells[0]))
    bag = []
    if any(cells.RANDOM in row for row in spec.cells):
        bag = [numbers[name] for name in _bag(level, leaders)]
    names = list(numbers)[len(SYMBOLS) :]
    suit_of = list(range(len(names)))
    if leaders:
        suits: dict[str, int] = {}
        suit_of = [suits.setdefault(leaders.get(name, name), len(suits)) for name in names]
    return Tiles(names, grid.reshape(len(spec.cells), -1), suit_of, bag)


def spelled(names: list[str], grid: NDArray[np.int32]) -> list[list[str]]:
    """A grid of kinds, as in a level file."""
    names = [*names, cells.EMPTY, cells.HOLE]  # where EMPTY and WALL index
    return [[names[kind] for kind in row] for row in grid.tolist()]


def turn_limit(level: Level) -> int:
    limit = resolved(level).settings.max_turns
    return ANY_TURNS if limit == "any" else min(int(limit), ANY_TURNS)


def _bag(level: Level, leaders: dict[str, str]) -> list[str]:
    """A twin for each odd suit; then pairs, each of the kind that is furthest below its share."""
    spec = resolved(level)
    written = list(chain.from_iterable(spec.cells))
    wanted = written.count(cells.RANDOM)
    counts = Counter(name for name in written if name not in SYMBOLS)
    totals: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for name, copies in counts.items():
        totals[leaders.get(name, name)] += copies
        examples.setdefault(leaders.get(name, name), name)
    bag = [examples[suit] for suit, total in totals.items() if total % 2]
    counts.update(bag)
    weights = level.weights or (1.0,) * len(spec.drawn_colors)
    queue = [
        (counts[name] / weight, order, name, weight)
        for order, (name, weight) in enumerate(zip(spec.drawn_colors, weights, strict=True))
        if weight
    ]
    heapq.heapify(queue)
    while len(bag) < wanted:
        _, order, name, weight = queue[0]
        bag += name, name
        counts[name] += 2
        heapq.heapreplace(queue, (counts[name] / weight, order, name, weight))
    return bag[:wanted]


CELL_AT = [(spot // STRIDE - 1, spot % STRIDE - 1) for spot in range(SPOTS)]


def spot_of(cell: Cell) -> int:
    return (cell[0] + 1) * STRIDE + cell[1] + 1


class LinkNotation(Notation):
    by_columns = False

    def __init__(self, level: Level, names: list[str]) -> None:
        super().__init__(level)
        self.width, self.labels = STRIDE, {}
        self.spellings = {WALL: cells.HOLE, EMPTY: cells.EMPTY, **dict(enumerate(names))}

    def spot(self, cell: Cell) -> int:
        return spot_of(cell)

    def cell(self, spot: int) -> Cell:
        return CELL_AT[spot]


def code_of(move: Any) -> int:
    """The code of a move whose cells are on the board."""
    if move == "shuffle":
        return SHUFFLE
    first, second = sorted(map(spot_of, move))
    return first * SPOTS + second


def decode(code: int) -> Move:
    return "shuffle" if code == SHUFFLE else (CELL_AT[code // SPOTS], CELL_AT[code % SPOTS])


def decode_pairs(codes: NDArray[np.int32]) -> list[Move]:
    return [(CELL_AT[code >> 12], CELL_AT[code & 4095]) for code in codes.tolist()]


def _deal(rules: Struct, state: Struct) -> list[Move] | None:
    made = turn.deal_cells(rules, state, deal := Struct(DEAL))
    return decode_pairs(deal["line"][: deal["played"]]) if made else None


class Setup:
    """What the engine, the solvers, the dealer and the index share of one level."""

    def __init__(self, level: Level) -> None:
        rows, cols = level.shape
        if max(rows, cols) > MAX_SIDE:
            raise LevelError(Message("link_too_large", most=MAX_SIDE, rows=rows, cols=cols))
        self.level, self.tiles = level, (tiles := read_tiles(level))
        self.options = options = resolved(level).settings
        self.rules = rules = Struct(RULES)
        rules["rows"], rules["cols"], rules["ring"] = rows, cols, options.ring
        rules["max_turns"], rules["shuffles"] = turn_limit(level), options.shuffles
        rules["move_limit"] = level.move_limit or 0
        rules["suits"] = suits = max(tiles.suit_of, default=-1) + 1
        rules["has_alike"] = suits < len(tiles.suit_of)
        rules["grid"][: rows * cols] = tiles.grid.ravel()
        rules["suit_of"][: len(tiles.suit_of)] = tiles.suit_of
        rules["bag_size"], rules["bag"][: len(tiles.bag)] = len(tiles.bag), tiles.bag
        if options.gravity != "none":
            table = upstream_table(tiles.grid, options.gravity, STRIDE)
            rules["has_gravity"], rules["upstream"][: len(table)] = 1, table
        self.start = turn.start_with_dealer if options.shuffles or tiles.bag else turn.start
        self.play = turn.play_with_dealer if options.shuffles else turn.play

    @cached_property
    def max_moves(self) -> int:
        """How many pairs of tiles match, wherever they lie."""
        return max(1, sum(size * (size - 1) for size in self.tiles.suit_sizes().values()) // 2)

    def as_given(self, seed: int) -> tuple[Struct, list[Move] | None]:
        """The board before any shuffle, and the line that clears it if the dealer made one."""
        state = Struct(STATE)
        turn.set_up(self.rules, state, np.uint64(seed))
        return state, _deal(self.rules, state) if self.tiles.bag else None

    def line_after_shuffle(self, state: Struct) -> list[Move] | None:
        """The dealer's line for the board that a shuffle would now make, if it would make one.

        A shuffle draws just as a deal does, whose bag holds the tiles in reading order.
        """
        rules, face_down = self.rules.copy(), state.copy()
        kinds = self.cells(face_down)
        bag = kinds[kinds >= 0]
        rules["bag_size"], rules["bag"][: len(bag)] = len(bag), bag
        kinds[kinds >= 0] = UNDEALT
        return _deal(rules, face_down)

    def grid(self, state: Struct) -> NDArray[np.int32]:
        """A kind, `EMPTY` or `WALL` for each cell."""
        rows, cols = self.level.shape
        inner = self.cells(state).reshape(-1, STRIDE)[1 : rows + 1, 1 : cols + 1]
        return np.maximum(inner, EMPTY, dtype=np.int32)

    def cells(self, state: Struct) -> NDArray[np.int16]:
        kinds: NDArray[np.int16] = state["board"]["cells"]
        return kinds[: (self.level.shape[0] + 2) * STRIDE]
