"""A model of players' win rates: fitting one, its predictions, and its file."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite
from pathlib import Path
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from tilelab._errors import TilelabError
from tilelab._lab.calibration import regression
from tilelab._lab.calibration.features import BOTS, GAMES, LIMITS, Features, features_of
from tilelab._lab.calibration.regression import Floats
from tilelab._lab.calibration.results import Counts
from tilelab._lab.tally import Interval
from tilelab._lab.workers import Workers
from tilelab._level import Level
from tilelab._level.model import resolved
from tilelab._messages import Message, message_of, term

_VERSION_KEY, _VERSION = "tilelab_model", 1
_MOST_BYTES = 1 << 20
_Z = NormalDist().inv_cdf(0.975)
#: The standard deviation of the effect of rules or a goal that the model has never seen.
_UNSEEN = 0.1
#: How far the bots' mean win rate may lie outside those of the fitted levels, without a warning.
_MARGIN = 0.1


class Prediction(NamedTuple):
    rate: float
    #: For the players' true rate on this one level, at 95%.
    interval: Interval
    warnings: list[str]


def _angle(rates: Any) -> Any:
    """On this scale, the error of a rate depends only on the number of attempts."""
    return np.arcsin(np.sqrt(rates))


def _prediction(angle: float, variance: float, warnings: list[str]) -> Prediction:
    angles = angle + _Z * np.sqrt(variance) * np.array([0, -1, 1])
    rate, low, high = (np.sin(np.clip(angles, 0, np.pi / 2)) ** 2).tolist()
    return Prediction(rate, (low, high), warnings)


def _groups(features: Features, centers: dict[str, float]) -> tuple[Floats, Floats]:
    facts = [features.facts.get(name, 0) - center for name, center in centers.items()]
    return _angle(features.rates.ravel()) - np.pi / 4, np.array(facts)


def check_winnable(level: Level) -> None:
    if resolved(level).traits.refills and not level.goals:
        raise TilelabError(Message("model_needs_goals"))


@dataclass(frozen=True)
class Model:
    """Players are taken to do as the bots do on average, but for a weighted sum of the features."""

    family: str
    #: The mean of each fact over the fitted levels.
    centers: dict[str, float]
    weights: list[float]
    covariance: list[list[float]]
    scatter: float
    #: The lowest and the highest of the bots' mean win rates on the fitted levels.
    rate_range: list[float]

    def check(self, level: Level) -> None:
        if level.family != self.family:
            families = {"fitted": term(self.family), "given": term(level.family)}
            raise TilelabError(Message("model_family", **families))
        check_winnable(level)

    def predict(self, workers: Workers, level: Level, seed: int, games: int = GAMES) -> Prediction:
        self.check(level)
        return self.prediction_for(features_of(workers, level, seed, games))

    def prediction_for(self, features: Features) -> Prediction:
        row = np.concatenate([*_groups(features, self.centers), [1]])
        unseen = [name.split() for name in features.facts if name not in self.centers]
        warnings: list[str] = [Message(f"model_unseen_{kind}", name=name) for kind, name in unseen]
        if not self.rate_range[0] - _MARGIN <= features.mean_rate <= self.rate_range[1] + _MARGIN:
            warnings.append(Message("model_out_of_range"))
        variance = self.scatter + row @ self.covariance @ row + len(warnings) * _UNSEEN**2
        return _prediction(_angle(features.mean_rate) + row @ self.weights, variance, warnings)

    def text(self) -> str:
        return json.dumps({_VERSION_KEY: _VERSION} | vars(self)) + "\n"


def fit_model(
    family: str, levels: Sequence[Features], counts: Sequence[Counts]
) -> tuple[Model, list[Prediction]]:
    """The model, and each level's prediction by a model of all the others."""
    names = dict.fromkeys(name for level in levels for name in level.facts)
    centers = {n: float(np.mean([level.facts.get(n, 0) for level in levels])) for n in names}
    rates, facts = map(np.array, zip(*(_groups(level, centers) for level in levels), strict=True))
    attempts, wins = np.array(counts, float).T
    means = [level.mean_rate for level in levels]
    # Anscombe's transform, which also suits levels with few attempts.
    values = _angle((wins + 3 / 8) / (attempts + 3 / 4)) - _angle(means)
    variances = 1 / (4 * attempts + 2)
    found = regression.fit((rates, facts), values, variances)
    # Where the held-out levels miss by more than the fit expects, the intervals widen to match.
    misses = (values - found.held_out) ** 2 / (found.held_out_variances + variances)
    widening = max(1.0, float(misses.mean()))
    model = Model(
        family,
        centers,
        found.weights.tolist(),
        (widening * found.covariance).tolist(),
        widening * found.scatter,
        [min(means), max(means)],
    )
    held_out = zip(_angle(means) + found.held_out, found.held_out_variances, strict=True)
    return model, [_prediction(angle, widening * variance, []) for angle, variance in held_out]


def model_of(data: Any) -> Model:
    """From the JSON data of its file."""
    if not isinstance(data, dict) or type(data.get(_VERSION_KEY)) is not int:
        raise TilelabError(Message("not_a_model"))
    if data[_VERSION_KEY] > _VERSION:
        raise TilelabError(Message("newer_model"))
    try:
        model = Model(**{key: value for key, value in data.items() if key != _VERSION_KEY})
        size = len(BOTS) * len(LIMITS) + len(model.centers) + 1
        shapes = [np.shape(part) for part in (model.weights, model.covariance, model.rate_range)]
        numbers = *model.centers.values(), *model.weights, *model.rate_range, model.scatter
        is_sound = shapes == [(size,), (size, size), (2,)] and all(map(isfinite, numbers))
        if is_sound and np.linalg.eigvalsh(model.covariance).min() > -1e-9 < model.scatter:
            return model
    except (TypeError, ValueError, AttributeError, OverflowError):
        pass
    raise TilelabError(Message("damaged_model"))


def read_model(given: Any) -> Model:
    """From a path, or from what `calibrate` returns."""
    if isinstance(model := getattr(given, "_model", given), Model):
        return model
    if not isinstance(given, str | os.PathLike):
        raise TypeError("model takes the result of tilelab.calibrate, or the path of a saved one")
    with Path(given).open("rb") as stream:
        content = stream.read(_MOST_BYTES)
    try:
        return model_of(json.loads(content))
    except TilelabError as error:
        raise TilelabError(f"{given}: {message_of(error)}") from None
    except (ValueError, RecursionError):
        raise TilelabError(f"{given}: {Message('not_a_model')}") from None


def is_model_file(path: Path) -> bool:
    with path.open("rb") as stream:
        return f'"{_VERSION_KEY}"'.encode() in stream.read(100)
