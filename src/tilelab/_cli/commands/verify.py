"""`tilelab verify`."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from tilelab._cli import exits
from tilelab._cli.inputs import read_one
from tilelab._cli.options import Arguments
from tilelab._cli.output import counted, emit, say, tell
from tilelab._errors import TilelabError
from tilelab._verify.claims import arrived_lines, is_blank
from tilelab._verify.verifier import Verdict, Verifier


def _verdicts(verifier: Verifier, file: str, jobs: int) -> Iterator[tuple[int, Verdict]]:
    """Each with the number of its line. All that has arrived is answered before more is read."""
    if file == "-" and sys.stdin is None:
        raise TilelabError("standard input is closed")
    opened: Any = nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb")  # noqa: SIM115
    with opened as stream:
        first = 1
        for lines in arrived_lines(stream):
            claims = {n: line for n, line in enumerate(lines, first) if not is_blank(line)}
            yield from zip(claims, verifier.judge_all(list(claims.values()), jobs), strict=True)
            first += len(lines)


def _worded(verdict: Verdict) -> str:
    if (fault := verdict.fault) is None:
        return f"valid: {str(verdict.outcome).replace('_', ' ')}, score {verdict.score:,}"
    blamed = "" if fault.move is None else f"move {fault.move} (counting from 0): "
    return f"not valid: {blamed}{fault.reason}"


def run(args: Arguments) -> int:
    if args.level == args.claims == "-":
        raise TilelabError("the level and the claims cannot both come from standard input")
    level, origin = read_one(args.level, args.reading)
    try:
        verifier = Verifier(level, args.seed, lambda warning: tell(f"warning: {warning}"))
    except TilelabError as error:
        raise TilelabError(f"{origin.where}: {error}") from None
    claims = faults = 0
    for line, verdict in _verdicts(verifier, args.claims, args.jobs or 1):
        claims, faults = claims + 1, faults + (not verdict.valid)
        if args.json:
            emit(verdict.to_dict() | {"line": line})
        else:
            say(f"line {line}: {_worded(verdict)}")
    if not args.json:
        say(f"{counted(claims, 'claim')}: {claims - faults:,} valid, {faults:,} not valid.")
    return exits.FOUND_FAULT if faults else 0
