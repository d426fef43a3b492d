"""Reading the likeliest board in a picture, and refusing one that cannot be trusted."""

from collections.abc import Iterator
from itertools import islice

import cv2
import numpy as np

from tilelab._level.keys import MAX_COLORS
from tilelab._level.options import Family
from tilelab._scan.board import EMPTY, Board, Reading
from tilelab._scan.cells import Cells, cut_cells
from tilelab._scan.colors import settle_colors
from tilelab._scan.kinds import Grouping, groupings
from tilelab._scan.lattice import Array, Grid
from tilelab._scan.link import settle_link
from tilelab._scan.survey import Survey, survey_of, surveys

Size = tuple[int, int]

_FEWEST_TILES = 8
_SMALLEST_CELL = 12  # pixels
_MOST_SIDE = 64
_MOST_DOUBT = 0.2  # of the tiles
_WORKING_PIXELS = 600_000
_FEW_DOUBTS = 4


def _read(cells: Cells, grouping: Grouping, family: Family) -> Reading | None:
    board = Board(cells, grouping)
    if len(board.members()) < 2:
        return None
    board.drop_surroundings()
    if family == "link":
        settle_link(board)
    else:
        settle_colors(board, falls=family == "tap")
    return board.reading()


def _best_reading(cells: Cells, family: Family) -> Reading | None:
    """By the whole of each cell, unless going by their middles leaves far less doubt."""
    best = None
    for grouping in groupings(cells.looks, cells.surveyed, in_pairs=family == "link"):
        reading = _read(cells, grouping, family)
        if reading and (best is None or 2 * reading.doubtful.sum() < best.doubtful.sum()):
            best = reading
        if best and best.doubtful.sum() <= _FEW_DOUBTS:
            break
    return best


def _credible_reading(
    pixels: Array, survey: Survey, family: Family, guided: bool
) -> Reading | None:
    """A user who gave the size has vouched for a board, so it may be smaller and less sure."""
    if not survey.tiles.any() or np.ptp(np.argwhere(survey.tiles), axis=0).max() >= _MOST_SIDE:
        return None
    if min(survey.grid.cell_width, survey.grid.cell_height) < _SMALLEST_CELL:
        return None
    if (reading := _best_reading(cut_cells(pixels, survey), family)) is None:
        return None
    tiles = reading.kinds[reading.kinds >= 0]
    if not 1 < len(set(tiles)) <= (len(tiles) if family == "link" else MAX_COLORS):
        return None
    doubt = reading.doubtful.sum() / len(tiles)
    if guided:
        return reading if doubt <= 2.5 * _MOST_DOUBT else None
    large = len(tiles) >= _FEWEST_TILES and min(reading.kinds.shape) > 1
    return reading if large and doubt <= _MOST_DOUBT / (4 if survey.composite else 1) else None


def _fitted(reading: Reading, size: Size, whole: Grid, family: Family) -> Reading | None:
    """The reading at the size that the user gave, with empty cells added, if it can have it.

    `whole` is the grid of that size which fills the picture.
    """
    grid, spare = reading.grid, np.subtract(size, reading.kinds.shape)
    if spare.min() < 0:
        return None
    pitch = np.array([grid.cell_height, grid.cell_width])
    fills = abs(np.divide([whole.cell_height, whole.cell_width], pitch) - 1) * size < 0.9
    by_rules = [spare[0], 0] if family == "tap" else spare // 2
    before = np.where(fills, np.clip(np.round([grid.y, grid.x] / pitch), 0, spare), by_rules)
    margins = np.column_stack([before, spare - before]).astype(int)
    guessed = family != "tap" and bool(spare[~fills].any())
    return Reading(
        grid.part(-int(before[0]), -int(before[1]), *size),
        np.pad(reading.kinds, margins, constant_values=EMPTY),
        np.pad(reading.doubtful, margins, constant_values=guessed),
    )


def _likeliest(pixels: Array, spread: float, count: int) -> Iterator[Survey]:
    yield from surveys(pixels, spread, _WORKING_PIXELS)[:count]
    if pixels.shape[0] * pixels.shape[1] > 4 * _WORKING_PIXELS:  # small tiles on a large screen
        yield from surveys(pixels, spread, 4 * _WORKING_PIXELS)[:count]


def find_board(rgb: Array, family: Family, size: Size | None) -> Reading | None:
    """None if the picture shows no board, of this size, that can be read."""
    pixels = cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb)
    spread = 0.25 if family == "link" else 0.17
    if size is None:
        readings = (
            _credible_reading(pixels, s, family, False) for s in _likeliest(pixels, spread, 1)
        )
        return next(filter(None, readings), None)
    whole = Grid(0, 0, pixels.shape[1] / size[1], pixels.shape[0] / size[0], *size)
    found = list(islice(_likeliest(pixels, spread, 3), 3))
    smaller = None
    for survey in *found[:1], survey_of(pixels, whole, spread), *found[1:]:
        if reading := _credible_reading(pixels, survey, family, True):
            if reading.kinds.shape == size:
                return reading
            if not smaller and (survey.grid == whole or survey is found[0]):
                smaller = _fitted(reading, size, whole, family)
    return smaller
