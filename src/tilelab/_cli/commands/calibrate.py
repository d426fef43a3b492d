"""`tilelab calibrate`."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from tilelab._cli.cluster import runner_for
from tilelab._cli.inputs import read_items
from tilelab._cli.options import Arguments
from tilelab._cli.output import emit, failures_postponed, say, tell
from tilelab._cli.saving import check_output
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._files import write_atomically
from tilelab._lab.calibration import plot
from tilelab._lab.calibration.calibrate import Calibration, calibrate
from tilelab._lab.calibration.model import is_model_file
from tilelab._lab.reports import lines
from tilelab._level import Level


def _columns(given: Sequence[str]) -> dict[str, str]:
    """From `level=stage,wins=passed`, or from the three headers in order."""
    parts = [part.strip() for part in re.split(",(?=[^,=]*=)", ",".join(given)) if part.strip()]
    if len(parts) == 1 and "=" not in parts[0] and len(headers := parts[0].split(",")) == 3:
        return dict(zip(("level", "attempts", "wins"), headers, strict=True))
    if not all("=" in part for part in parts):
        example = "level=stage,attempts=tries,wins=passed"
        raise TilelabError(f"--columns takes headers as in {example}, not {','.join(given)!r}")
    return {role.strip().lower(): name for role, name in (part.split("=", 1) for part in parts)}


def _pack(args: Arguments) -> dict[str, Level]:
    """Every level must be read, or those after it might get the results of others."""
    pack, table = dict[str, Level](), str(Path(args.results))
    for item in read_items(args.files, args.reading):
        if item.where.partition(", line ")[0] == table:  # it may lie in the levels' folder
            continue
        if item.level is None:
            raise TilelabError(item.error)
        pack[f"{item.where}, level {len(pack) + 1}" if item.where in pack else item.where] = (
            item.level
        )
    return pack


def run(args: Arguments) -> int:
    format = args.plot and plot.picture_format(args.plot)
    for path in filter(None, (args.out, args.plot)):
        check_output(path, [*args.files, str(args.results)])
    if args.out and args.out == args.plot:
        raise TilelabError("each output needs a file of its own")
    if args.out and args.out.is_file() and args.out.stat().st_size and not is_model_file(args.out):
        raise TilelabError(f"{args.out} is not a model, so it is left alone; choose another name")
    work = partial(
        calibrate,
        _pack(args),
        args.results,
        columns=_columns(args.columns),
        encoding=args.reading.encoding,
        games=args.games,
        seed=args.seed,
        progress=status_line.note,
    )
    with (
        runner_for(args.scheduler, args.jobs) as runner,
        status_line.progress(lambda: status_line.detail or "Reading the results"),
    ):
        result: Calibration = runner(work)
    with failures_postponed():
        for warning in result.warnings:
            tell(f"warning: {warning}")
        if args.json:
            emit(result.to_dict())
        else:
            say("\n".join(lines.of_calibration(result)))
        if args.out:
            result.save(args.out)
        tell(f"Saved {args.out}." if args.out else "Nothing was saved: give --out.")
        if args.plot:
            write_atomically(args.plot, plot.picture(result, format))
            tell(f"Saved {args.plot}.")
    return 0
