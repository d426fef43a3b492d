"""Reading the board that lies on a grid."""

from typing import NamedTuple

import cv2
import numpy as np

from tilelab._level.families import Traits
from tilelab._scan import pairs
from tilelab._scan.grids import Array, Grid
from tilelab._scan.kinds import SURE, Kinds
from tilelab._scan.networks import NOTHING, OBSTACLE, TILE, pair_logits, sigmoid
from tilelab._scan.occupancy import occupancy
from tilelab._scan.placing import Survey
from tilelab._scan.settling import (
    settle_colors,
    settle_lit_group,
    settle_pairs,
    settle_specials,
    standing_out,
)

EMPTY, WALL, RAINBOW = -1, -2, -3
#: A cell with less chance than this of holding a tile is not compared with the others.
_POSSIBLE = 0.01
#: What an even number of twins adds to the logit that they are link tiles.
_PAIRED = 2.2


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


def _spread(values: Array, cells: Array, otherwise: object) -> Array:
    """A grid with these values in the cells of a mask."""
    grid = np.full((*cells.shape, *values.shape[1:]), otherwise, values.dtype)
    grid[cells] = values
    return grid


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


def _grouped(
    pixels: Array, found: Survey, chances: Array, traits: Traits
) -> tuple[Array, Array, Kinds]:
    """Which cells hold tiles; of which that is unsure; and the tiles' kinds.

    Cells that look the same are decided together.
    """
    possible = chances[..., TILE] > _POSSIBLE
    looks = found.looks.at(possible[found.shown])
    compared = pairs.likely_pairs(looks)
    logits = pair_logits(pairs.features_of(pixels, found.grid, possible, looks, compared, traits))
    twins = Kinds(len(looks.form), compared, logits - SURE).labels()
    own = chances[possible, TILE].clip(max=0.999)
    own, sizes = np.log(own / (1 - own)), np.bincount(twins)[twins]
    shared = np.bincount(twins, own)[twins] / sizes
    is_paired = traits.has_kinds & (sizes % 2 == 0) & (chances[possible, OBSTACLE] < 0.5)
    is_tile = np.where(is_paired, shared + _PAIRED, np.minimum(shared, own + SURE)) > 0
    # A lit link tile is unlike all the others, so in a close call it is judged alone.
    alone = np.maximum(looks.contents[:, TILE] - looks.contents[:, NOTHING], 0) / 3
    is_tile |= (own > SURE) | (traits.has_kinds & (own > -1) & (own + alone > 0))

    tiles = _spread(is_tile, possible, False)
    unsure = np.where(tiles, chances[..., TILE], chances[..., NOTHING]) < sigmoid(SURE)
    unsure[possible] |= abs(shared) < SURE + 1
    among = is_tile[compared].all(axis=1)
    renumbered = (np.cumsum(is_tile) - 1)[compared[among]]
    return tiles, unsure & found.shown, Kinds(is_tile.sum(), renumbered, logits[among])


def read_board(pixels: Array, found: Survey, traits: Traits) -> Reading | None:
    """None if there are hardly any tiles."""
    chances = _spread(occupancy(found, traits), found.shown, 0)
    if (chances[..., TILE] > 0.5).sum() < 2:
        return None
    tiles, unsure, groups = _grouped(pixels, found, chances, traits)
    if tiles.sum() < 2:
        return None
    looks = found.looks.at(tiles[found.shown])
    is_special, is_rainbow, is_obstacle = np.zeros((3, tiles.sum()), bool)
    if traits.has_kinds:
        settle_pairs(groups, looks, unsure[tiles])
    elif traits.refills:
        is_special, is_rainbow, is_obstacle = settle_specials(groups, looks)
    else:
        is_special = settle_lit_group(groups, looks, tiles)
        settle_colors(groups, looks, is_special)
    is_special |= standing_out(groups, found.patches[tiles[found.shown]])

    labels = groups.labels()
    kinds = _spread(np.select([is_rainbow, is_obstacle], [RAINBOW, WALL], labels), tiles, EMPTY)
    kinds[~tiles & (chances[..., OBSTACLE] > chances[..., NOTHING])] = WALL
    if traits.collapses and not traits.refills:
        kinds[floating(kinds) & unsure] = EMPTY
    specials = _spread(is_special, tiles, False)
    doubtful = _spread(groups.doubtful | is_obstacle, tiles, False) | specials | unsure
    kept = _main_part(kinds, 1 if traits.has_kinds else 4)
    # A button beside the board may pass for a tile or a wall, but not for one of a sure kind.
    anchors = kept & _spread(np.isin(labels, labels[~unsure[tiles]]), tiles, False)
    anchors &= chances[..., TILE] > 0.5
    anchors |= kept & (chances[..., OBSTACLE] > sigmoid(SURE))
    if not anchors.any():
        return None
    doubtful |= ~kept & (kinds != EMPTY)
    kinds[~kept] = EMPTY
    grid, index = found.grid.around(anchors)
    kinds, doubtful = kinds[index], doubtful[index]
    if traits.refills:
        doubtful |= in_lines(kinds)
    elif traits.collapses:
        doubtful |= floating(kinds)
    return Reading(grid, kinds, doubtful, (specials & kept)[index])
