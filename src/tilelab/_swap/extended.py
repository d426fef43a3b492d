"""From a version 2 level to the fields that only the extended rules struct has."""

from collections.abc import Callable, Iterable
from itertools import pairwise

from tilelab._core.planes import write_grid
from tilelab._core.structs import Struct
from tilelab._level.model import Level, resolved
from tilelab._level.specials import START_SPECIALS
from tilelab._swap.notation import SwapNotation
from tilelab._swap.spawning import UNLIMITED

_DIRECTIONS = "v^<>"
_COPIED_OPTIONS = (
    *("square", "boosters", "tile_points", "wave_bonus", "depth_bonus"),
    *("layer_points", "special_points"),
)

#: Adds cells to the script, and gives their span.
Lister = Callable[[Iterable[str]], tuple[int, int]]


def write_extended(rules: Struct, level: Level, notation: SwapNotation, script: list[int]) -> None:
    """The common fields must be written already. The level's lists are added to `script`."""

    def listed(cells: Iterable[str]) -> tuple[int, int]:
        first = len(script)
        script.extend(map(notation.code, cells))
        return first, len(script) - first

    spec, options = resolved(level), resolved(level).settings
    for name in _COPIED_OPTIONS:
        rules[name] = getattr(options, name)
    rules["collapses"] = options.move == "tap"
    rules["starts_cascade"] = options.start == "cascade" and options.move != "tap"
    least = min(rules["laser_at"], rules["bomb_at"], rules["rainbow_at"])
    rules["special_at"] = least if options.specials else UNLIMITED
    rules["start_specials"] = listed(START_SPECIALS[name] for name in level.start_specials or ())
    rules["has_carpet"] = bool(spec.carpet)
    write_grid(rules["authored"]["carpet"], notation.grid(spec.carpet))
    write_grid(rules["authored"]["timers"], notation.grid(spec.timers, [*spec.timers.values()]))
    _write_pieces(rules, level, notation, listed)
    _write_chains(rules, level, notation)
    _write_spawns(rules, level, notation, listed)


def _write_pieces(rules: Struct, level: Level, notation: SwapNotation, listed: Lister) -> None:
    spec, pieces = resolved(level), notation.pieces
    rules["has_stoppers"] = any(piece.stops_lasers for piece in pieces)
    rules["has_successors"] = any(piece.becomes for piece in pieces)
    for index, (row, piece) in enumerate(zip(rules["pieces"], pieces, strict=False)):
        for name in ("declared", "endless", "stops_lasers", "locks"):
            row[name] = getattr(piece, name)
        row["by_cleared"] = "cleared" in piece.hurt_by
        row["shell"], row["ice"] = piece.covering == "shell", piece.covering == "ice"
        row["color"] = notation.code(piece.color) if piece.color else 0
        row["rows"], row["cols"] = piece.size
        row["becomes"] = listed(piece.becomes)
        row["sources"] |= 1 << index
        if piece.source_of and (grown := spec.read(piece.source_of).piece):
            rules["pieces"][pieces.index(grown)]["sources"] |= 1 << index
        if row["shell"]:  # the written groups are found before any game has started
            rules["authored"]["shelled"] |= rules["authored"]["pieces"][index]
    for (top, left), piece in spec.rectangles:
        rows, cols = piece.size
        spots = [notation.spot((top + r, left + c)) for r in range(rows) for c in range(cols)]
        rules["corner"][spots] = min(spots)


def _write_chains(rules: Struct, level: Level, notation: SwapNotation) -> None:
    spec = resolved(level)
    flow = notation.grid(spec.flow, [_DIRECTIONS.index(way) + 1 for way in spec.flow.values()])
    rules["flows"] = bool(spec.portals or flow.max() > 1)
    write_grid(rules["flow"], flow)
    write_grid(rules["downward"], flow == 1)
    write_grid(rules["portal_entries"], notation.grid(spec.portals))
    write_grid(rules["portal_exits"], notation.grid(spec.portals.values()))
    following, previous = rules["next"], rules["previous"]
    following[:] = previous[:] = -1
    for cells in spec.chains:
        spots = [*map(notation.spot, cells)]
        rules["cells_after"][spots] = range(len(spots) - 1, -1, -1)
        for before, after in pairwise(spots):
            following[before], previous[after] = after, before


def _write_spawns(rules: Struct, level: Level, notation: SwapNotation, listed: Lister) -> None:
    spawns, queues = level.spawns or (), level.queues or ()
    rules["spawns_in_order"] = bool(rules["flows"] or spawns or queues)
    rules["pours"] &= not rules["spawns_in_order"]
    rules["has_timers"] = bool(resolved(level).timers or any(rule.timer for rule in spawns))
    for column, queue in enumerate(queues):
        rules["queues"][column] = listed(queue)
    rules["spawn_count"] = len(spawns)
    for row, rule in zip(rules["spawns"], spawns, strict=False):
        row["code"] = notation.code(rule.cell) if rule.cell else 0
        row["timer"], row["gap"] = rule.timer or 0, rule.gap
        row["least"], row["percent"] = rule.min, rule.percent
        row["total"] = UNLIMITED if rule.total is None else rule.total
        row["most"] = UNLIMITED if rule.max is None else rule.max
        row["columns"] = -1 if rule.columns is None else sum(1 << c for c in set(rule.columns))
