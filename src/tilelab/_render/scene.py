"""What is to be drawn: a position, and the moments of a turn as its events tell them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, pairwise

from tilelab._engine.results import Event
from tilelab._game.game import Game, position_of
from tilelab._level.cells import EMPTY, HOLE, RANDOM, SwapCell
from tilelab._level.model import Cell, Level, Move, resolved
from tilelab._level.pieces import Placed
from tilelab._level.resolved import by_cell
from tilelab._level.specials import FUSES

_HIGHLIGHTS = {"tap", "match", "fly", "fire", "link", "collect"}
_FALLS = {"fall", "slide", "spawn", "timer"}


@dataclass(frozen=True)
class Scene:
    """One moment of a game. Its parts are never changed, so scenes share them."""

    board: Sequence[Sequence[str]]
    floors: Mapping[Cell, Placed] = field(default_factory=dict)
    covers: Mapping[Cell, Placed] = field(default_factory=dict)
    score: int = 0
    carpet: frozenset[Cell] = frozenset()
    timers: Mapping[Cell, int] = field(default_factory=dict)
    #: Cells to draw attention to.
    lit: frozenset[Cell] = frozenset()
    #: The corners of a link.
    path: tuple[Cell, ...] = ()
    #: The events that have just moved occupants, or brought them in.
    motion: tuple[Event, ...] = ()
    #: Each propeller's origin and target.
    flights: tuple[tuple[Cell, ...], ...] = ()
    wave: int = 0


def read_occupant(name: str, level: Level) -> SwapCell:
    """What a cell of any family holds. It may be a `wall`, or a `fuse` with its size as layers."""
    spec = resolved(level)
    if name == HOLE:
        return SwapCell(spec.traits.blocked_cell or "hole")
    if not spec.traits.has_pieces and name not in (EMPTY, RANDOM):
        return SwapCell("plain", name)
    if name in FUSES and name not in spec.palette:
        return SwapCell("fuse", layers=int(name[1:]))
    return spec.read(name)


def scene_of(game: Game) -> Scene:
    engine, state = position_of(game)
    floors, covers = engine.placed(state, "floor"), engine.placed(state, "cover")
    carpet, timers = frozenset(by_cell(game.carpet)), by_cell(game.timers)
    return Scene(game.board, floors, covers, game.score, carpet, timers)


def scene_as_written(level: Level) -> Scene:
    spec = resolved(level)
    floors, covers = spec.placed("floor"), spec.placed("cover")
    return Scene(spec.cells, floors, covers, carpet=frozenset(spec.carpet), timers=spec.timers)


def marked_exits(level: Level) -> set[Cell]:
    """The exits, where they are not simply along the bottom and something may use them."""
    spec = resolved(level)
    if level.flow or level.portals:
        blocks = (spec.read(name).piece for name in spec.entering.union(chain(*spec.cells)))
        if any(block and block.exits for block in blocks):
            return spec.exits
    return spec.exits if level.exits else set()


def large_blocks(level: Level, scene: Scene) -> dict[Cell, Cell]:
    """For each cell of a large block that still stands, the block's top left cell."""
    spec = resolved(level)
    return {
        (top + down, left + across): (top, left)
        for (top, left), piece in (spec.rectangles if spec.declared else ())
        if spec.read(scene.board[top][left]).piece == piece
        for down in range(piece.size[0])
        for across in range(piece.size[1])
    }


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


def _take_layer(cell: Cell, kind: str, *slots: dict[Cell, Placed]) -> None:
    """From the first piece in the cell whose loss an event of this kind tells of."""
    for slot in slots:
        if cell in slot and slot[cell].piece.event == kind:
            piece, layers = slot.pop(cell)
            if layers > 1:
                slot[cell] = Placed(piece, layers - 1)
            return


def _follow_timers(timers: dict[Cell, int], event: Event) -> None:
    if event.to:
        moves = zip(event.cells, event.to, strict=True)
        timers.update({to: timers.pop(cell) for cell, to in moves if cell in timers})
    elif event.kind == "timer":
        timers.update(dict.fromkeys(event.cells, event.amount))
    elif event.kind in ("tick", "clear", "spread"):
        for cell in timers.keys() & event.cells:
            if (left := timers.pop(cell) - 1) and event.kind == "tick":
                timers[cell] = left


def _after(scene: Scene, events: Sequence[Event]) -> Scene:
    """The scene once `events` have happened."""
    board = [list(row) for row in scene.board]
    floors, covers = dict(scene.floors), dict(scene.covers)
    carpet, timers = scene.carpet, dict(scene.timers)
    score, wave = scene.score, scene.wave
    for event in events:
        wave = event.wave
        if event.to:
            moved = [board[row][col] for row, col in event.cells]
            for row, col in event.cells:
                board[row][col] = EMPTY
            for (row, col), name in zip(event.to, moved, strict=True):
                board[row][col] = name
        elif event.tiles:
            for (row, col), name in zip(event.cells, event.tiles, strict=True):
                board[row][col] = name
        else:
            for cell in event.cells:
                _take_layer(cell, event.kind, covers, floors)
        _follow_timers(timers, event)
        if event.kind == "carpet":
            carpet = carpet.union(event.cells)
        elif event.kind == "score":
            score += event.amount
    motion = tuple(event for event in events if event.to or event.kind == "spawn")
    return Scene(board, floors, covers, score, carpet, timers, motion=motion, wave=wave)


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
            flights = tuple(event.path for event in together if event.kind == "fly")
            yield replace(scene, lit=lit, path=path, motion=(), flights=flights, wave=wave)
        scene = _after(scene, together)
        if phase != "highlight" or any(event.tiles for event in together):
            yield scene
