"""The moves of a record."""

from collections.abc import Callable
from typing import Any, Literal

from tilelab._level.options import Family
from tilelab._level.refusals import shown
from tilelab._level.values import as_integer, as_list, each, is_plain_moves, unwrapped

Cell = tuple[int, int]
Move = tuple[Cell, Cell] | Cell | Literal["shuffle"]


def _two(given: Any, read: Callable[[Any], Any]) -> Any:
    """Both items of a pair, or None if it is not a pair or `read` gives None."""
    items = unwrapped(given)
    if not isinstance(items, list | tuple) or len(items) != 2:
        return None
    pair = read(items[0]), read(items[1])
    return None if None in pair else pair


def _coordinate(given: Any) -> int | None:
    number = as_integer(given)
    return None if number is None or number.bit_length() > 256 else number


def read_moves(given: Any, family: Family) -> tuple[Move, ...]:
    """Only the form of a move is checked. Whether it can be played is for a replay to say."""

    def cell(value: Any) -> Any:
        return _two(value, _coordinate)

    def move(value: Any) -> Any:
        if family == "link" and isinstance(value, str) and value == "shuffle":
            return "shuffle"
        if (read := cell(value) if family == "tap" else _two(value, cell)) is None:
            form = "[row, col]" if family == "tap" else "[[row, col], [row, col]]"
            raise ValueError(f"a {family} move is {form}, not {shown(value)}")
        return read

    moves = as_list(given)
    if family != "tap" and is_plain_moves(moves):
        return tuple([((a, b), (c, d)) for (a, b), (c, d) in moves])
    return each(moves, move, "move")
