"""`check`: design faults that can be found without long play."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tilelab._game.game import Game, seed_for
from tilelab._lab.arguments import check_level
from tilelab._lab.findings import Check, Finding, finding
from tilelab._level import Level
from tilelab._level.cells import EMPTY, HOLE, RANDOM
from tilelab._level.model import Cell
from tilelab._search.solve import solve

#: A number of positions and not a time, so that the findings repeat.
_LINK_NODES, _TAP_NODES = 200_000, 200_000
#: On a larger tap board a search this short proves nothing.
_MOST_TAP_TILES = 64


def check(level: Level, *, seed: int | None = None) -> Check:
    """Find a level's design faults. docs/lab.md lists them.

    An error means that the level cannot be played or cannot be won; a warning may be meant.
    `seed` decides the few games that are played; it defaults to the level's, else to 0.
    """
    check_level("check", level)
    seed = seed_for(level, seed)
    if level.family == "swap":
        from tilelab._lab.swap_checks import swap_findings

        found = list(swap_findings(level, seed))
    else:
        found = list((_tap_findings if level.family == "tap" else _link_findings)(level, seed))
    return Check([f for f in found if f.is_error], [f for f in found if not f.is_error])


def _places(board: Sequence[Sequence[str]]) -> dict[str, list[Cell]]:
    """The cells of each kind of tile."""
    places = defaultdict(list)
    for row, line in enumerate(board):
        for col, name in enumerate(line):
            if name not in (EMPTY, HOLE):
                places[name].append((row, col))
    return dict(places)


def _tap_findings(level: Level, seed: int) -> Iterator[Finding]:
    places, needed = _places(level._cells), level._settings.min_group
    if RANDOM in places:  # each seed is another board
        return
    cells = [cell for group in places.values() for cell in group]
    if not Game(level, seed).legal_moves():
        remedy = f"put {needed} tiles of one colour side by side"
        yield finding("dead_start", "the level starts with no move", remedy, cells, is_error=True)
        return
    scarce = {name: group for name, group in places.items() if len(group) < needed}
    for name, group in scarce.items():
        message = f"the board cannot be cleared, since colour {name!r} has under {needed} tiles"
        yield finding("lone_tile", message, "recolour those tiles, or add more of them", group)
    if scarce or len(cells) > _MOST_TAP_TILES:
        return
    if solve(level, seed=seed, nodes=_TAP_NODES, shortest=True).status == "unsolvable":
        remedy = "unless it is played for score alone, recolour a tile or use fewer colours"
        yield finding("unclearable", "no line of play clears the board", remedy)


def _odd_counts(level: Level) -> Iterator[Finding]:
    places = _places(level._cells)
    randoms = places.pop(RANDOM, [])
    alike = {name: kinds for kinds in level._settings.alike for name in kinds}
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


def _link_findings(level: Level, seed: int) -> Iterator[Finding]:
    if odd := list(_odd_counts(level)):
        yield from odd
        return
    pairs = sum(map(len, _places(level._cells).values())) // 2
    if level.move_limit is not None and level.move_limit < pairs:
        message = f"clearing the board takes {pairs} moves, and the limit is {level.move_limit}"
        yield finding("impossible_goal", message, f"raise move_limit to {pairs}", is_error=True)
        return
    solution = solve(level, seed=seed, nodes=_LINK_NODES)
    if solution.status == "solved":
        return
    game = Game(level.replace(options=level.options | {"shuffles": None}), seed)
    for move in solution.furthest:
        game.play(move)
    left = [cell for cells in _places(game.board).values() for cell in cells]
    if solution.status == "unknown":
        message = (
            f"a search of {_LINK_NODES:,} positions neither cleared the board nor ruled it out"
        )
        yield finding("undecided", message, "run solve for longer, or deal a board with new", left)
        return
    shuffles = level._settings.shuffles
    message = f"the board cannot be cleared{' without a shuffle' if shuffles else ''}"
    remedy = "exchange two of those tiles, open a wall, or deal a solvable board with new"
    message += "; the longest line found leaves these tiles"
    yield finding("unsolvable", message, remedy, left, is_error=not shuffles)
