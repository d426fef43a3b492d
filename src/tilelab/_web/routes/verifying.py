"""The route by which a game's server checks its players' claims."""

from threading import Event
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tilelab._engine.budget import Budget
from tilelab._engine.results import Outcome
from tilelab._errors import TilelabError
from tilelab._level.model import MAX_SEED, Level
from tilelab._messages import Message
from tilelab._verify.claims import read_seed
from tilelab._verify.verifier import ClaimFault, Verifier
from tilelab._web import limits
from tilelab._web.guard import job
from tilelab._web.schemas import Answer, LevelRequest

router = APIRouter(tags=["playing"])


class VerifyRequest(LevelRequest):
    claims: list[Any] = Field(
        max_length=limits.CLAIMS,
        description="Each is an object with `seed`, `moves` and perhaps `score` and `outcome`; "
        "or a string that holds one as JSON text.",
    )
    seed: int | str | None = Field(
        default=None,
        description=f"The only seed allowed: from 0 to {MAX_SEED}, or a string of its digits.",
    )


class Verdict(BaseModel):
    valid: bool
    fault: ClaimFault | None
    outcome: Outcome | None
    score: int | None


class Verified(Answer):
    verdicts: list[Verdict] = Field(description="One for each claim, in order.")
    warnings: list[str]


@router.post("/verify")
@job
def verify(asked: VerifyRequest, cancel: Event) -> Verified:
    """Replay claims against `level`. It is for a game's server: never let a player call it."""
    seed, warnings = None if asked.seed is None else read_seed(asked.seed), list[str]()
    verifier = Verifier(Level(**asked.level), seed, warnings.append, limits.RECORD_MOVES)
    budget, verdicts = Budget(limits.SECONDS, None, cancel), list[Any]()
    for claim in asked.claims:
        if budget.spent(0):
            raise TilelabError(Message("claims_too_slow", seconds=limits.SECONDS))
        verdicts.append(verifier.judge(claim).to_dict())
    return Verified(verdicts=verdicts, warnings=warnings)
