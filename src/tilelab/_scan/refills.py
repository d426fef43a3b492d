"""Judging the swaps of a picture, which does not show what will fall in."""

from typing import NamedTuple

import numpy as np

from tilelab._engine.budget import Budget
from tilelab._engine.results import Solution
from tilelab._game.game import Game, position_of
from tilelab._level.model import Level, Move, resolved
from tilelab._scan.doubts import is_scanned

REFILLS = 500


class Prospect(NamedTuple):
    """What a move gains on average, cascades included, over this many `refills`."""

    move: Move
    score: float
    cleared: float
    refills: int


def prospects(game: Game, budget: Budget) -> list[Prospect]:
    """The legal moves, the highest mean score first. The game's own refills are never used.

    All moves meet the same samples of chance, so luck mostly cancels out of their comparison.
    """
    engine, state = position_of(game)
    moves = game.legal_moves()
    if not moves:
        return []
    codes = [engine.encode(state, move) for move in moves]
    resample = engine.kernels["resample_hidden"]
    resample(engine.rules, trial := state.copy(), np.uint64(0))  # compiles before the clock starts
    engine.play(trial, codes[0])
    totals, done = np.zeros((len(moves), 2)), 0
    budget.begin()
    for chance in np.random.SeedSequence(0).generate_state(REFILLS, np.uint64):
        for index, code in enumerate(codes):
            resample(engine.rules, trial := state.copy(), chance)
            engine.play(trial, code)
            totals[index] += trial["score"] - state["score"], trial["cleared"] - state["cleared"]
        done += 1
        if budget.spent(done * len(moves)):
            break
    means = zip(moves, (totals / done).round(1).tolist(), strict=True)
    found = [Prospect(move, score, cleared, done) for move, (score, cleared) in means]
    return sorted(found, key=lambda prospect: -prospect.score)


def hides_refills(level: Level) -> bool:
    """Whether it is a match-3 picture. One that has been given goals is a level of its own."""
    return is_scanned(level) and resolved(level).traits.refills and not level.goals


def suggest(game: Game, budget: Budget) -> tuple[Solution, list[Prospect]]:
    """One swap, which is never proved best, and the prospects of all."""
    found, after = prospects(game, budget), game.copy()
    moves = [prospect.move for prospect in found[:1]]
    for move in moves:
        after.play(move)
    nodes = sum(prospect.refills for prospect in found)
    return Solution("best", moves, after.score, nodes, budget.elapsed), found
