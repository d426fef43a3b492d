"""The parts that the API's requests and answers share."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, WithJsonSchema, model_validator

from tilelab._messages import Message
from tilelab._search.bot_names import BOTS, bot_name
from tilelab._web import limits

_BOT_SCHEMA = {
    "description": "`player:S` is a human-like bot of skill S, from 0 to 1; `player` is 0.5.",
    "anyOf": [
        {"type": "string", "enum": list(BOTS)},
        {"type": "string", "pattern": r"^player:(0(\.[0-9]+)?|1(\.0+)?)$"},
    ],
}
Bot = Annotated[str, AfterValidator(bot_name), WithJsonSchema(_BOT_SCHEMA)]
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
    Any, Field(description='A swap or a link: [[r, c], [r, c]]. A tap: [r, c]. Or "shuffle".')
]


def _messages_in(value: Any, pointer: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    if isinstance(value, Message):
        yield pointer, value.to_dict()
    elif isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in ("level", "moves", "furthest", "events", "board"):  # long, and wordless
                yield from _messages_in(part, f"{pointer}/{key}")


def with_codes(data: dict[str, Any]) -> dict[str, Any]:
    """Add `messages`, if the data holds any: each one's code and parameters, by JSON Pointer."""
    return data | {"messages": found} if (found := dict(_messages_in(data))) else data


class Answer(BaseModel, extra="allow"):
    """An answer that can hold messages. Validation makes plain text of them, so it comes second."""

    _with_codes = model_validator(mode="before")(with_codes)


class Refusal(Answer):
    error: str


class LevelRequest(BaseModel, extra="forbid", strict=True):
    level: LevelData


class BotRequest(LevelRequest):
    bot: Bot = "greedy"


class LevelAnswer(BaseModel):
    level: LevelData
