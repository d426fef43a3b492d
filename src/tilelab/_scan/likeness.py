"""Recognising a tile that is highlighted, decorated or partly covered."""

import numpy as np

from tilelab._scan.candidates import center_weights
from tilelab._scan.lattice import Array

_MOST_PER_PIXEL = 90  # so that a pointer costs no more than any other mismatch


def _mismatch(look: Array, models: Array, spread: float) -> Array:
    apart = np.minimum(np.linalg.norm(look - models, axis=3), _MOST_PER_PIXEL)
    return (apart * center_weights(len(look), spread)).sum(axis=(1, 2)) + 0.5


def _tinted(look: Array, models: Array) -> Array:
    """Each model under the wash of colour that brings it nearest to `look`."""
    weights = center_weights(len(look), 0.3)[..., None]
    mean, means = (look * weights).sum(axis=(0, 1)), (models * weights).sum((1, 2), keepdims=True)
    forms = models - means
    gains = (forms * (look - mean) * weights).sum(axis=(1, 2, 3), keepdims=True)
    gains /= (forms**2 * weights).sum(axis=(1, 2, 3), keepdims=True) + 1
    return mean + gains.clip(0.4, 1.5) * forms


def unlikeness(look: Array, models: Array, *, by_form: bool) -> Array:
    """How unlike each model a cell is: near 0 for its own kind, near 1 for any other.

    Kinds that are told apart `by_form`, not by colour, are also compared under a tint.
    """
    measures = [_mismatch(look, models, 0.3), _mismatch(look, models, 0.15)]
    if by_form:
        measures.append(_mismatch(look, _tinted(look, models), 0.3))
    ratios = [measure / np.median(np.sort(measure)[len(measure) > 1 :]) for measure in measures]
    return np.min(ratios, axis=0)


def is_variant_of(look: Array, model: Array) -> bool:
    """Whether two cells have the same middle, but for a wash of colour over it."""
    rim = len(look) // 6
    look, model = look[rim:-rim, rim:-rim], model[rim:-rim, rim:-rim]
    before = np.linalg.norm(look - model, axis=2)
    after = np.linalg.norm(look - _tinted(look, model[None])[0], axis=2)
    contrast = np.sqrt(look.var(axis=(0, 1)).sum())
    washed = np.quantile(before, 0.15) > 6 and np.sqrt((after**2).mean()) < 0.3 * contrast
    return bool(washed or before.max() < 15)
