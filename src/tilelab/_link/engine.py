"""`LinkEngine`."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar, cast

import numpy as np
from numpy.typing import NDArray

from tilelab._core.kernel_table import connect
from tilelab._core.structs import Struct
from tilelab._engine.base import Engine, Undone
from tilelab._engine.results import Event
from tilelab._errors import IllegalMoveError, LevelError
from tilelab._level import Level, cells
from tilelab._level.model import Cell, Move, resolved
from tilelab._link import kernels, observing
from tilelab._link.areas import EMPTY, WALL
from tilelab._link.board import MAX_SIDE, SPOTS, STRIDE
from tilelab._link.dealer import DEAL
from tilelab._link.gravity import settle_array, upstream_table
from tilelab._link.index import Link, LinkIndex, index_over
from tilelab._link.state import RULES, SHUFFLE, STATE, UNDEALT, state_size
from tilelab._link.tiles import read_tiles, turn_limit

_CELL_AT = [(spot // STRIDE - 1, spot % STRIDE - 1) for spot in range(SPOTS)]


def _spot(cell: Cell) -> int:
    return (cell[0] + 1) * STRIDE + cell[1] + 1


def decode_pairs(codes: NDArray[np.int32]) -> list[Move]:
    return [(_CELL_AT[code >> 12], _CELL_AT[code & 4095]) for code in codes.tolist()]


class LinkEngine(Engine):
    kernels: ClassVar[Mapping[str, Any]] = {
        slot: getattr(kernels, slot)
        for slot in (
            "start",
            "legal",
            "play",
            "random_move",
            "resample_hidden",
            "rate",
            "value",
            "key",
        )
    } | {"observe": observing.observe, "action": observing.action}
    expert_budget = 20_000

    def __init__(self, level: Level) -> None:
        rows, cols = level.shape
        if max(rows, cols) > MAX_SIDE:
            raise LevelError(
                f"a link board can be at most {MAX_SIDE}x{MAX_SIDE} to solve, deal or play, "
                f"and this one is {rows}x{cols}"
            )
        self.tiles = tiles = read_tiles(level)
        options, rules = resolved(level).settings, Struct(RULES)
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
        super().__init__(level, rules, STATE)
        self.state_size = state_size(rows)
        self._start = kernels.start_with_dealer if options.shuffles or tiles.bag else kernels.start
        self._play = kernels.play_with_dealer if options.shuffles else kernels.play

    @cached_property
    def max_moves(self) -> int:
        return max(1, self.tiles.count_pairs())

    def kernel_table(self, *slots: str) -> Struct:
        for slot, chosen in (("start", self._start), ("play", self._play)):
            if slot in slots and not self._kernel_table[slot]:
                connect(self._kernel_table, slot, chosen, RULES, STATE)
        return super().kernel_table(*slots)

    def start(self, seed: int) -> Struct:
        state = Struct(STATE)
        self._start(self.rules, state, np.uint64(seed))
        return state

    def as_given(self, seed: int) -> tuple[Struct, list[Move] | None]:
        """The board before any shuffle, and the line that clears it if the dealer made one."""
        state = Struct(STATE)
        kernels.set_up(self.rules, state, np.uint64(seed))
        if self.tiles.bag and kernels.deal_cells(self.rules, state, deal := Struct(DEAL)):
            return state, decode_pairs(deal["line"][: deal["played"]])
        return state, None

    def line_after_shuffle(self, state: Struct) -> list[Move] | None:
        """The dealer's line for the board that a shuffle would now make, if it would make one.

        A shuffle draws just as a deal does, whose bag holds the tiles in reading order.
        """
        rules, face_down, deal = self.rules.copy(), state.copy(), Struct(DEAL)
        kinds = self._cells(face_down)
        bag = kinds[kinds >= 0]
        rules["bag_size"], rules["bag"][: len(bag)] = len(bag), bag
        kinds[kinds >= 0] = UNDEALT
        made = kernels.deal_cells(rules, face_down, deal)
        return decode_pairs(deal["line"][: deal["played"]]) if made else None

    def shuffles_left(self, state: Struct) -> int | None:
        return int(self.rules["shuffles"] - state["shuffles"]) if self.rules["shuffles"] else None

    def legal_moves(self, state: Struct) -> list[Move]:
        codes = np.empty(self.max_moves, np.int32)
        return decode_pairs(np.sort(codes[: kernels.legal(self.rules, state, codes)]))

    def links(self, state: Struct) -> list[Link]:
        """The legal moves with their paths, sorted."""
        return self._index(state).pairs()

    def can_shuffle(self, state: Struct) -> bool:
        """Whether the move "shuffle" is legal in a game that is being played."""
        in_hand = state["shuffles"] < self.rules["shuffles"]
        return bool(in_hand) and not self._play(self.rules, state.copy(), SHUFFLE, 0)

    def encode(self, state: Struct, move: object) -> int:
        if isinstance(move, str) and move == "shuffle":
            if self.can_shuffle(state):
                return SHUFFLE
            if state["shuffles"] < self.rules["shuffles"]:
                raise IllegalMoveError("no shuffle of these tiles can be cleared")
            raise IllegalMoveError(
                "no shuffle is left" if self.rules["shuffles"] else "this level has no shuffles"
            )
        pair = self.read_pair(move)
        first, second = sorted(map(_spot, pair))
        kinds, suit_of = state["board"]["cells"], self.tiles.suit_of
        if (
            first != second
            and min(kinds[first], kinds[second]) >= 0
            and suit_of[kinds[first]] == suit_of[kinds[second]]
            and kernels.joined(state, first, second)
        ):
            return first * SPOTS + second
        raise IllegalMoveError(self._index(state).why_not(*pair))

    def decode(self, code: int) -> Move:
        return "shuffle" if code == SHUFFLE else (_CELL_AT[code // SPOTS], _CELL_AT[code % SPOTS])

    def play(self, state: Struct, code: int) -> None:
        self._play(self.rules, state, code, 0)

    def events(self, state: Struct, code: int) -> tuple[Event, ...]:
        events = []
        if code != SHUFFLE:
            pair = cast(tuple[Cell, Cell], self.decode(code))
            link = self._index(state).connect(*pair)
            assert link is not None
            events.append(Event("link", 1, pair, path=link.path))
            events.append(Event("clear", 1, pair, tiles=(cells.EMPTY, cells.EMPTY)))
            events += self._falls(state, pair)
        after = state.copy()
        self.play(after, code)
        if after["shuffles"] > state["shuffles"]:
            kinds = self._cells(after)
            spots = np.flatnonzero(kinds >= 0).tolist()
            names = tuple(self.tiles.names[kinds[spot]] for spot in spots)
            events.append(Event("shuffle", 0, tuple(_CELL_AT[s] for s in spots), tiles=names))
        return tuple(events)

    def board(self, state: Struct) -> list[list[str]]:
        names = [*self.tiles.names, cells.EMPTY, cells.HOLE]  # where EMPTY and WALL index
        return [[names[kind] for kind in row] for row in self.grid(state).tolist()]

    def undone(self, states: NDArray[np.void]) -> Undone:
        rows, cols = self.level.shape
        tiles = states["board"]["cells"].reshape(-1, STRIDE, STRIDE)[:, 1 : rows + 1, 1 : cols + 1]
        left = states["tiles"].astype(np.int64)
        return Undone([left], (tiles >= 0).sum(axis=0, dtype=np.int64))

    def grid(self, state: Struct) -> NDArray[np.int32]:
        """A kind, `EMPTY` or `WALL` for each cell."""
        rows, cols = self.level.shape
        inner = self._cells(state).reshape(-1, STRIDE)[1 : rows + 1, 1 : cols + 1]
        return np.maximum(inner, EMPTY, dtype=np.int32)

    def _cells(self, state: Struct) -> NDArray[np.int16]:
        kinds: NDArray[np.int16] = state["board"]["cells"]
        return kinds[: (self.level.shape[0] + 2) * STRIDE]

    def _index(self, state: Struct) -> LinkIndex:
        return index_over(self.level, self.tiles._replace(grid=self.grid(state)))

    def _falls(self, state: Struct, pair: tuple[Cell, Cell]) -> list[Event]:
        if not self.rules["has_gravity"]:
            return []
        kinds = self._cells(state)
        spots = np.arange(len(kinds), dtype=np.int32)
        origins = np.where(kinds > WALL, spots, kinds)
        origins[list(map(_spot, pair))] = EMPTY
        settle_array(origins, self.rules["upstream"].astype(np.int32))
        landed = np.flatnonzero((origins >= 0) & (origins != spots))
        if not len(landed):
            return []
        sources = tuple(_CELL_AT[spot] for spot in origins[landed])
        return [Event("fall", 1, sources, to=tuple(_CELL_AT[spot] for spot in landed))]
