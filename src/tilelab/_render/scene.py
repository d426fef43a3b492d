"""What is to be drawn: a position, and the moments of a turn as its events tell them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from tilelab._engine.results import Event
from tilelab._game.game import Game, position_of
from tilelab._level.cells import EMPTY, HOLE, read_swap_cell
from tilelab._level.model import Cell, Level, Move, resolved
from tilelab._level.options import Family

#: How events spell the fuses, which no level holds.
FUSES = ("@3", "@5")

_HIGHLIGHTS = {"match", "fire", "link", "collect"}
_FALLS = {"fall", "slide", "spawn"}
_LAYER_TAKEN = {"jelly": "jelly", "unlock": "locks"}


@dataclass(frozen=True)
class Scene:
    """One moment of a game. Its grids are never changed, so scenes share them."""

    board: Sequence[Sequence[str]]
    jelly: Sequence[Sequence[int]]
    locks: Sequence[Sequence[int]]
    score: int = 0
    #: Cells to draw attention to.
    lit: frozenset[Cell] = frozenset()
    #: The corners of a link.
    path: tuple[Cell, ...] = ()
    #: For each occupant that has just moved, where it came from.
    origins: Mapping[Cell, Cell] = field(default_factory=dict)
    wave: int = 0


class Occupant(NamedTuple):
    """`kind` is one of `_level.cells.Occupant`, `wall` or `fuse`; `size` is layers or a blast."""

    kind: str
    color: str | None = None
    size: int = 0


def read_occupant(name: str, family: Family, colors: Mapping[str, int]) -> Occupant:
    if name in colors:
        return Occupant("plain", name)
    if name == EMPTY:
        return Occupant("empty")
    if family != "swap":
        return Occupant("wall") if name == HOLE else Occupant("plain", name)
    if name in FUSES:
        return Occupant("fuse", size=int(name[1]))
    kind, color, layers, *_ = read_swap_cell(name)
    return Occupant(kind, color, layers if kind == "crate" else 0)


def shuffles_left(game: Game) -> int:
    """How many shuffles the player of a link game has in hand."""
    return int(resolved(game.level).settings.shuffles - position_of(game)[1]["shuffles"])


def scene_of(game: Game) -> Scene:
    return Scene(game.board, game.jelly, game.locks, game.score)


def scene_as_written(level: Level) -> Scene:
    rows, cols = level.shape
    none = ((0,) * cols,) * rows
    return Scene(resolved(level).cells, level.jelly or none, level.locks or none)


def cells_of(move: Move) -> tuple[Cell, ...]:
    if move == "shuffle":
        return ()
    first, second = move
    return (first, second) if isinstance(first, tuple) else (move,)  # type: ignore[return-value]


def path_cells(corners: Sequence[Cell]) -> list[Cell]:
    """Every cell along a path, its ends included."""
    cells = list(corners[:1])
    for (row, col), end in pairwise(corners):
        down, right = (end[0] > row) - (end[0] < row), (end[1] > col) - (end[1] < col)
        while (row, col) != end:
            row, col = row + down, col + right
            cells.append((row, col))
    return cells


def _after(scene: Scene, events: Iterable[Event]) -> Scene:
    """The scene once `events` have happened."""
    board = [list(row) for row in scene.board]
    layers = {name: [list(row) for row in getattr(scene, name)] for name in ("jelly", "locks")}
    origins: dict[Cell, Cell] = {}
    score, wave = scene.score, scene.wave
    for event in events:
        wave = event.wave
        if event.to:
            moved = [(board[r][c], origins.pop((r, c), (r, c))) for r, c in event.cells]
            for row, col in event.cells:
                board[row][col] = EMPTY
            for (row, col), (name, origin) in zip(event.to, moved, strict=True):
                board[row][col], origins[row, col] = name, origin
        elif event.tiles:
            for (row, col), name in zip(event.cells, event.tiles, strict=True):
                board[row][col] = name
        if event.kind == "spawn":
            columns = [col for _, col in event.cells]
            origins.update({(r, c): (r - columns.count(c), c) for r, c in event.cells})
        elif event.kind in _LAYER_TAKEN:
            for row, col in event.cells:
                layers[_LAYER_TAKEN[event.kind]][row][col] -= 1
        elif event.kind == "score":
            score += event.amount
    return Scene(board, layers["jelly"], layers["locks"], score, origins=origins, wave=wave)


def _phase(event: Event) -> tuple[int, str]:
    """Consecutive events of one phase are shown as one scene."""
    if event.kind in _HIGHLIGHTS:
        return event.wave, "highlight"
    if event.kind in _FALLS:
        return event.wave, "fall"
    return event.wave, event.kind if event.to or not event.wave else "change"


def scenes_of(before: Scene, events: Sequence[Event]) -> Iterator[Scene]:
    """The moments of a turn, the last of which shows the board as the turn leaves it."""
    scene = before
    # A special that a swap spends is in no group and no blast, yet it goes with them.
    cleared = {event.wave: event.cells for event in events if event.kind == "clear"}
    for (wave, phase), group in groupby(events, _phase):
        together = list(group)
        if phase == "highlight":
            lit = frozenset(cell for event in together for cell in event.cells)
            if together[0].kind != "collect":
                lit = lit.union(cleared.get(wave, ()))
            path = next((event.path for event in together if event.kind == "link"), ())
            yield replace(scene, lit=lit, path=path, origins={}, wave=wave)
        scene = _after(scene, together)
        if phase != "highlight" or any(event.tiles for event in together):
            yield scene
