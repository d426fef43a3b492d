"""From a request's record to a game.

The API keeps no sessions: each request brings its level, seed and moves. The latest games are
remembered all the same, so that a move costs no more late in a game than early.
"""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from tilelab._engine.budget import Budget
from tilelab._errors import IllegalMoveError, LevelError
from tilelab._game.game import Game, Turn, position_of
from tilelab._level import Level
from tilelab._level.model import Move
from tilelab._level.moves import read_move
from tilelab._level.options import Family
from tilelab._web import limits


@dataclass
class _Line:
    """The last line of play that was asked for on one level. Its game is only ever copied."""

    latest: tuple[Game, tuple[Move, ...]]


@lru_cache(maxsize=8)
def _line_of(level_json: str) -> _Line:
    game = Game(Level(**json.loads(level_json)))
    # Compiling now keeps the wait with the level's loading, and out of the first move.
    position_of(game)[0].kernel_table("play")
    return _Line((game, ()))


def _moves_of(record: dict[str, Any]) -> list[Any]:
    moves = record.get("moves")
    if not isinstance(moves, list | None):
        raise LevelError("moves: expected a list of moves")
    if len(moves or ()) > limits.RECORD_MOVES:
        raise LevelError(f"moves: the server takes at most {limits.RECORD_MOVES:,}")
    return moves or []


def play_move(game: Game, given: Any) -> Turn:
    """Play a move that is written as in a level file."""
    try:
        move = read_move(given, game.level.family)
    except ValueError as error:
        raise IllegalMoveError(str(error)) from None
    return game.play(move)


def _well_formed(given: list[Any], family: Family) -> tuple[tuple[Move, ...], str | None]:
    """The moves up to the first malformed one, and what is wrong with that.

    Only moves that have been read can be compared with remembered ones, as true equals 1.
    """
    moves = []
    try:
        for move in given:
            moves.append(read_move(move, family))
    except ValueError as error:
        return tuple(moves), str(error)
    return tuple(moves), None


def advance(record: dict[str, Any]) -> tuple[Game, str | None]:
    """The game after a record's moves; or before its first illegal one, with the reason."""
    given = _moves_of(record)
    line = _line_of(json.dumps({**record, "moves": None}))
    known, played = line.latest
    game = known.copy()
    moves, reason = _well_formed(given, game.level.family)
    shared = next(
        (n for n, (old, new) in enumerate(zip(played, moves, strict=False)) if old != new),
        min(len(played), len(moves)),
    )
    for _ in played[shared:]:
        game.undo()
    budget = Budget(limits.SECONDS)
    for move in moves[shared:]:
        if budget.spent(0):
            raise LevelError(f"moves: replaying them takes over {limits.SECONDS:.0f} s")
        try:
            game.play(move)
        except IllegalMoveError as error:
            reason = str(error)
            break
    line.latest = game.copy(), moves[: len(game.turns)]
    return game, reason


def game_of(record: dict[str, Any]) -> Game:
    """The game after a record's moves, which must be legal. It is the caller's to change."""
    game, reason = advance(record)
    if reason is not None:
        raise IllegalMoveError(f"move {len(game.turns)}: {reason}")
    return game


def play_out(game: Game, bot: str, budget: Budget) -> list[Move]:
    """Let a bot play until the game, the budget or the room in a record ends."""
    from tilelab._search.bots import choose

    moves: list[Move] = []
    room = limits.RECORD_MOVES - len(game.turns)
    while game.outcome == "playing" and not budget.spent(len(moves)) and len(moves) < room:
        moves.append(game.play(choose(game, bot, game.seed)).move)
        if len(moves) == 1:
            budget.begin()  # the first move may have had to compile
    return moves
