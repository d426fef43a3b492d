"""The solver for boards without gravity.

Where tiles stay put, removing tiles only opens paths, so the pairing matters and the order of play
does not. Every shortcut here rests on that, and none holds under gravity.

The search plays the relaxed game of plan.py. Where a tile left with a ghost, it branches in two:
commit to that pair, or ban it. Where the relaxed game sticks, it backs up.
"""

import numpy as np

from tilelab._core.jit import entry, inline, kernel
from tilelab._core.records import Layout, Ref
from tilelab._core.rng import below
from tilelab._link.board import SPOTS, pair_code
from tilelab._link.plan import (
    NONE,
    PLAN,
    PRESENT,
    allowed,
    extend,
    joined,
    put_back,
    retract,
    start_plan,
    take,
    toggle_ban,
    twins,
)
from tilelab._link.progress import PROGRESS_FIELDS, RUNNING, SOLVED, UNSOLVABLE, begin

_MOST_CHOICES = 2**16
_MOST_COPIES_TRIED_WHOLE = 6
_FIRST_ALLOWANCE = 2
#: Each failure counts this much more than the one before.
_BLAME_GROWTH = 1.05
#: Random playouts that look for a long line, once the board is known to be unsolvable.
_SHOWINGS = 12

_CHOICE = Layout(
    "LinkChoice",
    {
        "tile": np.int16,
        "other": np.int16,
        "third": np.int16,  # with `fourth`, the pair that this one implies; or NONE
        "fourth": np.int16,
        "banned": np.int16,  # else committed to
        "culprits": np.int64,  # once banned: the suits that made the commitment fail
    },
)

