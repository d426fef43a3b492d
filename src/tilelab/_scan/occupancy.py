"""Which cells hold a tile.

Seen alone, a button may look like a tile, and a flat tile like an empty place. So each cell is also
compared with the others, and a network decides them all together.
"""

import numpy as np

from tilelab._level.families import Traits
from tilelab._scan.grids import Array
from tilelab._scan.networks import TILE, halved, occupancy_logits, sigmoid, softmax, unit
from tilelab._scan.placing import Survey

#: Cells are compared with at most so many others.
_MOST_REFERENCES = 900


def family_features(traits: Traits) -> list[bool]:
    return [traits.has_kinds, traits.refills, traits.collapses]


def _mean_squares(vectors: Array, others: Array) -> Array:
    vectors, others = vectors - others.mean(axis=0), others - others.mean(axis=0)
    squares = (vectors**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * vectors @ others.T
    return np.maximum(squares, 0) / vectors.shape[1]


def _weighted_mean(weights: Array, values: Array) -> Array:
    return np.tensordot(weights, values, 1) / (weights.sum(axis=-1)[..., None] + 1e-3).squeeze()


def _comparisons(found: Survey, chances: Array) -> list[Array]:
    """For each cell, how like the likely tiles it is, and how like the likely backdrop."""
    looks, count = found.looks, len(chances)
    coarse = halved(found.patches)
    middles = coarse[:, 2:-2, 2:-2].reshape(count, -1)
    whole, contrast = coarse.reshape(count, -1), coarse[:, 2:-2, 2:-2].var(axis=(1, 2)).mean(axis=1)

    others = np.unique(np.linspace(0, count - 1, _MOST_REFERENCES).astype(int))
    is_other, theirs = others != np.arange(count)[:, None], chances[others]
    apart = _mean_squares(middles, middles[others]) / (20 + 0.15 * contrast[:, None])
    twins = np.exp(-np.minimum(apart, 30)) * is_other
    similar = (looks.form @ looks.form[others].T) * is_other
    nearest = [
        np.where(is_other & side, apart, 99).min(axis=1) for side in (theirs > 0.8, theirs < 0.2)
    ]

    # What the tiles have in common, such as a plate, weighs most.
    face = _weighted_mean(chances**4, whole)
    misfit = (whole - face) ** 2
    agreement = 1 / (60 + _weighted_mean(chances**4, misfit))
    misfit = np.minimum(misfit * agreement, 20) @ agreement / agreement.sum()
    detail = np.log(10 + contrast)
    # A blank tile has the colour of the others' plates, and not the backdrop's.
    ground = np.median(coarse.reshape(count, -1, 3), axis=1)
    same_ground = np.exp(-np.minimum(_mean_squares(ground, ground[others]) / 300, 30)) * is_other
    return [
        np.log1p(twins.sum(axis=1)) / 2,
        (twins @ theirs + chances) / (twins.sum(axis=1) + 1),
        (similar * (theirs > 0.8)).max(axis=1),
        _weighted_mean(np.exp(10 * (similar - 1)) * is_other, theirs),
        *(np.log(0.1 + distance) / 3 for distance in nearest),
        *(
            unit(looks.hidden) @ unit(_weighted_mean(side**4, unit(looks.hidden)))
            for side in (chances, 1 - chances)
        ),
        np.log(0.1 + misfit) / 2,
        np.full(count, 60 * agreement.mean()),
        *(np.sqrt(_weighted_mean(side**2, same_ground.T)) for side in (theirs, 1 - theirs)),
        _weighted_mean(same_ground, theirs),
        detail / 4 - 1,
        (detail - _weighted_mean(chances**4, detail)) / 2,
    ]


def features_of(found: Survey, traits: Traits) -> Array:
    """By row and column. They are 0 for the cells that the picture does not show."""
    looks, chances = found.looks, softmax(found.looks.contents)
    columns = [
        np.ones(len(chances)),
        *chances.T,
        *np.log(chances.T + 1e-4) / 5,
        sigmoid(looks.fit),
        *looks.phases.real.T,
        *sigmoid(looks.specials.T),
        *_comparisons(found, chances[:, TILE]),
        *(np.full(len(chances), flag) for flag in family_features(traits)),
    ]
    features = np.zeros((*found.shown.shape, len(columns)), np.float32)
    features[found.shown] = np.column_stack(columns)
    return features


def occupancy(found: Survey, traits: Traits) -> Array:
    """For each cell that is shown, the chances of NOTHING, TILE and OBSTACLE."""
    return softmax(occupancy_logits(features_of(found, traits))[found.shown])
