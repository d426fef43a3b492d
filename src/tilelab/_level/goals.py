"""What a swap level asks for, and how its ingredients enter."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from tilelab._level.cells import as_name
from tilelab._level.field_errors import short_repr
from tilelab._level.frozen import frozen_dict
from tilelab._level.sections import read_section
from tilelab._level.values import MAX_COUNT, as_table, as_whole, whole

Count = Annotated[int | None, whole(1)]
Amount = Annotated[int | Literal["all"] | None, whole(1, word="all")]


def _color_counts(given: Any) -> dict[str, int] | None:
    counts = {}
    for color, count in as_table(given).items():
        name = as_name(color)
        if name in counts:
            raise ValueError(f"colour {short_repr(name)} is given twice")
        try:
            counts[name] = as_whole(count, 1, MAX_COUNT)
        except ValueError as error:
            raise ValueError(f"colour {short_repr(name)}: {error}") from None
    return frozen_dict(counts) or None


@dataclass(frozen=True)
class Goals:
    score: Annotated[int | None, whole(1, 2**53)] = None
    colors: Annotated[dict[str, int] | None, _color_counts] = None
    jelly: Amount = None
    crates: Amount = None
    locks: Amount = None
    chocolate: Amount = None
    ingredients: Count = None
    lasers: Count = None
    bombs: Count = None
    rainbows: Count = None


@dataclass(frozen=True)
class Ingredients:
    total: Annotated[int, whole(1)]
    max_on_board: Annotated[int, whole(1)] = 1
    min_gap: Annotated[int, whole(0)] = 0


def read_goals(given: Any) -> Goals | None:
    goals = read_section(given, Goals)
    return None if goals == Goals() else goals
