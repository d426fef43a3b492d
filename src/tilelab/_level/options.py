"""The sections of a level: each family's options and their presets, goals, and ingredients."""
# ruff: noqa: RUF009 (`key` makes a dataclass field)

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple

from tilelab._level.cells import as_name
from tilelab._level.data import frozen_dict
from tilelab._level.families import Family as Family
from tilelab._level.field_errors import at, family_name, field_error, invalid, short_repr
from tilelab._level.pieces import PIECES, Piece
from tilelab._level.sections import (
    FLAG,
    NAME,
    Key,
    array,
    key,
    one_of,
    read_section,
    simple,
    whole,
    with_keys,
)
from tilelab._level.specials import SPECIALS
from tilelab._level.values import MAX_COUNT, as_table, as_whole, each
from tilelab._messages import Message, message_of

Match = Literal["region", "line"]
Chain = Literal["breadth", "depth"]
Holes = Literal["open", "solid"]
Scoring = Literal["samegame", "popstar", "tatham1", "tatham2"]
Gravity = Literal[
    "none", "down", "up", "left", "right", "rows-in", "rows-out", "cols-in", "cols-out"
]


def _as_alike(given: Any) -> tuple[tuple[str, ...], ...]:
    if isinstance(given, str) and given == "none":
        return ()
    alike = each(given, lambda kinds: each(kinds, as_name), "nth_list")
    seen: set[str] = set()
    for kinds in alike:
        if repeated := seen.intersection(kinds):
            raise invalid("alike_twice", name=min(repeated))
        seen.update(kinds)
    return alike


@dataclass(frozen=True)
class SwapOptions:
    match: Match = key("Whether a group is a straight line or any connected region.", one_of(Match))
    min_match: int = key("The smallest group. It must be 3 with specials.", whole(3, 6), 3)
    specials: bool = key("Whether groups make lasers, bombs and rainbows.", FLAG, False)
    bomb_blasts: int = key(
        "With 2, a bomb leaves a fuse, which goes off in the next wave.", whole(1, 2), 1
    )
    chain: Chain = key(
        "The order of a chain reaction. It can change the score.", one_of(Chain), "breadth"
    )
    holes: Holes = key("Tiles fall past open holes, and stop on solid ones.", one_of(Holes), "open")
    slide: bool = key(
        "Whether occupants slide diagonally into cells that nothing falls into.", FLAG, True
    )
    shuffle: bool = key("Whether a board with no move is shuffled.", FLAG, True)
    max_waves: int = key("The most waves in a turn.", whole(1, 10_000), 1000)
    move_bonus: int = key("Points for each move left over at a win.", whole(0), 0)

    def __post_init__(self) -> None:
        if self.specials and self.min_match != 3:
            raise field_error("min_match", Message("specials_need_three"))


@dataclass(frozen=True)
class TapOptions:
    scoring: Scoring = key("How groups and the end are scored.", one_of(Scoring))
    min_group: int = key("The smallest group that can be removed.", whole(1, 1024), 2)


@dataclass(frozen=True)
class LinkOptions:
    max_turns: int | Literal["any"] = key(
        'How often a path may turn, or "any".', whole(0, word="any"), 2
    )
    ring: bool = key("Whether paths may run around the outside of the board.", FLAG, True)
    gravity: Gravity = key(
        "How tiles close up after a move. With -in and -out, each half of a row or column moves "
        "toward its middle or away from it.",
        one_of(Gravity),
        "none",
    )
    alike: tuple[tuple[str, ...], ...] = key(
        "Lists of kinds that match one another, such as mahjong's flowers. "
        "No kind is in two lists.",
        simple(_as_alike, anyOf=[array(array(NAME.schema)), {"const": "none"}]),
        (),
    )
    shuffles: int = key("How many shuffles the player has.", whole(0), 0)


class Preset(NamedTuple):
    family: Family
    options: dict[str, Any]
    #: How many colours random cells draw from. Link has one kind for every four tiles.
    colors: int | None


PRESETS = {
    "region": Preset("swap", {"match": "region"}, 5),
    "region-specials": Preset("swap", {"match": "region", "specials": True}, 7),
    "line": Preset("swap", {"match": "line"}, 5),
    "classic": Preset("swap", {"match": "line", "specials": True, "bomb_blasts": 2}, 6),
    "samegame": Preset("tap", {"scoring": "samegame"}, 5),
    "popstar": Preset("tap", {"scoring": "popstar"}, 5),
    "link": Preset("link", {}, None),
}

OPTION_MODELS: dict[Family, Any] = {"swap": SwapOptions, "tap": TapOptions, "link": LinkOptions}


@cache
def _preset_settings(rules: str) -> Any:
    return read_section(PRESETS[rules].options, OPTION_MODELS[PRESETS[rules].family])


def settings_of(rules: str, options: dict[str, Any]) -> Any:
    """A preset's options with a level's overrides."""
    if not options:
        return _preset_settings(rules)
    preset = PRESETS[rules]
    for family, model in OPTION_MODELS.items():
        if family != preset.family and (foreign := options.keys() & model.__annotations__.keys()):
            theirs, own = family_name(family), family_name(preset.family)
            problem = Message("foreign_option", family=theirs, rules=rules, own=own)
            raise field_error(min(foreign), problem)
    return read_section({**preset.options, **options}, OPTION_MODELS[preset.family])


Amount = int | Literal["all"] | None


def _color_counts(given: Any) -> dict[str, int] | None:
    counts = {}
    for color, count in as_table(given).items():
        name = as_name(color)
        if name in counts:
            raise invalid("color_twice", given=name)
        try:
            counts[name] = as_whole(count, 1, MAX_COUNT)
        except ValueError as error:
            place = Message("goal_color", given=short_repr(name))
            raise ValueError(at(place, message_of(error))) from None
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
