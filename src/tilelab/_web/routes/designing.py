"""Routes that measure, tune, read and write a level. None names a file on the server."""

import re
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from threading import Event, Timer
from typing import Any, Literal

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from tilelab._core.ahead import processors
from tilelab._errors import LevelError, TilelabError
from tilelab._formats.reading import Entry, parse
from tilelab._formats.writing import dumps
from tilelab._lab.calibration.model import model_of
from tilelab._lab.check import check as check_level
from tilelab._lab.playtest import playtest as run_playtest
from tilelab._lab.tune import tune as tune_level
from tilelab._level import Level
from tilelab._messages import Message, has_code, message_of
from tilelab._web import limits
from tilelab._web.guard import job
from tilelab._web.routes import editing
from tilelab._web.schemas import Answer, BotRequest, LevelAnswer, LevelData, LevelRequest, Seconds

router, files = APIRouter(tags=["designing"]), APIRouter(tags=["levels"])
router.include_router(editing.router)

#: One processor is left for the moves of a game that is being played meanwhile.
_THREADS = max(1, processors() - 1)

_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_FILE_BODY = {"requestBody": {"required": True, "content": _BYTES}}


class Finding(BaseModel):
    kind: str
    message: str
    remedy: str = ""
    cell: list[int] | None = None
    cells: list[list[int]] = []


class Findings(Answer):
    errors: list[Finding]
    warnings: list[Finding]


class TimedRequest(BotRequest):
    time: Seconds = limits.SECONDS
    model: dict[str, Any] | None = Field(
        default=None, description="The JSON of a model from `tilelab calibrate`."
    )


class PlaytestRequest(TimedRequest):
    games: int = Field(default=1000, ge=1, le=limits.GAMES)


class Playtested(Answer):
    """All the keys of `tilelab playtest --json`, of which these are the main ones."""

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


class GameRequest(BotRequest):
    game: int = Field(ge=0, lt=limits.GAMES)


class TuneRequest(TimedRequest):
    win_rate: float = Field(ge=0, le=1)
    vary: list[str] | None = Field(
        default=None, description="What may change, as in `tune --vary`."
    )


class Tuned(Answer):
    """All the keys of `tilelab tune --json`, of which these are the main ones."""

    level: LevelData
    win_rate: float
    interval: list[float]
    reached: bool


def _level_for_bots(keys: dict[str, Any]) -> Level:
    level = Level(**keys)
    if (level.move_limit or 0) > limits.RECORD_MOVES:
        raise LevelError(Message("bots_move_limit", most=limits.RECORD_MOVES))
    return level


def _settings(asked: TimedRequest, cancel: Event) -> dict[str, Any]:
    model = None if asked.model is None else model_of(asked.model)
    return {"bot": asked.bot, "model": model, "jobs": _THREADS, "cancel": cancel}


@contextmanager
def _timed(asked: TimedRequest, cancel: Event) -> Iterator[Level]:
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
@job
def check(asked: LevelRequest, _: Event) -> Findings:
    """Find design faults. Keys that do not make a level are an error of the kind `invalid`."""
    try:
        found = check_level(Level(**asked.level)).to_dict()
    except LevelError as error:
        found = {"errors": [{"kind": "invalid", "message": message_of(error)}], "warnings": []}
    return Findings(**found)


@router.post("/playtest")
@job
def playtest(asked: PlaytestRequest, cancel: Event) -> Playtested:
    """Let a bot play many games. When the time is up, the answer has those that are done."""
    with _timed(asked, cancel) as level:
        result = run_playtest(level, games=asked.games, **_settings(asked, cancel))
    return Playtested(**result.to_dict())


@router.post("/playtest/game")
@job
def playtest_game(asked: GameRequest, cancel: Event) -> LevelAnswer:
    """One game of a playtest, as a record."""
    result = run_playtest(_level_for_bots(asked.level), bot=asked.bot, games=1, cancel=cancel)
    return LevelAnswer(level=result.record(asked.game).to_dict())


@router.post("/tune")
@job
def tune(asked: TuneRequest, cancel: Event) -> Tuned:
    """Change a level until a bot, or with a `model` the players, win it at `win_rate`."""
    with _timed(asked, cancel) as level, suppress(CancelledError):
        result = tune_level(level, asked.win_rate, vary=asked.vary, **_settings(asked, cancel))
        return Tuned(**result.to_dict())
    raise TilelabError(Message("tuning_too_slow", seconds=asked.time))


class Read(Answer):
    level: LevelData
    warnings: list[str]


class WriteRequest(LevelRequest):
    format: Literal["toml", "json", "jsonl"] = "toml"


class Written(BaseModel):
    text: str


@files.post("/read", openapi_extra=_FILE_BODY)
async def read(
    request: Request,
    name: str = Query("", max_length=255, description="For messages; its suffix counts."),
    rules: str | None = Query(None, description="For a bare grid. A level keeps its own."),
    empty: str | None = Query(None, description="For a bare grid: its only empty cell."),
    wall: str | None = Query(None, description="For a bare grid: how it spells a wall or hole."),
    encoding: str | None = Query(None, max_length=255, description="The text's encoding."),
) -> Read:
    """Read the body as a level file or a bare grid."""
    content = await request.body()

    def first_entries(_: object) -> list[Entry]:
        reader = partial(parse, content, name=name, encoding=encoding)
        entries = list(islice(reader(), 2))
        if rules and has_code(entries[0].error, "needs_rules"):
            return list(islice(reader(rules=rules, empty=empty, wall=wall), 2))
        return entries

    first, *more = await request.app.state.jobs.run(request, first_entries)
    if first.level is None:
        raise LevelError(first.error)
    several = [Message("first_of_several")] if more else []
    return Read(level=first.level.to_dict(), warnings=[*first.warnings, *several])


@files.post("/write")
def write(asked: WriteRequest) -> Written:
    """The text of a level file."""
    return Written(text=dumps(Level(**asked.level), asked.format))


@files.post("/scan", openapi_extra=_FILE_BODY)
async def scan(
    request: Request,
    rules: str | None = Query(None, description="Needed where the picture does not show them."),
    size: str | None = Query(None, pattern="^[0-9]{1,4}x[0-9]{1,4}$", description="As in 8x18."),
    crop: str | None = Query(None, pattern="^([0-9]{1,6},){3}[0-9]{1,6}$", description="X,Y,W,H."),
) -> LevelAnswer:
    """Read the body as a screenshot, as `tilelab scan` does."""
    from tilelab._scan import reading  # it needs an extra that the rest of the page does not

    image = await request.body()
    shape, box = (text and list(map(int, re.split("[x,]", text))) for text in (size, crop))
    work = partial(reading.scan, image, rules=rules, size=shape or None, crop=box or None)
    level = await request.app.state.jobs.run(request, lambda _: work())
    return LevelAnswer(level=level.to_dict())
