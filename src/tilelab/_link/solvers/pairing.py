"""The solver for boards without gravity.

Where tiles stay put, removing tiles only opens paths, so the pairing matters and the order of play
does not. Every shortcut here rests on that, and none holds under gravity.

The search plays the relaxed game of plan.py. Where a tile left with a removed partner, it branches:
commit to that pair, or ban it. Where the relaxed game sticks, it learns a nogood and backs up.
A choice is a *guess*, or is *forced* by earlier choices about some suits, its *culprits*.

In any solution, one of the stuck tiles leaves before the others, so it links to its partner with
all of them in the way. A *nogood* lists those links: no solution does without them all.
"""

import numpy as np
from numba import types

from tilelab._core.ahead import compile_ahead
from tilelab._core.jit import address_of, entry, inline, noinline
from tilelab._core.rng import below
from tilelab._core.structs import Layout, Ref, Struct
from tilelab._link.rules.board import SPOTS, pair_code
from tilelab._link.rules.state import RULES, STATE
from tilelab._link.solvers import plan as plans
from tilelab._link.solvers.plan import NONE, PLAN, PRESENT, allowed, joined, twins
from tilelab._link.solvers.progress import PROGRESS_FIELDS, RUNNING, SOLVED, UNSOLVABLE, begin

_ROOM = 2**16
GUESS, FORCED, BAN = range(3)

_CHOICE = Layout(
    "LinkChoice",
    {
        "tile": np.int16,
        "other": np.int16,
        "third": np.int16,  # with `fourth`, the pair that this one implies; or NONE
        "fourth": np.int16,
        "kind": np.int16,  # a ban is a guess that failed, and so is forced too
        "culprits": np.int64,
    },
)

CHOICES = Layout(
    "LinkChoices",
    {"depth": np.int64, "by_suit": (np.int32, SPOTS), "stack": (_CHOICE, _ROOM)},
)


@inline
def suit_bit(plan: Ref, tile: int) -> int:
    """Suits share the bits of a set of culprits, which can only make a backjump shorter."""
    return int(1 << (plan.suit_of[tile] & 63))


@noinline
def commit(choices: Ref, plan: Ref, tile: int, other: int, culprits: int) -> None:
    """Make two tiles mates. With no culprits, that is a guess."""
    choice = choices.stack[choices.depth]
    choices.depth += 1
    choices.by_suit[plan.suit_of[tile]] += 1
    plan.mate[tile], plan.mate[other] = other, tile
    singles, third, fourth = 0, NONE, NONE
    for twin in twins(plan, tile):
        if plan.mate[twin] == NONE:
            singles, third, fourth = singles + 1, fourth, twin
    implied = singles == 2 and allowed(plan, third, fourth)
    choice.tile, choice.other = tile, other
    choice.third, choice.fourth = third if implied else NONE, fourth
    choice.kind, choice.culprits = FORCED if culprits else GUESS, culprits
    plans.retract(plan, tile)


@inline
def _toggle_bans(plan: Ref, choice: Ref) -> None:
    """Of a suit's last four single tiles, either pair forces the other: both go or neither."""
    plans.toggle_ban(plan, choice.tile, choice.other)
    if choice.third != NONE:
        plans.toggle_ban(plan, choice.third, choice.fourth)


@noinline
def _drop(choices: Ref, plan: Ref, depth: int) -> None:
    """Keep only the first `depth` choices. Allowing more pairs leaves the plan valid."""
    while choices.depth > depth:
        choices.depth -= 1
        choice = choices.stack[choices.depth]
        choices.by_suit[plan.suit_of[choice.tile]] -= 1
        if choice.kind == BAN:
            _toggle_bans(plan, choice)
        else:
            plan.mate[choice.tile] = plan.mate[choice.other] = NONE


@inline
def back_up(choices: Ref, plan: Ref, culprits: int) -> bool:
    """Turn the latest guess that is to blame into a ban. Returns False if there is none."""
    while choices.depth:
        choice = choices.stack[choices.depth - 1]
        if culprits & suit_bit(plan, choice.tile):
            if choice.kind == GUESS:
                plan.mate[choice.tile] = plan.mate[choice.other] = NONE
                choice.kind, choice.culprits = BAN, culprits
                _toggle_bans(plan, choice)
                plans.retract(plan, choice.tile)
                return True
            culprits |= choice.culprits
        _drop(choices, plan, choices.depth - 1)
    return False


#: A longer nogood seldom applies again.
_LONGEST = 24
_KEPT = 128

