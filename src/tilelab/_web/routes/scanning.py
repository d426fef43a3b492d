"""The route that reads a screenshot."""

import re

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel

from tilelab._web.jobs import run_job
from tilelab._web.schemas import FILE_BODY, LevelData

router = APIRouter(tags=["levels"])


class Scanned(BaseModel):
    level: LevelData


def _numbers(text: str | None) -> list[int] | None:
    return None if text is None else [int(number) for number in re.split("[x,]", text)]


@router.post("/scan", openapi_extra=FILE_BODY)
async def scan(
    request: Request,
    rules: str,
    size: str | None = Query(None, pattern="^[0-9]{1,4}x[0-9]{1,4}$", description="As in 8x18."),
    crop: str | None = Query(None, pattern="^([0-9]{1,6},){3}[0-9]{1,6}$", description="X,Y,W,H."),
) -> Scanned:
    """Read the body as a screenshot, as `tilelab scan` does."""
    from tilelab._scan import reading  # it needs an extra that the rest of the page does not

    image = await request.body()
    level = await run_job(
        request,
        lambda _: reading.scan(image, rules=rules, size=_numbers(size), crop=_numbers(crop)),
    )
    return Scanned(level=level.to_dict())
