"""The route that reads a screenshot."""

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel

from tilelab._web.jobs import run_job
from tilelab._web.routes.levels import FILE_BODY
from tilelab._web.schemas import LevelData

router = APIRouter(tags=["levels"])


class Scanned(BaseModel):
    level: LevelData


@router.post("/scan", openapi_extra=FILE_BODY)
async def scan(
    request: Request,
    rules: str,
    size: str | None = Query(None, pattern="^[0-9]{1,4}x[0-9]{1,4}$", examples=["8x18"]),
) -> Scanned:
    """Read the body as a PNG, JPEG or WebP screenshot, as `tilelab scan` does."""
    from tilelab._scan import reading  # it needs an extra that the rest of the page does not

    image = await request.body()
    rows, _, cols = (size or "").partition("x")
    shape = (int(rows), int(cols)) if size else None
    level = await run_job(request, lambda _: reading.scan(image, rules=rules, size=shape))
    return Scanned(level=level.to_dict())
