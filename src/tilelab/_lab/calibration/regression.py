"""Bayesian linear regression, averaged over the unknown scales of its weights and its noise."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

#: The standard deviations that are tried: of what no feature explains, and of each group's weights.
_NOISES = np.geomspace(0.015, 0.5, 14)
_SCALES = (0.03, 0.1, 0.3), (0.005, 0.02, 0.06, 0.2, 0.6)
_INTERCEPT_SCALE = 0.35


class Fit(NamedTuple):
    #: The intercept is last.
    weights: Floats
    covariance: Floats
    #: The variance of a true value about the line.
    scatter: float
    #: For each point, the mean and the variance of its true value by a fit to all the others.
    held_out: Floats
    held_out_variances: Floats


def _shares(log_weights: Floats) -> Floats:
    weights: Floats = np.exp(log_weights - log_weights.max(axis=0))
    return weights / weights.sum(axis=0)  # type: ignore[no-any-return]


def fit(groups: tuple[Floats, Floats], values: Floats, variances: Floats) -> Fit:
    """Each group has a row of features for each value. `variances` are the values' own errors.

    Leaving a point out has a closed form, also for the scales, so cross-validation is exact.
    """
    design = np.column_stack([*groups, np.ones(len(values))])
    sizes = [*(group.shape[1] for group in groups), 1]
    candidates = []
    for noise, *scales in product(_NOISES, *_SCALES):
        spread, prior = variances + noise**2, np.repeat([*scales, _INTERCEPT_SCALE], sizes) ** 2
        precision = design.T @ (design / spread[:, None]) + np.diag(1 / prior)
        covariance = np.linalg.inv(precision)
        weights = covariance @ (design.T @ (values / spread))
        residuals = values - design @ weights
        determinants = np.log(spread).sum() + np.log(prior).sum() + np.linalg.slogdet(precision)[1]
        evidence = -(values @ (residuals / spread) + determinants) / 2
        slack = 1 - ((design @ covariance) * design).sum(axis=1) / spread
        misses, miss_variances = residuals / slack, spread / slack
        evidence_without = evidence + (misses**2 / miss_variances + np.log(miss_variances)) / 2
        held = values - misses, miss_variances - variances
        candidates.append((evidence, weights, covariance, noise**2, evidence_without, *held))
    evidence, weights, covariance, scatter, without, means, spreads = map(
        np.array, zip(*candidates, strict=True)
    )
    shares, shares_without = _shares(evidence), _shares(without)
    mean, held_out = shares @ weights, (shares_without * means).sum(axis=0)
    disagreement = (weights - mean).T @ ((weights - mean) * shares[:, None])
    return Fit(
        mean,
        np.tensordot(shares, covariance, 1) + disagreement,
        float(shares @ scatter),
        held_out,
        (shares_without * (spreads + (means - held_out) ** 2)).sum(axis=0),
    )
