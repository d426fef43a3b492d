"""`tilelab verify`."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tilelab._cli import exits
from tilelab._cli.inputs import read_one
from tilelab._cli.options import Arguments
from tilelab._cli.output import emit_all, say, tell
from tilelab._errors import TilelabError
from tilelab._text import counted
from tilelab._verify.claims import arrived_lines, is_blank
from tilelab._verify.verifier import Verdict, Verifier


def _batches(file: str) -> Iterator[dict[int, bytes]]:
    """The claims that have arrived so far, by the numbers of their lines."""
    if file == "-" and sys.stdin is None:
        raise TilelabError("standard input is closed")
    with ExitStack() as stack:
        stream: Any = (
            sys.stdin.buffer if file == "-" else stack.enter_context(Path(file).open("rb"))
        )
        first = 1
        for lines in arrived_lines(stream):
            if claims := {n: line for n, line in enumerate(lines, first) if not is_blank(line)}:
                yield claims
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
    for batch in _batches(args.claims):
        verdicts = list(verifier.judge_all(list(batch.values()), args.jobs or 1))
        claims, faults = claims + len(batch), faults + sum(not each.valid for each in verdicts)
        numbered = zip(batch, verdicts, strict=True)
        if args.json:
            emit_all(verdict.to_dict() | {"line": line} for line, verdict in numbered)
        else:
            say("\n".join(f"line {line}: {_worded(verdict)}" for line, verdict in numbered))
    if not claims:
        tell("warning: there are no claims to verify")
    if not args.json:
        say(f"{counted(claims, 'claim')}: {claims - faults:,} valid, {faults:,} not valid.")
    return exits.FOUND_FAULT if faults else 0
