"""Finding the lattice that a picture's tiles lie on.

Tiles repeat, so the picture's autocorrelation has a peak at every whole number of cells across and
down. A comb laid over those peaks gives the pitch. The cells then begin where neighbours differ
least: on the frames and gaps that all tiles share.
"""

from itertools import product
from typing import Any, NamedTuple

import cv2
import numpy as np

Array = Any  # a NumPy array; OpenCV's stubs and NumPy's do not agree on a closer type

MIN_PITCH = 8
_FINE_PITCH = 12
_MAX_ASPECT = 1.8
_TEETH = 6
_PHASES = 32
_OVERHANG = 0.2  # of a cell, past the picture's edge


class Grid(NamedTuple):
    """Cells in a picture. Pixel (0, 0) covers the square from 0 to 1."""

    x: float
    y: float
    cell_width: float
    cell_height: float
    rows: int
    cols: int

    def scaled(self, across: float, down: float) -> "Grid":
        width, height = self.cell_width * across, self.cell_height * down
        return Grid(self.x * across, self.y * down, width, height, self.rows, self.cols)

    def part(self, row: int, col: int, rows: int, cols: int) -> "Grid":
        """Some of the cells; they may reach beyond this grid."""
        x, y = self.x + col * self.cell_width, self.y + row * self.cell_height
        return self._replace(x=x, y=y, rows=rows, cols=cols)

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


def _folded(profile: Array, pitch: float) -> Array:
    """The sum of a profile over all cells, at each phase within a cell."""
    starts = np.arange(int(len(profile) / pitch) + 1)[:, None]
    spots = (starts + np.arange(_PHASES) / _PHASES) * pitch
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
    starts = dict.fromkeys(zip(xs, ys, strict=True))
    return [Grid(x, y, width, height, rows, cols) for x, y in starts]


#: The least step in brightness or colour, out of 255, that counts as a tile's edge.
EDGE = 9
_SIDE = 12
_MOST_CELLS = 1400
_MOST_PITCHES = 5


class GridCandidate(NamedTuple):
    """`tiles` marks the cells of `grid` that have an outline and a twin."""

    grid: Grid
    tiles: Array
    merit: float
    #: Whether the picture repeats more clearly at a fraction of this pitch.
    composite: bool = False


