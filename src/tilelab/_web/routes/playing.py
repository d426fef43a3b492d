"""Routes that play one game, with the user's moves or those of a hint, a bot or the solver.

The API keeps no sessions: each request brings its level, seed and moves. The latest games are
remembered all the same, so that a move costs no more late in a game than early.
"""

import json
from functools import lru_cache
from threading import Event
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tilelab._engine.budget import Budget
from tilelab._engine.results import Goal, Outcome, Status, plain
from tilelab._errors import IllegalMoveError, LevelError
from tilelab._game.game import VERSION_2_GRIDS, Game, position_of
from tilelab._game.listing import list_moves
from tilelab._game.replay import Fault, Replay
from tilelab._level import Level
from tilelab._level.model import Move, resolved
from tilelab._level.moves import read_move
from tilelab._level.options import Family
from tilelab._level.pieces import PIECES
from tilelab._messages import Message, message_of
from tilelab._scan.doubts import is_scanned
from tilelab._scan.following import for_player
from tilelab._scan.refills import hides_refills, suggest
from tilelab._search import hints
from tilelab._search.bots import choose
from tilelab._search.solve import DEFAULT_SECONDS, solve_within
from tilelab._web import limits
from tilelab._web.guard import job
from tilelab._web.schemas import Answer, BotRequest, LevelRequest, MoveData, Seconds

router, searching = APIRouter(tags=["playing"]), APIRouter(tags=["searching"])


class Standing(Answer):
    outcome: Outcome
    score: int
    cleared: int
    max_combo: int
    board: list[list[str]]
    jelly: list[list[int]]
    locks: list[list[int]]
    covers: list[list[str]] = Field(default=[], description="Version 2 only: the declared ones.")
    floors: list[list[str]] = Field(default=[], description="Version 2 only: the declared ones.")
    carpet: list[list[int]] = Field(default=[], description="Version 2 only.")
    timers: list[list[int]] = Field(default=[], description="Version 2 only.")


class Position(Standing):
    """How a game stands. Every floor and cover has a grid, under the same key as in a level."""

    family: Family
    moves_played: int
    moves_left: int | None
    shuffles_left: int | None = Field(description="Link only.")
    goals: list[Goal]

    @classmethod
    def of(cls, game: Game) -> "Position":
        engine, state = position_of(game)
        can_shuffle = "shuffle" in resolved(game.level).traits.move_forms
        own = "outcome", "score", "cleared", "max_combo", "moves_left", "goals", "board"
        newer = VERSION_2_GRIDS if game.level.version > 1 else ()
        grids: dict[str, Any] = {
            p.spelling: engine.layers(state, p.spelling) for p in PIECES if p.slot != "block"
        }
        return cls(
            family=game.level.family,
            moves_played=len(game.turns),
            shuffles_left=(engine.shuffles_left(state) or 0) if can_shuffle else None,
            **{key: getattr(game, key) for key in (*own, *newer)} | grids,
        )


class PlayRequest(LevelRequest):
    move: MoveData


class TurnFigures(BaseModel):
    cleared: int
    score: int
    waves: int
    capped: bool


class Played(Answer):
    legal: bool
    reason: str | None = Field(default=None, description="Why the move is not legal.")
    turn: TurnFigures | None = None
    events: list[dict[str, Any]] = Field(
        default=[],
        description=f"All that happened, unless it took over {limits.NARRATED_WAVES} waves.",
    )
    position: Position


class LegalMoves(BaseModel):
    moves: list[MoveData]
    turns: list[int] | None = Field(
        default=None, description="Link only: each move's fewest turns."
    )
    paths: list[list[list[int]]] | None = Field(
        default=None, description="Link only: each move's corners."
    )
    board: list[list[str]] = Field(description="The board that they are on, after any shuffle.")


class Replayed(Standing):
    valid: bool
    fault: Fault | None
    turns: list[TurnFigures]


@router.post("/position", response_model_exclude_unset=True)
def position(asked: LevelRequest) -> Position:
    """How the game stands after the level's moves."""
    return Position.of(_game_of(asked.level))


