"""`tilelab compile`."""

from tilelab._cli.inputs import read_levels
from tilelab._cli.options import Arguments
from tilelab._cli.output import tell
from tilelab._cli.status import status_line
from tilelab._compiling import compile


def run(args: Arguments) -> int:
    levels = [level for _, level in read_levels(args.files, args.reading)] if args.files else None
    with status_line.progress(lambda: "Compiling kernels"):
        compile(levels, jobs=args.jobs)
    tell("The kernels are compiled.")
    return 0
