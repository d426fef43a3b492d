"""Changing the pieces on a swap board, and the goals that count them."""

from collections.abc import Mapping
from math import inf
from typing import Any

from tilelab._lab.checks.supply import Supply, units_of
from tilelab._level import Level
from tilelab._level.cells import EMPTY, RANDOM
from tilelab._level.model import Cell, resolved
from tilelab._level.pieces import Piece, Placed, Slot
from tilelab._level.resolved import GRID_OF

SLOTS: tuple[Slot, ...] = ("block", "cover", "floor")

#: The layers that a piece is to have in a cell. With 0 it goes.
Edits = Mapping[tuple[Piece, Cell], int]


def grid_of(piece: Piece) -> str:
    """The key of the grid in which a piece is written."""
    return GRID_OF[piece.slot] if piece.declared or piece.slot == "block" else piece.spelling


def layers_by_piece(level: Level) -> dict[Piece, dict[Cell, int]]:
    """The pieces that are written in a level, with their layers in each cell."""
    found: dict[Piece, dict[Cell, int]] = {}
    for slot in SLOTS:
        for cell, (piece, layers) in resolved(level).placed(slot).items():
            found.setdefault(piece, {})[cell] = layers
    return found


def _written(placed: Placed) -> str | int:
    piece, layers = placed
    if grid_of(piece) not in GRID_OF.values():
        return layers
    if not layers:
        return RANDOM if piece.slot == "block" else EMPTY
    return piece.name if piece.declared and layers == piece.layers else piece.spelled(layers)


def with_pieces(level: Level, edits: Edits) -> Level:
    """The level with these cells changed, and all others spelled as they were."""
    grids: dict[str, list[list[Any]]] = {}
    rows, cols = level.shape
    for (piece, (row, col)), layers in edits.items():
        if (key := grid_of(piece)) not in grids:
            blank = [[_written(Placed(piece, 0))] * cols] * rows
            grids[key] = list(map(list, getattr(level, key) or blank))
        grids[key][row][col] = _written(Placed(piece, layers))
    return level.replace(**grids)


def _supply(level: Level, piece: Piece) -> float:
    """The most that a goal for the piece can count."""
    if piece.endless or piece.spreads:
        return inf
    if piece.slot == "block":
        return units_of(piece, Supply(level).total)
    layers = layers_by_piece(level).get(piece, {})
    return len(layers) if piece.declared else sum(layers.values())


def piece_goals(before: Level, after: Level, scale: float = 1) -> dict[str, Any]:
    """The goals of `before`, with those that count pieces made to suit the board of `after`.

    A goal asks for the same share of its pieces as it did. If more of them enter or grow, it is
    multiplied by `scale` instead, as far as they last.
    """
    goals: dict[str, Any] = before.to_dict().get("goals", {})
    spec = resolved(before)
    entering = {entry.cell.piece for entry in Supply(before).entries}
    for piece in spec.pieces:
        table = goals.get("pieces", {}) if piece.declared else goals
        key = piece.name if piece.declared else piece.goal
        if isinstance(amount := table.get(key), int):
            old, new = _supply(before, piece), _supply(after, piece)
            factor = scale if piece in entering or old in (0, inf) else new / old
            table[key] = int(max(1, min(round(amount * factor), new)))
    return goals
