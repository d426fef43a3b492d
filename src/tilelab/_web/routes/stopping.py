"""The page's searches, which it can stop and still get the best line so far. They are private."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from starlette.types import Message

from tilelab._web.routes import playing

router = APIRouter(include_in_schema=False)

#: By the name that the page gave each search that is under way.
_stops: dict[str, asyncio.Event] = {}


async def _stoppable(request: Request, search: str) -> AsyncIterator[Request]:
    """The request as its job sees it. A job winds up when its client leaves, so a stop says so."""
    stop = _stops[search] = asyncio.Event()

    async def receive() -> Message:
        await stop.wait()
        return {"type": "http.disconnect"}

    # The body has been read, so only the client's leaving is still to come.
    leaving = asyncio.ensure_future(request.receive())
    leaving.add_done_callback(lambda _: stop.set())
    try:
        yield Request(request.scope, receive)
    finally:
        leaving.cancel()
        _stops.pop(search, None)


Stoppable = Annotated[Request, Depends(_stoppable)]


@router.post("/_solve")
async def solve(asked: playing.SolveRequest, request: Stoppable) -> playing.Solved:
    found: playing.Solved = await playing.solve_for_player(asked, request)
    return found


@router.post("/_autoplay")
async def autoplay(asked: playing.AutoplayRequest, request: Stoppable) -> playing.Autoplayed:
    played: playing.Autoplayed = await playing.autoplay(asked, request)
    return played


@router.post("/_stop")
async def stop(search: str) -> dict[str, bool]:
    """Have a search answer now. `stopped` is false if it has ended, or has not yet arrived."""
    if search in _stops:
        _stops[search].set()
    return {"stopped": search in _stops}
