"""`State`: one environment's moment, as bytes that can be checked before a kernel trusts them."""

import json
from dataclasses import dataclass
from zlib import crc32

from tilelab._engine.base import Engine
from tilelab._level.model import Level
from tilelab.envs._stepping import ENV


@dataclass(frozen=True, slots=True, repr=False)
class State:
    """A saved moment of an environment. Only `set_state` reads it."""

    _level: Level
    _number: int
    #: The environment, the position, and the codes of the episode's moves.
    _data: bytes
    _checksum: int


def fingerprint(engine: Engine, number: int) -> int:
    """Where a state's checksum starts, so that it fails for another level or another layout."""
    level = engine.level.to_dict() | {"meta": None}
    layouts = ENV.offsets, engine.layout.offsets, engine.state_size
    return crc32(
        json.dumps([number, level, [*engine.level.pieces], layouts], sort_keys=True).encode()
    )
