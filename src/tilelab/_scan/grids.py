"""Where cells lie in a picture, and cutting them out."""

from typing import Any, NamedTuple

import cv2
import numpy as np

Array = Any  # a NumPy array; OpenCV's stubs and NumPy's do not agree on a closer type
#: (left, top, right, bottom)
Box = tuple[float, float, float, float]

_OVERHANG = 0.25  # of a cell, past the picture's edge


def scaling(across: float, down: float, x: float = 0, y: float = 0) -> Array:
    """The homography that scales, and then moves by (x, y)."""
    return np.array([[across, 0, x], [0, down, y], [0, 0, 1]], float)


def mapped(matrix: Array, points: Array) -> Array:
    moved = np.asarray(points) @ matrix[:, :2].T + matrix[:, 2]
    return moved[..., :2] / moved[..., 2:]


def warped(pixels: Array, matrix: Array, size: tuple[int, int]) -> Array:
    """A picture of this (width, height), whose points lie in `pixels` where `matrix` puts them."""
    outline = mapped(matrix, np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size)
    last = np.array(pixels.shape[1::-1]) - 1
    start = np.clip(outline.min(axis=0) - 2, 0, last).astype(int)
    end = np.clip(outline.max(axis=0) + 2, start, last).astype(int) + 1
    part = pixels[start[1] : end[1], start[0] : end[0]]
    # Averaging first keeps fine detail from aliasing differently in each tile.
    wanted = np.minimum(1, 1.5 * np.array(size) / np.ptp(outline, axis=0))
    smaller = np.maximum(1, np.round(wanted * (end - start))).astype(int)
    part = cv2.resize(part, smaller.tolist(), interpolation=cv2.INTER_AREA)
    shrink = smaller / (end - start)
    # To OpenCV, a pixel's coordinates are those of its middle.
    matrix = scaling(*shrink, *(-start * shrink - 0.5)) @ matrix @ scaling(1, 1, 0.5, 0.5)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(part, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def blurred(values: Array, across: float, down: float | None = None) -> Array:
    return cv2.GaussianBlur(values, (0, 0), sigmaX=across, sigmaY=down or across)


class Grid(NamedTuple):
    """`matrix` takes a point (column, row) to the picture, whose pixel (0, 0) spans 0 to 1."""

    matrix: Array
    rows: int
    cols: int

    def part(self, row: float, col: float, rows: int, cols: int) -> "Grid":
        """Some of the cells; they may reach beyond this grid."""
        return Grid(self.matrix @ scaling(1, 1, col, row), rows, cols)

    def around(self, cells: Array, margin: int = 0) -> tuple["Grid", Any]:
        """The part that holds the cells of a mask, with any margin that there is; and its index."""
        places = np.argwhere(cells)
        top, left = np.maximum(places.min(axis=0) - margin, 0).tolist()
        bottom, right = np.minimum(places.max(axis=0) + margin + 1, cells.shape).tolist()
        return self.part(top, left, bottom - top, right - left), np.s_[top:bottom, left:right]

    @property
    def is_upright(self) -> bool:
        return not (self.matrix[0, 1] or self.matrix[1, 0] or self.matrix[2, :2].any())

    @property
    def corners(self) -> Array:
        """Top left, top right, bottom right, bottom left."""
        return mapped(self.matrix, [[0, 0], [self.cols, 0], [self.cols, self.rows], [0, self.rows]])

    @property
    def pitch(self) -> Array:
        """The width and height of the middle cell."""
        points = mapped(self.matrix, np.array([[0, 0], [1, 0], [0, 1]]) + self.centers.mean((0, 1)))
        return np.linalg.norm(points[1:] - points[0], axis=1)

    @property
    def centers(self) -> Array:
        """Each cell's, as (column, row)."""
        return np.stack(np.meshgrid(np.arange(self.cols), np.arange(self.rows)), axis=2) + 0.5

    def within(self, box: Box) -> Array:
        """Which cells lie in a box, or nearly."""
        points, reach = mapped(self.matrix, self.centers), self.pitch * (0.5 - _OVERHANG)
        return ((points - reach >= box[:2]) & (points + reach <= box[2:])).all(axis=2)

    def covering(self, box: Box) -> "Grid":
        """The same lattice, over all of a box."""
        left, top, right, bottom = box
        outline = [[left, top], [right, top], [right, bottom], [left, bottom]]
        points = mapped(np.linalg.inv(self.matrix), outline)
        first, last = np.floor(points.min(axis=0)), np.ceil(points.max(axis=0))
        return self.part(*first[::-1], *(last - first).astype(int)[::-1].tolist())

    def cut(self, pixels: Array, side: int, margin: int = 0) -> Array:
        """By row and column, each cell as a square of `side` pixels with a margin around it."""
        size = self.cols * side + 2 * margin, self.rows * side + 2 * margin
        start, span = -margin / side, side + 2 * margin
        sheet = warped(pixels, self.matrix @ scaling(1 / side, 1 / side, start, start), size)
        windows = np.lib.stride_tricks.sliding_window_view(sheet, (span, span), (0, 1))
        return np.moveaxis(windows[::side, ::side], (-2, -1), (2, 3))
