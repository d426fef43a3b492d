"""What may be wrong in a level that was read from a picture."""

from collections.abc import Iterable
from itertools import product

from tilelab._level.cells import EMPTY, HOLE, name_order
from tilelab._level.model import Cell, Level, resolved

_MOST_LISTED = 12


def is_scanned(level: Level) -> bool:
    """Whether `scan` made the level, though it may have been saved and edited since."""
    return level.board is not None and {"grid", "image"} <= level.meta.keys()


def flagged(level: Level, key: str = "doubtful") -> list[Cell]:
    """The board's cells that `meta[key]` lists. A level's file may hold anything there."""
    given = level.meta.get(key)
    if not (given and isinstance(given, list)):
        return []
    rows, cols = level.shape
    return [(row, col) for row, col in product(range(rows), range(cols)) if [row, col] in given]


def listed(cells: Iterable[Cell]) -> str:
    names = [f"{row},{col}" for row, col in cells]
    return " ".join(names[:_MOST_LISTED]) + " ..." * (len(names) > _MOST_LISTED)


def cells_by_kind(level: Level) -> dict[str, list[Cell]]:
    """Where each spelling lies, `.` and `#` included."""
    found: dict[str, list[Cell]] = {}
    for row, names in enumerate(level.board or ()):
        for col, name in enumerate(names):
            found.setdefault(name, []).append((row, col))
    return {name: found[name] for name in sorted(found, key=name_order)}


def odd_kinds(level: Level) -> list[str]:
    """The link kinds whose tiles cannot all be paired, with those that are `alike` as one."""
    if not resolved(level).traits.has_kinds:
        return []
    cells, alike = cells_by_kind(level), resolved(level).settings.alike
    suits = {kind: suit for suit in alike for kind in suit}
    return [
        kind
        for kind in cells
        if kind not in (EMPTY, HOLE)
        and sum(len(cells.get(other, ())) for other in suits.get(kind, [kind])) % 2
    ]


def suspects(level: Level) -> list[Cell]:
    """The cells that would explain the odd counts, the likeliest first.

    Those are the doubtful tiles of the odd kinds; any doubtful gap or wall, which may hide a
    partner; and all the tiles of an odd kind that has none in doubt, the rarest kind first.
    """
    cells, doubtful = cells_by_kind(level), set(flagged(level))
    odd = sorted((cells[kind] for kind in odd_kinds(level)), key=len)
    if not odd:
        return []
    places = [*odd, cells.get(HOLE, []), cells.get(EMPTY, [])]
    found = [cell for group in places for cell in group if cell in doubtful]
    return found + [cell for group in odd if doubtful.isdisjoint(group) for cell in group]