@router.post("/play", response_model_exclude_unset=True)
def play(asked: PlayRequest) -> Played:
    """Play one more move. To go on from there, append it to the level's moves."""
    game = _game_of(asked.level)
    read, reason = _well_formed([asked.move], game.level)
    try:
        turn = game.play(read[0]) if read else None
    except IllegalMoveError as error:
        turn, reason = None, message_of(error)
    if turn is None:
        return Played(legal=False, reason=reason, turn=None, events=[], position=Position.of(game))
    events = [e.to_dict() for e in turn.events] if turn.waves <= limits.NARRATED_WAVES else []
    figures = TurnFigures(**turn.to_dict())
    return Played(legal=True, reason=None, turn=figures, events=events, position=Position.of(game))


@router.post("/moves", response_model_exclude_none=True)
def moves(asked: LevelRequest) -> LegalMoves:
    """The legal moves after the level's moves."""
    game = _game_of(asked.level)
    listed = {key: plain(value) for key, value in list_moves(game).items()}
    return LegalMoves(**listed, board=game.board)


@router.post("/replay", response_model_exclude_unset=True)
@job
def replay(asked: LevelRequest, _: Event) -> Replayed:
    """Verify a record, as `tilelab replay --json` does."""
    game, reason = _advance(asked.level)
    fault = None if reason is None else Fault(len(game.turns), reason)
    return Replayed(**Replay(game, fault).to_dict())


@router.post("/_ending", include_in_schema=False)
def ending(asked: LevelRequest) -> dict[str, int]:
    """The bonus or penalty with which the level's moves ended the game."""
    events = (event for turn in _game_of(asked.level).turns[-1:] for event in turn.events)
    return {"points": sum(e.amount for e in events if e.kind == "score" and e.wave == 0)}


class FollowRequest(LevelRequest):
    cells: list[list[int]]


@router.post("/_follow", include_in_schema=False)
def follow(asked: FollowRequest) -> dict[str, Any]:
    """Where the first occupants of some cells lie now, but for those cleared or shuffled."""
    cells = [tuple(cell) for cell in asked.cells]
    for event in (event for turn in _game_of(asked.level).turns for event in turn.events):
        if event.to:
            moved = dict[tuple[int, ...], tuple[int, ...]](zip(event.cells, event.to, strict=True))
            cells = [moved.get(cell, cell) for cell in cells]
        elif event.tiles:
            cells = [cell for cell in cells if cell not in event.cells]
    return {"cells": cells}


@router.post("/_boosters", include_in_schema=False)
def boosters(asked: LevelRequest) -> dict[str, Any]:
    """Each cell where a tap would make a booster, and that booster."""
    game, taps = _game_of(asked.level), list[dict[str, Any]]()
    tried: set[Move] = set()
    for move in game.legal_moves():
        if move in tried:
            continue
        events = game.copy().play(move).events
        group = next((event.cells for event in events if event.kind == "match"), ())
        tried.update(group)
        placed = (zip(e.cells, e.tiles, strict=True) for e in events if e.kind == "place")
        made = (tile for pairs in placed for cell, tile in pairs if cell in group)
        if booster := next(made, None):
            taps += ({"cell": cell, "booster": booster} for cell in group)
    return {"taps": taps}


class Hint(BaseModel):
    move: MoveData = None


class Winnable(BaseModel):
    moves_played: int | None = Field(description="Null if the board could never be cleared.")


class AutoplayRequest(BotRequest):
    time: Seconds = DEFAULT_SECONDS
    depth: int = Field(default=limits.RECORD_MOVES, ge=1, description="The most moves to play.")


class Autoplayed(BaseModel):
    moves: list[MoveData]
    outcome: Outcome
    score: int


class SolveRequest(LevelRequest):
    time: Seconds = DEFAULT_SECONDS
    nodes: int | None = Field(default=None, ge=1, lt=2**53)
    depth: int | None = Field(default=None, ge=1, le=limits.RECORD_MOVES, description="Swap only.")
    shuffles: bool = Field(default=False, description="Link only: the line may spend a shuffle.")


class OddKinds(BaseModel):
    kinds: list[str] = Field(description="One kind, or an `alike` list.")
    count: int


class Solved(Answer):
    status: Status
    moves: list[MoveData]
    score: int
    nodes: int
    seconds: float
    furthest: list[MoveData] = Field(
        default=[],
        description="For a link board that was not cleared: the longest line that was found.",
    )
    reason: str = Field(default="", description="Why a link board is unsolvable, if that is plain.")
    odd: list[OddKinds] = Field(default=[], description="Link kinds with an odd number of tiles.")
    needs_shuffle: bool = Field(
        default=False, description="A link board can be cleared with a shuffle, and not without."
    )


