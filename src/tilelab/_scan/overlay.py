"""Drawing over a screenshot: what was read from it, or the moves to play."""

import colorsys
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from tilelab._errors import TilelabError
from tilelab._files import atomic_writer
from tilelab._level.cells import EMPTY, HOLE
from tilelab._level.model import Cell, Level

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
_SMALLEST_CELL = 40  # pixels; smaller cells are enlarged, to leave room for numbers
_MOST_PIXELS = 16_000_000
_BADGES_ACROSS = 2


def _pastel(index: int) -> tuple[int, ...]:
    """Successive indices get hues far apart."""
    return tuple(round(255 * part) for part in colorsys.hsv_to_rgb(index * 0.382 % 1, 0.5, 1))


class _Canvas:
    """A copy of the picture that a level was scanned from, addressed by cells."""

    def __init__(self, picture: Image.Image, level: Level) -> None:
        grid = level.meta["grid"]
        side = min(grid["cell_width"], grid["cell_height"])
        room = (_MOST_PIXELS / (picture.width * picture.height)) ** 0.5
        zoom = max(1, min(round(_SMALLEST_CELL / side), int(room)))
        self._grid = {key: value * zoom for key, value in grid.items()}
        self.side = side * zoom
        self.image = picture.resize((picture.width * zoom, picture.height * zoom))
        self.pen = ImageDraw.Draw(self.image, "RGBA")
        self._font = ImageFont.load_default(max(9, round(0.3 * self.side)))

    def point(self, row: float, col: float) -> tuple[float, float]:
        grid = self._grid
        return grid["x"] + col * grid["cell_width"], grid["y"] + row * grid["cell_height"]

    def outline(self, row: int, col: int, color: Any, width: float) -> None:
        corners = *self.point(row, col), *self.point(row + 1, col + 1)
        self.pen.rectangle(corners, outline=color, width=max(1, round(width * self.side)))

    def badge(self, row: float, col: float, text: str, color: Any) -> None:
        x, y = self.point(row, col)
        half_width = max(0.18 * self.side, self._font.getlength(text) / 2 + 0.05 * self.side)
        box = x - half_width, y - 0.17 * self.side, x + half_width, y + 0.17 * self.side
        self.pen.rounded_rectangle(box, 0.08 * self.side, color, "black")
        self.pen.text((x, y), text, "black", self._font, "mm")


def preview(picture: Image.Image, level: Level) -> Image.Image:
    """The picture with each cell's kind on it, and a red frame around each doubtful cell."""
    canvas = _Canvas(picture, level)
    for row, names in enumerate(level.board or ()):
        for col in range(len(names)):
            canvas.outline(row, col, (0, 255, 255, 150), 0.02)
    for row, col in level.meta["doubtful"]:
        canvas.outline(row, col, "white", 0.12)
        canvas.outline(row, col, "red", 0.09)
    for row, names in enumerate(level.board or ()):
        for col, name in enumerate(names):
            if name != EMPTY:
                color = "white" if name == HOLE else _pastel(int(name))
                canvas.badge(row + 0.78, col + 0.73, name, color)
    return canvas.image


def numbered(
    picture: Image.Image,
    level: Level,
    moves: Sequence[Sequence[Cell]],
    paths: Sequence[Sequence[Cell]] = (),
) -> Image.Image:
    """The picture with each move's number, from 1, on its cells, and each path in its colour."""
    canvas = _Canvas(picture, level)
    for index, path in enumerate(paths):
        points = [canvas.point(row + 0.5, col + 0.5) for row, col in path]
        for color, width in ("black", 0.1), (_pastel(index), 0.06):
            canvas.pen.line(points, color, round(width * canvas.side), "curve")
    shares = Counter(cell for move in moves for cell in move)
    placed: Counter[Cell] = Counter()
    for index, move in enumerate(moves):
        for cell in move:
            across = min(shares[cell], _BADGES_ACROSS)
            down = -(-shares[cell] // across)
            line, slot = divmod(placed[cell], across)
            placed[cell] += 1
            row, col = cell[0] + (line + 0.5) / down, cell[1] + (slot + 0.5) / across
            canvas.badge(row, col, str(index + 1), _pastel(index))
    return canvas.image


def image_format(path: str | os.PathLike[str]) -> str:
    """Pillow's name for the format that a path asks for."""
    if (suffix := Path(path).suffix.lower()) not in _FORMATS:
        raise TilelabError(f"{os.fspath(path)}: a picture is saved as .png, .jpg or .webp")
    return _FORMATS[suffix]


def save_picture(picture: Image.Image, path: str | os.PathLike[str]) -> None:
    format = image_format(path)
    with atomic_writer(path) as stream:
        picture.save(stream, format, quality=92)
