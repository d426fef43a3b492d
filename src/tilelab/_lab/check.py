"""`check`: design faults that can be found without long play. Swap's many are in checks/."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

from tilelab._game.game import Game, seed_for
from tilelab._lab.arguments import check_level
from tilelab._lab.checks.swap import swap_findings
from tilelab._lab.findings import Check, Finding, drawn_colors, fatal, finding, places_of
from tilelab._lab.summary import approximations_of
from tilelab._level import Level
from tilelab._level.cells import RANDOM
from tilelab._level.model import Cell, resolved
from tilelab._messages import Message
from tilelab._search.solve import solve

#: On a larger board a short search proves nothing.
_MOST_TILES = 64
#: How far a check searches: positions and not seconds, so that its findings repeat.
_SEARCH_NODES = 200_000


def check(level: Level, *, seed: int | None = None) -> Check:
    """Find a level's design faults. docs/lab.md lists them.

    An error means that the level cannot be played or cannot be won; a warning may be meant.
    `seed` decides the few games that are played; it defaults to the level's, else to 0.
    """
    check_level("check", level)
    seed, traits = seed_for(level, seed), resolved(level).traits
    clearing = _link_findings if traits.has_kinds else _tap_findings
    faults = list((swap_findings if traits.has_pieces else clearing)(level, seed))
    errors, warnings = [f for f in faults if f._is_error], [f for f in faults if not f._is_error]
    return Check(errors, warnings, approximations_of(level))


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
            either = reduce(
                lambda a, b: Message("kind_or_kind", first=a, second=b), map(repr, kinds)
            )
            yield finding("odd_count", "odd_kind", cells, kinds=either, n=len(cells))
    elif (len(randoms) - len(odd)) % 2:
        yield finding("odd_count", "odd_board", randoms)


def _link_findings(level: Level, seed: int) -> Iterator[Finding]:
    if odd := list(_odd_counts(level)):
        yield from map(fatal, odd)
        return
    pairs = sum(map(len, places_of(resolved(level).cells).values())) // 2
    if level.move_limit is not None and level.move_limit < pairs:
        yield fatal(finding("impossible_goal", "too_many_pairs", n=pairs, limit=level.move_limit))
        return
    solution = solve(level, seed=seed, nodes=_SEARCH_NODES)
    if solution.status == "solved":
        return
    game = Game(level.replace(options=level.options | {"shuffles": None}), seed)
    for move in solution.furthest:
        game.play(move)
    left = [cell for cells in places_of(game.board).values() for cell in cells]
    if solution.status == "unknown":
        yield finding("undecided", cells=left, n=_SEARCH_NODES)
    elif resolved(level).settings.shuffles:
        yield finding("unsolvable", "tiles_stay_unshuffled", left, "tiles_stay_remedy")
    else:
        yield fatal(finding("unsolvable", "tiles_stay", left))


def _tap_findings(level: Level, seed: int) -> Iterator[Finding]:
    places, needed = places_of(resolved(level).cells), resolved(level).settings.min_group
    dealt = places.pop(RANDOM, None)  # then each seed is another board
    cells = [cell for group in places.values() for cell in group]
    if not (dealt or Game(level, seed).legal_moves()):
        yield fatal(finding("dead_start", cells=cells, remedy="make_a_group", n=needed))
        return
    drawn = drawn_colors(level) if dealt else set()
    scarce = {n: group for n, group in places.items() if len(group) < needed and n not in drawn}
    for name, group in scarce.items():
        yield finding("lone_tile", cells=group, color=name, n=needed)
    if dealt or scarce or len(cells) > _MOST_TILES:
        return
    if solve(level, seed=seed, nodes=_SEARCH_NODES, shortest=True).status == "unsolvable":
        yield finding("unclearable")
