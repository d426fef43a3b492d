"""Checks on the arguments that `playtest`, `tune` and `check` share."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from tilelab._errors import TilelabError
from tilelab._lab.trial import Bot
from tilelab._level import Level
from tilelab._level.values import MAX_COUNT
from tilelab._search.bot_names import BOTS, bot_name

MAX_GAMES = 10**12
_FINEST_PRECISION = 0.0001


def check_level(function: str, level: object) -> None:
    if not isinstance(level, Level):
        raise TypeError(f"{function} takes a Level: make one with tilelab.load or tilelab.Level")


def read_count(name: str, value: Any, most: int = MAX_COUNT) -> int | None:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, Integral) or not 1 <= int(value) <= most:
        raise TilelabError(f"{name} must be a whole number from 1 to {most:,}, not {value!r}")
    return int(value)


def read_share(name: str, value: Any, least: float = 0) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not least <= float(value) <= 1:
        raise TilelabError(f"{name} must be a number from {least:g} to 1, not {value!r}")
    return float(value)


def read_precision(value: Any) -> float:
    return read_share("precision", value, _FINEST_PRECISION)


def read_move_range(given: Any) -> tuple[int, int]:
    if isinstance(given, tuple | list) and len(given) == 2:
        least, most = (read_count("a move limit", limit) for limit in given)
        if least and most and least <= most:
            return least, most
    raise TilelabError(f"a range of moves is the least and then the most, not {given!r}")


def spread(rates: list[float], levels: int) -> list[float]:
    """A rate for each level, along the curve through `rates`."""
    along = np.interp(np.linspace(0, len(rates) - 1, levels), range(len(rates)), rates)
    return [round(rate, 6) for rate in along.tolist()]


def read_bot(bot: Bot) -> Bot:
    """A function as it is, or a built-in bot's name in its one spelling."""
    if isinstance(bot, str):
        return bot_name(bot)
    if not callable(bot):
        raise TilelabError(f"a bot is {', '.join(BOTS)} or a function, not {bot!r}")
    return bot
