"""Routes that measure a level: its faults, its win rate, and tuning that."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from threading import Event, Timer
from typing import Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field

from tilelab._errors import LevelError, TilelabError
from tilelab._lab.check import check as check_level
from tilelab._lab.playtest import playtest as run_playtest
from tilelab._lab.tune import tune as tune_level
from tilelab._lab.workers import processors
from tilelab._level import Level
from tilelab._web import limits
from tilelab._web.jobs import run_job
from tilelab._web.schemas import Bot, LevelData, LevelRequest, Seconds

router = APIRouter(tags=["designing"])

#: One processor is left for the moves of a game that is being played meanwhile.
_THREADS = max(1, processors() - 1)


class Finding(BaseModel):
    kind: str
    message: str
    remedy: str = ""
    cell: list[int] | None = None
    cells: list[list[int]] = []


class Findings(BaseModel):
    errors: list[Finding]
    warnings: list[Finding]


class BotRequest(LevelRequest):
    bot: Bot = "greedy"
    time: Seconds = limits.SECONDS


class PlaytestRequest(BotRequest):
    games: int = Field(default=1000, ge=1, le=limits.GAMES)


class Playtested(BaseModel):
    """All the keys of `tilelab playtest --json`, of which these are the main ones."""

    model_config = ConfigDict(extra="allow")

    games: int
    wins: int
    win_rate: float
    interval: list[float]
    moves_played: int
    tiles_cleared: int
    mean_score: float
    curve: list[dict[str, Any]]
    examples: dict[str, int] = Field(description="Numbers of games, for /api/playtest/game.")
    complete: bool = Field(description="False if the time ran out first.")


class GameRequest(LevelRequest):
    bot: Bot = "greedy"
    game: int = Field(ge=0, lt=limits.GAMES)


class Recorded(BaseModel):
    level: LevelData


class TuneRequest(BotRequest):
    win_rate: float = Field(ge=0, le=1)
    vary: list[str] | None = Field(
        default=None, description="What may change, as in `tune --vary`."
    )


class Tuned(BaseModel):
    """All the keys of `tilelab tune --json`, of which these are the main ones."""

    model_config = ConfigDict(extra="allow")

    level: LevelData
    win_rate: float
    interval: list[float]
    reached: bool


def _level_for_bots(keys: dict[str, Any]) -> Level:
    level = Level(**keys)
    if (level.move_limit or 0) > limits.RECORD_MOVES:
        raise LevelError(
            f"move_limit: the server's bots play at most {limits.RECORD_MOVES:,} moves"
        )
    return level


@contextmanager
def _timed(asked: BotRequest, cancel: Event) -> Iterator[Level]:
    """The level, with its bot compiled. `cancel` is set when the request's time is up."""
    level = _level_for_bots(asked.level)
    run_playtest(level, bot=asked.bot, games=1, max_moves=1, jobs=1, cancel=cancel)
    timer = Timer(asked.time, cancel.set)
    timer.daemon = True
    timer.start()
    try:
        yield level
    finally:
        timer.cancel()


@router.post("/check")
async def check(asked: LevelRequest, request: Request) -> Findings:
    """Find design faults. Keys that do not make a level are an error of the kind `invalid`."""

    def work(_: Event) -> Findings:
        try:
            return Findings(**check_level(Level(**asked.level)).to_dict())
        except LevelError as error:
            return Findings(errors=[Finding(kind="invalid", message=str(error))], warnings=[])

    return await run_job(request, work)


@router.post("/playtest")
async def playtest(asked: PlaytestRequest, request: Request) -> Playtested:
    """Let a bot play many games. When the time is up, the answer has those that are done."""

    def work(cancel: Event) -> Playtested:
        with _timed(asked, cancel) as level:
            result = run_playtest(
                level, bot=asked.bot, games=asked.games, jobs=_THREADS, cancel=cancel
            )
        return Playtested(**result.to_dict())

    return await run_job(request, work)


@router.post("/playtest/game")
async def playtest_game(asked: GameRequest, request: Request) -> Recorded:
    """One game of a playtest, as a record."""

    def work(cancel: Event) -> Recorded:
        level = _level_for_bots(asked.level)
        result = run_playtest(level, bot=asked.bot, games=1, cancel=cancel)
        return Recorded(level=result.record(asked.game).to_dict())

    return await run_job(request, work)


@router.post("/tune")
async def tune(asked: TuneRequest, request: Request) -> Tuned:
    """Change a level until a bot wins it at `win_rate`."""

    def work(cancel: Event) -> Tuned:
        with _timed(asked, cancel) as level, suppress(CancelledError):
            result = tune_level(
                level, asked.win_rate, bot=asked.bot, vary=asked.vary, jobs=_THREADS, cancel=cancel
            )
            return Tuned(**result.to_dict())
        raise TilelabError(
            f"tuning takes over {asked.time:g} s; choose a quicker bot, or run tilelab tune"
        )

    return await run_job(request, work)
