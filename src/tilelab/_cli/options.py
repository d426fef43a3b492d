"""Arguments and options that several commands share, and readers for their values."""

import json
import re
import secrets
import unicodedata
from typing import Annotated, Any

import typer

from tilelab._errors import TilelabError

MAX_JOBS = 256
_FILE_HELP = "A level file, a bare grid, a bundled level's name, or - for standard input."

File = Annotated[str, typer.Argument(metavar="FILE", help=_FILE_HELP)]
OptionalFile = Annotated[str | None, typer.Argument(metavar="FILE", help=_FILE_HELP)]
Files = Annotated[list[str], typer.Argument(metavar="FILE", help=_FILE_HELP)]
Rules = Annotated[
    str | None,
    typer.Option(
        "--rules",
        metavar="NAME",
        help="classic, line, region, region-specials, link, samegame or popstar.",
    ),
]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="OPTION=VALUE", help="Override a rule, as in gravity=down. Repeatable."
    ),
]
Empty = Annotated[
    str | None,
    typer.Option("--empty", metavar="TOKEN", help="The only empty cell, where 0 is a kind."),
]
Seed = Annotated[
    int | None,
    typer.Option("--seed", metavar="N", min=0, max=2**63 - 1, help="The seed of all chance."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", metavar="N", min=1, max=MAX_JOBS, help="Threads to use.")
]
Resume = Annotated[bool, typer.Option("--resume", help="Start after a record's moves.")]
Size = Annotated[
    str | None, typer.Option("--size", metavar="RxC", help="Rows and columns, as in 8x18.")
]
Colors = Annotated[
    str | None,
    typer.Option(
        "--colors", metavar="K", help="How many colours or kinds, or their names: R,G,B,Y."
    ),
]


def read_settings(given: list[str] | None) -> dict[str, Any]:
    """The options that --set gives. A value is JSON where it reads as JSON, and else is text."""
    options = {}
    for setting in given or ():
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
    return secrets.randbelow(10**9)
