"""Options of the lab's commands, and readers for their values."""

import unicodedata
from decimal import Decimal, InvalidOperation

import click

from tilelab._errors import TilelabError

scheduler = click.option(
    "--scheduler", metavar="URL", help="Play on a Dask cluster, as in tcp://127.0.0.1:8786."
)


def read_rate(option: str, given: str) -> float:
    """A share, written as 0.45 or as 45%."""
    text = unicodedata.normalize("NFKC", given).strip()
    try:
        rate = Decimal(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 <= rate <= 1:
            return float(rate)
    except (InvalidOperation, ArithmeticError):
        pass
    raise TilelabError(f"{option} takes rates from 0 to 1, as in 0.45 or 45%, not {given!r}")


def read_band(given: str) -> tuple[float, float]:
    low, colon, high = given.partition(":")
    if colon and (low or high):
        band = read_rate("--expect", low or "0"), read_rate("--expect", high or "1")
        if band[0] <= band[1]:
            return band
    raise TilelabError(f"--expect takes LOW:HIGH, as in 0.3:0.6, not {given!r}")
