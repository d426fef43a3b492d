"""Reading the board that lies on a grid."""

from typing import NamedTuple

import cv2
import numpy as np

from tilelab._level.families import Traits
from tilelab._scan.deciding import EMPTY, candidates_of, verdicts_on
from tilelab._scan.grids import Array, Grid
from tilelab._scan.placing import Survey


class Reading(NamedTuple):
    """By row and column, `kinds` holds a number from 0 for each tile, or EMPTY, WALL or RAINBOW."""

    grid: Grid
    kinds: Array
    doubtful: Array
    #: Doubtful for a known reason: swap's specials, and tiles that are lit or partly covered.
    specials: Array

    @property
    def counts(self) -> Array:
        """How many tiles each kind has."""
        return np.unique(self.kinds[self.kinds >= 0], return_counts=True)[1]


def in_lines(kinds: Array) -> Array:
    """Which tiles are among three alike in a line."""
    found = np.zeros(kinds.shape, bool)
    for lines, marks in (kinds, found), (kinds.T, found.T):
        middles = (lines[:, 1:-1] >= 0) & (lines[:, :-2] == lines[:, 1:-1])
        middles &= lines[:, 2:] == lines[:, 1:-1]
        for start in range(3):
            marks[:, start : start - 2 or None] |= middles
    return found


def floating(kinds: Array) -> Array:
    """Which tiles have an empty cell below them."""
    return (kinds >= 0) & np.pad(kinds[1:] == EMPTY, ((0, 1), (0, 0)))


def _main_part(kinds: Array, fewest: int) -> Array:
    """The largest cluster of occupied cells, and any with `fewest` tiles of its kinds."""
    reach = np.ones((2, 2), np.uint8)  # so that a gap of one cell parts nothing
    clusters = cv2.connectedComponents(cv2.dilate((kinds != EMPTY).astype(np.uint8), reach))[1]
    clusters *= kinds != EMPTY
    kept = clusters == 1 + np.bincount(clusters[kinds >= 0], minlength=2)[1:].argmax()
    while True:
        related = np.bincount(clusters[np.isin(kinds, kinds[kept]) & (kinds >= 0)]) >= fewest
        if not (more := np.isin(clusters, np.flatnonzero(related)) & ~kept).any():
            return kept
        kept |= more


def read_board(pixels: Array, found: Survey, traits: Traits) -> Reading | None:
    """None if there are hardly any tiles."""
    cells = candidates_of(pixels, found, traits)
    if not (verdicts := cells and verdicts_on(cells, traits)):
        return None
    kinds, doubtful, specials, anchors = verdicts
    kept = _main_part(kinds, 1 if traits.has_kinds else 4)
    if not (kept & anchors).any():
        return None
    doubtful |= ~kept & (kinds != EMPTY)
    kinds[~kept] = EMPTY
    grid, index = found.grid.around(kept & anchors)
    kinds, doubtful = kinds[index], doubtful[index]
    if traits.refills:
        doubtful |= in_lines(kinds)
    elif traits.collapses:
        doubtful |= floating(kinds)
    return Reading(grid, kinds, doubtful, (specials & kept)[index])
