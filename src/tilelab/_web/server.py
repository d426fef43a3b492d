"""The server: its routes and files, how errors become answers, and listening."""

import errno
import gc
import mimetypes
import socket
import sys
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import Scope

from tilelab._core.jit import announcing
from tilelab._errors import TilelabError
from tilelab._formats.sources import Source
from tilelab._level import Level
from tilelab._messages import Message, message_of
from tilelab._web.guard import Guard, Jobs, error_response
from tilelab._web.routes import designing, files, legend, page, playing, stopping, verifying
from tilelab._web.schemas import Refusal

STATIC = Path(__file__).parent / "static"
USUAL_PORT = 8765
_LONG_COLLECTION_SECONDS = 0.01


class _PageFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        """A path that is no file is not found, whatever the method."""
        if scope["method"] in ("GET", "HEAD"):
            return await super().get_response(path, scope)
        await super().get_response(path, {**scope, "method": "GET"})
        raise HTTPException(405, headers={"Allow": "GET, HEAD"})


@asynccontextmanager
async def _noting_compilation(app: FastAPI) -> AsyncIterator[None]:
    @contextmanager
    def compilation() -> Iterator[None]:
        app.state.compiling = True
        try:
            yield
        finally:
            app.state.compiling = False

    with announcing(compilation):
        yield


async def _answer_error(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        coded = isinstance(error.detail, Message)
        reason = error.detail if coded else Message("http_refusal", detail=error.detail)
        return error_response(error.status_code, reason, error.headers)
    if not isinstance(error, RequestValidationError):
        reason = (
            Message("body_too_deep") if isinstance(error, RecursionError) else message_of(error)
        )
    else:
        first, reason = error.errors()[0], Message("body_not_object")
        if first["type"] == "json_invalid":
            reason = Message("body_not_json", detail=first["ctx"]["error"])
        elif place := ".".join(map(str, first["loc"][1:])):
            reason = Message("bad_request_field", place=place, detail=first["msg"])
    return error_response(422, reason)


def create_app(
    *, host: str = "127.0.0.1", opened: Level | None = None, source: Source | None = None
) -> FastAPI:
    """For a server that listens at `host`. The page starts with `opened`, read from `source`."""
    app = FastAPI(
        title="tilelab",
        summary="Play, solve and measure tile-matching games.",
        version="1",
        docs_url=None,  # these two load their scripts from the network
        redoc_url=None,
        redirect_slashes=False,
        lifespan=_noting_compilation,
        responses={"4XX": {"model": Refusal, "description": "Refused, with the reason."}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.opened, app.state.jobs, app.state.compiling = opened, Jobs(), False
    app.state.origin = files.origin_of(source) if source else None
    app.add_middleware(Guard, host=host)
    for kind in (HTTPException, RequestValidationError, RecursionError, TilelabError):
        app.add_exception_handler(kind, _answer_error)
    public = playing.router, verifying.router, playing.searching, designing.router, designing.files
    for router in *public, page.router, legend.router, files.router, stopping.router:
        app.include_router(router, prefix="/api")
    # Windows may have other types on record, and browsers run modules of this type only.
    mimetypes.add_type("text/javascript", ".js")
    # Mounted at "/", the files would also take the requests that only have a route's method wrong.
    app.router.default = _PageFiles(directory=STATIC, html=True)
    return app


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family)
    # Connections inherit this. Without it, an answer's body can wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server:
    """It listens from the start, so its `url` may be opened before `run` is called.

    With no `port` it takes the usual one, under which browsers keep the page's saved work, or
    any free one if that is taken.
    """

    def __init__(
        self, host: str, port: int | None, opened: Level | None = None, source: Source | None = None
    ) -> None:
        try:
            self._socket = _listen(host, USUAL_PORT if port is None else port)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise TilelabError(f"cannot listen at {host}: {error.strerror or error}") from None
            if port is not None:
                raise TilelabError(f"port {port} is in use; choose another with --port") from None
            self._socket = _listen(host, 0)
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        name = f"[{name}]" if ":" in name else name
        self.url = f"http://{name}:{self._socket.getsockname()[1]}/"
        config = uvicorn.Config(
            create_app(host=host, opened=opened, source=source),
            log_level="warning",
            ws="none",
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until Ctrl-C, or until another thread calls `stop`."""
        self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def shorten_pauses() -> None:
    """Change settings of the whole process, so that the interpreter does not hold up a move."""
    # A move should not wait long for a job that is in Python between two kernels.
    sys.setswitchinterval(0.001)
    began = 0.0

    # Numba keeps so many objects that looking through them for garbage takes a fifth of a second.
    # What outlives a long collection is mostly those, so it is left out of later ones.
    def freeze_after_long_collection(phase: str, facts: dict[str, int]) -> None:
        nonlocal began
        if phase == "start":
            began = time.thread_time()
        elif facts["generation"] == 2 and time.thread_time() - began > _LONG_COLLECTION_SECONDS:
            gc.freeze()

    gc.freeze()
    gc.callbacks.append(freeze_after_long_collection)
