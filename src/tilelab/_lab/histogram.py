"""Counts of whole numbers, which add up alike in any order."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]

_POWERS = 10 ** np.arange(17)


def three_figures(numbers: Numbers) -> Numbers:
    """Rounded down to three significant figures, which bounds the size of their histogram."""
    unit = _POWERS[np.searchsorted(_POWERS[1:] * 100, np.abs(numbers), "right")]
    rounded: Numbers = numbers // unit * unit
    return rounded


def _none() -> Numbers:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Histogram:
    """Rising values, how many games had each, and the first game that did."""

    values: Numbers = field(default_factory=_none)
    counts: Numbers = field(default_factory=_none)
    firsts: Numbers = field(default_factory=_none)

    @classmethod
    def of(cls, values: NDArray[Any], games: Numbers) -> "Histogram":
        return cls(values.astype(np.int64), np.ones(len(values), np.int64), games)._gathered()

    def __add__(self, other: "Histogram") -> "Histogram":
        columns = zip(vars(self).values(), vars(other).values(), strict=True)
        return Histogram(*map(np.concatenate, columns))._gathered()

    def _gathered(self) -> "Histogram":
        if not len(self.values):
            return self
        order = np.argsort(self.values)
        values = self.values[order]
        starts = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
        return Histogram(
            values[starts],
            np.add.reduceat(self.counts[order], starts),
            np.minimum.reduceat(self.firsts[order], starts),
        )

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def mean(self) -> float:
        return int(self.values.astype(object) @ self.counts.astype(object)) / self.total

    def at_most(self, value: int) -> int:
        """How many games had this value or a lower one."""
        return int(self.counts[self.values <= value].sum())

    def _place(self, percent: int, among: int) -> int:
        return int(np.searchsorted(self.counts.cumsum(), -(-among * percent // 100)))

    def percentile(self, percent: int, among: int | None = None) -> int | None:
        """The least value that `percent` of the games do not pass, if there is one.

        With `among`, there were that many games, and those not counted here had higher values.
        """
        place = self._place(percent, self.total if among is None else among)
        return int(self.values[place]) if place < len(self.values) else None

    def example(self, percent: int) -> int | None:
        """The first game at this percentile."""
        return int(self.firsts[self._place(percent, self.total)]) if len(self.values) else None
