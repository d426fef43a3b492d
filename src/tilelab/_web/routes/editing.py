"""The private routes behind Design's controls. An edit answers with the keys that it changes."""

from concurrent.futures import CancelledError
from threading import Event
from typing import Annotated, Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tilelab._engine.budget import Budget
from tilelab._errors import LevelError
from tilelab._game.deal import Difficulty, deal_pack
from tilelab._level import Level
from tilelab._level.cells import EMPTY, HOLE, RANDOM
from tilelab._level.model import Cell, resolved
from tilelab._messages import Message
from tilelab._search.solve import solve_within
from tilelab._web.editing import painting, setting
from tilelab._web.editing.choices import choices_for
from tilelab._web.editing.edit import Edit
from tilelab._web.editing.switching import Aside, switch
from tilelab._web.guard import job
from tilelab._web.schemas import LevelData, LevelRequest, with_codes

router = APIRouter(include_in_schema=False)

_SEARCH_SECONDS = 5


class EditRequest(BaseModel, extra="forbid"):
    level: LevelData


class PaintRequest(EditRequest):
    brush: painting.Brush
    cells: list[Cell]
    dragged: bool = False


class SetRequest(EditRequest):
    path: list[str | int] = Field(min_length=1, max_length=8)
    value: Any = None


class DefaultsRequest(EditRequest):
    key: Literal["spawners", "exits"]


class ResizeRequest(EditRequest):
    rows: Annotated[int, Field(ge=1)] | None = None
    cols: Annotated[int, Field(ge=1)] | None = None


class PieceRequest(EditRequest):
    old: str | None = None
    new: str | None = None


class SwitchRequest(EditRequest):
    key: Literal["rules", "colors"]
    value: Any = None
    kept: list[Aside] = []


class DealRequest(EditRequest):
    seed: int = Field(ge=0, lt=2**53)
    difficulty: Difficulty | None = None
    #: The board to deal, in place of the level's.
    template: list[list[str]] | None = None


def _answer(edit: Edit, **more: Any) -> dict[str, Any]:
    answer = with_codes({"level": edit.changes(), "notes": edit.notes})
    return answer | {"lost": sorted(edit.lost)} | more


@router.post("/_paint")
def paint(asked: PaintRequest) -> dict[str, Any]:
    edit = Edit(asked.level)
    before = edit.keys
    if reason := painting.paint(edit, asked.brush, asked.cells, dragged=asked.dragged):
        if edit.keys is before:  # no cell was painted, so nothing need be made ready for it
            edit = Edit(asked.level)
        edit.notes.append(reason)
    return _answer(edit)


@router.post("/_set")
def set_value(asked: SetRequest) -> dict[str, Any]:
    setting.set_value(edit := Edit(asked.level), asked.path, asked.value)
    return _answer(edit)


@router.post("/_defaults")
def write_defaults(asked: DefaultsRequest) -> dict[str, Any]:
    setting.write_defaults(edit := Edit(asked.level), asked.key)
    return _answer(edit)


@router.post("/_resize")
def resize(asked: ResizeRequest) -> dict[str, Any]:
    rows, cols = (edit := Edit(asked.level)).level.shape
    painting.resize(edit, asked.rows or rows, asked.cols or cols)
    return _answer(edit)


@router.post("/_piece")
def name_piece(asked: PieceRequest) -> dict[str, Any]:
    setting.name_piece(edit := Edit(asked.level), asked.old, asked.new)
    return _answer(edit)


@router.post("/_switch")
def switch_key(asked: SwitchRequest) -> dict[str, Any]:
    kept, restored = switch(edit := Edit(asked.level), asked.key, asked.value, asked.kept)
    return _answer(edit, kept=kept, restored=restored)


@router.post("/_choices")
def choices(asked: LevelRequest) -> dict[str, Any]:
    return choices_for(Edit(asked.level))


@router.post("/_deal")
@job
def deal(asked: DealRequest, cancel: Event) -> dict[str, Any]:
    """Deal the random cells of a link board; or if it has none, all of its tiles anew."""

    def progress(_: str) -> None:
        if cancel.is_set():
            raise CancelledError

    edit = Edit(asked.level)
    template = asked.template or edit.keys["board"]
    if not any(RANDOM in row for row in template):
        template = [[c if c in (EMPTY, HOLE) else RANDOM for c in row] for row in template]
    level = Level(**edit.keys | {"board": template})
    dealt = next(deal_pack(level, asked.seed, 1))
    if asked.difficulty:
        try:
            dealt = next(deal_pack(level, asked.seed, 1, asked.difficulty, progress))
        except LevelError:  # the board can be dealt, so the difficulty is what failed
            raise LevelError(Message("difficulty_missed")) from None
    edit.keys["board"] = dealt.to_dict()["board"]
    return _answer(edit, template=template)


@router.post("/_clearable")
@job
def clearable(asked: LevelRequest, cancel: Event) -> dict[str, str]:
    """Whether a link board can be cleared. Every verdict but `unknown` and `undealt` is proved."""
    level = Level(**asked.level)
    spec = resolved(level)
    tiles = [cell for row in spec.cells for cell in row if cell not in (EMPTY, HOLE)]
    if RANDOM in tiles:
        return {"verdict": "undealt"}
    if len(tiles) // 2 > (level.move_limit or len(tiles)):
        return {"verdict": "too_few_moves"}
    solution = solve_within(level, Budget(_SEARCH_SECONDS, None, cancel))
    if solution.status == "unsolvable" and spec.settings.shuffles and not solution.odd:
        return {"verdict": "not_unshuffled"}
    return {"verdict": solution.status}
