"""What the search for a pairing learns when the relaxed game sticks.

In any solution, one of the stuck tiles leaves before the others, so it links to its partner with
all of them in the way. A *nogood* lists those links: no solution does without them all.
"""

import numpy as np

from tilelab._core.jit import inline
from tilelab._core.structs import Layout, Ref
from tilelab._link.solvers.choices import commit, suit_bit
from tilelab._link.solvers.plan import allowed, joined, twins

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
