"""Routes that only the page needs. They are private, and may change with it."""

from dataclasses import asdict
from functools import cache
from typing import Any, Literal, get_args, get_origin, get_type_hints

from fastapi import APIRouter, Request

from tilelab import _messages
from tilelab._formats import bundled
from tilelab._formats.reading import load
from tilelab._level import Level
from tilelab._level.options import OPTION_MODELS, PRESETS, settings_of
from tilelab._level.pieces import PIECES
from tilelab._level.specials import SPECIALS
from tilelab._render.looks import initials
from tilelab._web.routes.legend import legend_of

router = APIRouter(include_in_schema=False)


def _rules(name: str) -> dict[str, Any]:
    preset = PRESETS[name]
    choices = {
        option: list(get_args(hint))
        for option, hint in get_type_hints(OPTION_MODELS[preset.family]).items()
        if get_origin(hint) is Literal
    }
    options = vars(settings_of(name, {}))
    return {
        "family": preset.family,
        "colors": preset.colors,
        "options": options,
        "choices": choices,
    }


@cache
def _catalog() -> dict[str, Any]:
    levels = {name: load(bundled.path(name)) for name in bundled.names()}
    keys = "name", "title", "goal", "has_color"
    return {
        "rules": {name: _rules(name) for name in PRESETS},
        "pieces": [asdict(piece) | {"initials": initials(piece, PIECES)} for piece in PIECES],
        "specials": [{key: getattr(special, key) for key in keys} for special in SPECIALS],
        "levels": [
            {"id": name, "family": one.family, "level": one.to_dict(), "legend": legend_of(one)}
            for name, one in levels.items()
        ],
        "bots": ["random", "player", "greedy", "expert"],
        "wordings": _messages.catalog(),
    }


@router.get("/_catalog")
def catalog(request: Request) -> dict[str, Any]:
    """All that the page draws on, and the level that `tilelab serve` was given."""
    opened: Level | None = request.app.state.opened
    level = opened and opened.to_dict()
    origin = request.app.state.origin or (level and {"level": level, "source": None, "file": None})
    return _catalog() | {"opened": level, "origin": origin}


@router.get("/_status")
async def status(request: Request) -> dict[str, Any]:
    """Whether answers wait for kernels to compile, and how many jobs are running or waiting."""
    return {"compiling": request.app.state.compiling, "jobs": len(request.app.state.jobs)}
