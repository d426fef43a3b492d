"""Deciding what each cell holds, and how sure that is."""

from typing import NamedTuple

import numpy as np

from tilelab._level.families import Traits
from tilelab._scan import pairs
from tilelab._scan.grids import Array
from tilelab._scan.kinds import Kinds
from tilelab._scan.networks import (
    COLORLESS,
    MARGIN,
    NOTHING,
    OBSTACLE,
    TILE,
    Graph,
    decide,
    pair_logits,
)
from tilelab._scan.occupancy import occupancy
from tilelab._scan.placing import Survey
from tilelab._scan.twins import Candidates, graph_of

EMPTY, WALL, RAINBOW = -1, -2, -3
#: A cell with less chance than this of holding something is not compared with the others.
_POSSIBLE = 0.004
#: A choice with a lower logit than this is doubtful. The networks are surer than they are right.
_SURE = 6.0
#: The logit that a tile with no twin, or an obstacle, needs if it is to extend the board.
_ANCHOR = 3.0
#: If this share of link's kinds have one count, the game deals equally many of each.
_EVEN_DEAL = 0.8
#: Logits by which real pictures have fewer lit link tiles than generated ones do, and fewer gaps
#: that look like tiles.
_LINK_JOINS, _INSIDE = 1.0, 1.5
#: The chance that the occupancy network must have given to what the board network decides.
_AGREES = 0.8
#: The board network has seen too few larger sets of twins to judge who strays into one.
_MOST_TWINS = 50
#: A tile stands out if it differs from its kind this many times as much as most tiles do.
_STANDS_OUT = 6


class Verdicts(NamedTuple):
    """By row and column."""

    #: A number from 0 for each tile, or EMPTY, WALL or RAINBOW.
    kinds: Array
    doubtful: Array
    specials: Array
    #: The cells that surely belong to a board.
    anchors: Array


def _spread(values: Array, cells: Array, otherwise: object) -> Array:
    """A grid with these values in the cells of a mask."""
    grid = np.full((*cells.shape, *values.shape[1:]), otherwise, values.dtype)
    grid[cells] = values
    return grid


def candidates_of(pixels: Array, found: Survey, traits: Traits) -> Candidates | None:
    """None if there are hardly any tiles."""
    chances = occupancy(found, traits)
    if (chances[:, TILE] > 0.5).sum() < 2:
        return None
    possible = chances[:, NOTHING] < 1 - _POSSIBLE
    mask, looks = _spread(possible, found.shown, False), found.looks.at(possible)
    compared = pairs.likely_pairs(looks)
    logits = pair_logits(pairs.features_of(pixels, found.grid, mask, looks, compared, traits))
    return Candidates(mask, found.patches[possible], looks, chances[possible], compared, logits)


def _kinds_of(graph: Graph, alike: Array, is_tile: Array, enough: float) -> tuple[Array, Array]:
    """Each cell's kind, and the logit that it is right."""
    sizes = np.bincount(graph.node_of[is_tile], minlength=len(graph.nodes))
    near, far = np.broadcast_arrays(np.arange(len(sizes))[:, None], graph.neighbours)
    used = (near != far) & (sizes[near] > 0) & (sizes[far] > 0)
    kinds = Kinds(sizes, np.column_stack([near[used], far[used]]), alike[used], enough)
    return kinds.labels()[graph.node_of], kinds.confidence[graph.node_of]


def _misfits(labels: Array, patches: Array) -> Array:
    """How much each tile differs from the others of its kind, against how much most tiles do."""
    middles = patches[:, 2 * MARGIN : -2 * MARGIN, 2 * MARGIN : -2 * MARGIN].astype(np.float32)
    misfits = np.zeros(len(patches))
    for tiles in labels == np.unique(labels)[:, None]:
        misfits[tiles] = ((middles[tiles] - np.median(middles[tiles], axis=0)) ** 2).mean((1, 2, 3))
    return misfits / (40 + np.median(misfits))


def _miscounted(labels: Array, misfits: Array) -> Array:
    """The least typical tile of each odd kind, and the tiles of a kind short of an even deal."""
    kinds, counts = np.unique(labels[labels >= 0], return_counts=True)
    usual = np.bincount(counts).argmax()
    found = np.isin(labels, kinds[counts < usual]) & ((counts == usual).mean() >= _EVEN_DEAL)
    for kind in kinds[counts % 2 == 1]:
        found[np.where(labels == kind, misfits, -1).argmax()] = True
    return found


def _contents_of(cells: Candidates, has_twin: Array, logits: Array) -> tuple[Array, Array]:
    """What each cell holds, and the logit that this is right."""
    places, is_likely = np.argwhere(cells.mask), cells.chances[:, TILE] > 0.5
    is_likely &= has_twin | ~(is_likely & has_twin).any()
    low, high = places[is_likely].min(axis=0), places[is_likely].max(axis=0)
    is_inside = ((places >= low) & (places <= high)).all(axis=1) & (cells.chances[:, TILE] > 0.2)
    logits = logits - _INSIDE * np.outer(is_inside, np.arange(logits.shape[1]) == NOTHING)
    contents, (second, first) = logits.argmax(axis=1), np.sort(logits)[:, -2:].T
    return contents, first - second


def verdicts_on(cells: Candidates, traits: Traits) -> Verdicts | None:
    """None if there are hardly any tiles."""
    decided = decide(graph := graph_of(cells, traits))
    twins, logits = np.bincount(graph.node_of)[graph.node_of], decided.contents
    contents, of_content = _contents_of(cells, twins > 1, logits[:, : COLORLESS + traits.refills])
    if (is_tile := contents == TILE).sum() < 2:
        return None
    labels, of_kind = _kinds_of(graph, decided.alike, is_tile, _LINK_JOINS * traits.has_kinds)
    of_kind = np.where(twins > _MOST_TWINS, of_kind, np.minimum(of_kind, -decided.stray))
    confidence = np.where(is_tile, np.minimum(of_content, of_kind), of_content)
    confidence *= np.choose(contents, cells.chances.T[[NOTHING, TILE, OBSTACLE, TILE]]) > _AGREES
    is_doubtful = (confidence < _SURE) | (contents == OBSTACLE)

    is_special, misfits = is_tile & (decided.marked > -1), np.zeros(len(labels))
    misfits[is_tile] = _misfits(labels[is_tile], cells.patches[is_tile])
    is_special |= (misfits > _STANDS_OUT) | (contents == COLORLESS)
    labels = np.choose(contents, [EMPTY, labels, WALL, RAINBOW])
    if traits.has_kinds:
        is_doubtful |= _miscounted(labels, misfits)

    # A button beside the board may pass for a tile, but not for a sure one or one with a twin.
    is_paired = is_tile & (np.bincount(labels[is_tile], minlength=len(labels))[labels.clip(0)] > 1)
    is_anchor = (is_paired & (cells.chances[:, TILE] > 0.5)) | (of_content > _ANCHOR)
    # If tiles that the occupancy network saw as gaps are tiles after all, so may other gaps be.
    was_missed = (is_tile & (cells.chances[:, TILE] < 0.1)).sum() > 2

    kinds = _spread(labels, cells.mask, EMPTY)
    flags = is_doubtful | is_special, is_special, is_anchor
    doubtful, specials, anchors = (_spread(each, cells.mask, False) for each in flags)
    return Verdicts(kinds, doubtful | (was_missed & (kinds == EMPTY)), specials, anchors)
