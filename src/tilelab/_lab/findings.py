"""What `check` reports."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from tilelab._level.model import Cell

_CELLS_NAMED = 6


@dataclass(frozen=True)
class Finding:
    """One fault of a level. `cells` is empty if it belongs to no place on the board."""

    kind: str
    message: str
    remedy: str
    cells: tuple[Cell, ...] = ()
    #: Whether it stops the level from being played or won; if not, it is a warning.
    is_error: bool = False

    def to_dict(self) -> dict[str, Any]:
        """The finding as JSON data."""
        cells = list(map(list, self.cells))
        texts = {"kind": self.kind, "message": self.message, "remedy": self.remedy}
        return texts | {"cell": cells[0] if cells else None, "cells": cells}


@dataclass(frozen=True)
class Check:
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
        more = len(cells) - _CELLS_NAMED
        message += f": {', '.join(map(str, cells[:_CELLS_NAMED]))}" + f" and {more} more" * (
            more > 0
        )
    return Finding(kind, message, remedy, cells, is_error)
