"""Noticing that a weaker bot has beaten a stronger one."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from tilelab._lab.intervals import difference
from tilelab._search.bots import BOTS


def upsets(results: Sequence[Mapping[str, Any]]) -> list[str]:
    """A warning for each built-in bot that leads a stronger one by more than sampling noise."""
    by_name = {result["bot"]: result for result in results}
    warnings = []
    for weak, strong in combinations([by_name[bot] for bot in BOTS if bot in by_name], 2):
        lead = difference(
            weak["win_rate"], weak["interval"], strong["win_rate"], strong["interval"]
        )
        if lead[0] > 0:
            warnings.append(
                f"{weak['bot']}, the weaker bot, wins more often than {strong['bot']} "
                f"({weak['win_rate']:.1%} against {strong['win_rate']:.1%}): {strong['bot']} "
                "misplays this level, so its win rate overstates the difficulty"
            )
    return warnings
