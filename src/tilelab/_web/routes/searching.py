"""Routes that choose moves: hints, bots and the solver."""

from threading import Event

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from tilelab._engine.budget import Budget
from tilelab._engine.results import Outcome, Status, plain
from tilelab._search import hints
from tilelab._search.solve import DEFAULT_SECONDS, solve_within
from tilelab._web import limits
from tilelab._web.games import game_of, play_out
from tilelab._web.jobs import run_job
from tilelab._web.schemas import Bot, LevelRequest, MoveData, Seconds

router = APIRouter(tags=["searching"])


class Hint(BaseModel):
    move: MoveData = None


class Winnable(BaseModel):
    moves_played: int | None = Field(description="Null if the board could never be cleared.")


class AutoplayRequest(LevelRequest):
    bot: Bot = "greedy"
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


class Solved(BaseModel):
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


@router.post("/hint")
async def hint(asked: LevelRequest, request: Request) -> Hint:
    """A good move after the level's moves, or null if the game is over."""
    return await run_job(request, lambda _: Hint(move=plain(hints.hint(game_of(asked.level)))))


@router.post("/winnable")
async def winnable(asked: LevelRequest, request: Request) -> Winnable:
    """After how many of its moves a link game could last be won."""
    played = await run_job(request, lambda _: hints.last_winnable(game_of(asked.level)))
    return Winnable(moves_played=played)


@router.post("/autoplay")
async def autoplay(asked: AutoplayRequest, request: Request) -> Autoplayed:
    """Let a bot play on from the level's moves."""

    def work(cancel: Event) -> Autoplayed:
        game = game_of(asked.level)
        moves = play_out(game, asked.bot, Budget(asked.time, asked.depth, cancel))
        return Autoplayed(moves=plain(moves), outcome=game.outcome, score=game.score)

    return await run_job(request, work)


@router.post("/solve")
async def solve(asked: SolveRequest, request: Request) -> Solved:
    """Search on from the level's moves, as `tilelab solve --resume --json` does."""

    def work(cancel: Event) -> Solved:
        budget = Budget(asked.time, asked.nodes, cancel)
        game = game_of(asked.level)
        solution = solve_within(game, budget, depth=asked.depth, shuffles=asked.shuffles)
        return Solved(**solution.to_dict())

    return await run_job(request, work)
