"""What a request must pass: the checks on Host, Origin and size, and for long work a free slot.

A page on another site can make a browser send requests here. Its Origin gives it away, unless it
has pointed its own name at this machine, and then its Host does.
"""

import asyncio
import ipaddress
import json
import re
from collections.abc import Callable, Mapping
from threading import Event
from typing import Any, TypeVar

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from tilelab._messages import Message
from tilelab._web import limits
from tilelab._web.schemas import with_codes

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::[0-9]{1,5})?")
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; "
    "base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
R = TypeVar("R")


def error_response(status: int, reason: str, headers: Mapping[str, str] | None = None) -> Response:
    """The answer to any request that cannot be served."""
    # ASCII, since a reason may quote text that is not valid Unicode.
    return Response(json.dumps(with_codes({"error": reason})), status, headers, "application/json")


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


class Guard:
    """ASGI middleware for a server that listens at `host`."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app = app
        self._names = {*LOOPBACK_NAMES, host.lower()}
        self._on_every_address = _is_address(host) and ipaddress.ip_address(host).is_unspecified

    def _is_ours(self, host: str) -> bool:
        if not (found := _HOST.fullmatch(host)):
            return False
        name = found[1] or found[2]
        return name in self._names or (self._on_every_address and _is_address(name))

    def _objection(self, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return Message("foreign_host", host=host)
        origin = headers.get("origin")
        if origin is not None and origin.lower() != f"http://{host}":
            return Message("foreign_origin", origin=origin)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Any) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if objection := self._objection(Headers(scope=scope)):
            return await error_response(403, objection)(scope, receive, send_with_headers)
        limit = limits.FILE_BYTES.get(scope["path"], limits.JSON_BYTES)
        body, more = bytearray(), True
        size = int(Headers(scope=scope).get("content-length", 0))
        while more and size <= limit:  # no more is read once it is known to be too much
            part = await receive()
            body += part.get("body", b"")
            size, more = len(body), part.get("more_body", False)
        if size > limit:
            too_large = error_response(413, Message("body_too_large", n=limit >> 20))
            return await too_large(scope, receive, send_with_headers)
        unread: list[Any] = [{"type": "http.request", "body": bytes(body)}]

        async def receive_again() -> Any:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receive_again, send_with_headers)


class Jobs:
    """Long work: a few jobs at a time, on threads, each cancelled when its client goes away."""

    def __init__(self) -> None:
        self._slots = asyncio.Semaphore(limits.RUNNING_JOBS)
        #: The cancel flag of each job that is running or waiting.
        self._accepted: set[Event] = set()

    def __len__(self) -> int:
        return len(self._accepted)

    async def run(self, request: Request, work: Callable[[Event], R]) -> R:
        """The result of `work`, which should wind up soon after its argument is set."""
        wanted = sum(not cancel.is_set() for cancel in self._accepted)
        if wanted >= limits.RUNNING_JOBS + limits.WAITING_JOBS:
            raise HTTPException(429, Message("too_many_jobs", n=wanted))
        cancel = Event()
        self._accepted.add(cancel)
        watcher = asyncio.create_task(_set_on_disconnect(request, cancel))
        try:
            async with self._slots:
                if cancel.is_set():
                    raise HTTPException(408, Message("client_left"))
                return await run_in_threadpool(work, cancel)
        finally:
            cancel.set()
            watcher.cancel()
            self._accepted.remove(cancel)


async def _set_on_disconnect(request: Request, cancel: Event) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    cancel.set()


def job(work: Callable[[Any, Event], R]) -> Callable[..., Any]:
    """A route that runs `work` as a job, with the request's body `asked` and the cancel flag."""

    async def route(asked: Any, request: Request) -> Any:
        return await request.app.state.jobs.run(request, lambda cancel: work(asked, cancel))

    route.__name__, route.__doc__ = work.__name__, work.__doc__
    route.__annotations__ |= {key: work.__annotations__[key] for key in ("asked", "return")}
    return route
