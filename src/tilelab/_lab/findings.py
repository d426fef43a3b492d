"""What `check` reports, and what the checks of all families share."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

from tilelab._level import Level
from tilelab._level.cells import EMPTY, HOLE
from tilelab._level.model import Cell, resolved

#: How far a check searches: positions and not seconds, so that its findings repeat.
SEARCH_NODES = 200_000
_CELLS_NAMED = 6


@dataclass(frozen=True)
class Finding:
    """One fault of a level. `cells` is empty if it belongs to no place on the board."""

    kind: str
    message: str
    remedy: str
    cells: tuple[Cell, ...] = ()
    #: Whether it stops the level from being played or won; if not, it is a warning.
    _is_error: bool = field(default=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The finding as JSON data."""
        cells = list(map(list, self.cells))
        texts = {"kind": self.kind, "message": self.message, "remedy": self.remedy}
        return texts | {"cell": cells[0] if cells else None, "cells": cells}


@dataclass(frozen=True)
class Check:
    """A level's faults. With an error it cannot be played or won; a warning may be meant."""

    errors: list[Finding]
    warnings: list[Finding]

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data."""
        return {key: [finding.to_dict() for finding in found] for key, found in vars(self).items()}


def finding(
    kind: str, message: str, remedy: str, cells: Iterable[Cell] = (), *, is_error: bool = False
) -> Finding:
    """A finding whose message ends by naming its first cells."""
    cells = tuple(sorted(cells))
    if cells:
        message += f": {', '.join(map(str, cells[:_CELLS_NAMED]))}"
    if len(cells) > _CELLS_NAMED:
        message += f" and {len(cells) - _CELLS_NAMED} more"
    return Finding(kind, message, remedy, cells, is_error)


def drawn_colors(level: Level) -> set[str]:
    """The colours that chance can bring."""
    names = resolved(level).drawn_colors
    return set(compress(names, level.weights) if level.weights else names)


def places_of(board: Sequence[Sequence[str]]) -> dict[str, list[Cell]]:
    """The cells of each kind of tile."""
    places = defaultdict(list)
    for row, line in enumerate(board):
        for col, name in enumerate(line):
            if name not in (EMPTY, HOLE):
                places[name].append((row, col))
    return dict(places)
