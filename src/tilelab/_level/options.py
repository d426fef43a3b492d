"""Each family's options, and the presets that name a set of them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, get_args

from tilelab._level.cells import as_name
from tilelab._level.families import Family as Family
from tilelab._level.field_errors import field_error, with_prefix
from tilelab._level.sections import read_section, readers_of
from tilelab._level.values import as_choice, as_flag, each, whole

Match = Literal["region", "line"]
Chain = Literal["breadth", "depth"]
Holes = Literal["open", "solid"]
Scoring = Literal["samegame", "popstar", "tatham1", "tatham2"]
Gravity = Literal[
    "none", "down", "up", "left", "right", "rows-in", "rows-out", "cols-in", "cols-out"
]
Flag = Annotated[bool, as_flag]


def _one_of(words: Any) -> Callable[[Any], str]:
    return lambda value: as_choice(value, get_args(words))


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
    match: Annotated[Match, _one_of(Match)]
    min_match: Annotated[int, whole(3, 6)] = 3
    specials: Flag = False
    bomb_blasts: Annotated[int, whole(1, 2)] = 1
    chain: Annotated[Chain, _one_of(Chain)] = "breadth"
    holes: Annotated[Holes, _one_of(Holes)] = "open"
    slide: Flag = True
    shuffle: Flag = True
    max_waves: Annotated[int, whole(1, 10_000)] = 1000
    move_bonus: Annotated[int, whole(0)] = 0

    def __post_init__(self) -> None:
        if self.specials and self.min_match != 3:
            raise field_error("min_match", "must be 3 when specials is on")


@dataclass(frozen=True)
class TapOptions:
    scoring: Annotated[Scoring, _one_of(Scoring)]
    min_group: Annotated[int, whole(1, 1024)] = 2


@dataclass(frozen=True)
class LinkOptions:
    max_turns: Annotated[int | Literal["any"], whole(0, word="any")] = 2
    ring: Flag = True
    gravity: Annotated[Gravity, _one_of(Gravity)] = "none"
    alike: Annotated[tuple[tuple[str, ...], ...], _as_alike] = ()
    shuffles: Annotated[int, whole(0)] = 0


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

OPTION_MODELS: dict[Family, type[Any]] = {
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
        if family != preset.family and (foreign := options.keys() & readers_of(model).keys()):
            problem = f"an option of {family} games, but {rules!r} is a {preset.family} game"
            raise field_error(f"options.{min(foreign)}", problem)
    try:
        return read_section({**preset.options, **options}, OPTION_MODELS[preset.family])
    except ValueError as error:
        raise with_prefix("options", error) from None
