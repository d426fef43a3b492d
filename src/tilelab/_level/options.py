"""Each family's options, and their presets."""
# ruff: noqa: RUF009 (`key` makes a dataclass field)

from dataclasses import dataclass
from functools import cache
from itertools import dropwhile
from typing import Any, Literal, NamedTuple

from tilelab._level.cells import as_name
from tilelab._level.families import Family as Family
from tilelab._level.field_errors import family_name, field_error, invalid
from tilelab._level.sections import (
    FLAG,
    NAME,
    ValueType,
    array,
    key,
    one_of,
    read_section,
    simple,
    whole,
)
from tilelab._level.specials import THRESHOLDS
from tilelab._level.values import as_whole, each
from tilelab._messages import Message

Match = Literal["region", "line"]
Chain = Literal["breadth", "depth"]
Holes = Literal["open", "solid"]
MoveKind = Literal["swap", "tap"]
Start = Literal["refuse", "cascade"]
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


def _read_min_match(given: Any, options: dict[str, Any]) -> int:
    is_tap = isinstance(move := options.get("move"), str) and move == "tap"
    return as_whole(given, 2 if is_tap else 3, 6)


def _least_group(special: str) -> Any:
    about = f"Under the region rule, the least group that makes a {special}; 0 for never."
    return key(about, whole(0, 1024), THRESHOLDS["region"][f"{special}s"])


_POINTS = whole(0, 1_000_000)


@dataclass(frozen=True)
class SwapOptions:
    match: Match = key("Whether a group is a straight line or any connected region.", one_of(Match))
    min_match: int = key(
        'The smallest group: 3 to 6, and 3 with specials. With move = "tap", any from 2 to 6.',
        ValueType(_read_min_match, whole(2, 6).schema),
        3,
    )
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
    # Version 2, from here on.
    move: MoveKind = key("Whether the player swaps tiles or taps groups.", one_of(MoveKind), "swap")
    square: bool = key("Whether a 2x2 of one colour is a match. Line rule only.", FLAG, False)
    boosters: bool = key("Whether specials have no colour, and fire when touched.", FLAG, False)
    bomb_radius: int = key("How far a bomb reaches.", whole(1, 8), 1)
    combo_radius: int = key("How far two bombs reach together.", whole(1, 8), 2)
    laser_at: int = _least_group("laser")
    bomb_at: int = _least_group("bomb")
    rainbow_at: int = _least_group("rainbow")
    start: Start = key("What happens to a board that starts with a match.", one_of(Start), "refuse")
    tile_points: int = key("Points for a cleared tile, before the bonuses.", _POINTS, 10)
    wave_bonus: int = key("What each later wave adds to a tile's multiplier.", _POINTS, 1)
    depth_bonus: int = key(
        "What each step of a chain reaction adds to a tile's second multiplier.", _POINTS, 1
    )
    layer_points: int = key("Points for each layer of a piece that goes.", _POINTS, 0)
    special_points: int = key("Points for each special that a group makes.", _POINTS, 0)

    def __post_init__(self) -> None:
        taps = self.move == "tap"
        is_plain_bomb = (self.bomb_radius, self.combo_radius, self.boosters) == (1, 2, False)
        for name, code, is_wrong in (
            (
                "min_match",
                "specials_need_three",
                self.specials and self.min_match != 3 and not taps,
            ),
            ("square", "square_needs_line", self.square and self.match != "line"),
            ("move", "tap_needs_region", taps and not (self.match == "region" and self.boosters)),
            ("bomb_blasts", "fuses_need_defaults", self.bomb_blasts == 2 and not is_plain_bomb),
        ):
            if is_wrong:
                raise field_error(name, Message(code))


VERSION_2_OPTIONS = frozenset(dropwhile("move".__ne__, SwapOptions.__annotations__))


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
    version: int = 1


_BOOSTERS = {"specials": True, "boosters": True}
_MODERN = {"match": "line", "square": True, "bomb_radius": 2, "combo_radius": 4}
_COLLAPSE = {"match": "region", "move": "tap", "min_match": 2, "slide": False, "combo_radius": 3}
_COLLAPSE |= {"laser_at": 5, "bomb_at": 7, "rainbow_at": 9}

PRESETS = {
    "region": Preset("swap", {"match": "region"}, 5),
    "region-specials": Preset("swap", {"match": "region", "specials": True}, 7),
    "line": Preset("swap", {"match": "line"}, 5),
    "classic": Preset("swap", {"match": "line", "specials": True, "bomb_blasts": 2}, 6),
    "modern": Preset("swap", _BOOSTERS | _MODERN, 5, version=2),
    "collapse": Preset("swap", _BOOSTERS | _COLLAPSE, 4, version=2),
    "samegame": Preset("tap", {"scoring": "samegame"}, 5),
    "popstar": Preset("tap", {"scoring": "popstar"}, 5),
    "link": Preset("link", {}, None),
}

OPTION_MODELS: dict[Family, Any] = {"swap": SwapOptions, "tap": TapOptions, "link": LinkOptions}


def _settings(preset: Preset, options: dict[str, Any]) -> Any:
    table = preset.options | options
    return read_section(table, OPTION_MODELS[preset.family], table)


@cache
def _preset_settings(rules: str) -> Any:
    return _settings(PRESETS[rules], {})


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
    return _settings(preset, options)
