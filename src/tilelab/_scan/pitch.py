"""Finding the *pitch*, the size of a cell.

Tiles repeat, so the picture's autocorrelation has a peak at every whole number of cells across and
down. A comb laid over those peaks gives the pitch.
"""

from itertools import product

import cv2
import numpy as np

from tilelab._scan.grids import Array, blurred

MIN_PITCH = 8
_FINE_PITCH = 12
_MAX_ASPECT = 1.8
_TEETH = 6


def corners(rgb: Array) -> list[Array]:
    """Layers of detail that changes both across and down, so not the lines of a window's frame."""
    soft = blurred(cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb).astype(np.float32), 0.8)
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


def repetition(layers: list[Array], width: float, height: float) -> Array:
    """How much each part of the picture repeats at this pitch, from 0 to 1."""
    across, down = np.zeros((2, *layers[0].shape), np.float32)
    for layer, cells in product(layers, (1, 2)):
        for lines, sums, pitch in (layer.T, across.T, width), (layer, down, height):
            if (lag := round(cells * pitch)) < len(lines):
                agreement = lines[lag:] * lines[:-lag]
                sums[lag:] += agreement
                sums[:-lag] += agreement
    window = (round(2 * width), round(2 * height))
    across, down = (np.maximum(cv2.blur(sums, window), 0) for sums in (across, down))
    both = np.sqrt(across * down)
    return both / max(both.max(), 1e-9)