def side_edges(cells: Array) -> Array:
    """The strongest edge between each cell's middle and its left, right, top and bottom sides."""
    span = cells.shape[1]
    band, half, reach = slice(span // 3, span - span // 3), span // 2, max(2, span // 8)
    strongest = []
    for lines in cells[:, band], cells.swapaxes(1, 2)[:, band]:
        steps = np.abs(lines[:, :, reach:] - lines[:, :, :-reach]).max(axis=3)
        for part in steps[:, :, : half - 1], steps[:, :, 1 - half :]:
            strongest.append(np.median(part.max(axis=2), axis=1))
    return np.column_stack(strongest)


def center_weights(side: int, spread: float) -> Array:
    """Weights that sum to 1 and fall away from a cell's middle, where a backdrop may show."""
    line = np.exp(-0.5 * (np.linspace(-0.5, 0.5, side) / spread) ** 2)
    return (np.outer(line, line) / line.sum() ** 2).astype(np.float32)


def squared_distances(vectors: Array) -> Array:
    vectors = vectors - vectors.mean(axis=0)
    lengths = np.einsum("ij,ij->i", vectors, vectors)
    return np.maximum(lengths + lengths[:, None] - 2 * vectors @ vectors.T, 0)


def _twins(cells: Array, spread: float) -> Array:
    """Which cells look alike, for their contrast."""
    weights = center_weights(cells.shape[1], spread)[..., None]
    means = (cells * weights).sum(axis=(1, 2), keepdims=True)
    contrast = ((cells - means) ** 2 * weights).sum(axis=(1, 2, 3))
    apart = squared_distances((cells * np.sqrt(weights)).reshape(len(cells), -1))
    return apart < 16 + 0.07 * np.minimum(contrast, contrast[:, None])


def _largest_component(places: Array, twins: Array) -> Array:
    """The largest set of tiles that are joined by lying near each other or by looking alike."""
    rows, cols = places.T.astype(np.int16)
    joined = twins | ((abs(rows - rows[:, None]) <= 2) & (abs(cols - cols[:, None]) <= 2))
    left, best = np.ones(len(places), bool), np.zeros(len(places), bool)
    while left.sum() > best.sum():
        component = frontier = np.arange(len(places)) == left.argmax()
        while frontier.any():
            frontier = joined[frontier].any(axis=0) & ~component
            component = component | frontier
        left &= ~component
        best = max(best, component, key=np.count_nonzero)
    return best


def _coupling(places: Array, twins: Array) -> float:
    """How far twins' neighbours are twins too, beyond chance. Parts of larger tiles show this."""
    index = np.full(places.max(axis=0) + 2, -1)
    index[tuple(places.T)] = np.arange(len(places))
    others = twins & ~np.eye(len(twins), dtype=bool)
    chance, excess = others.mean(), 0.0
    for step in (0, 1), (1, 0):
        beside = index[tuple((places + step).T)]
        have = np.flatnonzero(beside >= 0)
        pairs = others[np.ix_(have, have)]
        followed = (pairs & others[np.ix_(beside[have], beside[have])]).sum(axis=1)
        copies = pairs.sum(axis=1)
        follow = (followed / np.maximum(copies, 1)).sum() / (np.count_nonzero(copies) + 8)
        excess = max(excess, (follow - chance) / (1 - chance))
    return excess


def _assess(
    pixels: Array, grid: Grid, support: Array, detail: Array, spread: float
) -> GridCandidate:
    sheet = blurred(resampled(pixels, grid, _SIDE, 1), 0.6)
    promise = resampled(support, grid, 1).ravel()
    shown = np.flatnonzero(grid.within(pixels))
    chosen = shown[np.argsort(-promise[shown], kind="stable")[:_MOST_CELLS]]
    tiles = np.zeros((grid.rows, grid.cols), bool)
    if not len(chosen):
        return GridCandidate(grid, tiles, 0)
    cells = patches(sheet, _SIDE, 1)[chosen]
    twins = _twins(cells[:, 2:-2, 2:-2], spread)
    copies = twins.sum(axis=1)
    # Backdrop beside a tile has an edge on one side. Its many twins elsewhere have none there.
    edged = (twins @ (side_edges(cells) > EDGE).astype(np.float32)).min(axis=1) > 0.3 * copies
    likely = np.flatnonzero(edged & (copies > 1))
    places = np.column_stack(np.divmod(chosen[likely], grid.cols))
    component = _largest_component(places, twins[np.ix_(likely, likely)])
    likely, places = likely[component], places[component]
    if not len(likely):
        return GridCandidate(grid, tiles, 0)
    tiles.flat[chosen[likely]] = True
    amounts = resampled(detail, grid, 4).reshape(grid.rows, 4, grid.cols, 4).mean((1, 3))
    explained = amounts.flat[chosen[likely]] @ (1 - 0.5 / copies[likely])
    whole = max(0, 1 - 2.5 * _coupling(places, twins[np.ix_(likely, likely)]))
    return GridCandidate(grid, tiles, float(explained * grid.cell_width * grid.cell_height * whole))


def candidate_for(pixels: Array, grid: Grid, spread: float) -> GridCandidate:
    """The tiles on a grid that is already known."""
    everywhere = np.ones(pixels.shape[:2], np.float32)
    return _assess(pixels, grid, everywhere, everywhere, spread)


def grid_candidates(pixels: Array, spread: float, working_pixels: int) -> list[GridCandidate]:
    """The ways to read a picture as tiles, the likeliest first.

    `spread` is how much of a cell, around its middle, tells tiles apart. The picture is first
    reduced to `working_pixels`.
    """
    height, width = pixels.shape[:2]
    shrink = min(1, (working_pixels / (height * width)) ** 0.5)
    size = round(width * shrink), round(height * shrink)
    if min(size) < 2 * MIN_PITCH or max(size) <= 4 * MIN_PITCH:
        return []
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    soft = blurred(small.astype(np.float32), 0.8)
    layers, edges = corners(soft), steps(soft)
    detail = np.minimum(edges[0] + edges[1], 40)
    found = []
    pitches = likely_pitches(layers, _MOST_PITCHES)
    for across, down, strength in pitches:
        rivals = np.array([pitch[:2] for pitch in pitches if pitch[2] > 0.8 * strength])
        ratios = np.array([across, down]) / rivals
        divide = (abs(ratios / np.maximum(1, ratios.round()) - 1) < 0.01).all(axis=1)
        composite = bool((divide & (ratios.max(axis=1) > 1.5)).any())
        support = repetition(layers, across, down)
        # On a sparse board, cells of twice the pitch explain as much, so small cells are favoured.
        prior = (strength / (across * down) ** 0.5) ** 0.5
        for rank, grid in enumerate(placings(soft, edges, support, across, down)):
            candidate = _assess(small, grid, support, detail, spread)
            grid = grid.scaled(width / size[0], height / size[1])
            if merit := candidate.merit * prior * 0.8**rank:
                found.append(GridCandidate(grid, candidate.tiles, merit, composite))
    return sorted(found, key=lambda candidate: -candidate.merit)
