"""`tilelab check`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from tilelab._cli import options
from tilelab._cli.batch import run_batch
from tilelab._cli.inputs import read_items
from tilelab._cli.output import counted, say

if TYPE_CHECKING:
    from tilelab._lab.findings import Check


def _show(where: str, result: "Check") -> None:
    found = {"error": result.errors, "warning": result.warnings}
    counts = [counted(len(findings), label) for label, findings in found.items() if findings]
    say(f"{where}: {', '.join(counts) or 'no fault found'}")
    for label, findings in found.items():
        for finding in findings:
            say(f"  {label}: {finding.message}")
            say(f"    remedy: {finding.remedy}")


@click.command(epilog=options.ABOUT_FILES)
@options.files
@options.for_levels
@options.as_json
def command(
    files: Sequence[str],
    reading: options.Reading,
    seed: int | None,
    as_json: bool,
) -> int:
    """Find design faults without long play. The status is 1 if a level has an error."""
    from tilelab._lab.check import check

    return run_batch(
        read_items(files, reading),
        lambda level: check(level, seed=seed),
        as_json=as_json,
        data=lambda result: result.to_dict(),
        show=_show,
        faulty=lambda result: bool(result.errors),
    )
