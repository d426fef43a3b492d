"""`calibrate`: fitting a model to how players did."""

import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from statistics import fmean
from threading import Event
from typing import Any

from tilelab._displayed import Displayed
from tilelab._errors import TilelabError
from tilelab._files import write_atomically
from tilelab._game.game import seed_for
from tilelab._lab import arguments
from tilelab._lab.calibration.features import GAMES, features_of
from tilelab._lab.calibration.model import Model, check_winnable, fit_model
from tilelab._lab.calibration.results import Names, matched, read_results
from tilelab._lab.tally import wilson
from tilelab._lab.workers import Workers
from tilelab._level import Level

FEWEST_LEVELS = 10
_FEW_ATTEMPTS = 50

Table = str | os.PathLike[str] | Mapping[Any, tuple[int, int]]


@dataclass(frozen=True, repr=False)
class Calibration(Displayed):
    """A fitted model, for `playtest` and `tune`. docs/calibration.md describes each field."""

    levels: int
    attempts: int
    error: float
    baseline_error: float
    points: list[dict[str, Any]]
    warnings: list[str]
    _model: Model = field(compare=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON. The file is replaced whole or not at all."""
        write_atomically(path, self._model.text())

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data."""
        return {key: value for key, value in vars(self).items() if key != "_model"}

    def __repr__(self) -> str:
        errors = f"off by {self.error:.1%}; the greedy bot by {self.baseline_error:.1%}"
        return f"<Calibration: {self.levels:,} levels, {errors}>"


def calibrate(
    levels: Iterable[Level] | Mapping[str, Level],
    results: Table,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[str], None] | None = None,
    cancel: Event | None = None,
) -> Calibration:
    """Fit a model that predicts players' win rates, from their results on 10 or more levels.

    `levels` may be a mapping from their files' names. `results` is the path of a CSV file, or a
    mapping from each level's name or number to its attempts and wins. `columns` gives the headers
    of `level`, `attempts` and `wins` where they are unusual.

    Each of three bots plays each level `games` times, 2,000 by default. The other arguments are
    as in `tune`.
    """
    if isinstance(levels, Mapping):
        files, pack = [*map(str, levels)], [*levels.values()]
    else:
        files, pack = [], [levels] if isinstance(levels, Level) else [*levels]
    for level in pack:
        arguments.check_level("calibrate", level)
    games = arguments.read_count("games", games, arguments.MAX_GAMES) or GAMES
    names = [Names(level.name, files[n] if files else None) for n, level in enumerate(pack)]
    counts, warnings = matched(read_results(results, columns, encoding), names)
    _check_enough([pack[index] for index in counts], warnings)

    features, points = [], list[dict[str, Any]]()
    with Workers(jobs, executor, [], cancel) as workers:
        for done, (index, (attempts, wins)) in enumerate(counts.items()):
            level = pack[index]
            title = names[index].file or level.name or f"level {index + 1}"
            if progress:
                progress(f"Measuring level {done + 1:,} of {len(counts):,}")
            try:
                check_winnable(level)
                measured = features_of(workers, level, seed_for(level, seed), games)
                greedy = workers.play(level, "greedy", seed_for(level, seed), games)
            except TilelabError as reason:
                warnings.append(f"{title} is left out: {reason}")
                continue
            features.append((measured, counts[index]))
            points.append(
                {"level": title, "name": level.name, "attempts": attempts, "wins": wins}
                | {"win_rate": wins / attempts, "interval": [*wilson(wins / attempts, attempts)]}
                | {"greedy": greedy.win_rate}
            )
    _check_count(len(points), warnings)
    model, held_out = fit_model(pack[min(counts)].family, *zip(*features, strict=True))
    for point, (rate, interval, _) in zip(points, held_out, strict=True):
        point |= {"predicted": rate, "predicted_interval": [*interval]}
    error, baseline_error = (
        fmean(abs(point[key] - point["win_rate"]) for point in points)
        for key in ("predicted", "greedy")
    )
    warnings += _doubts(points, error)
    attempts = sum(point["attempts"] for point in points)
    return Calibration(len(points), attempts, error, baseline_error, points, warnings, model)


def _check_count(levels: int, warnings: list[str]) -> None:
    if levels < FEWEST_LEVELS:
        problem = f"a model needs results for {FEWEST_LEVELS} levels, and these are for {levels}"
        raise TilelabError("; ".join([problem, *warnings[:6]]))


def _check_enough(levels: list[Level], warnings: list[str]) -> None:
    _check_count(len(levels), warnings)
    if len(families := sorted({level.family for level in levels})) > 1:
        raise TilelabError(f"a model is for one family, and these are {' and '.join(families)}")


def _doubts(points: list[dict[str, Any]], error: float) -> Iterable[str]:
    if few := sum(point["attempts"] < _FEW_ATTEMPTS for point in points):
        yield (
            f"{few:,} of the levels have fewer than {_FEW_ATTEMPTS} attempts, "
            "so some of the error is chance in the players' own rates"
        )
    rates = [point["win_rate"] for point in points]
    if error >= fmean(abs(rate - (sum(rates) - rate) / (len(rates) - 1)) for rate in rates):
        yield (
            "the model predicts no better than the players' mean win rate does: check that the "
            "results are matched to the right levels, and that the rules are the game's"
        )