PAIRING = Layout(
    "LinkPairing",
    {
        **PROGRESS_FIELDS,
        "safely_gone": np.int64,
        "depth": np.int64,
        "failures": np.int64,  # since the last restart
        "allowance": np.int64,
        "showings": np.int64,  # 0 until the board is known to be unsolvable
        "bump": np.float64,
        "blame": (np.float64, SPOTS),  # by suit
        "chosen": (np.int32, SPOTS),  # by suit: how many of the choices are about it
        "choices": (_CHOICE, _MOST_CHOICES),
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


@kernel
def _keep_if_longest(work: Ref) -> None:
    """The plan must have no ghost."""
    plan = work.plan
    if plan.gone > 2 * work.length:
        work.length = plan.gone // 2
        for move in range(work.length):
            tile, other = plan.order[2 * move], plan.order[2 * move + 1]
            work.line[move] = pair_code(plan.roster.spots[tile], plan.roster.spots[other])


@inline
def _worst_flaw(work: Ref) -> int:
    """The first tile that left with a ghost, in the suit that has failed most lately; or NONE."""
    plan, worst, most = work.plan, NONE, -1.0
    for at in range(work.safely_gone, plan.tiles):
        tile = plan.order[at]
        if plan.witness[plan.witness[tile]] != tile and work.blame[plan.suit_of[tile]] > most:
            worst, most = tile, work.blame[plan.suit_of[tile]]
    return worst


@inline
def _commit(work: Ref, tile: int) -> None:
    plan, choice = work.plan, work.choices[work.depth]
    other = plan.witness[tile]
    work.depth += 1
    work.chosen[plan.suit_of[tile]] += 1
    plan.mate[tile], plan.mate[other] = other, tile
    singles, third, fourth = 0, NONE, NONE
    for twin in twins(plan, tile):
        if plan.mate[twin] == NONE:
            singles, third, fourth = singles + 1, fourth, twin
    implied = singles == 2 and allowed(plan, third, fourth)
    choice.tile, choice.other, choice.banned = tile, other, 0
    choice.third, choice.fourth = third if implied else NONE, fourth
    retract(plan, tile)


@inline
def _toggle_bans(plan: Ref, choice: Ref) -> None:
    """Of a suit's last four single tiles, either pair forces the other: both go or neither."""
    toggle_ban(plan, choice.tile, choice.other)
    if choice.third != NONE:
        toggle_ban(plan, choice.third, choice.fourth)


@kernel
def _drop_choices(work: Ref, depth: int) -> None:
    """Keep only the first `depth` choices. Allowing more pairs leaves the plan valid."""
    plan = work.plan
    while work.depth > depth:
        work.depth -= 1
        choice = work.choices[work.depth]
        work.chosen[plan.suit_of[choice.tile]] -= 1
        if choice.banned:
            _toggle_bans(plan, choice)
        else:
            plan.mate[choice.tile] = plan.mate[choice.other] = NONE


@inline
def _bit_of(plan: Ref, tile: int) -> int:
    """Suits share the bits of a set of culprits, which can only make a backjump shorter."""
    return int(1 << (plan.suit_of[tile] & 63))


@inline
def _culprits(work: Ref) -> int:
    """The suits whose choices hold a stuck tile back. With any other choices it sticks as well."""
    plan, culprits = work.plan, 0
    for at in range(plan.gone, plan.tiles):
        tile = plan.order[at]
        if work.chosen[plan.suit_of[tile]]:
            for twin in twins(plan, tile):
                if twin != tile and not culprits & _bit_of(plan, tile) and joined(plan, tile, twin):
                    culprits |= _bit_of(plan, tile)
    return culprits


@inline
def _blame_last_choice(work: Ref) -> None:
    work.blame[work.plan.suit_of[work.choices[work.depth - 1].tile]] += work.bump
    work.bump *= _BLAME_GROWTH
    if work.bump > 1e100:
        work.bump *= 1e-100
        for suit in range(work.suits):
            work.blame[suit] *= 1e-100


@inline
def _back_up(work: Ref) -> bool:
    """Turn the latest commitment that is to blame into a ban. Returns False if there is none."""
    plan, culprits = work.plan, _culprits(work)
    while work.depth:
        choice = work.choices[work.depth - 1]
        if culprits & _bit_of(plan, choice.tile):
            if not choice.banned:
                plan.mate[choice.tile] = plan.mate[choice.other] = NONE
                choice.banned, choice.culprits = 1, culprits
                _toggle_bans(plan, choice)
                retract(plan, choice.tile)
                return True
            culprits |= choice.culprits
        _drop_choices(work, work.depth - 1)
    return False


@inline
def _restart(work: Ref) -> None:
    """Bans made before any commitment are proved, so they stay."""
    work.failures, work.allowance = 0, work.allowance + work.allowance // 5 + 1
    proved = 0
    while proved < min(work.depth, _MOST_CHOICES // 2) and work.choices[proved].banned:
        proved += 1
    _drop_choices(work, proved)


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
def _step(work: Ref) -> None:
    if work.showings:
        _show_a_line(work)
        return
    work.nodes += 1
    if work.nodes == 1:
        extend(work.plan, False)
        _keep_if_longest(work)
    if extend(work.plan, True):
        flaw = _worst_flaw(work)
        if flaw == NONE:
            _keep_if_longest(work)
            work.verdict = SOLVED
            return
        _commit(work, flaw)
    else:
        if work.depth:
            _blame_last_choice(work)
        work.showings = not _back_up(work)
        work.failures += 1
    if work.failures > work.allowance or work.depth == _MOST_CHOICES:
        _restart(work)


@entry
def search(rules: Ref, state: Ref, work: Ref, fresh: bool, nodes: int, effort: int) -> int:
    """Search on, until a verdict, or `nodes` in all, or `effort` more. Returns the verdict."""
    plan = work.plan
    if fresh:
        work.showings = begin(rules, state, work, plan.board, plan.roster)
        work.depth = work.failures = 0
        work.bump, work.allowance, plan.tiles = 1.0, _FIRST_ALLOWANCE, work.tiles
        for suit in range(work.suits):
            work.blame[suit], work.chosen[suit] = 0.0, 0
        start_plan(plan, work.suits)
        _play_safe_moves(work)
    plan.effort = 0
    while work.verdict == RUNNING and plan.effort < effort:
        if work.nodes >= nodes and not work.showings:
            break
        _step(work)
    return int(work.verdict)