@searching.post("/hint")
@job
def hint(asked: LevelRequest, _: Event) -> Hint:
    """A good move after the level's moves, or null if the game is over."""
    return Hint(move=plain(hints.hint(_game_of(asked.level))))


@searching.post("/winnable")
@job
def winnable(asked: LevelRequest, _: Event) -> Winnable:
    """After how many of its moves a link game could last be won."""
    return Winnable(moves_played=hints.last_winnable(_game_of(asked.level)))


@searching.post("/autoplay")
@job
def autoplay(asked: AutoplayRequest, cancel: Event) -> Autoplayed:
    """Let a bot play on from the level's moves."""
    game, moves = _game_of(asked.level), list[MoveData]()
    budget, room = Budget(asked.time, asked.depth, cancel), limits.RECORD_MOVES - len(game.turns)
    while game.outcome == "playing" and not budget.spent(len(moves)) and len(moves) < room:
        moves.append(game.play(choose(game, asked.bot, game.seed)).move)
        if len(moves) == 1:
            budget.begin()  # the first move may have had to compile
    return Autoplayed(moves=plain(moves), outcome=game.outcome, score=game.score)


@searching.post("/solve")
@job
def solve(asked: SolveRequest, cancel: Event) -> Solved:
    """Search on from the level's moves, as `tilelab solve --resume --json` does."""
    budget, game = Budget(asked.time, asked.nodes, cancel), _game_of(asked.level)
    return Solved(
        **solve_within(game, budget, depth=asked.depth, shuffles=asked.shuffles).to_dict()
    )


@job
def solve_for_player(asked: SolveRequest, cancel: Event) -> Solved:
    """Like `solve`, but a picture gets moves to make in its own game."""
    budget, game = Budget(asked.time, asked.nodes, cancel), _game_of(asked.level)
    if hides_refills(game.level):
        return Solved(**suggest(game, budget)[0].to_dict())
    found = solve_within(game, budget, depth=asked.depth, shuffles=asked.shuffles)
    if is_scanned(game.level) and resolved(game.level).traits.decidable:
        found = for_player(found, game)
    return Solved(**found.to_dict())


@lru_cache(maxsize=8)
def _latest(level_json: str) -> list[tuple[Game, tuple[Move, ...]]]:
    """One item: the last game asked for on a level, which is only copied, and its moves."""
    game = Game(Level(**json.loads(level_json)))
    # Compiling now keeps the wait with the level's loading, and out of the first move.
    position_of(game)[0].kernel_table("play")
    return [(game, ())]


def _well_formed(given: list[Any], level: Level) -> tuple[tuple[Move, ...], str | None]:
    """The moves up to the first malformed one, and what is wrong with that.

    Only moves that have been read can be compared with remembered ones, as true equals 1.
    """
    moves = []
    try:
        for move in given:
            moves.append(read_move(move, level.family, level.version))
    except ValueError as error:
        return tuple(moves), message_of(error)
    return tuple(moves), None


def _advance(record: dict[str, Any]) -> tuple[Game, str | None]:
    """The game after a record's moves; or before its first illegal one, with the reason."""
    if not isinstance(given := record.get("moves"), list | None):
        raise LevelError(Message("record_not_list"))
    if len(given := given or []) > limits.RECORD_MOVES:
        raise LevelError(Message("record_too_long", most=limits.RECORD_MOVES))
    latest = _latest(json.dumps({**record, "moves": None}))
    known, played = latest[0]
    game = known.copy()
    moves, reason = _well_formed(given, game.level)
    shared = next(
        (n for n, (old, new) in enumerate(zip(played, moves, strict=False)) if old != new),
        min(len(played), len(moves)),
    )
    for _ in played[shared:]:
        game.undo()
    budget = Budget(limits.SECONDS)
    for move in moves[shared:]:
        if budget.spent(0):
            raise LevelError(Message("record_too_slow", seconds=limits.SECONDS))
        try:
            game.play(move)
        except IllegalMoveError as error:
            reason = message_of(error)
            break
    latest[0] = game.copy(), moves[: len(game.turns)]
    return game, reason


def _game_of(record: dict[str, Any]) -> Game:
    """The game after a record's moves, which must be legal. It is the caller's to change."""
    game, reason = _advance(record)
    if reason is not None:
        raise IllegalMoveError(Message("record_fault", n=len(game.turns), reason=reason))
    return game
