"""Screenshots as the input of commands, and the pictures that are drawn over them."""

import io
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tilelab._cli.inputs import read_items
from tilelab._cli.options import Arguments, read_size
from tilelab._cli.output import tell
from tilelab._cli.saving import check_output, destination
from tilelab._errors import TilelabError
from tilelab._formats.reading import Entry
from tilelab._formats.text import IMAGE_START
from tilelab._level.model import Cell, Level, Move, resolved
from tilelab._scan.corrections import correct
from tilelab._scan.doubts import flagged, is_scanned, listed
from tilelab._text import counted

if TYPE_CHECKING:  # `scan` does not load Numba
    from tilelab._game.game import Game

_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")
_Lines = Sequence[Sequence[Cell]]


def check_picture_path(path: Path, files: Sequence[str]) -> None:
    """Refuse now a picture that could not be saved, or that would replace its own screenshot."""
    from tilelab._scan.overlay import image_format

    image_format(path)
    check_output(path, files)


def _is_image(file: str) -> bool:
    if file == "-":
        peek = getattr(getattr(sys.stdin, "buffer", None), "peek", None)
        return bool(peek and IMAGE_START.match(peek(12)))
    with suppress(OSError, ValueError):
        if Path(file).is_file():  # a pipe can be read only once
            with Path(file).open("rb") as stream:
                if IMAGE_START.match(stream.read(12)):
                    return True
    return file.lower().endswith(_SUFFIXES)


def _read_crop(given: str) -> list[int]:
    parts = re.split(r"\s*[,，]\s*|\s+", given.strip())
    if len(parts) != 4 or not all(part.isdecimal() and len(part) < 10 for part in parts):
        raise TilelabError(f"--crop takes X,Y,W,H in pixels, as in 40,120,800,400, not {given!r}")
    return [int(part) for part in parts]


def doubts_of(level: Level) -> str:
    cells = flagged(level)
    return f"{counted(len(cells), 'doubtful cell')} ({listed(cells)})"


def notes_on(level: Level) -> Iterator[str]:
    """What the reader chose for itself, or left out."""
    if level.meta.get("rules_guessed"):
        yield f"the rules were taken to be {level.rules}; if they are not, give --rules"
    board = level.board or ()
    if plain := [(r, c) for r, c in flagged(level, "specials") if board[r][c].isdecimal()]:
        yield (
            f"{counted(len(plain), 'special')} ({listed(plain)}) read as plain colour, so "
            "no blast of theirs is counted"
        )


def doubt_keys(level: Level) -> dict[str, object]:
    """What an answer in JSON adds if its board was scanned with doubts or guesses."""
    keys: dict[str, object] = {}
    if level.meta:
        keys |= {key: cells for key in ("doubtful", "specials") if (cells := flagged(level, key))}
        if level.meta.get("rules_guessed"):
            keys |= {"rules": level.rules, "rules_guessed": True}
    return keys


class Screenshots:
    """Reads a command's files, scanning those that are images."""

    def __init__(self, args: Arguments) -> None:
        self._reading = args.reading
        self._size = None if args.size is None else read_size(args.size)
        self._crop = None if args.crop is None else _read_crop(args.crop)
        self._fixes = args.fix
        #: The last that was scanned, as a Pillow image.
        self.picture: Any = None

    def scan(self, file: str) -> Entry:
        from tilelab._scan.reading import open_picture, read_picture

        where = "standard input" if file == "-" else file
        try:
            if file == "-" and sys.stdin is None:
                raise TilelabError("it is closed")
            self.picture = open_picture(
                io.BytesIO(sys.stdin.buffer.read()) if file == "-" else file
            )
            level = read_picture(self.picture, self._reading.rules, self._size, self._crop)
            level = level.replace(options={**level.options, **self._reading.options})
            return Entry(where, correct(level, self._fixes) if self._fixes else level)
        except TilelabError as error:
            return Entry(where, error=f"{where}: {error}")

    def items(self, files: Sequence[str], overlay: Path | None) -> Iterator[Entry]:
        """Like `read_items`. An `overlay` is checked at once."""
        if overlay is not None and (len(files) > 1 or not _is_image(files[0])):
            raise TilelabError("--overlay draws over a screenshot: give just one, as FILE")
        if (self._size or self._crop) and not any(map(_is_image, files)):
            raise TilelabError("--size and --crop are for screenshots, and none was given")
        self.check_fixes(files)
        if overlay is not None:
            check_picture_path(overlay, files)
        return self._items(files)

    def check_fixes(self, files: Sequence[object]) -> None:
        if self._fixes and len(files) > 1:
            raise TilelabError("--fix corrects one board: give just one")

    def _read(self, file: str) -> Iterator[Entry]:
        if _is_image(file):
            return iter([self.scan(file)])
        entries = read_items([file], self._reading)
        if not self._fixes:
            return entries
        self.check_fixes(first := list(islice(entries, 2)))
        return map(self._corrected, first)

    def _corrected(self, entry: Entry) -> Entry:
        try:
            return entry._replace(level=entry.level and correct(entry.level, self._fixes))
        except TilelabError as error:
            return Entry(entry.where, error=f"{entry.where}: {error}")

    def _items(self, files: Sequence[str]) -> Iterator[Entry]:
        for entry in chain.from_iterable(map(self._read, files)):
            if entry.level is not None and is_scanned(entry.level):
                for note in notes_on(entry.level):
                    tell(f"note: {entry.where}: {note}")
                if flagged(entry.level):
                    advice = "check with `tilelab scan --preview`, and correct with --fix"
                    tell(f"warning: {entry.where}: {doubts_of(entry.level)}; {advice}")
            yield entry

    def draw_moves(self, path: Path, level: Level, moves: _Lines, paths: _Lines = ()) -> None:
        from tilelab._scan.overlay import numbered

        _save(numbered(self.picture, level, moves, paths), path, counted(len(moves), "move"))

    def draw_line(
        self, path: Path, start: "Game", line: Sequence[Move], steps: int, warnings: Sequence[str]
    ) -> None:
        from tilelab._render.scene import cells_of
        from tilelab._scan.following import panels
        from tilelab._scan.sheet import sheet

        if resolved(start.level).traits.refills:  # the picture does not show what will fall in
            first = [cells_of(move) for move in line[:1]]
            self.draw_moves(path, start.level, first, first)
            return
        drawn = list(panels(start, line, steps))
        what = f"{counted(len(line), 'move')}, on {counted(len(drawn), 'panel')},"
        _save(sheet(self.picture, start.level, drawn, warnings), path, what)


def _save(picture: Any, path: Path, what: str) -> None:
    from tilelab._scan.overlay import save_picture

    path = destination(path)
    save_picture(picture, path)
    tell(f"Drew {what} in {path}.")
