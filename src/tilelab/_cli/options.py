"""The values of a command line's options, and readers for those that have a syntax."""

import json
import os
import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

from tilelab._errors import TilelabError
from tilelab._text import counted

if TYPE_CHECKING:
    from tilelab._formats.adapters import Adapter

#: A command's arguments and options, by name. Those that say how to read levels are in `reading`.
Arguments = SimpleNamespace


class Reading(NamedTuple):
    """How levels are to be read: the keywords of `tilelab.load`."""

    rules: str | None
    options: dict[str, Any]
    empty: str | None
    wall: str | None
    encoding: str | None
    format: "Adapter | None" = None


def read_settings(given: Sequence[str]) -> dict[str, Any]:
    """The options that --set gives. A value is JSON where it reads as JSON, and else is text."""
    options = {}
    for setting in given:
        name, equals, text = (part.strip() for part in setting.partition("="))
        if not (name and equals):
            raise TilelabError(f"--set takes OPTION=VALUE, as in gravity=down, not {setting!r}")
        try:
            value = json.loads(text.lower() if text.lower() in ("true", "false") else text)
        except (ValueError, RecursionError):
            value = text
        options[name.replace("-", "_")] = value
    return options


def read_size(given: str) -> tuple[int, int]:
    text = unicodedata.normalize("NFKC", given).strip()
    if not (found := re.fullmatch(r"([0-9]{1,9})\s*[xX×*,]\s*([0-9]{1,9})", text)):
        raise TilelabError(f"--size takes rows and columns, as in 8x18, not {given!r}")
    return int(found[1]), int(found[2])


def read_colors(given: str) -> int | list[str]:
    if re.fullmatch(r"\s*-?\d{1,9}\s*", given):
        return int(given)
    names = re.findall(r"[^\s,，]+", given)
    if len(names) < 2:
        raise TilelabError(f"--colors takes a count, or names as in R,G,B,Y, not {given!r}")
    return names


def fresh_seed() -> int:
    """Short enough to type again."""
    return int.from_bytes(os.urandom(8)) % 10**9


def read_rate(option: str, given: str) -> float:
    """A share, written as 0.45 or as 45%."""
    text = unicodedata.normalize("NFKC", given).strip()
    try:
        rate = Decimal(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 <= rate <= 1:
            return float(rate)
    except ArithmeticError:
        pass
    raise TilelabError(f"{option} takes rates from 0 to 1, as in 0.45 or 45%, not {given!r}")


def read_band(given: str) -> tuple[float, float]:
    low, colon, high = given.partition(":")
    if colon and (low or high):
        band = read_rate("--expect", low or "0"), read_rate("--expect", high or "1")
        if band[0] <= band[1]:
            return band
    raise TilelabError(f"--expect takes LOW:HIGH, as in 0.3:0.6, not {given!r}")


def read_curve(given: str, levels: int) -> list[float]:
    """A rate for each level, from one rate, a list with commas, or a curve with colons."""
    from tilelab._lab.arguments import spread  # `--help` must not load NumPy

    rates = [read_rate("--win-rate", part) for part in given.split("," if "," in given else ":")]
    if "," in given and len(rates) != levels:
        raise TilelabError(
            f"--win-rate lists {len(rates)} rates for {counted(levels, 'level')}; "
            "to spread rates over a pack, join them with colons, as in 0.9:0.4"
        )
    if len(rates) > 1 and levels == 1:
        raise TilelabError("a curve of win rates is for a pack, and this is one level")
    return spread(rates, levels)


def read_move_range(given: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*:\s*([0-9]{1,9})\s*", given)
    if not (found and 0 < int(found[1]) <= int(found[2])):
        raise TilelabError(f"--move-range takes LEAST:MOST, as in 15:40, not {given!r}")
    return int(found[1]), int(found[2])
