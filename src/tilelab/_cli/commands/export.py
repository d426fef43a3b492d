"""`tilelab export`."""

from tilelab._cli.inputs import read_items
from tilelab._cli.options import Arguments
from tilelab._cli.output import counted, emit, tell
from tilelab._cli.status import status_line
from tilelab._errors import TilelabError
from tilelab._export.export import export_named
from tilelab._level import Level


def _levels(args: Arguments) -> list[tuple[str, Level]]:
    """Every level must be read, or those after it would get other places."""
    levels = []
    for item in read_items(args.files, args.reading):
        if item.level is None:
            raise TilelabError(item.error)
        level = item.level if args.seed is None else item.level.replace(seed=args.seed)
        levels.append((item.where, level))
    return levels


def run(args: Arguments) -> int:
    levels = _levels(args)
    with status_line.progress(lambda: status_line.detail or "Working"):
        paths = export_named(levels, args.out, args.target, args.platform, status_line.note)
    if args.json:
        emit({"levels": len(levels), "files": [*map(str, paths)]})
    names = ", ".join(path.name for path in paths)
    tell(f"Saved an engine with {counted(len(levels), 'level')} to {args.out}: {names}.")
    return 0
