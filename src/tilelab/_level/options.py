"""Each family's options, and the presets that name a set of them."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from tilelab._level.cells import Name

Family = Literal["swap", "tap", "link"]
Gravity = Literal[
    "none", "down", "up", "left", "right", "rows-in", "rows-out", "cols-in", "cols-out"
]

MAX_COUNT = 1_000_000_000  # counts are 32-bit in the kernels


class Section(BaseModel):
    """An unchangeable part of a level, which refuses unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class SwapOptions(Section):
    match: Literal["region", "line"]
    min_match: Annotated[int, Field(ge=3, le=6)] = 3
    specials: bool = False
    bomb_blasts: Literal[1, 2] = 1
    chain: Literal["breadth", "depth"] = "breadth"
    holes: Literal["open", "solid"] = "open"
    slide: bool = True
    shuffle: bool = True
    max_waves: Annotated[int, Field(ge=1, le=10_000)] = 1000
    move_bonus: Annotated[int, Field(ge=0, le=MAX_COUNT)] = 0

    @model_validator(mode="after")
    def _specials_need_three(self) -> "SwapOptions":
        if self.specials and self.min_match != 3:
            raise ValueError("min_match must be 3 when specials is on")
        return self


class TapOptions(Section):
    scoring: Literal["samegame", "popstar", "tatham1", "tatham2"]
    min_group: Annotated[int, Field(ge=1, le=1024)] = 2


class LinkOptions(Section):
    max_turns: Annotated[int, Field(ge=0, le=MAX_COUNT)] | Literal["any"] = 2
    ring: bool = True
    gravity: Gravity = "none"
    alike: tuple[tuple[Name, ...], ...] = ()
    shuffles: Annotated[int, Field(ge=0, le=MAX_COUNT)] = 0

    @field_validator("alike")
    @classmethod
    def _disjoint(cls, alike: tuple[tuple[str, ...], ...]) -> tuple[tuple[str, ...], ...]:
        seen: set[str] = set()
        for kinds in alike:
            if repeated := seen.intersection(kinds):
                raise ValueError(f"kind {min(repeated)!r} is in two lists")
            seen.update(kinds)
        return alike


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

OPTION_MODELS: dict[Family, type[Section]] = {
    "swap": SwapOptions,
    "tap": TapOptions,
    "link": LinkOptions,
}
