"""The sections `goals` and `ingredients`."""
# ruff: noqa: RUF009 (`key` makes a dataclass field)

from dataclasses import dataclass
from typing import Any, Literal

from tilelab._level.cells import as_name
from tilelab._level.data import frozen_dict
from tilelab._level.field_errors import at, invalid, short_repr
from tilelab._level.pieces import PIECES, Piece
from tilelab._level.sections import Key, ValueType, key, read_section, whole, with_keys
from tilelab._level.specials import SPECIALS_OF
from tilelab._level.values import as_table
from tilelab._messages import Message, message_of

Amount = int | Literal["all"] | None
VERSION_2_GOALS = frozenset(("propellers", "carpet", "pieces"))


def _amounts(noun: str, amount: ValueType) -> ValueType:
    """A table from the names of colours, or of pieces, to amounts."""

    def read(given: Any, spec: Any) -> dict[str, Any] | None:
        counts = {}
        for written, count in as_table(given).items():
            if (name := as_name(written)) in counts:
                raise invalid(f"{noun}_twice", given=name)
            try:
                counts[name] = amount.read(count, spec)
            except ValueError as error:
                place = Message(f"goal_{noun}", given=short_repr(name))
                raise ValueError(at(place, message_of(error))) from None
        return frozen_dict(counts) or None

    return ValueType(read, {"type": "object", "additionalProperties": amount.schema})


def _piece_goal(piece: Piece) -> Key:
    if piece.exits:
        return Key(f"{piece.goal.capitalize()} to bring to an exit.", whole(1))
    unit = "Layers" if piece.max_layers > 1 else "Pieces"
    return Key(f'{unit} of {piece.goal} to remove, or "all".', whole(1, word="all"))


@dataclass(frozen=True)
@with_keys({row.goal: Key(f"{row.goal.capitalize()} to fire.", whole(1)) for row in SPECIALS_OF[2]})
@with_keys({row.goal: _piece_goal(row) for row in PIECES})
class Goals:
    score: int | None = key("Points to reach.", whole(1, 2**53), None)
    colors: dict[str, int] | None = key(
        "How many tiles to clear, for each colour named.",
        _amounts("color", whole(1)),
        None,
    )
    # The tables give the goals that have no `key`. They are named for type checkers, and for order.
    jelly: Amount = None
    crates: Amount = None
    locks: Amount = None
    chocolate: Amount = None
    ingredients: int | None = None
    lasers: int | None = None
    bombs: int | None = None
    rainbows: int | None = None
    propellers: int | None = None
    carpet: Amount = key('Cells that must have carpet, or "all".', whole(1, word="all"), None)
    pieces: dict[str, int | Literal["all"]] | None = key(
        'How many to remove or collect, or "all", for each declared piece named.',
        _amounts("piece", whole(1, word="all")),
        None,
    )


@dataclass(frozen=True)
class Ingredients:
    total: int = key("How many enter in all, counting those written on the board.", whole(1))
    max_on_board: int = key("None enters while this many are on the board.", whole(1), 1)
    min_gap: int = key("Moves that must pass before the next one enters.", whole(0), 0)


def read_goals(given: Any, spec: Any = None) -> Goals | None:
    goals = read_section(given, Goals, spec)
    return None if goals == Goals() else goals
