"""The faults of a link level."""

from collections import defaultdict
from collections.abc import Iterator

from tilelab._game.game import Game
from tilelab._lab.findings import SEARCH_NODES, Finding, finding, places_of
from tilelab._level import Level
from tilelab._level.cells import RANDOM
from tilelab._level.model import Cell, resolved
from tilelab._search.solve import solve


def _odd_counts(level: Level) -> Iterator[Finding]:
    places = places_of(resolved(level).cells)
    randoms = places.pop(RANDOM, [])
    alike = {name: kinds for kinds in resolved(level).settings.alike for name in kinds}
    suits: dict[tuple[str, ...], list[Cell]] = defaultdict(list)
    for name, cells in places.items():
        suits[alike.get(name, (name,))] += cells
    odd = {kinds: cells for kinds, cells in suits.items() if len(cells) % 2}
    if len(randoms) < len(odd):
        for kinds, cells in odd.items():
            message = (
                f"kind {' or '.join(map(repr, kinds))} has an odd number of tiles, {len(cells)}"
            )
            yield finding("odd_count", message, "add or remove one of them", cells, is_error=True)
    elif (len(randoms) - len(odd)) % 2:
        message, remedy = "the board has an odd number of tiles", "make one ? cell empty or a wall"
        yield finding("odd_count", message, remedy, randoms, is_error=True)


def link_findings(level: Level, seed: int) -> Iterator[Finding]:
    if odd := list(_odd_counts(level)):
        yield from odd
        return
    pairs = sum(map(len, places_of(resolved(level).cells).values())) // 2
    if level.move_limit is not None and level.move_limit < pairs:
        message = f"clearing the board takes {pairs} moves, and the limit is {level.move_limit}"
        yield finding("impossible_goal", message, f"raise move_limit to {pairs}", is_error=True)
        return
    solution = solve(level, seed=seed, nodes=SEARCH_NODES)
    if solution.status == "solved":
        return
    game = Game(level.replace(options=level.options | {"shuffles": None}), seed)
    for move in solution.furthest:
        game.play(move)
    left = [cell for cells in places_of(game.board).values() for cell in cells]
    if solution.status == "unknown":
        message = (
            f"a search of {SEARCH_NODES:,} positions neither cleared the board nor ruled it out"
        )
        yield finding("undecided", message, "run solve for longer, or deal a board with new", left)
        return
    shuffles = resolved(level).settings.shuffles
    message = "the board cannot be cleared"
    if shuffles:
        message = "the board cannot be cleared without a shuffle"
    remedy = "exchange two of those tiles, open a wall, or deal a solvable board with new"
    message += "; the longest line found leaves these tiles"
    yield finding("unsolvable", message, remedy, left, is_error=not shuffles)
