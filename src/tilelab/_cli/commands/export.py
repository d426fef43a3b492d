"""`tilelab export`."""

from tilelab._cli.inputs import read_levels
from tilelab._cli.options import Arguments
from tilelab._cli.output import emit, tell
from tilelab._cli.status import status_line
from tilelab._export.export import export_named
from tilelab._text import counted


def run(args: Arguments) -> int:
    levels = read_levels(args.files, args.reading)
    if args.seed is not None:
        levels = [(where, level.replace(seed=args.seed)) for where, level in levels]
    with status_line.progress(lambda: status_line.detail or "Working"):
        paths = export_named(levels, args.out, args.target, args.platform, status_line.note)
    if args.json:
        emit({"levels": len(levels), "files": [*map(str, paths)]})
    names = ", ".join(path.name for path in paths)
    tell(f"Saved an engine with {counted(len(levels), 'level')} to {args.out}: {names}.")
    return 0
