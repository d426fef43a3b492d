"""Undoing the perspective of a photograph.

Seen squarely, a board's edges lie in rows and columns, so their sums along each row, and along each
column, rise and fall sharply. Each of the two families of lines is given the slope and the
convergence that make its sums sharpest.
"""

from itertools import product

import cv2
import numpy as np

from tilelab._scan.grids import Array, blurred, scaling

_MOST_SLOPE, _MOST_CONVERGENCE = 0.27, 0.3
#: The pixels along the longer side, and the edge points, for the search and for its refinement.
_COARSE, _FINE = (220, 2500), (700, 12000)
#: Lines that are sharper by less than this are taken to be straight already.
_LEAST_GAIN = 1.1
_BAND_PASS = (cv2.getGaussianKernel(41, 1.5) - cv2.getGaussianKernel(41, 8)).ravel()


class _Edges:
    """The strongest edges of one family: `along` and `across` it, from the picture's middle."""

    def __init__(self, down: Array, right: Array, count: int) -> None:
        """Of those that run across a picture, given how much it changes each way."""
        strength = np.maximum(down - 0.5 * right, 0).ravel()
        chance = np.random.default_rng(0)
        keys = np.sqrt(strength) * chance.uniform(0.4, 1, len(strength))
        chosen = np.argpartition(-keys, min(count, len(keys) - 1))[:count]
        self.reach = max(down.shape) / 2
        places = np.array(np.divmod(chosen, down.shape[1]), float).T
        places += chance.random(places.shape)  # or the rows of pixels would themselves be sharp
        self.across, self.along = ((places - np.array(down.shape) / 2) / self.reach).T
        self.weights = np.sqrt(np.minimum(strength[chosen], 30))

    def sharpness(self, slope: float, convergence: float) -> float:
        heights = (self.across - slope * self.along) / (1 + convergence * self.along)
        sums = np.bincount(((heights + 2) * 2 * self.reach).astype(int), self.weights)
        detail = np.convolve(sums, _BAND_PASS)
        return float(detail @ detail)


def _both_families(pixels: Array, side: int, count: int) -> tuple[_Edges, _Edges]:
    shrink = min(1, side / max(pixels.shape))
    small = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    small = blurred(small.astype(np.float32), 0.7)
    slopes = (np.abs(cv2.Sobel(small, -1, way, 1 - way, ksize=1, scale=0.5)) for way in (0, 1))
    down, right = (np.maximum.reduce(cv2.split(slope)) for slope in slopes)
    return _Edges(down, right, count), _Edges(right.T, down.T, count)


def _best_lines(coarse: _Edges, fine: _Edges) -> tuple[float, float]:
    steps = np.array([0.018, 0.043])
    slopes, convergences = (
        np.arange(-most // step + 1, most / step) * step
        for most, step in zip((_MOST_SLOPE, _MOST_CONVERGENCE), steps, strict=True)
    )
    best = max(product(slopes, convergences), key=lambda line: coarse.sharpness(*line))
    for share in 0.7, 0.5, 0.3, 0.15, 0.07:
        nearby = (best + share * steps * step for step in product((0, -1, 1), repeat=2))
        best = tuple(max(nearby, key=lambda line: fine.sharpness(*line)))
    return best if fine.sharpness(*best) > _LEAST_GAIN * fine.sharpness(0, 0) else (0, 0)


def perspective(pixels: Array) -> Array | None:
    """The homography from a straightened picture of the same size to this one, if it needs one."""
    if min(pixels.shape[:2]) < max(pixels.shape) / 20 or max(pixels.shape) < _COARSE[0] / 4:
        return None
    edges = _both_families(pixels, *_COARSE), _both_families(pixels, *_FINE)
    (a, c), (b, d) = map(_best_lines, *edges)
    if not any((a, b, c, d)):
        return None
    tilt = np.linalg.solve([[1, a], [b, 1]], [c, d])
    straightening = np.array([[1, -b, 0], [-a, 1, 0], [*tilt, 1]])
    reach = max(pixels.shape) / 2
    centered = scaling(reach, reach, pixels.shape[1] / 2, pixels.shape[0] / 2)
    return centered @ np.linalg.inv(straightening) @ np.linalg.inv(centered)
