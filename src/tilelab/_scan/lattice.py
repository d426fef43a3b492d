"""Finding the lattice that a picture's tiles lie on.

Tiles repeat, so the picture's autocorrelation has a peak at every whole number of cells across and
down. A comb laid over those peaks gives the pitch. The cells then begin where neighbours differ
least: on the frames and gaps that all tiles share.
"""

from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

Array = Any  # a NumPy array; OpenCV's stubs and NumPy's do not agree on a closer type

MIN_PITCH = 8
_FINE_PITCH = 12
_MAX_ASPECT = 1.8
_TEETH = 6
_PHASES = 32
_OVERHANG = 0.2  # of a cell, past the picture's edge


@dataclass(frozen=True)
class Grid:
    """Cells in a picture. Pixel (0, 0) covers the square from 0 to 1."""

    x: float
    y: float
    cell_width: float
    cell_height: float
    rows: int
    cols: int

    def scaled(self, across: float, down: float) -> "Grid":
        width, height = self.cell_width * across, self.cell_height * down
        return replace(
            self, x=self.x * across, y=self.y * down, cell_width=width, cell_height=height
        )

    def part(self, row: int, col: int, rows: int, cols: int) -> "Grid":
        """Some of the cells; they may reach beyond this grid."""
        x, y = self.x + col * self.cell_width, self.y + row * self.cell_height
        return replace(self, x=x, y=y, rows=rows, cols=cols)

    def within(self, pixels: Array) -> Array:
        """Which cells the picture shows."""

        def shown(start: float, pitch: float, count: int, length: int) -> Array:
            starts = start / pitch + np.arange(count)
            return (starts >= -_OVERHANG) & (starts + 1 <= length / pitch + _OVERHANG)

        return np.outer(
            shown(self.y, self.cell_height, self.rows, pixels.shape[0]),
            shown(self.x, self.cell_width, self.cols, pixels.shape[1]),
        )


def blurred(values: Array, across: float, down: float | None = None) -> Array:
    return cv2.GaussianBlur(values, (0, 0), sigmaX=across, sigmaY=down or across)


def resampled(pixels: Array, grid: Grid, side: int, margin: int = 0) -> Array:
    """The grid's part of a picture with `side` pixels to a cell, and a margin around it all."""
    height, width = pixels.shape[:2]
    around = grid.part(-1, -1, grid.rows + 2, grid.cols + 2)
    left, top = int(np.clip(around.x, 0, width - 1)), int(np.clip(around.y, 0, height - 1))
    right = max(left + 1, int(around.x + around.cols * grid.cell_width))
    bottom = max(top + 1, int(around.y + around.rows * grid.cell_height))
    part = pixels[top:bottom, left:right]
    # Averaging first keeps fine detail from aliasing differently in each tile.
    wanted = np.array([side / grid.cell_width, side / grid.cell_height])
    size = np.maximum(1, np.round(np.minimum(1, 1.5 * wanted) * part.shape[1::-1])).astype(int)
    shrink = size / part.shape[1::-1]
    part = cv2.resize(part, size.tolist(), interpolation=cv2.INTER_AREA)
    step = shrink / wanted
    start = np.array([grid.x - left, grid.y - top]) * shrink + (0.5 - margin) * step - 0.5
    return cv2.warpAffine(
        part.astype(np.float32),
        np.column_stack([np.diag(step), start]),
        (grid.cols * side + 2 * margin, grid.rows * side + 2 * margin),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )


def patches(sheet: Array, side: int, margin: int = 0) -> Array:
    """The cells of a `resampled` sheet in reading order, each with the margin around it."""
    span = side + 2 * margin
    windows = np.lib.stride_tricks.sliding_window_view(sheet, (span, span), (0, 1))[::side, ::side]
    windows = np.moveaxis(windows, (-2, -1), (2, 3))
    return windows.reshape(-1, *windows.shape[2:])


