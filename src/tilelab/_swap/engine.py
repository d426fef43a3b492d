"""The swap engine: the kernels, behind checks and names."""

from math import prod
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from tilelab._core.ahead import compile_ahead
from tilelab._core.kernel_table import ILLEGAL, signature_of
from tilelab._core.planes import count_cells, read_grid, write_grid
from tilelab._core.structs import Struct
from tilelab._engine.base import Engine, GoalCounter, Undone
from tilelab._engine.results import Goal
from tilelab._errors import IllegalMoveError, LevelError
from tilelab._level import Level
from tilelab._level.cells import EMPTY, HOLE
from tilelab._level.model import Cell, Move, resolved
from tilelab._level.moves import is_tap
from tilelab._level.pieces import Placed, Slot
from tilelab._messages import Message
from tilelab._swap import dealing, evaluation, log, moves, observation, turn
from tilelab._swap.groups import authored_groups
from tilelab._swap.setup import SLOTS, Setup
from tilelab._swap.state import KIND_SHIFT, SCORE, SPOT_BITS, SPOT_MASK, state_layout


class SwapEngine(Engine):
    kernels: ClassVar[dict[str, Any]] = {
        "start": turn.start,
        "legal": moves.legal,
        "play": turn.play,
        "encode": moves.encode,
        "end_of": moves.end_of,
        "look": log.look,
        "random_move": moves.random_move,
        "resample_hidden": turn.resample_hidden,
        "value": evaluation.value,
        "key": evaluation.key,
        "observe": observation.observe,
        "action": observation.action,
        "move_of": observation.move_of,
        "mask": observation.mask,
        "deal": dealing.deal_cells,
    }

    def __init__(self, level: Level) -> None:
        self._setup = Setup(level)
        self._notation = self._setup.notation
        #: An observation's planes after the colours, each with its highest value; and its counts.
        self.plane_names, self.goal_names = self._setup.plane_names, self._setup.goal_names
        layout = state_layout(self._setup.variant)
        super().__init__(level, self._setup.rules, layout, self._notation)
        self.referenced["script"] = self._setup.script
        self._extended = self._setup.variant.extended
        starts_cascade = self._extended and self.rules["starts_cascade"]
        may_hold_groups = starts_cascade or (self._extended and self.rules["collapses"])
        is_written = not may_hold_groups and self.rules["authored"]["color"].any()
        if is_written and (found := authored_groups(self._setup)):
            more = Message("more_matches", count=len(found) - 1) if len(found) > 1 else ""
            cells = ", ".join(map(str, found[0].cells))
            raise LevelError(Message("holds_match", color=found[0].color, cells=cells, more=more))
        compile_ahead(turn.play, signature_of("play", self.rules.layout, layout))
        called = ("deal", "play") if starts_cascade else ("deal",)
        self.rules["kernel_table"] = self.kernel_table(*called).address

    @property
    def max_moves(self) -> int:
        return (4 + self._extended) * prod(self.level.shape)

    def decode(self, code: int) -> Move:
        source, to = self._notation.cell(code & SPOT_MASK), self._notation.cell(code >> SPOT_BITS)
        return source if source == to else (source, to)

    def legal_moves(self, state: Struct) -> list[Move]:
        """A tap comes before the swaps from its cell."""
        moves = map(self.decode, self.legal_codes(state))
        return sorted(moves, key=lambda move: move if isinstance(move[0], tuple) else (move,))

    def encode(self, state: Struct, move: object) -> int:
        forms = resolved(self.level).move_forms
        if self._extended and is_tap(move):
            if "cell" not in forms:
                raise IllegalMoveError(Message("tap_needs_boosters"))
            return self._encode_tap(state, self.read_cell(move))
        if "neighbors" not in forms:
            raise IllegalMoveError(Message("only_taps", given=move))
        first, second = self.read_pair(move)
        if abs(first[0] - second[0]) + abs(first[1] - second[1]) != 1:
            raise IllegalMoveError(Message("swap_apart", first=first, second=second))
        if (code := self.code_between(state, first, second)) == ILLEGAL:
            no_match = Message("swap_no_match", first=first, second=second)
            raise IllegalMoveError(self._why_not(state, first, second) or no_match)
        return code

    def _encode_tap(self, state: Struct, cell: Cell) -> int:
        if (tap := self.code_between(state, cell, None)) != ILLEGAL:
            return tap
        if (cover := self.placed(state, "cover").get(cell)) and cover.piece.declared:
            raise IllegalMoveError(Message("under_cover", cell=cell, piece=cover.piece.name))
        code = "tap_no_region" if self.rules["collapses"] else "tap_no_special"
        least = int(self.rules["min_match"])
        raise IllegalMoveError(Message("tap_locked" if cover else code, cell=cell, least=least))

    def _why_not(self, state: Struct, *cells: Cell) -> str | None:
        """What keeps one of these cells from being swapped, if anything."""
        board = self.board(state)
        blocks, covers = self.placed(state, "block"), self.placed(state, "cover")
        for cell in cells:
            if code := {HOLE: "swap_hole", EMPTY: "swap_empty"}.get(board[cell[0]][cell[1]]):
                return Message(code, cell=cell)
            if cell in blocks and not (block := blocks[cell].piece).falls:
                return Message(
                    "swap_fixed", cell=cell, piece="a " * (not block.spreads) + block.name
                )
            if cell in covers and covers[cell].piece.declared:
                return Message("under_cover", cell=cell, piece=covers[cell].piece.name)
            if cell in covers:
                return Message("swap_locked", cell=cell)
        return None

    def _grid(self, planes: NDArray[Any]) -> NDArray[np.int64]:
        return read_grid(planes, *self.level.shape)

    def board(self, state: Struct) -> list[list[str]]:
        codes = self._grid(state["color"]) | self._grid(state["kind"]) << KIND_SHIFT
        board = [
            [
                HOLE if name == HOLE else self._notation.spellings[code]
                for name, code in zip(*row, strict=True)
            ]
            for row in zip(resolved(self.level).cells, codes.tolist(), strict=True)
        ]
        for (row, col), (piece, layers) in self.placed(state, "block").items():
            board[row][col] = piece.spelled(layers)
        return board

    def placed(self, state: Struct, slot: Slot) -> dict[Cell, Placed]:
        found = {}
        for piece, cells in zip(self._notation.pieces, state["pieces"], strict=False):
            if piece.slot == slot:
                layers = self._grid(state["layers"][SLOTS.index(slot)] & cells)
                for row, col in np.argwhere(layers).tolist():
                    found[row, col] = Placed(piece, int(layers[row, col]))
        return found

    def carpet(self, state: Struct) -> list[list[int]]:
        return self._grid(state["carpet"]).tolist() if self._extended else super().carpet(state)

    def timers(self, state: Struct) -> list[list[int]]:
        return self._grid(state["timers"]).tolist() if self._extended else super().timers(state)

    def _short(self, states: Any) -> list[Any]:
        """What each goal still lacks, in an array of states."""
        return [
            target.amount
            - (states["score"] if target.tally == SCORE else states["tally"].T[target.tally])
            for target in self._setup.targets
        ]

    def undone(self, states: NDArray[np.void]) -> Undone:
        pieces = [self._notation.pieces.index(t.piece) for t in self._setup.targets if t.piece]
        planes, goals = states["pieces"][:, pieces, 0], self.level.goals
        if goals and goals.carpet:
            wanted = np.zeros_like(self.rules["playable"])
            write_grid(wanted, self._setup.carpet_goal_cells)
            planes = np.concatenate([planes, wanted & ~states["carpet"]], axis=1)
        cells = count_cells(planes, *self.level.shape)
        return Undone([np.maximum(short, 0) for short in self._short(states)], cells)

    def counters(self) -> list[GoalCounter]:
        found, offsets = [], self.layout.offsets
        for target in self._setup.targets:
            piece = target.piece.name if target.piece and target.piece.declared else None
            goal = Goal(target.name, 0, target.amount, target.color, piece)
            net_at = offsets["score" if target.tally == SCORE else "tally"] // 8 + target.tally
            found.append(GoalCounter(goal, net_at - target.is_all, net_at))
        return found
