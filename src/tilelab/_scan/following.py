"""Making a line easy for a person to follow: near pairs together, and a few steps at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import dist
from typing import NamedTuple

from tilelab._engine.results import Solution
from tilelab._errors import IllegalMoveError
from tilelab._game.game import Game, Turn
from tilelab._level.cells import EMPTY
from tilelab._level.model import Cell, Move, resolved
from tilelab._messages import Message
from tilelab._render.scene import cells_of
from tilelab._scan.doubts import listed, suspects

#: A tile is known by the cell where it began. This gives the cell where each one lies now.
Places = dict[Cell, Cell]
_Pair = tuple[Cell, ...]

#: Under gravity, a pair is played at most this many moves early: the check replays that many.
_FURTHEST_AHEAD = 24


def _places(game: Game) -> Places:
    cells = (
        (row, col, name) for row, each in enumerate(game.board) for col, name in enumerate(each)
    )
    return {(row, col): (row, col) for row, col, name in cells if name != EMPTY}


def _after(places: Places, turn: Turn) -> Places:
    for event in turn.events:
        if event.to:
            moved = dict(zip(event.cells, event.to, strict=True))
            places = {tile: moved.get(cell, cell) for tile, cell in places.items()}
        elif event.kind == "clear":
            gone = set(event.cells)
            places = {tile: cell for tile, cell in places.items() if cell not in gone}
    return places


def _move(pair: _Pair, places: Places) -> tuple[Cell, Cell]:
    first, second = sorted(places[tile] for tile in pair)
    return first, second


def _can_play(game: Game, places: Places, pairs: Sequence[_Pair]) -> bool:
    trial = game.copy()
    for pair in pairs:
        try:
            turn = trial.play(_move(pair, places))
        except IllegalMoveError:
            return False
        if turn.shuffled:
            return False
        places = _after(places, turn)
    return True


def _play_nearest_first(game: Game, pairs: list[_Pair]) -> None:
    """Play all of `pairs`, which are legal in their order and bring on no shuffle.

    The same tiles gone leave the same board, in whatever order they went. So a pair may be played
    early if the pairs that it overtakes can still follow it. Without gravity they always can.
    """
    places, last = _places(game), ((0, 0), (0, 0))
    falls = resolved(game.level).settings.gravity != "none"
    while pairs:
        legal = set(game.legal_moves())
        moves = [_move(pair, places) for pair in pairs[: _FURTHEST_AHEAD if falls else None]]
        nearest = sorted(
            (sum(min(dist(cell, other) for other in last) for cell in move), index)
            for index, move in enumerate(moves)
            if move in legal
        )
        index = next(
            index
            for _, index in nearest
            if not (falls and index) or _can_play(game, places, [pairs[index], *pairs[:index]])
        )
        del pairs[index]
        places = _after(places, game.play(moves[index]))
        last = moves[index]


def near_together(start: Game, line: Sequence[Move]) -> list[Move]:
    """A link line that takes the same pairs of tiles, each near the last where the rules allow.

    It ends in the same position. No move crosses a shuffle, or the move that brings one on.
    """
    given, game = start.copy(), start.copy()
    places, pairs = _places(given), list[_Pair]()
    for move in line:
        turn = given.play(move)
        if turn.shuffled:
            _play_nearest_first(game, pairs)
            game.play(move)
            places, pairs = _places(given), []
        else:
            pairs.append(tuple(tile for tile, cell in places.items() if cell in cells_of(move)))
            places = _after(places, turn)
    _play_nearest_first(game, pairs)
    return [turn.move for turn in game.turns[len(start.turns) :]]


class Step(NamedTuple):
    #: From 1.
    number: int
    #: The tiles that go.
    cells: tuple[Cell, ...]
    #: The corners of a link's path.
    path: tuple[Cell, ...]


class Panel(NamedTuple):
    """A position, and the steps that can be shown on it."""

    places: Places
    steps: list[Step]


def panels(start: Game, line: Sequence[Move], most: int) -> Iterator[Panel]:
    """A link or tap line, cut up. A panel ends early before a step whose tiles have moved."""
    game = start.copy()
    places = _places(game)
    panel = Panel(places, [])
    for number, move in enumerate(line, 1):
        turn = game.play(move)
        event = next(event for event in turn.events if event.kind in ("link", "match"))
        moved = any(panel.places[tile] != at for tile, at in places.items() if at in event.cells)
        if moved or len(panel.steps) == most:
            yield panel
            panel = Panel(places, [])
        panel.steps.append(Step(number, event.cells, event.path))
        places = _after(places, turn)
    yield panel


def for_player(solution: Solution, start: Game) -> Solution:
    """A link solution with its near pairs together, and with odd counts taken for a misread."""
    solution = replace(
        solution,
        moves=near_together(start, solution.moves),
        furthest=near_together(start, solution.furthest),
    )
    if not solution.odd:
        return solution
    why = Message("probably_misread", odd=solution.reason, cells=listed(suspects(start.level)))
    return replace(solution, status="unknown", reason=why)
