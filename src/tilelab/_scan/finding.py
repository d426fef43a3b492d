"""Reading the likeliest board in a picture, and refusing one that cannot be trusted."""

from collections.abc import Iterator
from itertools import islice

import cv2
import numpy as np

from tilelab._level.families import Traits
from tilelab._level.keys import MAX_COLORS
from tilelab._scan.board import EMPTY, Board, Cells, Reading, cut_cells
from tilelab._scan.kinds import groupings
from tilelab._scan.lattice import Array, Grid, GridCandidate, candidate_for, grid_candidates
from tilelab._scan.settling import settle_colors, settle_link

Size = tuple[int, int]

_FEWEST_TILES = 8
_SMALLEST_CELL = 12  # pixels
_MOST_SIDE = 64
_MOST_DOUBT = 0.2  # of the tiles
_WORKING_PIXELS = 600_000
_FEW_DOUBTS = 4


def _best_reading(cells: Cells, traits: Traits) -> Reading | None:
    """By the whole of each cell, unless going by their middles leaves far less doubt."""
    best = None
    for grouping in groupings(cells.looks, cells.likely_tile, in_pairs=traits.has_kinds):
        board = Board(cells, grouping)
        if len(board.members()) < 2:
            continue
        board.drop_surroundings()
        if traits.has_kinds:
            settle_link(board)
        else:
            settle_colors(board, falls=traits.collapses)
        reading = board.reading()
        if best is None or 2 * reading.doubtful.sum() < best.doubtful.sum():
            best = reading
        if best.doubtful.sum() <= _FEW_DOUBTS:
            break
    return best


def _credible_reading(
    pixels: Array, candidate: GridCandidate, traits: Traits, guided: bool
) -> Reading | None:
    """A user who gave the size has vouched for a board, so it may be smaller and less sure."""
    places = np.argwhere(candidate.tiles)
    if not len(places) or np.ptp(places, axis=0).max() >= _MOST_SIDE:
        return None
    if min(candidate.grid.cell_width, candidate.grid.cell_height) < _SMALLEST_CELL:
        return None
    if (reading := _best_reading(cut_cells(pixels, candidate), traits)) is None:
        return None
    tiles = reading.kinds[reading.kinds >= 0]
    if not 1 < len(set(tiles)) <= (len(tiles) if traits.has_kinds else MAX_COLORS):
        return None
    doubt = reading.doubtful.sum() / len(tiles)
    if guided:
        return reading if doubt <= 2.5 * _MOST_DOUBT else None
    large = len(tiles) >= _FEWEST_TILES and min(reading.kinds.shape) > 1
    return reading if large and doubt <= _MOST_DOUBT / (4 if candidate.composite else 1) else None


def _fitted(reading: Reading, size: Size, whole: Grid, traits: Traits) -> Reading | None:
    """The reading at the size that the user gave, with empty cells added, if it can have it.

    `whole` is the grid of that size which fills the picture.
    """
    grid, spare = reading.grid, np.subtract(size, reading.kinds.shape)
    if spare.min() < 0:
        return None
    pitch = np.array([grid.cell_height, grid.cell_width])
    fills = abs(np.divide([whole.cell_height, whole.cell_width], pitch) - 1) * size < 0.9
    by_rules = [spare[0], 0] if traits.collapses else spare // 2
    before = np.where(fills, np.clip(np.round([grid.y, grid.x] / pitch), 0, spare), by_rules)
    margins = np.column_stack([before, spare - before]).astype(int)
    guessed = not traits.collapses and bool(spare[~fills].any())
    return Reading(
        grid.part(-int(before[0]), -int(before[1]), *size),
        np.pad(reading.kinds, margins, constant_values=EMPTY),
        np.pad(reading.doubtful, margins, constant_values=guessed),
    )


def _likeliest(pixels: Array, spread: float, count: int) -> Iterator[GridCandidate]:
    yield from grid_candidates(pixels, spread, _WORKING_PIXELS)[:count]
    if pixels.shape[0] * pixels.shape[1] > 4 * _WORKING_PIXELS:  # small tiles on a large screen
        yield from grid_candidates(pixels, spread, 4 * _WORKING_PIXELS)[:count]


def find_board(rgb: Array, traits: Traits, size: Size | None) -> Reading | None:
    """None if the picture shows no board, of this size, that can be read."""
    pixels = cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb)
    spread = 0.25 if traits.has_kinds else 0.17
    if size is None:
        likeliest = _likeliest(pixels, spread, 1)
        readings = (_credible_reading(pixels, c, traits, False) for c in likeliest)
        return next(filter(None, readings), None)
    whole = Grid(0, 0, pixels.shape[1] / size[1], pixels.shape[0] / size[0], *size)
    found = list(islice(_likeliest(pixels, spread, 3), 3))
    smaller = None
    for candidate in *found[:1], candidate_for(pixels, whole, spread), *found[1:]:
        if reading := _credible_reading(pixels, candidate, traits, True):
            if reading.kinds.shape == size:
                return reading
            if not smaller and (candidate.grid == whole or candidate is found[0]):
                smaller = _fitted(reading, size, whole, traits)
    return smaller
