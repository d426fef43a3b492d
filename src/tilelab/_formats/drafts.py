"""What the readers of every format hand on: a level's keys, not yet checked, and their lines."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

#: Gives the line of a dotted key, or of one row of its grid, if it is known.
Locate = Callable[[str, int | None], int | None]

TOO_DEEP = "the text is nested too deeply, or holds a huge number"


class Draft(NamedTuple):
    keys: dict[str, Any]
    #: Where the level starts, in a file that may hold several.
    line: int | None = None
    locate: Locate | None = None
    #: A bare grid, which has no rules of its own.
    bare: bool = False
    #: Each guess that the reader made, and its line.
    guesses: Sequence[tuple[int, str]] = ()
    #: A bare grid's rows as they were typed.
    typed: Sequence[str] = ()
    #: The JSON object that held the level under its key `level`, if one did.
    wrapper: dict[str, Any] | None = None


class Unreadable(NamedTuple):
    """Stands in the place of a level that could not be read."""

    problem: str
    line: int | None = None


def bare_grid(rows: Any, lines: Sequence[int], guesses: Sequence[tuple[int, str]] = ()) -> Draft:
    """A grid whose rows stand on `lines`."""

    def locate(key: str, row: int | None) -> int | None:
        return lines[row] if row is not None and row < len(lines) else None

    return Draft({"board": rows}, locate=locate, bare=True, guesses=guesses)
