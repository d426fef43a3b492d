"""Which cells a swap level may write: on its board, in what enters, and as what blocks become."""

from typing import Any

from tilelab._level.cells import BLOCKS, EMPTY, HOLE, RANDOM, read_cell
from tilelab._level.field_errors import invalid, with_prefix
from tilelab._level.pieces import Piece
from tilelab._level.resolved import Resolved
from tilelab._level.specials import NO_COLOR
from tilelab._level.values import as_list, each

FALLING = [piece.spelled() for piece in BLOCKS if piece.falls]


def is_color(name: str, spec: Resolved) -> bool:
    """Whether a board would read `name` as a plain tile."""
    if read_cell(name, spec.empty) in (EMPTY, HOLE, RANDOM):
        return False
    if not spec.traits.has_pieces:
        return True
    return name not in spec.declared and spec.read(name).occupant == "plain"


def checked_cell(name: str, spec: Resolved) -> str:
    cell = spec.read(name)
    if cell.color is not None and not is_color(cell.color, spec):
        raise invalid("not_a_color", name=name, color=cell.color)
    if cell.special and cell.special.has_color:
        if spec.settings.boosters and cell.color is not None:
            raise invalid("booster_color", name=name, right=cell.special.spelling.format(NO_COLOR))
        if not spec.settings.boosters and cell.color is None:
            raise invalid("needs_boosters", name=name, right=cell.special.spelling.format(3))
    return name


def read_entering(given: Any, spec: Resolved) -> tuple[str, ...]:
    """`refill`, or one of `queues`."""

    def spawned(value: Any) -> str:
        name = checked_cell(read_cell(value, spec.empty), spec)
        piece = spec.read(name).piece
        if name in (EMPTY, RANDOM, HOLE) or (piece and not piece.falls):
            own = [piece.name for piece in spec.declared.values() if piece.falls]
            raise invalid("cannot_spawn", given=value, pieces=", ".join(FALLING + own))
        return name

    cells = given.replace(",", " ").split() if isinstance(given, str) else as_list(given)
    return each(cells, spawned)


def read_queues(given: Any, spec: Resolved) -> tuple[tuple[str, ...], ...]:
    cols, count = len(spec.cells[0]), len(as_list(given))
    if count not in (0, cols):
        raise invalid("queue_count", cols=cols, count=count)
    return each(given, lambda queue: read_entering(queue, spec), "nth_column")


def _check_becomes(piece: Piece, spec: Resolved) -> None:
    for name in dict.fromkeys(piece.becomes):
        block = spec.read(checked_cell(cell := read_cell(name, spec.empty), spec)).piece
        if cell in (EMPTY, RANDOM, HOLE) or (block and block.size != (1, 1)):
            raise invalid("cannot_become", name=name)


def _check_source(piece: Piece, spec: Resolved) -> None:
    spreaders = [row.name if row.declared else row.spelled() for row in spec.pieces if row.spreads]
    if piece.source_of not in (None, *spreaders):
        raise invalid("not_a_spreader", name=piece.source_of, names=", ".join(spreaders))


def check_references(spec: Resolved) -> None:
    """Check the cells that declarations name, which may be of pieces declared after them."""
    for piece in spec.declared.values():
        for name, check in ("becomes", _check_becomes), ("source_of", _check_source):
            try:
                check(piece, spec)
            except ValueError as error:
                raise with_prefix(f"pieces.{piece.name}.{name}", error) from None
