"""What a model knows of a level: how three bots do with fewer and more moves, and plain facts."""

from math import log
from typing import NamedTuple

import numpy as np

from tilelab._lab.calibration.regression import Floats
from tilelab._lab.effort import link_effort
from tilelab._lab.tally import Tally
from tilelab._lab.trial import Trial, seeds_of
from tilelab._lab.workers import Workers
from tilelab._level import Level
from tilelab._level.model import resolved
from tilelab._level.values import MAX_COUNT

# Stored models rest on all that this file measures. A change needs a new version of their format.
BOTS = "random", "player:0.5", "greedy"
#: As multiples of the level's own. The short ones show a bot's best games, even where it always
#: wins, and the long ones its near misses, where it never does.
LIMITS = 0.6, 0.8, 1.0, 1.2, 1.5
GAMES = 2000
_DEALS = 24
#: A yes or no counts for as much as a factor of 1.6 in a quantity.
_FLAG = 0.5


class Features(NamedTuple):
    #: For each of `BOTS`, its win rate at each of `LIMITS`.
    rates: Floats
    #: The logarithms of some quantities, and a flag for the rules and for each kind of goal.
    facts: dict[str, float]

    @property
    def mean_rate(self) -> float:
        return float(self.rates[:, LIMITS.index(1)].mean())


def _rates(tally: Tally, limit: int | None) -> list[float]:
    if limit is None:
        return [tally.win_rate] * len(LIMITS)
    moves = [divmod(limit * share, 1) for share in LIMITS]
    within = tally.win_moves.at_most
    return [((1 - f) * within(int(n)) + f * within(int(n) + 1)) / tally.games for n, f in moves]


def features_of(workers: Workers, level: Level, seed: int, games: int = GAMES) -> Features:
    spec, limit = resolved(level), level.move_limit
    longer = level.replace(move_limit=limit and min(int(limit * LIMITS[-1]) + 1, MAX_COUNT))
    tallies = [workers.play(longer, bot, seed, games) for bot in BOTS]
    middling, engine = tallies[1], Trial(level, BOTS[1], seed).engine
    starts = (engine.start(seeds_of(seed, deal)[0]) for deal in range(_DEALS))
    quantities = {
        "move_limit": limit or middling.moves / games,
        "cells": len(spec.flow),
        "colors": len(spec.drawn_colors) ** 2,
        "choices": np.mean([len(engine.legal_moves(state)) for state in starts]),
        "tiles_a_move": middling.cleared / max(1, middling.moves),
    }
    if not spec.traits.refills:  # bots may always win, or never, and then these must tell
        left = middling.distance
        quantities["tiles_left"] = 1 + (left.mean * left.total / games if left.total else 0)
    if effort := link_effort(level, BOTS[1], seed):
        quantities["effort"] = effort["mean"]
    facts = {name: log(max(1, amount)) for name, amount in quantities.items()}
    flags = [f"rules {level.rules}", *(f"goal {goal.name}" for goal in engine.targets())]
    rates = np.array([_rates(tally, limit) for tally in tallies])
    return Features(rates, facts | dict.fromkeys(flags, _FLAG))