def corners(soft: Array) -> list[Array]:
    """Layers of detail that changes both across and down, so not the lines of a window's frame."""
    twist = cv2.Sobel(soft, cv2.CV_32F, 1, 1)
    layers = cv2.split(twist)
    strength = np.sqrt(sum(layer * layer for layer in layers))
    # Evening out contrast keeps bold text from outvoting pale tiles.
    evened = 1 / (8 + blurred(strength, 2))
    strength *= evened
    return [layers[0] * evened, 1.5 * (strength - blurred(strength, 4))]


def _autocorrelation(layers: list[Array]) -> Array:
    """By (down, across), up to half the picture, with slopes and ridges taken out."""
    height, width = layers[0].shape
    shape = [cv2.getOptimalDFTSize(side * 7 // 4) for side in (height, width)]
    power = np.zeros(shape, np.float32)
    for layer in layers:
        spectrum = cv2.dft(np.pad(layer, [(0, shape[0] - height), (0, shape[1] - width)]))
        power += cv2.mulSpectrums(spectrum, spectrum, 0, conjB=True)
    whole = cv2.idft(power, flags=cv2.DFT_REAL_OUTPUT | cv2.DFT_SCALE)[: height * 3 // 4]
    lags = np.arange(width * 3 // 4)
    peaks = whole[:, lags] + whole[:, -lags]
    peaks[:5, :5] = 0  # everything is like itself
    peaks -= blurred(peaks, 3, 0.01)
    peaks -= blurred(peaks, 0.01, 3)
    peaks[:7, :7] = 0
    return blurred(peaks, 0.6)


def _combs(pitches: Array, length: int, teeth: int) -> Array:
    """For each pitch, weights that sample the lags 0, pitch, 2 * pitch, ..."""
    combs = np.zeros((len(pitches), length + 2), np.float32)
    each = np.arange(len(pitches))
    for tooth in range(teeth):
        lags = np.minimum(pitches * tooth, length)
        whole, weight = lags.astype(int), (1 - tooth / teeth) * (1 if tooth else 0.5)
        combs[each, whole] += weight * (1 - lags % 1)
        combs[each, whole + 1] += weight * (lags % 1)
    return combs[:, :length]


def _fit(peaks: Array, widths: Array, heights: Array, teeth: int) -> Array:
    return _combs(heights, len(peaks), teeth) @ peaks @ _combs(widths, peaks.shape[1], teeth).T


def likely_pitches(layers: list[Array], most: int) -> list[tuple[float, float, float]]:
    """(cell width, cell height, strength), the strongest first."""
    peaks = _autocorrelation(layers)
    pitches = np.exp(np.arange(np.log(MIN_PITCH), np.log(max(layers[0].shape) / 3), 0.004))
    fit = _fit(peaks, pitches, pitches, _TEETH)
    aspect = pitches / pitches[:, None]
    fit[(aspect > _MAX_ASPECT) | (aspect < 1 / _MAX_ASPECT)] = 0
    found: list[tuple[float, float, float]] = []
    while len(found) < most and fit.max() > (0.3 * found[1][2] if found[1:] else 0):
        down, across = np.unravel_index(fit.argmax(), fit.shape)
        near = np.linspace(0.99, 1.01, 81)
        widths, heights = pitches[across] * near, pitches[down] * near
        close = _fit(peaks, widths, heights, 3 * _TEETH)
        row, col = np.unravel_index(close.argmax(), close.shape)
        found.append((float(widths[col]), float(heights[row]), float(fit[down, across])))
        if pitches[min(across, down)] < _FINE_PITCH:  # one is enough: texture gives many
            fit[np.minimum(pitches, pitches[:, None]) < _FINE_PITCH] = 0
        fit[max(0, down - 15) : down + 16, max(0, across - 15) : across + 16] = 0
    return found


def support(layers: list[Array], width: float, height: float) -> Array:
    """How much each part of the picture repeats at this pitch, from 0 to 1."""
    rows, cols = layers[0].shape
    across, down = np.zeros((2, rows, cols), np.float32)
    for layer in layers:
        for steps in 1, 2:
            if (lag := round(steps * width)) < cols:
                agreement = layer[:, lag:] * layer[:, :-lag]
                across[:, lag:] += agreement
                across[:, :-lag] += agreement
            if (lag := round(steps * height)) < rows:
                agreement = layer[lag:] * layer[:-lag]
                down[lag:] += agreement
                down[:-lag] += agreement
    window = (round(2 * width), round(2 * height))
    across, down = (np.maximum(cv2.blur(sums, window), 0) for sums in (across, down))
    both = np.sqrt(across * down)
    return both / max(both.max(), 1e-9)


def _folded(profile: Array, pitch: float) -> Array:
    """The sum of a profile over all cells, at each phase within a cell."""
    spots = (
        np.arange(int(len(profile) / pitch) + 1)[:, None] + np.arange(_PHASES) / _PHASES
    ) * pitch
    return np.interp(spots, np.arange(len(profile)) + 0.5, profile, 0, 0).sum(axis=0)


def _seams(differences: Array, edges: Array, pitch: float) -> tuple[float, float]:
    """Two guesses at where cells meet: where neighbours differ least, and at the strongest edge."""
    folded = _folded(differences, pitch)
    apart = np.abs(np.arange(_PHASES) - np.arange(_PHASES)[:, None])
    apart = np.minimum(apart, _PHASES - apart) / _PHASES

    def smoothed(values: Array, spread: float) -> Array:
        nearness = np.exp(-0.5 * (apart / spread) ** 2)
        return nearness @ values / nearness[0].sum()

    # Where a wide margin is all alike, the seam is the line that is drawn in it, or its middle.
    quiet = np.argmin(folded + smoothed(folded, 0.12))
    edges = _folded(edges, pitch)
    lines = smoothed(edges, 0.05)
    peaks = (lines >= np.roll(lines, 1)) & (lines >= np.roll(lines, -1)) & (apart[quiet] < 0.25)
    peaks &= (lines > 0.5 * lines.mean()) & (folded < folded.min() + 0.35 * np.ptp(folded))
    if peaks.any():
        quiet = np.argmax(lines * peaks)
    sharp = np.argmax(edges)
    if apart[quiet, sharp] < 0.1:
        sharp = quiet
    return float(quiet / _PHASES - 1) * pitch, float(sharp / _PHASES - 1) * pitch


def _total(layers: Array) -> Array:
    return cv2.transform(layers, np.ones((1, 3), np.float32))


def steps(soft: Array) -> list[Array]:
    """How much each pixel changes, across and down."""
    return [_total(np.abs(cv2.Sobel(soft, -1, 1 - down, down, ksize=1))) for down in (0, 1)]


def placings(
    soft: Array, edges: list[Array], weights: Array, width: float, height: float
) -> list[Grid]:
    """Grids of this pitch over the whole picture, placed to suit the parts with `weights`."""
    differences = np.zeros(weights.shape, np.float32)
    for across, down in (round(width), 0), (0, round(height)):
        near = np.s_[: len(soft) - down, : soft.shape[1] - across]
        far = np.s_[down:, across:]
        gaps = _total(cv2.absdiff(soft[near], soft[far])) * weights[near] * weights[far]
        differences[near] += gaps
        differences[far] += gaps
    weights = weights * weights
    xs = _seams(differences.sum(axis=0), (edges[0] * weights).sum(axis=0), width)
    ys = _seams(differences.sum(axis=1), (edges[1] * weights).sum(axis=1), height)
    rows, cols = int(len(soft) / height) + 2, int(soft.shape[1] / width) + 2
    return [
        Grid(x, y, width, height, rows, cols) for x, y in dict.fromkeys(zip(xs, ys, strict=True))
    ]
