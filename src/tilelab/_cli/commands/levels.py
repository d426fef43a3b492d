"""`tilelab levels`."""

from tilelab._cli.options import Arguments
from tilelab._cli.output import emit, say
from tilelab._formats import bundled
from tilelab._formats.reading import load
from tilelab._level.model import Level, resolved


def _aim(level: Level) -> str:
    if level.goals is None:
        return "best score" if resolved(level).traits.has_score else "clear the board"
    names = level.to_dict()["goals"]
    goals = ", ".join(", ".join(names[name]) if name == "pieces" else name for name in names)
    return f"{goals} in {level.move_limit} moves" if level.move_limit else goals


def run(args: Arguments) -> None:
    levels = {name: load(bundled.path(name)) for name in bundled.names()}
    if args.json:
        for name, level in levels.items():
            emit({"file": name, "name": level.name, "rules": level.rules, "size": level.shape})
        return
    rows = [("FILE", "RULES", "SIZE", "AIM")]
    rows += [
        (name, level.rules, "x".join(map(str, level.shape)), _aim(level))
        for name, level in levels.items()
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths)).rstrip())
