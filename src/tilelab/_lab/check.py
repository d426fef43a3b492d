"""`check`: design faults that can be found without long play."""

from collections.abc import Callable, Iterator

from tilelab._game.game import seed_for
from tilelab._lab.arguments import check_level
from tilelab._lab.checks.link import link_findings
from tilelab._lab.checks.swap import swap_findings
from tilelab._lab.checks.tap import tap_findings
from tilelab._lab.findings import Check, Finding
from tilelab._level import Level
from tilelab._level.families import Traits
from tilelab._level.model import resolved

#: Each set of checks, and which families it suits.
_CHECKS: dict[Callable[[Level, int], Iterator[Finding]], Callable[[Traits], bool]] = {
    swap_findings: lambda traits: traits.has_pieces,
    link_findings: lambda traits: traits.has_kinds,
    tap_findings: lambda traits: not (traits.refills or traits.has_kinds),
}


def check(level: Level, *, seed: int | None = None) -> Check:
    """Find a level's design faults. docs/lab.md lists them.

    An error means that the level cannot be played or cannot be won; a warning may be meant.
    `seed` decides the few games that are played; it defaults to the level's, else to 0.
    """
    check_level("check", level)
    seed, traits = seed_for(level, seed), resolved(level).traits
    faults = [f for find, suits in _CHECKS.items() if suits(traits) for f in find(level, seed)]
    return Check([f for f in faults if f._is_error], [f for f in faults if not f._is_error])
