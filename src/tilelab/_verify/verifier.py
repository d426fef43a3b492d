"""`verify`, and the verdict on each claim."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from itertools import chain, islice
from math import inf
from os import PathLike
from typing import Any

import numpy as np

from tilelab._core.kernel_table import HEAD, NO_SPOT
from tilelab._core.structs import Struct
from tilelab._engine.budget import MAX_JOBS
from tilelab._engine.results import OUTCOMES, Outcome
from tilelab._errors import IllegalMoveError, TilelabError
from tilelab._game.families import engine_for
from tilelab._game.game import game_at, seed_for
from tilelab._level.field_errors import short_repr
from tilelab._level.model import Level
from tilelab._messages import Message, message_of
from tilelab._verify.claims import Claim, ClaimError, read_claim, read_move
from tilelab._verify.kernel import UNDEALABLE, play_from_start

_CLAIMS_A_TASK, _TASKS_A_THREAD = 16, 8


@dataclass(frozen=True, slots=True)
class ClaimFault:
    """Why a claim is refused. `move` counts from 0, and is None where no move is to blame."""

    move: int | None
    reason: str


@dataclass(frozen=True, slots=True)
class Verdict:
    """`outcome` and `score` are the replay's own, up to any fault; None if no game was begun."""

    fault: ClaimFault | None
    outcome: Outcome | None = None
    score: int | None = None

    @property
    def valid(self) -> bool:
        return self.fault is None

    def __bool__(self) -> bool:
        return self.valid

    def to_dict(self) -> dict[str, Any]:
        """The verdict as JSON data."""
        fault = self.fault and asdict(self.fault)
        return {"valid": self.valid, "fault": fault, "outcome": self.outcome, "score": self.score}


def _falsehood(claim: Claim, outcome: Outcome, score: int) -> ClaimFault | None:
    if claim.outcome not in (None, outcome):
        return ClaimFault(None, Message("false_outcome", claimed=claim.outcome, real=outcome))
    if claim.score not in (None, score):
        return ClaimFault(None, Message("false_score", claimed=claim.score, real=score))
    return None


class Verifier:
    """Judges claims for one level. Threads may share one."""

    def __init__(
        self, level: Level, seed: int | None, warn: Callable[[str], object], most_moves: float = inf
    ) -> None:
        """With a `seed`, any other is a fault. Raises `LevelError` if the level is unplayable."""
        self._engine = engine = engine_for(level)
        self._seed = None if seed is None else seed_for(level, seed)
        self._most_moves = most_moves
        self._warn, self._unwarned = warn, seed is None and level.seed is not None
        self._kernels = engine.kernel_table("start", "encode", "play")
        self._spot = {cell: engine.notation.spot(cell) for cell in np.ndindex(level.shape)}
        #: States that no thread is using, each also as the kernel sees it.
        self._spare: list[tuple[Struct, Struct]] = []

    def judge(self, given: Any) -> Verdict:
        try:
            claim = read_claim(given)
        except ClaimError as error:
            return Verdict(ClaimFault(None, message_of(error)))
        if self._seed not in (None, claim.seed):
            reason = Message("false_seed", claimed=claim.seed, real=self._seed)
            return Verdict(ClaimFault(None, reason))
        if len(claim.moves) > self._most_moves:
            return Verdict(ClaimFault(None, Message("claim_too_many_moves", most=self._most_moves)))
        if self._unwarned and claim.seed != (own := self._engine.level.seed):
            self._unwarned = False
            self._warn(Message("claim_other_seed", own=own, claimed=claim.seed))
        try:
            state, head = self._spare.pop()
        except IndexError:
            state = Struct(self._engine.layout)
            head = Struct(HEAD, state.bytes)
        verdict = self._replay(claim, state, head)
        self._spare.append((state, head))
        return verdict

    def judge_all(self, claims: Sequence[Any], jobs: int) -> Iterator[Verdict]:
        """The verdicts in order."""
        if jobs == 1 or len(claims) < 2:
            yield from map(self.judge, claims)
            return
        size = min(_CLAIMS_A_TASK, -(-len(claims) // jobs))
        shares = (claims[at : at + size] for at in range(0, len(claims), size))
        with ThreadPoolExecutor(jobs, "tilelab") as pool:
            for verdicts in pool.map(lambda share: list(map(self.judge, share)), shares):
                yield from verdicts

    def _replay(self, claim: Claim, state: Struct, head: Struct) -> Verdict:
        spots = np.array(self._spots_of(claim.moves), np.int64)
        played = play_from_start(self._kernels, head, claim.seed, spots)
        if played == UNDEALABLE:
            return Verdict(ClaimFault(None, Message("claim_undealable", seed=claim.seed)))
        outcome, score = OUTCOMES[head["outcome"]], int(head["score"])
        if played == len(claim.moves):
            return Verdict(_falsehood(claim, outcome, score), outcome, score)
        reason = self._why_not(state, claim.seed, claim.moves[played])
        return Verdict(ClaimFault(played, reason), outcome, score)

    def _spots_of(self, moves: Sequence[Any]) -> list[int]:
        """Two for each move, up to the first that is malformed or off the board."""
        spots, spot = list[int](), self._spot
        for given in moves:
            try:
                match given:  # plain JSON is taken as it is, which is many times as fast
                    case [[a, b], [c, d]] if type(a) is type(b) is type(c) is type(d) is int:
                        spots += spot[a, b], spot[c, d]
                        continue
                    case [a, b] if type(a) is type(b) is int:
                        spots += spot[a, b], NO_SPOT
                        continue
                match read_move(given):
                    case None:
                        break
                    case "shuffle":
                        spots += NO_SPOT, NO_SPOT
                    case [tuple(first), tuple(second)]:
                        spots += spot[first], spot[second]
                    case cell:
                        spots += spot[cell], NO_SPOT
            except KeyError:
                break
        return spots

    def _why_not(self, state: Struct, seed: int, given: Any) -> str:
        if (move := read_move(given)) is None:
            return Message("claim_bad_move", given=short_repr(given))
        try:
            game_at(self._engine, state.copy(), seed).play(move)
        except IllegalMoveError as error:
            return message_of(error)
        raise AssertionError(f"the kernel refused {move}, which is legal")


def verify(
    level: Level, claims: Iterable[Any], *, seed: int | None = None, jobs: int = 1
) -> Iterator[Verdict]:
    """Replay claims against `level`, and yield a verdict for each, in order.

    A claim is a dict with `seed`, `moves` and perhaps `score` and `outcome`; or its JSON text; or
    a record. Nothing else in it counts. With `seed`, a claim for any other is refused.
    With several `jobs`, claims are read ahead.
    """
    if not isinstance(level, Level):
        raise TypeError("verify takes a Level: make one with tilelab.load or tilelab.Level")
    if isinstance(claims, str | bytes | Mapping | Level | PathLike):
        raise TypeError("verify takes a list of claims, or an open file: for one, pass [claim]")
    if type(jobs) is not int or not 1 <= jobs <= MAX_JOBS:
        raise TilelabError(f"jobs must be a whole number from 1 to {MAX_JOBS}, not {jobs!r}")
    verifier, rest = Verifier(level, seed, warnings.warn), iter(claims)
    if jobs == 1:
        return map(verifier.judge, rest)
    batches = iter(lambda: list(islice(rest, jobs * _TASKS_A_THREAD * _CLAIMS_A_TASK)), [])
    return chain.from_iterable(verifier.judge_all(batch, jobs) for batch in batches)
