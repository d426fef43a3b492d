"""Reading each key of a level by itself."""

import re
from itertools import chain
from typing import Any

from tilelab._level.cells import EMPTY, HOLE, RANDOM, as_name, plain_text, read_cell, read_swap_cell
from tilelab._level.field_errors import field_error, short_repr
from tilelab._level.grid import Grid, check_size, map_cells, read_grid
from tilelab._level.options import Family
from tilelab._level.values import (
    as_integer,
    as_list,
    as_whole,
    each,
)

MAX_COLORS = 9
MAX_KINDS = 1_000_000
MAX_LAYERS = 9
#: The grids that lie over a swap board, each with its largest number.
LAYER_KEYS = {"jelly": MAX_LAYERS, "locks": MAX_LAYERS, "spawners": 1, "exits": 1}

Layers = tuple[tuple[int, ...], ...]


def read_empty(given: Any) -> str | None:
    name = as_name(given)
    if name in (RANDOM, HOLE):
        raise ValueError(f"{name!r} has its own meaning, and cannot be the empty cell")
    return None if name == "0" else name or EMPTY


def read_size(given: Any, family: Family) -> tuple[int, int]:
    expected = "[rows, columns], such as [8, 18]"
    sides = re.split("[xX×]", plain_text(given)) if isinstance(given, str) else given
    numbers = [as_integer(side) or 0 for side in as_list(sides, expected)]
    if len(numbers) != 2 or not all(0 < number < 2**64 for number in numbers):
        raise ValueError(f"expected {expected}, not {short_repr(given)}")
    check_size(numbers[0], numbers[1], family)
    return numbers[0], numbers[1]


def is_color(name: str, family: Family, empty: str | None) -> bool:
    """Whether a board would read `name` as a plain tile."""
    if read_cell(name, empty) in (EMPTY, HOLE, RANDOM):
        return False
    return family != "swap" or read_swap_cell(name).occupant == "plain"


def read_colors(given: Any, family: Family, empty: str | None) -> int | tuple[str, ...]:
    most, noun = (MAX_KINDS, "kinds") if family == "link" else (MAX_COLORS, "colours")
    count = as_integer(given)
    listed = () if count is not None else as_list(given, "a count or a list of names")
    if not 1 <= (count or len(listed)) <= most:
        found = short_repr(count or len(listed))
        raise ValueError(f"a {family} level has 1 to {most:,} {noun}, not {found}")
    if count is not None:
        if 1 <= (as_integer(empty) or 0) <= count:
            raise ValueError(f"1 to {count} takes in {empty}, which is the empty cell")
        return count
    names = each(listed, as_name)
    seen = set()
    for name in names:
        if not is_color(name, family, empty):
            advice = '; to number from 0, set empty = "."' if name == "0" else ""
            raise ValueError(f"{name!r} does not spell a plain tile on a board{advice}")
        if name in seen:
            raise ValueError(f"{name!r} is listed twice")
        seen.add(name)
    return names


def _swap_cell(name: str, empty: str | None) -> str:
    color = read_swap_cell(name).color
    if color is not None and not is_color(color, "swap", empty):
        raise ValueError(f"{name!r}: {color!r} is not a colour")
    return name


def _advice_on_holes(given: Any) -> str:
    """Both `#` and -1 spell a hole, but many games write an empty cell as -1."""
    if HOLE in chain(*read_grid(given, "tap", "-1")):
        return ""
    return "; if -1 is an empty cell, give --empty -1, or in a level file empty = -1"


def read_board(given: Any, family: Family, empty: str | None) -> Grid:
    def tap_cell(name: str) -> str:
        if name == HOLE:
            raise ValueError("a tap board cannot have holes" + _advice_on_holes(given))
        return name

    board = read_grid(given, family, empty)
    if family == "link":
        return board
    return map_cells(board, tap_cell if family == "tap" else lambda name: _swap_cell(name, empty))


def read_refill(given: Any, empty: str | None) -> tuple[str, ...]:
    def spawned(value: Any) -> str:
        name = _swap_cell(read_cell(value, empty), empty)
        if read_swap_cell(name).occupant in ("empty", "random", "hole", "crate", "chocolate"):
            raise ValueError(f"{short_repr(value)} cannot spawn; only tiles, specials and $ can")
        return name

    values = given.replace(",", " ").split() if isinstance(given, str) else as_list(given)
    return each(values, spawned)


def read_layers(given: Any, board: Grid, key: str) -> Layers:
    """A grid of counts over a swap board. `.` is 0, and so is `#` where the board has a hole."""
    grid = read_grid(given, "swap")
    if (len(grid), len(grid[0])) != (len(board), len(board[0])):
        raise ValueError(
            f"the grid is {len(grid)}x{len(grid[0])}, but the board is {len(board)}x{len(board[0])}"
        )
    most = LAYER_KEYS[key]
    counts = map_cells(grid, lambda n: 0 if n in (EMPTY, HOLE) else as_whole(n, 0, most))
    for row, line in enumerate(counts):
        for col, count in enumerate(line):
            below, problem = board[row][col], ""
            if grid[row][col] == HOLE and below != HOLE:
                problem = "'#' marks a hole, but the board has none here; write a number"
            elif count and below == HOLE:
                problem = "the board has a hole here"
            elif count and key == "locks" and not _can_be_locked(below):
                problem = f"only a tile or a random cell can be locked, not {below!r}"
            if problem:
                raise field_error("", f"cell ({row}, {col}): {problem}", row)
    return counts


def _can_be_locked(name: str) -> bool:
    return read_swap_cell(name).occupant not in ("empty", "crate", "chocolate", "ingredient")
