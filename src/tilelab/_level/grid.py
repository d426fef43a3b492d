"""Grids, as users write them."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from operator import itemgetter
from types import NoneType
from typing import Any, TypeVar

from tilelab._level.cells import EMPTY, HOLE, RANDOM, read_cell
from tilelab._level.families import Family
from tilelab._level.field_errors import at_cell, field_error, invalid
from tilelab._level.rows import split_line, tidy_rows
from tilelab._level.values import as_list
from tilelab._messages import Message, message_of

Grid = tuple[tuple[str, ...], ...]
Value = TypeVar("Value")

MAX_SIDE: dict[Family, int] = {"swap": 32, "tap": 32, "link": 1000}
LONGEST_SIDE = max(MAX_SIDE.values())


def check_size(rows: int, cols: int, family: Family) -> None:
    limit = MAX_SIDE[family]
    if rows > limit or cols > limit:
        code = "too_many_rows" if rows > limit else "too_many_columns"
        raise invalid(code, family=family, limit=limit, rows=rows, cols=cols)


def _rows_of(given: Any, family: Family) -> Sequence[Sequence[Any]]:
    if hasattr(given, "to_numpy"):  # a data frame
        given = given.to_numpy()
    if len(shape := getattr(given, "shape", ())) > 2:
        raise invalid("array_shape", shape=tuple(shape))
    if shape:
        check_size(shape[0], shape[-1], family)
    if isinstance(given, str):
        given = [line for line in given.splitlines() if line.strip()]
    rows = as_list(given, "a_grid")
    check_size(len(rows), 0, family)
    if set(map(type, rows)) <= {list, tuple}:
        return rows
    if all(isinstance(row, str) for row in rows):
        return tidy_rows([split_line(row) for row in rows])
    return [as_list(row, "a_row") for row in rows]


def _check_shape(rows: Sequence[Sequence[Any]], family: Family) -> None:
    widths = set(map(len, rows))
    if not any(widths):
        raise invalid("empty_grid")
    check_size(len(rows), max(widths), family)
    if len(widths) > 1:
        [(usual, _)] = Counter(map(len, rows)).most_common(1)
        odd = next(index for index, row in enumerate(rows) if len(row) != usual)
        model = next(index for index, row in enumerate(rows) if len(row) == usual)
        count = Message("one_cell" if len(rows[odd]) == 1 else "n_cells", count=len(rows[odd]))
        problem = Message("ragged", odd=odd, count=count, model=model, usual=usual)
        raise field_error("", problem, odd)


def _made_of(rows: Sequence[Sequence[Any]], types: set[type]) -> bool:
    """To be asked before cells are looked up by value, since a dict takes True for 1."""
    return types.issuperset(map(type, chain.from_iterable(rows)))


def map_cells(
    rows: Sequence[Sequence[Any]], read: Callable[[Any], Value]
) -> tuple[tuple[Value, ...], ...]:
    """`read` of every cell of a rectangle. An error names the first cell that it refuses."""
    cells = list(chain.from_iterable(rows))
    width = len(rows[0])
    if _made_of(rows, {int, str, float, NoneType}):
        with suppress(ValueError):  # reading each distinct value once is far quicker
            table = {cell: read(cell) for cell in set(cells)}
            return tuple(zip(*[map(table.__getitem__, cells)] * width, strict=False))
    values = []
    for index, cell in enumerate(cells):
        try:
            values.append(read(cell))
        except ValueError as error:
            row, col = divmod(index, width)
            raise field_error("", at_cell(row, col, message_of(error)), row) from None
    return tuple(zip(*[iter(values)] * width, strict=False))


#: What the boards of a batch are nearly always made of, read once and for all.
_COMMON_CELLS = {
    value: read_cell(value, None)
    for value in (*range(-1, 100), *map(str, range(-1, 100)), EMPTY, HOLE, RANDOM)
}


def with_walls(given: Any, wall: Any) -> tuple[tuple[Any, ...], ...]:
    """A grid as written, with `#` for each cell that spells `wall`."""
    rows, name = _rows_of(given, "link"), read_cell(wall, EMPTY)
    _check_shape(rows, "link")
    return map_cells(rows, lambda cell: HOLE if read_cell(cell, EMPTY) == name else cell)


def read_grid(given: Any, family: Family = "link", empty: str | None = None) -> Grid:
    """Read one string, a list of row strings, a list of lists or an array as canonical cells."""
    rows = _rows_of(given, family)
    _check_shape(rows, family)
    if empty is None and len(rows[0]) > 1 and _made_of(rows, {int, str}):
        with suppress(KeyError):
            return tuple([itemgetter(*row)(_COMMON_CELLS) for row in rows])
    return map_cells(rows, lambda value: read_cell(value, empty))
