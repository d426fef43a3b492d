"""Arguments and options that several commands share, and readers for their values."""

import json
import os
import re
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._search.bot_names import BOTS

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

MAX_JOBS = 256
BOT_NAMES = " or ".join(", ".join(BOTS).rsplit(", ", 1))
ABOUT_FILES = (
    "A FILE is a level, a bare grid with --rules, a folder of them, the name of a bundled level, "
    "or - for standard input."
)


class _Whole(click.IntRange):
    name = "whole number"


def count(flag: str, help: str, **more: Any) -> Decorator:
    """An option that takes a number from 1."""
    return click.option(flag, type=_Whole(1), help=help, **{"metavar": "N", **more})


def path(flag: str, help: str) -> Decorator:
    """An option that names a file to write."""
    return click.option(flag, type=Path, metavar="PATH", help=help)


files = click.argument("files", nargs=-1, required=True, metavar="FILE...")
optional_file = click.argument("file", required=False)
rules = click.option(
    "--rules",
    metavar="NAME",
    help="classic, line, region, region-specials, link, samegame or popstar.",
)
settings = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="OPTION=VALUE",
    help="Override a rule, as in gravity=down. Repeatable.",
)
_empty = click.option("--empty", metavar="TOKEN", help="The only empty cell, where 0 is a kind.")
_wall = click.option("--wall", metavar="TOKEN", help="How a wall or hole is spelled, beside #.")
_encoding = click.option(
    "--encoding", metavar="NAME", help="The files' encoding, as in gbk or cp1252."
)
_seed = click.option(
    "--seed", type=_Whole(0, 2**63 - 1), metavar="N", help="The seed of all chance."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
jobs = click.option("--jobs", type=_Whole(1, MAX_JOBS), metavar="J", help="Threads to use.")
scheduler = click.option(
    "--scheduler", metavar="URL", help="Play on a Dask cluster, as in tcp://127.0.0.1:8786."
)
resume = click.option("--resume", is_flag=True, help="Start after a record's moves.")
size = click.option("--size", metavar="RxC", help="Rows and columns, as in 8x18.")
colors = click.option(
    "--colors", metavar="K", help="How many colours or kinds, or their names: R,G,B,Y."
)


class Reading(NamedTuple):
    """How levels are to be read: the keywords of `tilelab.load`."""

    rules: str | None
    options: dict[str, Any]
    empty: str | None = None
    wall: str | None = None
    encoding: str | None = None


def for_levels(command: Callable[..., Any]) -> Callable[..., Any]:
    """The options of every command that reads levels. It receives `reading` and `seed`.

    While it runs, the status line shows each compilation.
    """

    @wraps(command)
    def gathered(settings: Sequence[str], **given: Any) -> Any:
        from tilelab._core.jit import announcing  # loads Numba

        given["options"] = read_settings(settings)
        reading = Reading(*map(given.pop, Reading._fields))
        with announcing(status_line.compilation):
            return command(reading=reading, **given)

    return rules(settings(_empty(_wall(_encoding(_seed(gathered))))))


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