_PAIR = Layout("LinkTwins", {"tile": np.int16, "other": np.int16})
_NOGOOD = Layout(
    "LinkNogood", {"culprits": np.int64, "size": np.int64, "pairs": (_PAIR, _LONGEST + 1)}
)
NOGOODS = Layout("LinkNogoods", {"count": np.int64, "latest": _NOGOOD, "kept": (_NOGOOD, _KEPT)})


@inline
def _add_pair(nogood: Ref, plan: Ref, tile: int, other: int) -> None:
    """Two pairs that make up a suit come together, so the one with its first tile names both."""
    tile, other = min(tile, other), max(tile, other)
    first, end = plan.roster.first[plan.suit_of[tile]], plan.roster.first[plan.suit_of[tile] + 1]
    if end - first == 4 and tile != first:
        tile, other = first, (first + 1) + (first + 2) + (first + 3) - tile - other
    known = False
    for at in range(nogood.size):
        known |= (nogood.pairs[at].tile == tile) & (nogood.pairs[at].other == other)
    if not known and nogood.size <= _LONGEST:
        nogood.pairs[nogood.size].tile, nogood.pairs[nogood.size].other = tile, other
        nogood.size += 1
    nogood.culprits |= suit_bit(plan, tile)


@inline
def learn(nogoods: Ref, choices: Ref, plan: Ref) -> None:
    """Make `latest` the nogood of a stuck plan, and keep it in place of the oldest."""
    nogood = nogoods.latest
    nogood.size = nogood.culprits = 0
    for at in range(plan.gone, plan.tiles):
        tile = plan.order[at]
        if choices.by_suit[plan.suit_of[tile]]:
            for twin in twins(plan, tile):
                if twin != tile and not allowed(plan, tile, twin) and joined(plan, tile, twin):
                    _add_pair(nogood, plan, tile, twin)
    if nogood.size <= _LONGEST:
        nogoods.kept[nogoods.count % _KEPT] = nogood
        nogoods.count += 1


@inline
def _open_pairs(nogood: Ref, plan: Ref) -> int:
    """How many of its pairs are allowed, up to two. They move to the front, for the next look."""
    found, pairs = 0, nogood.pairs
    for at in range(nogood.size):
        tile, other = pairs[at].tile, pairs[at].other
        if allowed(plan, tile, other):
            pairs[at].tile, pairs[at].other = pairs[found].tile, pairs[found].other
            pairs[found].tile, pairs[found].other = tile, other
            found += 1
            if found == 2:
                break
    return found


@inline
def apply_nogoods(nogoods: Ref, choices: Ref, plan: Ref) -> bool:
    """Commit to each pair that is its nogood's last hope.

    Returns False if some nogood has no hope left, and then makes that one `latest`.
    """
    count = min(nogoods.count, _KEPT)
    at, unseen = 0, count
    while unseen:
        nogood = nogoods.kept[at]
        at, unseen = at + 1 if at + 1 < count else 0, unseen - 1
        plan.effort += 1
        first = nogood.pairs[0]
        if plan.mate[first.tile] == first.other:
            continue
        hopes = _open_pairs(nogood, plan)
        if not hopes:
            nogoods.latest = nogood
            return False
        if hopes == 1 and plan.mate[first.tile] != first.other:
            commit(choices, plan, first.tile, first.other, nogood.culprits)
            unseen = count
    return True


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
                plans.take(plan, tile, other)
                plans.take(plan, other, tile)
        if plan.place[tile] == PRESENT:
            plans.put_back(plan, gone)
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
    plans.put_back(plan, work.safely_gone)
    for at in range(plan.gone, plan.tiles):
        other = plan.gone + below(work, at - plan.gone + 1)
        plan.order[at], plan.order[other] = plan.order[other], plan.order[at]
    plans.extend(plan, False)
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
        plans.extend(plan, False)
        _keep_if_longest(work)
    if not plans.extend(plan, True):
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
    # Another step may pair every tile, and must not overflow the stack.
    if work.failures > work.allowance or choices.depth > _ROOM - SPOTS:
        work.failures, work.allowance = 0, work.allowance + work.allowance // 16 + 1
        proved = 0  # choices made before any guess are proved, so they stay
        while proved < min(choices.depth, _ROOM // 2) and choices.stack[proved].kind != GUESS:
            proved += 1
        _drop(choices, plan, proved)


SIGNATURE = RULES, STATE, PAIRING, types.boolean, types.int64, types.int64
_PLAY_ON = PLAN, types.boolean


def start_compiling() -> None:
    compile_ahead(plans.play_on, _PLAY_ON)


def new_work() -> Struct:
    work = Struct(PAIRING)
    address_of(search, SIGNATURE)  # first, as the other may be compiling in another process
    work["plan"]["play_on"] = address_of(plans.play_on, _PLAY_ON)
    return work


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
        plans.start_plan(plan, work.suits)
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
