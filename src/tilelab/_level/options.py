"""Each family's options, and the presets that name a set of them."""
# ruff: noqa: RUF009 (`key` makes a dataclass field)

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple

from tilelab._level.cells import as_name
from tilelab._level.families import Family as Family
from tilelab._level.field_errors import field_error
from tilelab._level.sections import (
    FLAG,
    NAME,
    array,
    key,
    keys_of,
    one_of,
    read_section,
    simple,
    whole,
)
from tilelab._level.values import each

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
    alike = each(given, lambda kinds: each(kinds, as_name), "list")
    seen: set[str] = set()
    for kinds in alike:
        if repeated := seen.intersection(kinds):
            raise ValueError(f"kind {min(repeated)!r} is in two lists")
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
            raise field_error("min_match", "must be 3 when specials is on")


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

OPTION_MODELS: dict[Family, Any] = {
    "swap": SwapOptions,
    "tap": TapOptions,
    "link": LinkOptions,
}


@cache
def _preset_settings(rules: str) -> Any:
    return read_section(PRESETS[rules].options, OPTION_MODELS[PRESETS[rules].family])


def settings_of(rules: str, options: dict[str, Any]) -> Any:
    """A preset's options with a level's overrides."""
    if not options:
        return _preset_settings(rules)
    preset = PRESETS[rules]
    for family, model in OPTION_MODELS.items():
        if family != preset.family and (foreign := options.keys() & keys_of(model).keys()):
            problem = f"an option of {family} games, but {rules!r} is a {preset.family} game"
            raise field_error(min(foreign), problem)
    return read_section({**preset.options, **options}, OPTION_MODELS[preset.family])
