"""What `check` reports, and what the checks of all families share."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

from tilelab._displayed import Displayed
from tilelab._level import Level
from tilelab._level.cells import EMPTY, HOLE
from tilelab._level.model import Cell, resolved
from tilelab._messages import Message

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
class Check(Displayed):
    """A level's faults. With an error it cannot be played or won; a warning may be meant."""

    errors: list[Finding]
    warnings: list[Finding]
    #: Where the level's adapter says that it differs from the game.
    approximations: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data."""
        found = {"errors": self.errors, "warnings": self.warnings}
        data = {key: [finding.to_dict() for finding in each] for key, each in found.items()}
        return data | {"approximations": self.approximations} if self.approximations else data


def finding(
    kind: str, code: str = "", cells: Iterable[Cell] = (), remedy: str = "", **params: Any
) -> Finding:
    """A warning. The message's code defaults to `kind`, and the remedy's to that and `_remedy`."""
    code = code or kind
    found = Finding(kind, Message(code, **params), Message(remedy or f"{code}_remedy", **params))
    if not (cells := tuple(sorted(cells))):
        return found
    named, more = ", ".join(map(str, cells[:_CELLS_NAMED])), len(cells) - _CELLS_NAMED
    code = "finding_more_cells" if more > 0 else "finding_cells"
    message = Message(code, problem=found.message, cells=named, more=more)
    return replace(found, message=message, cells=cells)


def fatal(found: Finding, when: bool = True) -> Finding:
    """The finding as an error."""
    return replace(found, _is_error=when)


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
