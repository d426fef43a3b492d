"""Routes that play one game."""

from typing import Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from tilelab._engine.results import Outcome, plain
from tilelab._errors import IllegalMoveError
from tilelab._game.listing import list_moves
from tilelab._game.replay import Fault, Replay
from tilelab._web import limits
from tilelab._web.games import advance, game_of, play_move
from tilelab._web.jobs import run_job
from tilelab._web.schemas import LevelRequest, MoveData, Position

router = APIRouter(tags=["playing"])


class PlayRequest(LevelRequest):
    move: MoveData


class TurnFigures(BaseModel):
    cleared: int
    score: int
    waves: int
    capped: bool


class Played(BaseModel):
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


class Replayed(BaseModel):
    valid: bool
    fault: Fault | None
    outcome: Outcome
    score: int
    cleared: int
    max_combo: int
    turns: list[TurnFigures]
    board: list[list[str]]
    jelly: list[list[int]]
    locks: list[list[int]]


@router.post("/position")
def position(asked: LevelRequest) -> Position:
    """How the game stands after the level's moves."""
    return Position.of(game_of(asked.level))


@router.post("/play")
def play(asked: PlayRequest) -> Played:
    """Play one more move. To go on from there, append it to the level's moves."""
    game = game_of(asked.level)
    try:
        turn = play_move(game, asked.move)
    except IllegalMoveError as error:
        return Played(legal=False, reason=str(error), position=Position.of(game))
    events = turn.events if turn.waves <= limits.NARRATED_WAVES else ()
    return Played(
        legal=True,
        turn=TurnFigures(**turn.to_dict()),
        events=[event.to_dict() for event in events],
        position=Position.of(game),
    )


@router.post("/moves", response_model_exclude_none=True)
def moves(asked: LevelRequest) -> LegalMoves:
    """The legal moves after the level's moves."""
    game = game_of(asked.level)
    listed = {key: plain(value) for key, value in list_moves(game).items()}
    return LegalMoves(**listed, board=game.board)


@router.post("/replay")
async def replay(asked: LevelRequest, request: Request) -> Replayed:
    """Verify a record, as `tilelab replay --json` does."""

    def work(_: object) -> Replayed:
        game, reason = advance(asked.level)
        fault = None if reason is None else Fault(len(game.turns), reason)
        return Replayed(**Replay(game, fault).to_dict())

    return await run_job(request, work)
