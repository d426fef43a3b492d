"""The faults of a tap level."""

from collections.abc import Iterator

from tilelab._game.game import Game
from tilelab._lab.findings import SEARCH_NODES, Finding, drawn_colors, finding, places_of
from tilelab._level import Level
from tilelab._level.cells import RANDOM
from tilelab._level.model import resolved
from tilelab._search.solve import solve

#: On a larger board a short search proves nothing.
_MOST_TILES = 64


def tap_findings(level: Level, seed: int) -> Iterator[Finding]:
    places, needed = places_of(resolved(level).cells), resolved(level).settings.min_group
    dealt = places.pop(RANDOM, None)  # then each seed is another board
    cells = [cell for group in places.values() for cell in group]
    if not (dealt or Game(level, seed).legal_moves()):
        remedy = f"put {needed} tiles of one colour side by side"
        yield finding("dead_start", "the level starts with no move", remedy, cells, is_error=True)
        return
    drawn = drawn_colors(level) if dealt else set()
    scarce = {n: group for n, group in places.items() if len(group) < needed and n not in drawn}
    for name, group in scarce.items():
        message = f"the board cannot be cleared, since colour {name!r} has under {needed} tiles"
        yield finding("lone_tile", message, "recolour those tiles, or add more of them", group)
    if dealt or scarce or len(cells) > _MOST_TILES:
        return
    if solve(level, seed=seed, nodes=SEARCH_NODES, shortest=True).status == "unsolvable":
        remedy = "unless it is played for score alone, recolour a tile or use fewer colours"
        yield finding("unclearable", "no line of play clears the board", remedy)
