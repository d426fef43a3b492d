"""`tilelab compare`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from tilelab._cli import interrupt, options
from tilelab._cli.batch import run_batch
from tilelab._cli.cluster import runner_for
from tilelab._cli.drawing import heading
from tilelab._cli.inputs import read_items
from tilelab._cli.options import Arguments
from tilelab._cli.output import say, show, tell
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._formats.reading import Entry
from tilelab._lab import arguments
from tilelab._lab.compare import Comparison, compare
from tilelab._lab.reports import lines
from tilelab._level import Level
from tilelab._text import counted


def _show(result: Comparison, *wheres: str) -> None:
    title, *rest = lines.of_comparison(result, *wheres)
    show(heading(title))
    say("\n".join(rest))


def _note(so_far: Comparison) -> None:
    status_line.note(f"{100 * so_far.difference:+.1f} points in {counted(so_far.games, 'game')}")


def _pairs(args: Arguments) -> list[tuple[Entry, Entry]]:
    if args.a == args.b == "-":
        raise TilelabError("only one of A and B can be standard input")
    a, b = (list(read_items([file], args.reading)) for file in (args.a, args.b))
    if len(a) != len(b):
        raise TilelabError(
            next((item.error for item in a + b if item.level is None), None)
            or f"{args.a} holds {counted(len(a), 'level')} and {args.b} holds {len(b):,}; "
            "levels are compared in pairs, in order"
        )
    return list(zip(a, b, strict=True))


def run(args: Arguments) -> int:
    request: dict[str, Any] = {
        "bot": arguments.read_bot(args.bot),
        "games": arguments.read_count("--games", args.games, arguments.MAX_GAMES),
        "precision": args.precision
        and arguments.read_precision(options.read_rate("--precision", args.precision)),
        "max_moves": arguments.read_count("--max-moves", args.max_moves),
        "seed": args.seed,
        "same_deal": args.same_deal,
    }
    pairs = _pairs(args)
    a, b = pairs[0]

    def following() -> Iterator[Entry]:
        """Each pair as one item, which is bad if either level is."""
        nonlocal a, b
        for a, b in pairs:
            bad = next((item for item in (a, b) if item.level is None), None)
            yield bad or Entry(f"{a.where} and {b.where}", a.level)

    def measure(level: Level) -> Comparison:
        assert b.level is not None
        work = partial(
            compare, level, b.level, **request, progress=_note, cancel=interrupt.requested
        )
        result: Comparison = runner(work)
        if not result.complete:
            tell(f"Stopped after {counted(result.games, 'game')}.")
        return result

    with runner_for(args.scheduler, args.jobs) as runner:
        return run_batch(
            following(),
            measure,
            lambda _, result: _show(result, a.where, b.where),
            args.json,
            interruptible=True,
        )
