"""The stack of choices in a search for a pairing: commitments to pairs, and bans of them.

A choice is a *guess*, or is *forced* by earlier choices about some suits, its *culprits*.
"""

import numpy as np

from tilelab._core.jit import inline, noinline
from tilelab._core.structs import Layout, Ref
from tilelab._link.rules.board import SPOTS
from tilelab._link.solvers.plan import NONE, allowed, retract, toggle_ban, twins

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
    retract(plan, tile)


@inline
def _toggle_bans(plan: Ref, choice: Ref) -> None:
    """Of a suit's last four single tiles, either pair forces the other: both go or neither."""
    toggle_ban(plan, choice.tile, choice.other)
    if choice.third != NONE:
        toggle_ban(plan, choice.third, choice.fourth)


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
                retract(plan, choice.tile)
                return True
            culprits |= choice.culprits
        _drop(choices, plan, choices.depth - 1)
    return False


@inline
def nearly_full(choices: Ref) -> bool:
    """Whether another step of the search, which may pair every tile, could overflow the stack."""
    return bool(choices.depth > _ROOM - SPOTS)


@inline
def start_over(choices: Ref, plan: Ref) -> None:
    """Choices made before any guess are proved, so they stay."""
    proved = 0
    while proved < min(choices.depth, _ROOM // 2) and choices.stack[proved].kind != GUESS:
        proved += 1
    _drop(choices, plan, proved)
