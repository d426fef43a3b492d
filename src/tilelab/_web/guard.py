"""What every request passes first: the checks on Host, Origin and size.

A page on another site can make a browser send requests here. Its Origin gives it away, unless it
has pointed its own name at this machine, and then its Host does.
"""

import ipaddress
import json
import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tilelab._web import limits

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::[0-9]{1,5})?")
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; "
    "base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


def error_response(status: int, reason: str) -> Response:
    """The answer to any request that cannot be served."""
    # ASCII, since a reason may quote text that is not valid Unicode.
    return Response(json.dumps({"error": reason}), status, media_type="application/json")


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
            return f"the Host {host!r} is not this server"
        origin = headers.get("origin")
        if origin is not None and origin.lower() != f"http://{host}":
            return f"the Origin {origin!r} is not this server's page"
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if objection := self._objection(Headers(scope=scope)):
            return await error_response(403, objection)(scope, receive, send_with_headers)
        limit = limits.FILE_BYTES.get(scope["path"], limits.JSON_BYTES)
        body = await _read_body(scope, receive, limit)
        if body is None:
            too_large = error_response(413, f"the body is over the limit of {limit >> 20} MB")
            return await too_large(scope, receive, send_with_headers)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receive_again, send_with_headers)


async def _read_body(scope: Scope, receive: Receive, limit: int) -> bytes | None:
    """The whole body, or None as soon as it is known to be over `limit`."""
    if int(Headers(scope=scope).get("content-length", 0)) > limit:
        return None
    body = bytearray()
    while True:
        message = await receive()
        body += message.get("body", b"")
        if len(body) > limit:
            return None
        if not message.get("more_body"):
            return bytes(body)
