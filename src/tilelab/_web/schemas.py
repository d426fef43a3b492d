"""The parts that the API's requests and answers share."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from tilelab._engine.results import Outcome
from tilelab._game.game import Game, position_of
from tilelab._level.options import Family
from tilelab._web import limits
from tilelab._web.legend import Meaning, legend_of

Bot = Literal["random", "greedy", "expert"]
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
    """How a game stands."""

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
    legend: dict[str, Meaning]

    @classmethod
    def of(cls, game: Game) -> "Position":
        level, shuffles_left = game.level, None
        if level.family == "link":
            shuffles_left = level._settings.shuffles - int(position_of(game)[1]["shuffles"])
        return cls(
            family=level.family,
            outcome=game.outcome,
            score=game.score,
            cleared=game.cleared,
            max_combo=game.max_combo,
            moves_played=len(game.turns),
            moves_left=game.moves_left,
            shuffles_left=shuffles_left,
            goals=[GoalProgress(**asdict(goal)) for goal in game.goals],
            board=game.board,
            jelly=game.jelly,
            locks=game.locks,
            legend=legend_of(level),
        )
