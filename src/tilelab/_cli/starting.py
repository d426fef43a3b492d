"""The level that a command starts from."""

from tilelab._cli.inputs import read_one
from tilelab._cli.options import Reading, read_colors, read_size
from tilelab._errors import TilelabError
from tilelab._formats.reading import Entry
from tilelab._level import Level

_USUAL_SIZES = {"link": (8, 18), "samegame": (15, 15), "popstar": (10, 10)}
_USUAL_SWAP_SIZE = (9, 9)


def starting_level(
    file: str | None, reading: Reading, size: str | None, colors: str | None
) -> tuple[Level, Entry]:
    """A file's level, or one made of just rules and a size; and where it came from."""
    drawn = {} if colors is None else {"colors": read_colors(colors)}
    if file is not None:
        if size is not None:
            raise TilelabError(f"{file} has its own size: give either a file or --size")
        level, origin = read_one(file, reading)
        return level.replace(**drawn) if drawn else level, origin
    rules = reading.rules or "classic"
    level = Level(
        rules=rules,
        size=_USUAL_SIZES.get(rules, _USUAL_SWAP_SIZE) if size is None else read_size(size),
        options=reading.options,
        empty=reading.empty,
        **drawn,
    )
    return level, Entry("", level)
