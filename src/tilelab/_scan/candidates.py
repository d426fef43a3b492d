"""Finding the board: the lattice, and the cells on it, that best explain a picture as tiles."""

from dataclasses import dataclass

import cv2
import numpy as np

from tilelab._scan import lattice
from tilelab._scan.lattice import Array, Grid

#: The least step in brightness or colour, out of 255, that counts as a tile's edge.
EDGE = 9
_SIDE = 12
_MOST_CELLS = 1400
_MOST_PITCHES = 5


@dataclass(frozen=True)
class GridCandidate:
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
    sheet = lattice.blurred(lattice.resampled(pixels, grid, _SIDE, 1), 0.6)
    promise = lattice.resampled(support, grid, 1).ravel()
    shown = np.flatnonzero(grid.within(pixels))
    chosen = shown[np.argsort(-promise[shown], kind="stable")[:_MOST_CELLS]]
    tiles = np.zeros((grid.rows, grid.cols), bool)
    if not len(chosen):
        return GridCandidate(grid, tiles, 0)
    cells = lattice.patches(sheet, _SIDE, 1)[chosen]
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
    amounts = lattice.resampled(detail, grid, 4).reshape(grid.rows, 4, grid.cols, 4).mean((1, 3))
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
    if min(size) < 2 * lattice.MIN_PITCH or max(size) <= 4 * lattice.MIN_PITCH:
        return []
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    soft = lattice.blurred(small.astype(np.float32), 0.8)
    layers, edges = lattice.corners(soft), lattice.steps(soft)
    detail = np.minimum(edges[0] + edges[1], 40)
    found = []
    pitches = lattice.likely_pitches(layers, _MOST_PITCHES)
    for across, down, strength in pitches:
        rivals = np.array([pitch[:2] for pitch in pitches if pitch[2] > 0.8 * strength])
        ratios = np.array([across, down]) / rivals
        divide = (abs(ratios / np.maximum(1, ratios.round()) - 1) < 0.01).all(axis=1)
        composite = bool((divide & (ratios.max(axis=1) > 1.5)).any())
        support = lattice.support(layers, across, down)
        # On a sparse board, cells of twice the pitch explain as much, so small cells are favoured.
        prior = (strength / (across * down) ** 0.5) ** 0.5
        for rank, grid in enumerate(lattice.placings(soft, edges, support, across, down)):
            candidate = _assess(small, grid, support, detail, spread)
            grid = grid.scaled(width / size[0], height / size[1])
            found.append(
                GridCandidate(grid, candidate.tiles, candidate.merit * prior * 0.8**rank, composite)
            )
    return sorted(
        (candidate for candidate in found if candidate.merit),
        key=lambda candidate: -candidate.merit,
    )
