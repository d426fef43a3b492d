"""Versions of a level played on the same deals, and tallied game by game against the first."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tilelab._core.kernel_table import PLAYING, WON
from tilelab._lab.tally import Interval, paired_difference
from tilelab._lab.trial import Stopped, Trial


@dataclass(frozen=True, eq=False)
class PairedTally:
    #: How many games each version played.
    games: int = 0
    # Arrays, once there is a game: each version's wins, those of them that the first lost, and
    # its games that were cut off.
    wins: Any = 0
    gained: Any = 0
    unfinished: Any = 0

    def __add__(self, other: "PairedTally") -> "PairedTally":
        return PairedTally(*(value + getattr(other, name) for name, value in vars(self).items()))

    def wins_of(self, version: int) -> int:
        return int(self.wins[version]) if self.games else 0

    def unfinished_of(self, version: int) -> int:
        return int(self.unfinished[version]) if self.games else 0

    def lead_of(self, version: int) -> tuple[float, Interval]:
        """A version's win rate less the first one's, and the interval of that."""
        gained = int(self.gained[version]) if self.games else 0
        lead = self.wins_of(version) - self.wins_of(0)
        return lead / max(1, self.games), paired_difference(gained, gained - lead, self.games)


@dataclass(frozen=True)
class Paired:
    """Its game i is game i of every trial."""

    trials: tuple[Trial, ...]

    def play(self, first: int, end: int, stopped: Stopped = lambda: False) -> PairedTally:
        rows = [
            np.concatenate([b.states["outcome"] for b in trial.batches(first, end, stopped)])
            for trial in self.trials
        ]
        games = min(map(len, rows))
        outcomes = np.array([row[:games] for row in rows])
        won = outcomes == WON
        counted = won, won & ~won[0], outcomes == PLAYING
        return PairedTally(games, *(which.sum(axis=1) for which in counted))
