"""The cells in and around a candidate grid, cut out and measured."""

from dataclasses import dataclass, replace

import numpy as np

from tilelab._scan import lattice
from tilelab._scan.candidates import GridCandidate, side_edges
from tilelab._scan.kinds import plain_distances, residuals
from tilelab._scan.lattice import Array, Grid

_RING = 2  # cells beyond the tiles that the grid search found
_SIDE = 32
_MARGIN = 3
_RIM = 2


@dataclass(frozen=True)
class Cells:
    """One entry for each cell of `grid` that the picture shows."""

    grid: Grid
    #: (row, col)
    places: Array
    #: Square patches, without their rims.
    looks: Array
    #: Whether the grid search took the cell for a tile.
    likely_tile: Array
    #: Its strongest edge toward the left, right, top and bottom.
    edges: Array
    #: The colour of its middle, and how much the middle varies both across and down.
    colors: Array
    detail: Array
    #: How much the whole cell varies.
    variety: Array
    #: The colour at its top left corner, where a backdrop shows between tiles.
    corners: Array


def _cut(pixels: Array, grid: Grid, tiles: Array) -> Cells:
    sheet = lattice.resampled(pixels, grid, _SIDE, _MARGIN)
    coarse = max(1, _SIDE / min(grid.cell_width, grid.cell_height)) ** 0.5
    sheet[..., 0] = lattice.blurred(sheet[..., 0], coarse)
    sheet[..., 1:] = lattice.blurred(sheet[..., 1:], 1.5 * coarse)  # JPEG keeps less of colour
    shown = grid.within(pixels)
    whole = lattice.patches(sheet, _SIDE, _MARGIN)[shown.ravel()]
    rim, border = _MARGIN + _RIM, _MARGIN + _SIDE // 5
    middles = whole[:, border:-border, border:-border]
    spreads = [np.sqrt(middles.var(axis=axis).sum(axis=2).mean(axis=1)) for axis in (1, 2)]
    return Cells(
        grid,
        np.argwhere(shown),
        whole[:, rim:-rim, rim:-rim],
        tiles[shown],
        side_edges(whole),
        middles.mean(axis=(1, 2)),
        np.minimum(*spreads),
        np.sqrt(whole[:, rim:-rim, rim:-rim].var(axis=(1, 2)).sum(axis=1)),
        whole[:, _MARGIN, _MARGIN],
    )


def _refined(cells: Cells) -> Grid:
    """The grid with its pitch corrected by how far distant twins have drifted apart."""
    tiles = np.flatnonzero(cells.likely_tile)[:: cells.likely_tile.sum() // 200 + 1]
    looks, places = cells.looks[tiles], cells.places[tiles, ::-1]
    nearest = np.argsort(plain_distances(looks), axis=1)[:, :3]
    first, second = np.repeat(np.arange(len(tiles)), nearest.shape[1]), nearest.ravel()
    squares, steep, shifts = residuals(looks, first, second)
    trust = (squares.mean(axis=(1, 2)) < 0.25 * steep.mean(axis=(1, 2)))[:, None]
    spans = places[first] - places[second]
    drift = (trust * spans * shifts).sum(axis=0) / ((trust * spans**2).sum(axis=0) + 10) / _SIDE
    grid = cells.grid
    pitch = np.array([grid.cell_width, grid.cell_height])
    x, y = np.array([grid.x, grid.y]) + drift * pitch * (places.mean(axis=0) + 0.5)
    width, height = pitch * (1 - drift)
    return replace(grid, x=x, y=y, cell_width=width, cell_height=height)


def cut_cells(pixels: Array, candidate: GridCandidate) -> Cells:
    places = np.argwhere(candidate.tiles)
    start, shape = places.min(axis=0) - _RING, np.ptp(places, axis=0) + 1 + 2 * _RING
    tiles = np.zeros(shape, bool)
    tiles[tuple((places - start).T)] = True
    cells = _cut(pixels, candidate.grid.part(*start.tolist(), *shape.tolist()), tiles)
    return _cut(pixels, _refined(cells), tiles) if cells.likely_tile.sum() > 3 else cells
