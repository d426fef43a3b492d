"""The parts that the API's requests and answers share."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from tilelab._engine.results import Outcome
from tilelab._game.game import Game, position_of
from tilelab._level.model import resolved
from tilelab._level.options import Family
from tilelab._level.pieces import PIECES
from tilelab._search.bot_names import BOTS
from tilelab._web import limits

if TYPE_CHECKING:
    Bot = str
else:
    Bot = Literal[*BOTS]
Seconds = Annotated[
    float, Field(gt=0, le=limits.SECONDS, description="Wall seconds, compilation aside.")
]
LevelData = Annotated[
    dict[str, Any],
    Field(
        description="A level, with the keys of a level file. Its `seed` and `moves` are the "
        "whole state of a game.",
        examples=[{"rules": "classic", "size": [9, 9], "seed": 7, "moves": []}],
    ),
]
MoveData = Annotated[
    Any, Field(description='Swap and link: [[r, c], [r, c]]. Tap: [r, c]. Link also: "shuffle".')
]

#: For `openapi_extra`, where the body is a file's bytes.
FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


class Refusal(BaseModel):
    error: str


class LevelRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    level: LevelData


class GoalProgress(BaseModel):
    name: str
    done: int
    needed: int
    color: str | None


class Position(BaseModel):
    """How a game stands. Every floor and cover has a grid, under the same key as in a level."""

    model_config = ConfigDict(extra="allow")

    family: Family
    outcome: Outcome
    score: int
    cleared: int
    max_combo: int
    moves_played: int
    moves_left: int | None
    shuffles_left: int | None = Field(description="Link only.")
    goals: list[GoalProgress]
    board: list[list[str]]
    jelly: list[list[int]]
    locks: list[list[int]]

    @classmethod
    def of(cls, game: Game) -> "Position":
        engine, state = position_of(game)
        can_shuffle = "shuffle" in resolved(game.level).traits.move_forms
        return cls(
            family=game.level.family,
            outcome=game.outcome,
            score=game.score,
            cleared=game.cleared,
            max_combo=game.max_combo,
            moves_played=len(game.turns),
            moves_left=game.moves_left,
            shuffles_left=(engine.shuffles_left(state) or 0) if can_shuffle else None,
            goals=[GoalProgress(**asdict(goal)) for goal in game.goals],
            board=game.board,
            **{p.spelling: engine.layers(state, p.spelling) for p in PIECES if p.slot != "block"},
        )
