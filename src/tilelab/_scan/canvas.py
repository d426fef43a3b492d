"""A picture that is drawn on by rows and columns, even where it shows the board at a slant."""

import colorsys
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from tilelab._level.model import Cell, Level

PAPER, INK, ALARM = (32, 34, 40), (235, 235, 235), (255, 110, 100)
font = cache(ImageFont.load_default)

_Points = NDArray[np.float64]


def pastel(index: int) -> tuple[int, ...]:
    """Successive indices get hues far apart."""
    return tuple(round(255 * part) for part in colorsys.hsv_to_rgb(index * 0.382 % 1, 0.5, 1))


def rectangle(x: float, y: float, width: float, height: float) -> _Points:
    """Its corners, clockwise from the top left."""
    return np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], float)


def corners_of(level: Level) -> _Points:
    """The corners of a scanned level's board in its picture."""
    if "corners" in level.meta:
        return np.array(level.meta["corners"], float)
    grid, (rows, cols) = level.meta["grid"], level.shape
    return rectangle(grid["x"], grid["y"], cols * grid["cell_width"], rows * grid["cell_height"])


def cell_size(corners: _Points, shape: tuple[int, int]) -> tuple[float, float]:
    """The width and height of an average cell."""
    top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    return (top + bottom) / (2 * shape[1]), (left + right) / (2 * shape[0])


def _homography(sources: _Points, targets: _Points) -> _Points:
    """The eight coefficients, in Pillow's order, that take four points to four others."""
    equations = []
    for (x, y), (u, v) in zip(sources, targets, strict=True):
        equations += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    return np.asarray(np.linalg.solve(equations, targets.ravel()), float)


class Tiles:
    """The cells of a scanned level, cut from its picture, upright and `side` pixels at most."""

    def __init__(self, picture: Image.Image, level: Level, side: int) -> None:
        corners, (rows, cols) = corners_of(level), level.shape
        width, height = cell_size(corners, level.shape)
        zoom = side / max(width, height)
        self.width, self.height = max(1, round(width * zoom)), max(1, round(height * zoom))
        full = round(cols * width), round(rows * height)  # a warp that shrinks would be jagged
        mapping = _homography(rectangle(0, 0, *full), corners).tolist()
        board = picture.transform(
            full, Image.Transform.PERSPECTIVE, mapping, Image.Resampling.BICUBIC
        )
        self._board = board.resize((cols * self.width, rows * self.height))

    def __getitem__(self, cell: Cell) -> Image.Image:
        x, y = cell[1] * self.width, cell[0] * self.height
        return self._board.crop((x, y, x + self.width, y + self.height))


class Canvas:
    """Draws on `image`, where a board of this `shape` has these `corners`. Widths are in cells."""

    def __init__(self, image: Image.Image, corners: _Points, shape: tuple[int, int]) -> None:
        self.image = image
        self._mapping = np.append(_homography(rectangle(0, 0, *shape[::-1]), corners), 1)
        self._side = min(cell_size(corners, shape))
        self._pen = ImageDraw.Draw(image, "RGBA")

    def point(self, row: float, col: float) -> tuple[float, float]:
        x, y, scale = self._mapping.reshape(3, 3) @ (col, row, 1)
        return float(x / scale), float(y / scale)

    def line(self, points: Iterable[tuple[float, float]], color: Any, width: float) -> None:
        pixels = [self.point(row, col) for row, col in points]
        self._pen.line(pixels, color, max(1, round(width * self._side)), "curve")

    def path(self, corners: Sequence[tuple[float, float]], color: Any) -> None:
        for ink, width in ("black", 0.15), (color, 0.09):
            self.line([(row + 0.5, col + 0.5) for row, col in corners], ink, width)

    def outline(self, cells: Iterable[Cell], color: Any, width: float, inset: float = 0) -> None:
        """Draw round the region that `cells` make up, `inset` within its edge."""
        region, reach = set(cells), 0.5 - inset
        for row, col in region:
            for down, across in (0, 1), (1, 0), (0, -1), (-1, 0):
                if (row + down, col + across) in region:
                    continue
                ends = []
                for way in 1, -1:
                    y, x = way * across, way * down
                    length = reach + width / 2
                    if (row + y, col + x) in region:
                        turns = (row + y + down, col + x + across) in region
                        length = 0.5 + turns * (inset + width / 2)
                    middle = row + 0.5 + down * reach, col + 0.5 + across * reach
                    ends.append((middle[0] + y * length, middle[1] + x * length))
                self.line(ends, color, width)

    def doubt(self, cell: Cell) -> None:
        """Mark a cell as doubtful."""
        self.outline([cell], "white", 0.12, 0.06)
        self.outline([cell], "red", 0.08, 0.05)
        self.badge(cell[0] + 0.2, cell[1] + 0.8, "?", "red", 0.28, "white")

    def badge(
        self, row: float, col: float, text: str, color: Any, size: float = 0.3, ink: Any = "black"
    ) -> None:
        x, y = self.point(row, col)
        pixels = max(9, round(size * self._side))
        across, down = max(0.6 * pixels, font(pixels).getlength(text) / 2 + 2), 0.58 * pixels
        box = x - across, y - down, x + across, y + down
        self._pen.rounded_rectangle(box, 0.25 * pixels, color, "black")
        self._pen.text((x, y), text, ink, font(pixels), "mm")
