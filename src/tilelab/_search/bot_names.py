"""The built-in bots, and the reading of their names. Nothing here loads Numba."""

from collections.abc import Iterable
from itertools import combinations
from math import nan

from tilelab._errors import TilelabError

#: In the order of the kernels' codes. `player` may be followed by a skill, as in `player:0.3`.
BOTS = ("random", "greedy", "expert", "player")
_USUAL_SKILL = 0.5


def parse_bot(name: object) -> tuple[str, float | None]:
    """Which of `BOTS` a name means, and its skill if it is a player."""
    kind, colon, written = name.partition(":") if isinstance(name, str) else ("", "", "")
    if kind in BOTS and not colon:
        return kind, _USUAL_SKILL if kind == "player" else None
    if kind != "player":
        # Only now, since `--help` lists the bots and must be quick.
        from tilelab._level.field_errors import suggestion

        raise TilelabError(f"unknown bot {name!r}; {suggestion(name, BOTS)}")
    try:
        skill = float(written.removesuffix("%")) / (100 if written.endswith("%") else 1)
    except ValueError:
        skill = nan
    if not 0 <= skill <= 1:
        raise TilelabError(
            f"bot {name!r}: a player's skill is a number from 0 to 1, as in player:0.5"
        )
    return kind, abs(round(skill, 4))


def bot_name(name: object) -> str:
    """A bot's one spelling: `player`, `player:.50` and `player:50%` are all `player:0.5`."""
    kind, skill = parse_bot(name)
    return kind if skill is None else f"{kind}:{skill:g}"


def weaker_and_stronger(names: Iterable[str]) -> list[tuple[str, str]]:
    """Each pair of built-in bots among the names of results in which the first should win less.

    A player of no skill is as weak as `random`. One who thinks ahead may or may not beat `greedy`.
    """
    strength: dict[str, float] = {}
    for name in names:
        if name.startswith("player:"):
            strength[name] = parse_bot(name)[1] or 0
        elif name in BOTS[:-1]:  # a bare `player` is the name of a user's function
            strength[name] = BOTS.index(name)
    pairs = combinations(sorted(strength, key=strength.__getitem__), 2)
    return [
        (weak, strong)
        for weak, strong in pairs
        if strength[weak] < strength[strong]
        and not (strong == "greedy" and strength[weak] > _USUAL_SKILL)
    ]
