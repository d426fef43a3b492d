"""The swap engine: the kernels, behind checks and names."""

from math import prod
from typing import Any, ClassVar

import numpy as np

from tilelab._core.planes import count_cells, read_grid
from tilelab._core.structs import Struct
from tilelab._engine.base import Engine, Undone
from tilelab._engine.results import Event, Goal
from tilelab._errors import IllegalMoveError, LevelError
from tilelab._level import Level
from tilelab._level.cells import CHOCOLATE, EMPTY, HOLE
from tilelab._level.model import Cell, Move, resolved
from tilelab._level.pieces import PIECES, Placed, Slot
from tilelab._swap import judging, layout, moves, observing, turn
from tilelab._swap.events import Narrator, Spots, logged, spell
from tilelab._swap.groups import authored_groups
from tilelab._swap.setup import Setup


class SwapEngine(Engine):
    kernels: ClassVar[dict[str, Any]] = {
        "start": turn.start,
        "legal": moves.legal,
        "play": turn.play,
        "random_move": moves.random_move,
        "resample_hidden": turn.resample_hidden,
        "value": judging.value,
        "key": judging.key,
        "observe": observing.observe,
        "action": observing.action,
    }

    def __init__(self, level: Level) -> None:
        self._setup = Setup(level)
        self._spots = Spots(level)
        state_layout = layout.state_layout(self._setup.width)
        super().__init__(level, self._setup.rules, state_layout)
        if self.rules["authored"]["color"].any() and (found := authored_groups(level, self.rules)):
            more = f" (and {len(found) - 1} more)" if len(found) > 1 else ""
            raise LevelError(
                f"the board already holds a match: colour {found[0].color!r} at "
                f"{', '.join(map(str, found[0].cells))}{more}; change one of those tiles"
            )

    @property
    def max_moves(self) -> int:
        return 4 * prod(self.level.shape)

    def start(self, seed: int) -> Struct:
        state = Struct(self.layout)
        if turn.start(self.rules, state, np.uint64(seed)):
            raise LevelError(
                "the random cells cannot be dealt without making a match; "
                "allow more colours, or change the tiles around them"
            )
        return state

    def legal_moves(self, state: Struct) -> list[Move]:
        codes = np.empty(self.max_moves, np.int32)
        found = moves.legal(self.rules, state, codes)
        return sorted(map(self.decode, codes[:found].tolist()))

    def decode(self, code: int) -> tuple[Cell, Cell]:
        return self._spots.cell(code & layout.SPOT_MASK), self._spots.cell(code >> layout.SPOT_BITS)

    def encode(self, state: Struct, move: object) -> int:
        first, second = self.read_pair(move)
        if abs(first[0] - second[0]) + abs(first[1] - second[1]) != 1:
            raise IllegalMoveError(f"{first} and {second} are not neighbours")
        source, target = self._spots.spot(first), self._spots.spot(second)
        column, height = divmod(min(source, target), self._spots.width)
        swaps = state["upright_swaps" if first[1] == second[1] else "level_swaps"]
        if not swaps[0, column] >> height & 1:
            raise IllegalMoveError(self._why_not(state, first, second))
        return source | target << layout.SPOT_BITS

    def _why_not(self, state: Struct, *cells: Cell) -> str:
        board = self.board(state)
        crates, locks = self._grid(state, "crates"), self._grid(state, "locks")
        names = {HOLE: "a hole", EMPTY: "empty", CHOCOLATE: "chocolate, which cannot move"}
        for row, col in cells:
            if board[row][col] in names:
                return f"{row, col} is {names[board[row][col]]}"
            if crates[row][col]:
                return f"{row, col} is a crate, which cannot move"
            if locks[row][col]:
                return f"{row, col} is locked"
        return f"swapping {cells[0]} and {cells[1]} makes no match"

    def events(self, state: Struct, code: int) -> tuple[Event, ...]:
        entries = logged(self._spots, lambda log: turn.play(self.rules, state.copy(), code, log))
        return Narrator(self.level, self.board(state), self.decode(code)).tell(entries)

    def _grid(self, state: Struct, name: str) -> list[list[int]]:
        grid: list[list[int]] = read_grid(state[name], *self.level.shape).tolist()
        return grid

    def board(self, state: Struct) -> list[list[str]]:
        grids = [self._grid(state, name) for name in ("color", "kind", "crates", "chocolate")]
        return [
            [self._spell(*cell) for cell in zip(*row, strict=True)]
            for row in zip(resolved(self.level).cells, *grids, strict=True)
        ]

    def _spell(self, authored: str, color: int, kind: int, crates: int, chocolate: int) -> str:
        if authored == HOLE:
            return HOLE
        if crates:
            return f"x{crates}"
        return CHOCOLATE if chocolate else spell(self.level, color, kind)

    def placed(self, state: Struct, slot: Slot) -> dict[Cell, Placed]:
        return {
            (row, col): Placed(piece, layers)
            for piece in PIECES
            if piece.slot == slot != "block"
            for row, line in enumerate(self._grid(state, piece.spelling))
            for col, layers in enumerate(line)
            if layers
        }

    def undone(self, states: Any) -> Undone:
        short = [
            np.maximum(amount - (states["tally"][:, tally] if tally else states["score"]), 0)
            for _, _, tally, amount, _ in self._setup.targets
        ]
        named = {target.name for target in self._setup.targets}
        left = [states[name] for name in named & {"jelly", "crates", "locks", "chocolate"}]
        if "ingredients" in named:
            left.append(states["kind"][:, :1] & ~states["kind"][:, 1:2] & states["kind"][:, 2:])
        planes = np.concatenate([0 * states["fixed"], *left], axis=1)
        return Undone(short, count_cells(planes, *self.level.shape))

    def goals(self, state: Struct) -> list[Goal]:
        goals = []
        for name, color, tally, amount, _ in self._setup.targets:
            done = int(state["score"] if tally == layout.SCORE else state["tally"][tally])
            if tally == layout.CHOCOLATE_NET:  # show what has grown as more to do
                removed = int(state["tally"][layout.CHOCOLATE])
                done, amount = removed, amount + removed - done
            goals.append(Goal(name, done, amount, color))
        return goals
