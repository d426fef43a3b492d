"""The moves of a record."""

from collections.abc import Callable
from typing import Any, Literal

from tilelab._level.data import is_plain_moves
from tilelab._level.families import TRAITS, Family
from tilelab._level.field_errors import invalid
from tilelab._level.values import as_integer, as_list, each, unwrapped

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


def _cell(given: Any) -> Any:
    return _two(given, _coordinate)


def read_move(given: Any, family: Family) -> Move:
    """Only the form of a move is checked. Whether it can be played is for a replay to say."""
    forms = TRAITS[family].move_forms
    if "shuffle" in forms and isinstance(given, str) and given == "shuffle":
        return "shuffle"
    move: Move | None = _cell(given) if "cell" in forms else _two(given, _cell)
    if move is None:
        form = "[row, col]" if "cell" in forms else "[[row, col], [row, col]]"
        raise invalid("move_form", family=family, form=form, given=given)
    return move


def read_moves(given: Any, family: Family) -> tuple[Move, ...]:
    moves = as_list(given)
    if "cell" not in TRAITS[family].move_forms and is_plain_moves(moves):
        return tuple([((a, b), (c, d)) for (a, b), (c, d) in moves])
    return each(moves, lambda move: read_move(move, family), "nth_move")
