"""Warnings about boards that are valid, but probably not what their author meant."""

from collections import Counter
from itertools import chain, pairwise
from typing import Any

from tilelab._level import Level
from tilelab._level.cells import EMPTY, HOLE, RANDOM
from tilelab._level.grid import read_grid


def stray_name_warning(level: Level) -> str | None:
    """Whether a board of numbers has a few other names, such as the letter O for a zero."""
    names = set(chain(*level._cells)) if level.family == "link" else set(level._palette)
    strays = {name for name in names if not name.isdigit()} - {EMPTY, HOLE, RANDOM}
    if not strays or 4 * len(strays) > len(names):
        return None
    for row, cells in enumerate(level._cells):
        for col, name in enumerate(cells):
            if name in strays:
                return f"cell ({row}, {col}): {name!r}, among numbers, was read as a kind of tile"
    return None


def zeros_warning(level: Level, written: Any) -> str | None:
    """Whether kinds seem numbered from 0. `written` is the board as the user gave it."""
    if level.empty is not None or EMPTY not in chain(*level.board or ()):
        return None
    board = read_grid(written, level.family, EMPTY)
    counts = Counter(chain(*board))
    del counts[HOLE]
    zeros = counts.pop("0", 0)
    if not zeros or len(counts) < 2 or set(counts) != {str(n + 1) for n in range(len(counts))}:
        return None
    fewest, most = min(counts.values()), max(counts.values())
    if level.family == "link":
        played = zeros == sum(most - count for count in counts.values())
        like_a_kind = zeros % 2 == 0 and fewest <= zeros <= most and not played
    else:
        under_a_tile = any(
            below == "0" and above not in ("0", HOLE)
            for upper, lower in pairwise(board)
            for above, below in zip(upper, lower, strict=True)
        )
        like_a_kind = under_a_tile and fewest / 2 <= zeros <= most * 2
    if not like_a_kind:
        return None
    return (
        f"the {zeros} zeros were read as empty cells, but look like one more kind of tile; "
        'if they are tiles, give `--empty .` (in Python or a level file, empty = ".")'
    )
