"""`check`: design faults that can be found without long play."""

from tilelab._game.game import seed_for
from tilelab._lab.arguments import check_level
from tilelab._lab.checks.link import link_findings
from tilelab._lab.checks.swap import swap_findings
from tilelab._lab.checks.tap import tap_findings
from tilelab._lab.findings import Check
from tilelab._level import Level

_FINDERS = {"swap": swap_findings, "tap": tap_findings, "link": link_findings}


def check(level: Level, *, seed: int | None = None) -> Check:
    """Find a level's design faults. docs/lab.md lists them.

    An error means that the level cannot be played or cannot be won; a warning may be meant.
    `seed` decides the few games that are played; it defaults to the level's, else to 0.
    """
    check_level("check", level)
    seed = seed_for(level, seed)
    faults = list(_FINDERS[level.family](level, seed))
    return Check([f for f in faults if f._is_error], [f for f in faults if not f._is_error])
