"""A link level in the kernels' terms, and their moves and boards in a user's."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilelab._core.structs import Struct
from tilelab._errors import LevelError
from tilelab._level.model import Cell, Level, Move, resolved
from tilelab._link.rules import turn
from tilelab._link.rules.areas import EMPTY
from tilelab._link.rules.board import MAX_SIDE, SPOTS, STRIDE
from tilelab._link.rules.dealing import DEAL
from tilelab._link.rules.gravity import upstream_table
from tilelab._link.rules.state import RULES, SHUFFLE, STATE, UNDEALT
from tilelab._link.rules.tiles import read_tiles, turn_limit

CELL_AT = [(spot // STRIDE - 1, spot % STRIDE - 1) for spot in range(SPOTS)]


def spot_of(cell: Cell) -> int:
    return (cell[0] + 1) * STRIDE + cell[1] + 1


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


class Setup:
    """What the engine, the solvers, the dealer and the index share of one level."""

    def __init__(self, level: Level) -> None:
        rows, cols = level.shape
        if max(rows, cols) > MAX_SIDE:
            raise LevelError(
                f"a link board can be at most {MAX_SIDE}x{MAX_SIDE} to solve, deal or play, "
                f"and this one is {rows}x{cols}"
            )
        self.level, self.tiles = level, (tiles := read_tiles(level))
        self.options = options = resolved(level).settings
        self.rules = rules = Struct(RULES)
        rules["rows"], rules["cols"], rules["ring"] = rows, cols, options.ring
        rules["max_turns"], rules["shuffles"] = turn_limit(level), options.shuffles
        rules["move_limit"] = level.move_limit or 0
        rules["suits"] = max(tiles.suit_of, default=-1) + 1
        rules["grid"][: rows * cols] = tiles.grid.ravel()
        rules["suit_of"][: len(tiles.suit_of)] = tiles.suit_of
        if tiles.bag:
            rules["bag_size"] = len(tiles.bag)
            rules["bag"][: len(tiles.bag)] = tiles.bag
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
        if self.tiles.bag and turn.deal_cells(self.rules, state, deal := Struct(DEAL)):
            return state, decode_pairs(deal["line"][: deal["played"]])
        return state, None

    def line_after_shuffle(self, state: Struct) -> list[Move] | None:
        """The dealer's line for the board that a shuffle would now make, if it would make one.

        A shuffle draws just as a deal does, whose bag holds the tiles in reading order.
        """
        rules, face_down, deal = self.rules.copy(), state.copy(), Struct(DEAL)
        kinds = self.cells(face_down)
        bag = kinds[kinds >= 0]
        rules["bag_size"], rules["bag"][: len(bag)] = len(bag), bag
        kinds[kinds >= 0] = UNDEALT
        made = turn.deal_cells(rules, face_down, deal)
        return decode_pairs(deal["line"][: deal["played"]]) if made else None

    def grid(self, state: Struct) -> NDArray[np.int32]:
        """A kind, `EMPTY` or `WALL` for each cell."""
        rows, cols = self.level.shape
        inner = self.cells(state).reshape(-1, STRIDE)[1 : rows + 1, 1 : cols + 1]
        return np.maximum(inner, EMPTY, dtype=np.int32)

    def cells(self, state: Struct) -> NDArray[np.int16]:
        kinds: NDArray[np.int16] = state["board"]["cells"]
        return kinds[: (self.level.shape[0] + 2) * STRIDE]
