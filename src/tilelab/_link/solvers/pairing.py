"""The solver for boards without gravity.

Where tiles stay put, removing tiles only opens paths, so the pairing matters and the order of play
does not. Every shortcut here rests on that, and none holds under gravity.

The search plays the relaxed game of plan.py. Where a tile left with a removed partner, it branches:
commit to that pair, or ban it. Where the relaxed game sticks, it learns a nogood and backs up.
"""

import numpy as np

from tilelab._core.jit import entry, inline, noinline
from tilelab._core.rng import below
from tilelab._core.structs import Layout, Ref
from tilelab._link.rules.board import SPOTS, pair_code
from tilelab._link.solvers.choices import CHOICES, back_up, commit, nearly_full, start_over
from tilelab._link.solvers.nogoods import NOGOODS, apply_nogoods, learn
from tilelab._link.solvers.plan import (
    NONE,
    PLAN,
    PRESENT,
    extend,
    joined,
    put_back,
    start_plan,
    take,
)
from tilelab._link.solvers.progress import PROGRESS_FIELDS, RUNNING, SOLVED, UNSOLVABLE, begin

_MOST_COPIES_TRIED_WHOLE = 6
_FIRST_ALLOWANCE = 2
#: Each failure counts this much more than the one before.
_BLAME_GROWTH = 1.05
#: Random playouts that look for a long line, once the board is known to be unsolvable.
_SHOWINGS = 12

PAIRING = Layout(
    "LinkPairing",
    {
        **PROGRESS_FIELDS,
        "safely_gone": np.int64,
        "failures": np.int64,  # since the last restart
        "allowance": np.int64,
        "showings": np.int64,  # 0 until the board is known to be unsolvable
        "bump": np.float64,
        "blame": (np.float64, SPOTS),  # by suit
        "nogoods": NOGOODS,
        "choices": CHOICES,
        "plan": PLAN,
    },
)


@inline
def _clear_suit(plan: Ref, first: int, end: int) -> None:
    """Take a whole suit if all of it can go now.

    That is safe: any solution, less this suit's moves, still works, as it has lost no path.
    """
    gone = plan.gone
    for tile in range(first, end):
        for other in range(tile + 1, end):
            if plan.place[tile] == plan.place[other] == PRESENT and joined(plan, tile, other):
                take(plan, tile, other)
                take(plan, other, tile)
        if plan.place[tile] == PRESENT:
            put_back(plan, gone)
            return


@inline
def _play_safe_moves(work: Ref) -> None:
    plan, before = work.plan, -1
    while plan.gone > before:
        before = plan.gone
        for suit in range(work.suits):
            first, end = plan.roster.first[suit], plan.roster.first[suit + 1]
            if 0 < end - first <= _MOST_COPIES_TRIED_WHOLE and plan.place[first] == PRESENT:
                _clear_suit(plan, first, end)
    end = work.safely_gone = plan.gone
    for tile in range(plan.tiles):
        plan.order[end] = tile
        end += plan.place[tile] == PRESENT


@noinline
def _keep_if_longest(work: Ref) -> None:
    """The plan must have no removed partner."""
    plan = work.plan
    if plan.gone > 2 * work.length:
        work.length = plan.gone // 2
        for move in range(work.length):
            tile, other = plan.order[2 * move], plan.order[2 * move + 1]
            work.line[move] = pair_code(plan.roster.spots[tile], plan.roster.spots[other])


@inline
def _worst_flaw(work: Ref) -> int:
    """The first tile with a removed partner, in the suit that has failed most lately; or NONE."""
    plan, worst, most = work.plan, NONE, -1.0
    for at in range(work.safely_gone, plan.tiles):
        tile = plan.order[at]
        if plan.witness[plan.witness[tile]] != tile and work.blame[plan.suit_of[tile]] > most:
            worst, most = tile, work.blame[plan.suit_of[tile]]
    return worst


@inline
def _blame(work: Ref, nogood: Ref) -> None:
    """The latest choice takes half of the blame, and the nogood's pairs share the rest."""
    plan, choices = work.plan, work.choices
    if choices.depth:
        work.blame[plan.suit_of[choices.stack[choices.depth - 1].tile]] += work.bump
    for at in range(nogood.size):
        work.blame[plan.suit_of[nogood.pairs[at].tile]] += work.bump / nogood.size
    work.bump *= _BLAME_GROWTH
    if work.bump > 1e100:
        work.bump *= 1e-100
        for suit in range(work.suits):
            work.blame[suit] *= 1e-100


@inline
def _show_a_line(work: Ref) -> None:
    plan = work.plan
    put_back(plan, work.safely_gone)
    for at in range(plan.gone, plan.tiles):
        other = plan.gone + below(work, at - plan.gone + 1)
        plan.order[at], plan.order[other] = plan.order[other], plan.order[at]
    extend(plan, False)
    _keep_if_longest(work)
    work.showings += 1
    if work.showings > _SHOWINGS:
        work.verdict = UNSOLVABLE


@inline
def _visit(work: Ref) -> bool:
    """Play the relaxed game, and guess about its worst flaw. Returns False if it sticks."""
    plan = work.plan
    work.nodes += 1
    if work.nodes == 1:
        extend(plan, False)
        _keep_if_longest(work)
    if not extend(plan, True):
        learn(work.nogoods, work.choices, plan)
        work.failures += 1
        return False
    flaw = _worst_flaw(work)
    if flaw == NONE:
        _keep_if_longest(work)
        work.verdict = SOLVED
    else:
        commit(work.choices, plan, flaw, plan.witness[flaw], 0)
    return True


@inline
def _step(work: Ref) -> None:
    plan, choices, nogoods = work.plan, work.choices, work.nogoods
    if not (apply_nogoods(nogoods, choices, plan) and _visit(work)):
        _blame(work, nogoods.latest)
        work.showings = not back_up(choices, plan, nogoods.latest.culprits)
    if work.failures > work.allowance or nearly_full(choices):
        work.failures, work.allowance = 0, work.allowance + work.allowance // 16 + 1
        start_over(choices, plan)


@entry
def search(rules: Ref, state: Ref, work: Ref, fresh: bool, nodes: int, effort: int) -> int:
    """Search on, until a verdict, or `nodes` in all, or `effort` more. Returns the verdict."""
    plan = work.plan
    if fresh:
        work.showings = begin(rules, state, work, plan.board, plan.roster)
        work.choices.depth = work.nogoods.count = work.failures = 0
        work.bump, work.allowance, plan.tiles = 1.0, _FIRST_ALLOWANCE, work.tiles
        for suit in range(work.suits):
            work.blame[suit], work.choices.by_suit[suit] = 0.0, 0
        start_plan(plan, work.suits)
        _play_safe_moves(work)
    plan.effort = 0
    while work.verdict == RUNNING and plan.effort < effort:
        if work.showings:
            _show_a_line(work)
        elif work.nodes < nodes:
            _step(work)
        else:
            break
    return int(work.verdict)
