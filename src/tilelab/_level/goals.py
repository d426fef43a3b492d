"""What a swap level asks for, and how its ingredients enter."""
# ruff: noqa: RUF009 (`key` makes a dataclass field)

from dataclasses import dataclass
from typing import Any, Literal

from tilelab._level.cells import as_name
from tilelab._level.field_errors import short_repr
from tilelab._level.frozen import frozen_dict
from tilelab._level.pieces import PIECES, Piece
from tilelab._level.sections import Key, key, read_section, simple, whole, with_keys
from tilelab._level.specials import SPECIALS
from tilelab._level.values import MAX_COUNT, as_table, as_whole

Amount = int | Literal["all"] | None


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


def _piece_goal(piece: Piece) -> Key:
    if piece.exits:
        return Key(f"{piece.goal.capitalize()} to bring to an exit.", whole(1))
    unit = "Layers" if piece.max_layers > 1 else "Pieces"
    return Key(f'{unit} of {piece.goal} to remove, or "all".', whole(1, word="all"))


@dataclass(frozen=True)
@with_keys({row.goal: Key(f"{row.goal.capitalize()} to fire.", whole(1)) for row in SPECIALS})
@with_keys({row.goal: _piece_goal(row) for row in PIECES})
class Goals:
    score: int | None = key("Points to reach.", whole(1, 2**53), None)
    colors: dict[str, int] | None = key(
        "How many tiles to clear, for each colour named.",
        simple(_color_counts, type="object", additionalProperties=whole(1).schema),
        None,
    )
    # The tables give every goal below. These are named for type checkers, and to fix their order.
    jelly: Amount = None
    crates: Amount = None
    locks: Amount = None
    chocolate: Amount = None
    ingredients: int | None = None
    lasers: int | None = None
    bombs: int | None = None
    rainbows: int | None = None


@dataclass(frozen=True)
class Ingredients:
    total: int = key("How many enter in all, counting those written on the board.", whole(1))
    max_on_board: int = key("None enters while this many are on the board.", whole(1), 1)
    min_gap: int = key("Moves that must pass before the next one enters.", whole(0), 0)


def read_goals(given: Any, spec: Any = None) -> Goals | None:
    goals = read_section(given, Goals, spec)
    return None if goals == Goals() else goals
