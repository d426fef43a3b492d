"""The faults of a swap level: its spelling, what its shape proves, and what some play shows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tilelab._errors import LevelError
from tilelab._lab.checks.goals import goal_findings
from tilelab._lab.checks.reach import Reach
from tilelab._lab.checks.spelling import stray_colors
from tilelab._lab.checks.supply import most_firings
from tilelab._lab.findings import Finding, fatal, finding
from tilelab._lab.tally import Tally
from tilelab._lab.trial import Trial
from tilelab._level import Level
from tilelab._level.model import resolved
from tilelab._messages import Message, term
from tilelab._swap.groups import groups

_PROBE_GAMES, _PROBE_MOVES, _FIRST_LOOK = 200, 100, 4
_MOST_SHUFFLES = 1000
#: The shares of moves from which shuffles, and of games from which the others, are too frequent.
_OFTEN_SHUFFLED, _OFTEN = 0.05, 0.05
#: The share of the greedy bot's games from which timers run out too often.
_NEARLY_ALWAYS = 0.9


def swap_findings(level: Level, seed: int) -> Iterator[Finding]:
    spec = resolved(level)
    yield from stray_colors(level)
    if spec.has_empty_goals:
        yield fatal(finding("empty_goal"))
    refuses_groups = spec.settings.start == "refuse" and spec.settings.move == "swap"
    if refuses_groups and (matches := groups(level)):
        remedy = "change_or_cascade" if spec.version > 1 else ""
        for match in matches:
            yield fatal(finding("match", "ready_match", match.cells, remedy, color=match.color))
        return
    for number, rule in enumerate(level.spawns or ()):
        if not most_firings(level, rule):
            yield finding("unused_rule", n=number)
    trial, reach = Trial(level, "random", seed, _PROBE_MOVES, overtime=False), Reach(level)
    proved = list(goal_findings(reach, trial.engine.targets()))
    yield from proved
    if starved := reach.playable - reach.fixed - reach.fed:
        yield finding("starved", cells=starved)
    try:
        yield from _in_play(trial, hopeless=any(found._is_error for found in proved))
    except LevelError:
        yield fatal(finding("undealable", "every_deal_matches", reach.holding("random")))


def _probe(trial: Trial) -> Tally:
    """Up to 200 games. Endless cascades and constant shuffles are slow, and show in far fewer."""
    tally = trial.play(0, _FIRST_LOOK)
    if tally.capped:
        return tally
    while tally.games < _PROBE_GAMES and tally.shuffles < _MOST_SHUFFLES:
        tally += trial.play(tally.games, min(2 * tally.games, _PROBE_GAMES))
    return tally


def _in_play(trial: Trial, hopeless: bool) -> Iterator[Finding]:
    tally = _probe(trial)
    if (gifts := tally.win_moves.at_most(0)) >= _OFTEN * tally.games:
        yield finding("won_at_start", n=gifts, games=tally.games)
    if not tally.moves:
        if not tally.wins:
            yield fatal(finding("dead_start"))
        return
    if tally.capped >= _OFTEN * tally.games:
        yield finding("wave_cap", n=tally.capped, games=tally.games)
        return
    if tally.shuffles >= _OFTEN_SHUFFLED * tally.moves:
        yield finding("shuffles", "often_shuffled", n=tally.moves / tally.shuffles)
    if (stuck := tally.ended("stuck")) >= _OFTEN * tally.games:
        remedy = "" if resolved(trial.level).settings.shuffle else "turn_shuffle_on"
        yield finding("stuck", "often_stuck", remedy=remedy, n=stuck, games=tally.games)
    often_exploded = 2 * tally.ended("exploded") >= tally.games
    if trial.level.goals and not hopeless and (often_exploded or not tally.wins):
        yield from _in_greedy_play(replace(trial, bot="greedy"), ever_won=bool(tally.wins))


def _in_greedy_play(trial: Trial, ever_won: bool) -> Iterator[Finding]:
    tally, goals = _probe(trial), trial.engine.targets()
    if (exploded := tally.ended("exploded")) >= _NEARLY_ALWAYS * tally.games:
        yield finding("exploded", "often_exploded", n=exploded, games=tally.games)
        return
    if ever_won or tally.wins:
        return
    hardest = goals[int(np.argmax(tally.failed))]
    goal = Message("color_goal", color=hardest.color) if hardest.color else term(hardest.name)
    if hardest.piece is not None:
        goal = Message("piece_goal", name=hardest.piece)
    moves = min(trial.level.move_limit or _PROBE_MOVES, _PROBE_MOVES)
    never_cleared = np.argwhere(np.atleast_2d(tally.uncleared) == tally.games).tolist()
    cells = [(row, col) for row, col in never_cleared]
    yield finding("never_won", cells=cells, games=tally.games, n=moves, goal=goal)
