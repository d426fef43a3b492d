"""How `solve` answers for a board that was read from a picture, and so may be wrong."""

from dataclasses import replace

from tilelab._cli.screenshots import doubts_of
from tilelab._engine.results import Solution
from tilelab._game.game import Game
from tilelab._level.model import Level, resolved
from tilelab._scan.doubts import flagged, is_scanned, listed, suspects
from tilelab._scan.following import near_together
from tilelab._scan.refills import hides_refills


def for_player(solution: Solution, start: Game) -> Solution:
    """A link solution with its near pairs together, and with odd counts taken for a misread."""
    solution = replace(
        solution,
        moves=near_together(start, solution.moves),
        furthest=near_together(start, solution.furthest),
    )
    if not solution.odd:
        return solution
    why = f"{solution.reason}, so the picture was probably misread"
    return replace(
        solution, status="unknown", reason=f"{why}: look at {listed(suspects(start.level))}"
    )


def caveat(level: Level, solution: Solution) -> str:
    """What a verdict rests on, if any of that is in doubt."""
    if solution.status == "unknown" or not is_scanned(level):
        return ""
    terms = [f"the reading of {doubts_of(level)} is right"] if flagged(level) else []
    if resolved(level).traits.refills and not hides_refills(level):
        terms.append("the refills are the seed's")
    return f"only if {' and '.join(terms)}" if terms else ""
