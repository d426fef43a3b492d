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


def is_tap(move: Any) -> bool:
    """Whether a move of a level that takes both forms is meant as one cell, rather than two."""
    items = unwrapped(move)
    return isinstance(items, list | tuple) and not any(
        isinstance(unwrapped(item), list | tuple) for item in items
    )


def as_pair(given: Any) -> tuple[Cell, Cell] | None:
    pair: tuple[Cell, Cell] | None = _two(given, _cell)
    return pair


def read_move(given: Any, family: Family, version: int = 1) -> Move:
    """Only the form of a move is checked. Whether it can be played is for a replay to say."""
    forms = TRAITS[family].move_forms
    if "shuffle" in forms and isinstance(given, str) and given == "shuffle":
        return "shuffle"
    either = version > 1 and "neighbors" in forms
    move: Move | None = _cell(given) if "cell" in forms else as_pair(given)
    if move is None and either:
        move = _cell(given)
    if move is None:
        form = "[row, col]" if "cell" in forms else "[[row, col], [row, col]]"
        raise invalid(
            "either_move_form" if either else "move_form", family=family, form=form, given=given
        )
    return move


def read_moves(given: Any, family: Family, version: int = 1) -> tuple[Move, ...]:
    moves = as_list(given)
    if "cell" not in TRAITS[family].move_forms and is_plain_moves(moves):
        return tuple([((a, b), (c, d)) for (a, b), (c, d) in moves])
    return each(moves, lambda move: read_move(move, family, version), "nth_move")
