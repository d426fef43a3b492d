"""The pieces that a level declares under `pieces`, and their spellings in grids."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal, NamedTuple, get_args

from tilelab._level.cells import MAX_NAME_LENGTH, as_name, read_swap_cell
from tilelab._level.data import as_data
from tilelab._level.field_errors import at_cell, field_error, invalid, suggestion, with_prefix
from tilelab._level.moves import Cell
from tilelab._level.pieces import MAX_DECLARED, Cause, Piece, Placed, Slot
from tilelab._level.sections import (
    FLAG,
    NAME,
    ValueType,
    array,
    key,
    one_of,
    read_section,
    simple,
    table_of,
    whole,
)
from tilelab._level.values import as_choice, as_list, as_table, as_whole, each, unexpected
from tilelab._messages import Message

MAX_LAYERS = 9
MAX_BLOCK_SIDE = 4
_LONGEST_NAME = MAX_NAME_LENGTH - len(":9")
_WITH_LAYERS = re.compile(r"([^\W\d_][^:\s]*):(-?[0-9]*)")


class _Kind(NamedTuple):
    slot: Slot
    grid: str
    event: str
    hurt_by: tuple[Cause, ...]
    #: Those that it takes, besides `kind` and `layers`; None for all.
    properties: tuple[str, ...] | None


_KINDS = {
    "block": _Kind("block", "board", "damage", ("hit", "beside"), None),
    "lock": _Kind("cover", "covers", "cover", ("hit",), ("hurt_by", "color")),
    "shell": _Kind("cover", "covers", "cover", ("hit", "beside"), ("hurt_by", "color")),
    "ice": _Kind("cover", "covers", "cover", ("hit",), ("hurt_by", "color")),
    "floor": _Kind("floor", "floors", "floor", ("hit",), ()),
}


def _as_causes(given: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each(given, lambda cause: as_choice(cause, get_args(Cause)))))


def _as_size(given: Any) -> tuple[int, ...]:
    if len(as_list(given, "a_block_size")) != 2:
        raise unexpected("a_block_size", given)
    return each(given, lambda side: as_whole(side, 1, MAX_BLOCK_SIDE))


def _as_cells(given: Any) -> tuple[str, ...]:
    is_list = isinstance(given, list | tuple) or getattr(given, "ndim", 0) > 0
    return each(given, as_name) if is_list else (as_name(given),)


@dataclass(frozen=True)
class Declaration:
    """A piece's table. None is a property that was not written."""

    kind: Literal["block", "lock", "shell", "ice", "floor"] | None = key(
        "A block (the default) is written in board; a lock, shell or ice in covers; a floor in "
        "floors.",
        one_of(_KINDS),
        None,
    )
    layers: int | None = key(
        "How many layers it has where no number is written. 1 by default.",
        whole(1, MAX_LAYERS),
        None,
    )
    hurt_by: tuple[Cause, ...] | None = key(
        "Not for floors: what takes a layer. With none it is indestructible.",
        simple(_as_causes, **array(one_of(Cause).schema)),
        None,
    )
    color: str | None = key(
        "Not for floors: only neighbouring tiles of this colour hurt it.", NAME, None
    )
    falls: bool | None = key("Blocks: it falls, slides and can be swapped.", FLAG, None)
    exits: bool | None = key("Falling blocks: it is collected on an exit.", FLAG, None)
    size: tuple[int, int] | None = key(
        "Blocks that do not fall, spread or become: [rows, columns].",
        simple(_as_size, **array(whole(1, MAX_BLOCK_SIDE).schema, 2, 2)),
        None,
    )
    endless: bool | None = key(
        "Blocks: damage takes no layer, but counts toward its goal.", FLAG, None
    )
    becomes: tuple[str, ...] | None = key(
        "Blocks: the cell that takes its place when its last layer goes, or a list to draw from.",
        simple(_as_cells, anyOf=[NAME.schema, array(NAME.schema)]),
        None,
    )
    spreads: bool | None = key("Blocks that do not fall: it grows as chocolate does.", FLAG, None)
    source_of: str | None = key(
        'Blocks: "~" or a spreading block, which also grows from beside this one.', NAME, None
    )
    stops_lasers: bool | None = key("Blocks: a laser's ray ends at it.", FLAG, None)

    def __post_init__(self) -> None:
        taken = _KINDS[self.kind or "block"].properties
        for name in self.written() if taken is not None else ():
            if name not in ("kind", "layers", *(taken or ())):
                raise field_error(name, Message("not_for_kind", kind=self.kind))
        if self.exits is not None and not self.falls:
            raise field_error("exits", Message("only_for_falling"))
        if self.spreads is not None and self.falls:
            raise field_error("spreads", Message("not_for_falling"))
        if self.size is not None and (self.falls or self.spreads or self.becomes):
            raise field_error("size", Message("size_not_for"))

    def written(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


def _read_name(given: Any, empty: str | None) -> str:
    name = as_name(given)
    is_word = name.isprintable() and ":" not in name and " " not in name
    if not (name[:1].isalpha() and is_word and len(name) <= _LONGEST_NAME):
        raise invalid("piece_name", given=given, most=_LONGEST_NAME)
    try:
        is_free = read_swap_cell(name, 2).occupant == "plain"
    except ValueError:  # such as a crate with too many layers
        is_free = False
    if not is_free or name == empty:
        raise invalid("name_is_spelling", name=name)
    return name


def _read_pieces(given: Any, spec: Any) -> Any:
    tables = {name: table for name, table in as_table(given).items() if table is not None}
    if len(tables) > MAX_DECLARED:
        raise invalid("too_many_pieces", most=MAX_DECLARED, count=len(tables))
    pieces = {}
    for written, table in tables.items():
        if (name := _read_name(written, spec.empty)) in pieces:
            raise invalid("listed_twice", name=name)
        try:
            pieces[name] = read_section(table, Declaration).written()
        except ValueError as error:
            raise with_prefix(name, error) from None
    return as_data(pieces)


DECLARATIONS = ValueType(
    _read_pieces,
    {
        "type": "object",
        "maxProperties": MAX_DECLARED,
        "propertyNames": {"pattern": r"^[^\x00-@\[-`{-~][^:\s]*$", "maxLength": _LONGEST_NAME},
        "additionalProperties": table_of(Declaration).schema,
    },
)


def piece_of(name: str, table: Mapping[str, Any]) -> Piece:
    """The row of the table of pieces that a checked declaration stands for."""
    given: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in table.items()}
    word = given.pop("kind", "block")
    kind = _KINDS[word]
    given.setdefault("hurt_by", kind.hurt_by)
    if kind.slot == "cover":
        given["covering"] = word
    own: dict[str, Any] = {"declared": True, "max_layers": MAX_LAYERS, "event": kind.event}
    return Piece(name, kind.slot, kind.grid, "pieces", **own | given)


