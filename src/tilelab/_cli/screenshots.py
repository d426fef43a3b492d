"""Screenshots as the input of commands, and the pictures that are drawn over them."""

import io
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tilelab._cli.inputs import read_items
from tilelab._cli.options import Arguments, read_size
from tilelab._cli.output import counted, tell
from tilelab._cli.saving import check_output, destination
from tilelab._errors import TilelabError
from tilelab._formats.reading import Entry
from tilelab._formats.text import IMAGE_START
from tilelab._level.model import Cell, Level, resolved

_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")
_MOST_LISTED = 12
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
    cells = [f"{row},{col}" for row, col in level.meta["doubtful"]]
    listed = " ".join(cells[:_MOST_LISTED]) + " ..." * (len(cells) > _MOST_LISTED)
    return f"{counted(len(cells), 'doubtful cell')} ({listed})"


def doubt_keys(level: Level) -> dict[str, object]:
    """What an answer in JSON adds if its board was scanned with doubts."""
    return {"doubtful": level.meta["doubtful"]} if level.meta.get("doubtful") else {}


class Screenshots:
    """Reads a command's files, scanning those that are images."""

    def __init__(self, args: Arguments) -> None:
        self._reading = args.reading
        self._size = None if args.size is None else read_size(args.size)
        self._crop = None if args.crop is None else _read_crop(args.crop)
        #: The last that was scanned, as a Pillow image.
        self.picture: Any = None

    def scan(self, file: str) -> Entry:
        from tilelab._scan.reading import open_picture, read_picture

        where = "standard input" if file == "-" else file
        try:
            if self._reading.rules is None:
                raise TilelabError("say which game the screenshot shows, as in --rules link")
            if file == "-" and sys.stdin is None:
                raise TilelabError("it is closed")
            self.picture = open_picture(
                io.BytesIO(sys.stdin.buffer.read()) if file == "-" else file
            )
            level = read_picture(self.picture, self._reading.rules, self._size, self._crop)
            return Entry(where, level.replace(options=self._reading.options))
        except TilelabError as error:
            return Entry(where, error=f"{where}: {error}")

    def items(self, files: Sequence[str], overlay: Path | None) -> Iterator[Entry]:
        """Like `read_items`. An `overlay` is checked at once."""
        if overlay is not None and (len(files) > 1 or not _is_image(files[0])):
            raise TilelabError("--overlay draws over a screenshot: give just one, as FILE")
        if (self._size or self._crop) and not any(map(_is_image, files)):
            raise TilelabError("--size and --crop are for screenshots, and none was given")
        if overlay is not None:
            check_picture_path(overlay, files)
        return self._items(files)

    def _items(self, files: Sequence[str]) -> Iterator[Entry]:
        for file in files:
            if not _is_image(file):
                yield from read_items([file], self._reading)
                continue
            entry = self.scan(file)
            if entry.level is not None and entry.level.meta["doubtful"]:
                advice = "check the board with `tilelab scan --preview`"
                tell(f"warning: {entry.where}: {doubts_of(entry.level)}; {advice}")
            if entry.level is not None and resolved(entry.level).traits.refills:
                tell(
                    f"note: {entry.where}: tiles that fall in are drawn from the seed, not the game"
                )
            yield entry

    def draw_moves(self, path: Path, level: Level, moves: _Lines, paths: _Lines = ()) -> None:
        from tilelab._scan.overlay import numbered, save_picture

        path = destination(path)
        save_picture(numbered(self.picture, level, moves, paths), path)
        tell(f"Drew {counted(len(moves), 'move')} in {path}.")
