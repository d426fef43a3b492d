"""A generated picture as the cell network sees it, and the truth about each of its cells."""

from typing import NamedTuple

import numpy as np

from tests.scan.shots import shot
from tilelab import Level
from tilelab._level.model import resolved
from tilelab._scan.grids import mapped
from tilelab._scan.networks import COLORLESS, NOTHING, OBSTACLE, TILE
from tilelab._scan.placing import survey
from tools.scan_training.examples import box_of, true_grid, truth_of

#: A tile may be lit or special; or lie on jelly, or under a pointer, a glint or a path.
PLAIN, COVERED, MARKED = range(3)


class Truth(NamedTuple):
    contents: np.ndarray
    #: From 1 for tiles with a kind, and otherwise 0.
    kinds: np.ndarray
    marks: np.ndarray


def _truth(picture):
    contents, kinds = truth_of(picture)
    marks = np.full(kinds.shape, PLAIN)
    for cells, mark in (picture.decorated, COVERED), (picture.lit + picture.specials, MARKED):
        for cell in cells:
            marks[cell] = mark
    contents[np.array(picture.board) == "*"] = COLORLESS
    return Truth(contents, kinds.clip(0), marks * (kinds > 0))


def _misled(found, kinds, rng):
    """Real artwork fools the cell network more often than this does, so some kinds are made to."""
    looks, count = found.looks, kinds.max() + 1
    errors = rng.uniform(2, 10, count) * (rng.random(count) < rng.choice([0, 0.1, 0.3, 1]))
    if rng.random() < 0.7:
        detail = found.patches[:, 8:-8, 8:-8].std(axis=(1, 2)).sum(axis=1)
        plainest = np.where(kinds > 0, detail, np.inf).argmin()
        lead = looks.contents[plainest, TILE] - looks.contents[plainest, NOTHING]
        errors[kinds[plainest]] = lead + rng.uniform(0, 4)
    errors = np.where(kinds > 0, errors.clip(0, 14)[kinds], 0)
    contents = looks.contents.copy()
    contents[:, TILE] -= errors
    contents[:, OBSTACLE] += errors * rng.choice([0, 0, 0.4, 0.8], count)[kinds]
    fit, phases = looks.fit - errors / 2, looks.phases * (1 - errors[:, None] / 14)
    return looks._replace(contents=contents, fit=fit, phases=phases)


def surveyed(seed):
    """A picture's pixels, survey and traits, the truth of the cells shown, and a generator."""
    picture, rng = shot(seed), np.random.default_rng(seed)
    traits = resolved(Level(rules=picture.rules, size=(1, 1))).traits
    grid, ring = true_grid(picture), rng.integers(2, 6)
    wider = grid.part(*rng.normal(-ring, 0.03, 2), grid.rows + 2 * ring, grid.cols + 2 * ring)
    found = survey(picture.image, wider, box_of(picture))
    places = np.floor(mapped(np.linalg.inv(grid.matrix) @ found.grid.matrix, found.grid.centers))
    at = tuple((places[found.shown].astype(int) + 9).clip(0).T[::-1])
    truth = Truth(*(np.pad(each, 9)[at] for each in _truth(picture)))
    looks = found.looks
    if rng.random() < (0.5 if traits.has_kinds else 0.2):
        looks = _misled(found, truth.kinds, rng)
    # Real specials are less plain to it too, and real tiles look more like them.
    trust = rng.choice([1, rng.uniform(0.2, 1)])
    noise = rng.normal(0, 3 * (1 - trust), (truth.kinds.max() + 1, 2))[truth.kinds]
    specials = trust * (looks.specials + 5) - 5 + noise
    found = found._replace(looks=looks._replace(specials=specials))
    return picture.image, found, traits, truth, rng
