"""`tilelab check`."""

from functools import partial

from tilelab._cli.batch import run_batch
from tilelab._cli.inputs import read_items
from tilelab._cli.options import Arguments
from tilelab._cli.output import counted, say
from tilelab._lab.check import check
from tilelab._lab.findings import Check
from tilelab._text import printable


def _show(where: str, result: Check) -> None:
    found = {"error": result.errors, "warning": result.warnings}
    counts = [counted(len(findings), label) for label, findings in found.items() if findings]
    say(f"{where}: {', '.join(counts) or 'no fault found'}")
    for label, findings in found.items():
        for finding in findings:
            say(f"  {label}: {finding.message}")
            say(f"    remedy: {finding.remedy}")
    for sentence in result.approximations:
        say(f"  approximation: {printable(sentence)}")


def run(args: Arguments) -> int:
    items, work = read_items(args.files, args.reading), partial(check, seed=args.seed)
    return run_batch(items, work, _show, args.json, faulty=lambda result: bool(result.errors))
