"""Reading claims. Anyone may have written one, so nothing in it is guessed at or converted."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from io import BufferedIOBase
from typing import Any, NamedTuple, NoReturn

from tilelab._engine.results import OUTCOMES
from tilelab._errors import TilelabError
from tilelab._level.field_errors import short_repr
from tilelab._level.model import MAX_SEED, Level, Move
from tilelab._level.values import unwrapped
from tilelab._messages import Message

MAX_MB = 1
MAX_BYTES = MAX_MB << 20
_BYTES_A_READ = 1 << 16
_DIGITS = re.compile(r"[0-9]{1,19}")


class ClaimError(TilelabError):
    """A claim is malformed."""


class Claim(NamedTuple):
    seed: int
    #: As they were given.
    moves: Sequence[Any]
    score: int | None
    outcome: str | None


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Readers differ on which of a repeated key counts, so the server might store the other."""
    if len(found := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ClaimError(Message("claim_repeats", key=short_repr(key)))
    return found


def _no_constant(word: str) -> NoReturn:
    raise ClaimError(Message("claim_constant", word=word))


_decode = json.JSONDecoder(object_pairs_hook=_unique, parse_constant=_no_constant).decode


def _parsed(text: str | bytes) -> Any:
    if len(text) > MAX_BYTES:
        raise ClaimError(Message("claim_too_long", most=MAX_MB))
    try:
        return _decode((text if isinstance(text, str) else text.decode()).removeprefix("\ufeff"))
    except ClaimError:
        raise
    except UnicodeError:
        raise ClaimError(Message("claim_not_utf8")) from None
    except json.JSONDecodeError as error:
        raise ClaimError(Message("claim_not_json", column=error.pos + 1)) from None
    except (ValueError, RecursionError):
        raise ClaimError(Message("claim_unreadable")) from None


def _whole(given: Any) -> int | None:
    number = given if type(given) is int else unwrapped(given)
    return number if type(number) is int and number.bit_length() < 64 else None


def read_seed(given: Any) -> int:
    """JavaScript cannot hold every seed in a number, so it may come as a string of digits."""
    seed = _whole(int(given) if isinstance(given, str) and _DIGITS.fullmatch(given) else given)
    if seed is None or seed < 0:
        raise ClaimError(Message("play_bad_seed", most=MAX_SEED, seed=short_repr(given)))
    return seed


def read_claim(given: Any) -> Claim:
    """From JSON text, its data or a record. Only four keys are ever looked at."""
    if isinstance(given, str | bytes):
        given = _parsed(given)
    elif isinstance(given, Level):
        given = {"seed": given.seed, "moves": given.moves}
    if not isinstance(given, Mapping):
        raise ClaimError(Message("claim_not_object", given=short_repr(given)))
    seed, moves, score, outcome = map(given.get, Claim._fields)
    if seed is None or moves is None:
        raise ClaimError(Message("claim_lacks", key="seed" if seed is None else "moves"))
    if not isinstance(moves := unwrapped(moves), list | tuple):
        raise ClaimError(Message("claim_bad_moves", given=short_repr(moves)))
    if score is not None and _whole(score) is None:
        raise ClaimError(Message("claim_bad_score", given=short_repr(score)))
    if outcome is not None and not (isinstance(outcome, str) and outcome in OUTCOMES):
        known = ", ".join(OUTCOMES)
        raise ClaimError(Message("claim_bad_outcome", known=known, given=short_repr(outcome)))
    return Claim(read_seed(seed), moves, _whole(score), outcome)


def _two(given: Any) -> Any:
    items = unwrapped(given)
    return items if isinstance(items, list | tuple) and len(items) == 2 else (None, None)


def _cell(given: Any) -> Any:
    cell = tuple(map(_whole, _two(given)))
    return None if None in cell else cell


def read_move(given: Any) -> Move | None:
    """A move of any family, or None. Unlike a level file, a claim may not write 1 as 1.0 or "1"."""
    if isinstance(given, str):
        return "shuffle" if given == "shuffle" else None
    pair: Any = tuple(map(_cell, _two(given)))
    move: Move | None = _cell(given) if None in pair else pair
    return move


def arrived_lines(stream: BufferedIOBase) -> Iterator[list[bytes]]:
    """The lines that have come so far, a list at a time. One past the limit is cut short."""
    rest = b""
    while data := stream.read1(_BYTES_A_READ):
        *lines, rest = (rest + data).split(b"\n")
        rest = rest[: MAX_BYTES + 1]
        yield lines
    yield [rest]


def is_blank(line: bytes) -> bool:
    return len(line) <= MAX_BYTES and not line.removeprefix(b"\xef\xbb\xbf").strip()
