"""Laying a grid on a picture's tiles: the pitches that repeat, placed by the cell network."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from tilelab._scan.grids import Array, Box, Grid, mapped, scaling, warped
from tilelab._scan.networks import MARGIN, SIDE, TILE, Looks, look_at, sigmoid, softmax
from tilelab._scan.pitch import MIN_PITCH, corners, likely_pitches, repetition

SMALLEST_CELL = 11  # pixels
_MOST_PITCHES, _SAMPLED_CELLS = 4, 36
#: With more cells than this in the picture, only the part that repeats is looked at.
_MOST_CELLS = 1400
#: A grid that is off by less than this share of a cell needs no second look.
_CLOSE_ENOUGH = 0.04


class Placing(NamedTuple):
    #: Roughly, the area of its tiles.
    merit: float
    grid: Grid


class Survey(NamedTuple):
    """The cells of a grid that the picture shows, in reading order."""

    grid: Grid
    #: By row and column, which they are.
    shown: Array
    patches: Array
    looks: Looks


def _tile_chances(looks: Looks) -> Array:
    return softmax(looks.contents)[:, TILE]


def _placed(pixels: Array, grid: Grid, support: Array) -> Placing:
    """`support` says how well each cell repeats."""
    totals = np.cumsum(support**2)
    marks = (np.arange(_SAMPLED_CELLS) + 0.5) / _SAMPLED_CELLS * totals[-1]
    sample = np.zeros(support.shape, bool)
    sample.flat[np.searchsorted(totals, marks)] = True
    part, index = grid.around(sample)
    looks = look_at(part.cut(pixels, SIDE, MARGIN)[sample[index]])
    across, down = np.angle(sigmoid(looks.fit) @ looks.phases) / (2 * np.pi)
    moved = part.part(down, across, part.rows, part.cols)
    chance = _tile_chances(look_at(moved.cut(pixels, SIDE, MARGIN)[sample[index]])).mean()
    if support.size > _MOST_CELLS:
        grid, _ = grid.around(support > 0.1 * support.max(), 2)
    grid = grid.part(down - 1, across - 1, grid.rows + 2, grid.cols + 2)
    return Placing(chance * support.sum() * grid.pitch.prod(), grid)


def placings(pixels: Array, box: Box, view: Array, working_pixels: int) -> Iterator[Placing]:
    """The grids that a box of the picture may have, when it is seen through the homography `view`.

    The pitch is looked for in a copy that is reduced to `working_pixels`.
    """
    outline = Grid(view, 1, 1).covering(box)
    size = np.minimum([outline.cols, outline.rows], 2 * max(pixels.shape))
    small = np.round(size * min(1, (working_pixels / size.prod()) ** 0.5)).astype(int)
    if small.min() < 2 * MIN_PITCH or small.max() <= 4 * MIN_PITCH:
        return
    reduced = outline.matrix @ scaling(*size / small)
    layers = corners(warped(pixels, reduced, tuple(small.tolist())))
    pitches = likely_pitches(layers, _MOST_PITCHES)
    for across, down, strength in pitches:
        cols, rows = np.maximum(1, np.round(small / (across, down))).astype(int).tolist()
        grid = Grid(reduced @ scaling(across, down), rows, cols)
        support = warped(repetition(layers, across, down), scaling(across, down), (cols, rows))
        if grid.pitch.min() >= SMALLEST_CELL and (support := support * grid.within(box)).any():
            merit, grid = _placed(pixels, grid, support)
            yield Placing(merit * (strength / pitches[0][2]) ** 0.5, grid)


def _corrected(grid: Grid, centers: Array, offsets: Array) -> Grid:
    """The grid on which these cells' tiles would lie in the middle."""
    if not grid.is_upright and np.ptp(centers, axis=0).min() >= 3 and len(centers) >= 16:
        correction, _ = cv2.findHomography(centers, centers + offsets, cv2.LMEDS)
        return grid if correction is None else grid._replace(matrix=grid.matrix @ correction)
    middle = centers.mean(axis=0)
    spans, trust = centers - middle, np.ones_like(offsets)
    for _ in range(3):  # with less weight each time for the cells that disagree
        shift = (trust * offsets).sum(axis=0) / trust.sum(axis=0)
        drift = (trust * spans * (offsets - shift)).sum(0) / ((trust * spans**2).sum(0) + 100)
        trust = 1 / (1 + ((offsets - shift - drift * spans) / 0.05) ** 2)
    return grid._replace(matrix=grid.matrix @ scaling(*(1 + drift), *(shift - drift * middle)))


def _surveyed(pixels: Array, grid: Grid, box: Box) -> Survey | None:
    if not (shown := grid.within(box)).any():
        return None
    grid, index = grid.around(shown)
    patches = grid.cut(pixels, SIDE, MARGIN)[shown[index]]
    return Survey(grid, shown[index], patches, look_at(patches))


def survey(pixels: Array, grid: Grid, box: Box) -> Survey | None:
    """Look at each cell within a box, once the grid is fitted to the tiles that it shows."""
    if (found := _surveyed(pixels, grid, box)) is None:
        return None
    grid, is_tile = found.grid, _tile_chances(found.looks) > 0.5
    if is_tile.sum() < 4:
        return found
    centers = grid.centers[found.shown][is_tile]
    better = _corrected(grid, centers, np.angle(found.looks.phases[is_tile]) / (2 * np.pi))
    moves = mapped(np.linalg.inv(grid.matrix) @ better.matrix, centers) - centers
    if np.abs(moves).max() < _CLOSE_ENOUGH:
        return found._replace(grid=better)
    tiles = np.zeros_like(found.shown)
    tiles[found.shown] = is_tile
    return _surveyed(pixels, better.around(tiles, 3)[0], box)
