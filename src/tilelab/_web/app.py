"""The application: routes, the page's files, and how errors become answers."""

import mimetypes
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import Scope

from tilelab._core.jit import announcing
from tilelab._errors import TilelabError
from tilelab._level import Level
from tilelab._web.guard import Guard, error_response
from tilelab._web.jobs import Jobs
from tilelab._web.routes import designing, levels, page, playing, searching
from tilelab._web.schemas import Refusal

STATIC = Path(__file__).parent / "static"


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


def _malformed(error: RequestValidationError) -> str:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return f"the body is not JSON: {first['ctx']['error']}"
    if place := ".".join(map(str, first["loc"][1:])):
        return f"{place}: {first['msg']}"
    return "the body must be a JSON object, sent with Content-Type: application/json"


async def _answer_error(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        response = error_response(error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, RequestValidationError):
        return error_response(422, _malformed(error))
    if isinstance(error, RecursionError):
        return error_response(422, "the body is nested too deeply")
    return error_response(422, str(error))


def create_app(*, host: str = "127.0.0.1", opened: Level | None = None) -> FastAPI:
    """For a server that listens at `host`. The page starts with the level `opened`."""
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
    app.add_middleware(Guard, host=host)
    for kind in (HTTPException, RequestValidationError, RecursionError, TilelabError):
        app.add_exception_handler(kind, _answer_error)
    for routes in (playing, searching, designing, levels, page):
        app.include_router(routes.router, prefix="/api")
    # Windows may have other types on record, and browsers run modules of this type only.
    mimetypes.add_type("text/javascript", ".js")
    # Mounted at "/", the files would also take the requests that only have a route's method wrong.
    app.router.default = _PageFiles(directory=STATIC, html=True)
    return app