def not_declared(name: str, declared: Mapping[str, Piece]) -> Message:
    advice = suggestion(name, declared) if declared else Message("declare_it")
    return Message("not_declared", name=name, advice=advice)


def read_declared(cell: str, declared: Mapping[str, Piece], grid: str) -> Placed | None:
    """`name` or `name:layers`, as written in one of the grids. None if it is neither."""
    name, digits = found.groups() if (found := _WITH_LAYERS.fullmatch(cell)) else (cell, None)
    piece = declared.get(name)
    if piece is None:
        if found:
            raise ValueError(not_declared(name, declared))
        return None
    if piece.spelling != grid:
        raise invalid("other_grid", name=name, grid=piece.spelling)
    if digits is None:
        return Placed(piece, piece.layers)
    if not (digits.isdigit() and 1 <= int(digits) <= MAX_LAYERS):
        raise invalid("layer_count", name=cell, piece=name, most=MAX_LAYERS)
    return Placed(piece, int(digits))


def rectangles_of(blocks: Mapping[Cell, Placed]) -> list[tuple[Cell, Piece]]:
    """The top left cell of each large block. `blocks` is in reading order."""
    free = {at: placed for at, placed in blocks.items() if placed.piece.size != (1, 1)}
    rectangles = []
    for (top, left), placed in list(free.items()):
        if (top, left) not in free:
            continue
        rows, cols = placed.piece.size
        for row, col in product(range(top, top + rows), range(left, left + cols)):
            if free.pop((row, col), None) != placed:
                name, size = placed.piece.spelled(placed.layers), f"{rows}x{cols}"
                problem = Message("broken_block", name=name, size=size, cell=[row, col])
                raise field_error("board", at_cell(top, left, problem), top)
        rectangles.append(((top, left), placed.piece))
    return rectangles
