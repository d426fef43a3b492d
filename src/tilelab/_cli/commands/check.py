"""`tilelab check`."""

from functools import partial

from tilelab._cli.batch import run_batch
from tilelab._cli.inputs import read_items
from tilelab._cli.options import Arguments
from tilelab._cli.output import say
from tilelab._lab.check import check
from tilelab._lab.findings import Check
from tilelab._lab.reports import lines


def _show(where: str, result: Check) -> None:
    say("\n".join(lines.of_check(result, where)))


def run(args: Arguments) -> int:
    items, work = read_items(args.files, args.reading), partial(check, seed=args.seed)
    return run_batch(items, work, _show, args.json, faulty=lambda result: bool(result.errors))
