"""Settling the tiles' kinds by what a family's boards are like."""

import cv2
import numpy as np

from tilelab._scan.grids import Array
from tilelab._scan.kinds import SURE, Kinds
from tilelab._scan.networks import MARGIN, OBSTACLE, Looks, softmax, unit

#: Two groups with odd counts are one kind, unless the evidence against is stronger than this.
_EVEN_COUNTS = -4.0
#: A group with no more than this share of a usual colour's tiles may be a decorated form of one.
_RARE = 0.25
#: The least evidence that joins such a group; a pair of link tiles; and a pair that looks unusual.
_RARE_JOINS, _LIT_JOINS, _UNUSUAL_JOINS = -5.0, -1.5, -5.5
#: Among so many other tiles, those of a true colour are not expected to be all in one group.
_SCATTERED = 20
#: What the cell network must give a rare thing that is like no colour.
_RAINBOW_LOGIT, _OBSTACLE_CHANCE = -5.0, 0.03
#: A tile stands out if it differs from its kind this many times as much as most tiles do.
_STANDS_OUT = 6


def _doubt_near_misses(kinds: Kinds) -> None:
    for logit, one, other in kinds.neighbours():
        if logit > -SURE:
            kinds.doubt(one, other)


def _settle_lit_pairs(kinds: Kinds, looks: Looks, is_unusual: Array) -> None:
    """A hint lights a pair, which then passes for a kind of its own."""
    for group in [group for group, tiles in kinds.members.items() if len(tiles) == 2]:
        sizes = {each: len(tiles) for each, tiles in kinds.members.items() if each != group}
        if len(kinds.members.get(group, ())) != 2 or not sizes:
            continue
        nearest, evidence = _likeness(kinds, looks, group, list(sizes))
        usual = np.bincount(list(sizes.values())).argmax()
        short = [each for each, size in sizes.items() if size != usual]
        enough = _UNUSUAL_JOINS if is_unusual[kinds.members[group]].all() else _LIT_JOINS
        # Most games deal equally many of each kind.
        if len(short) == 1 and sizes[short[0]] == usual - 2 and (short == [nearest] or usual > 4):
            kinds.join(group, short[0])
        elif usual > 2 and evidence > enough:
            kinds.join(group, nearest)
        elif evidence > _RARE_JOINS or np.median(list(sizes.values())) >= 6:
            kinds.doubt(group, nearest)


def settle_pairs(kinds: Kinds, looks: Looks, is_unusual: Array) -> None:
    """Link's kinds come in pairs. Tiles that look unlike stay apart all the same, and in doubt."""

    def is_odd(group: int) -> bool:
        return bool(len(kinds.members.get(group, ())) % 2)

    # Many tiles with no twin are no accident: they are mahjong's flowers and seasons, or the like.
    singles = {group for group, tiles in kinds.members.items() if len(tiles) == 1}
    for logit, one, other in sorted(kinds.neighbours(), reverse=True):
        are_flowers = len(singles) > 5 and {one, other} <= singles
        if logit > _EVEN_COUNTS and is_odd(one) and is_odd(other) and not are_flowers:
            kinds.join(one, other)
    _settle_lit_pairs(kinds, looks, is_unusual)
    _doubt_near_misses(kinds)
    for tiles in (kinds.members[group] for group in filter(is_odd, kinds.members)):
        typical = looks.form[tiles] @ looks.form[tiles].sum(axis=0)
        kinds.doubtful[tiles[typical.argmin()]] = True


def _likeness(kinds: Kinds, looks: Looks, group: int, others: list[int]) -> tuple[int, float]:
    """Which of the others a group is most like in colour, and the evidence that they are one."""
    colors = unit(
        np.array([looks.color[kinds.members[each]].sum(axis=0) for each in [group, *others]])
    )
    evidence = np.array([kinds.evidence(group, each) for each in others])
    best = int(np.argmax(evidence + 10 * colors[1:] @ colors[0]))
    return others[best], evidence[best]


def settle_lit_group(kinds: Kinds, looks: Looks, tiles: Array) -> Array:
    """Tap games light the group under the pointer. Returns the tiles that were taken for one.

    A colour's tiles seldom all touch, and a lit group touches no other tile of its own colour.
    """
    board, lit = np.full(tiles.shape, -1), np.zeros(tiles.sum(), bool)
    board[tiles] = kinds.labels()
    for group in list(kinds.members):
        members, cells = kinds.members.get(group, []), (board == group).astype(np.uint8)
        if len(members) < 2 or cv2.connectedComponents(cells, connectivity=4)[0] > 2:
            continue
        touched = board[cv2.dilate(cells, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))) > 0]
        if others := [each for each in kinds.members if each not in touched]:
            lit[members] = kinds.doubtful[members] = True
            color, evidence = _likeness(kinds, looks, group, others)
            if evidence > _RARE_JOINS or len(lit) - len(members) >= _SCATTERED:
                board[np.isin(board, (group, color))] = kinds.join(group, color)
    return lit


def settle_colors(kinds: Kinds, looks: Looks, is_special: Array) -> Array:
    """Swap and tap have a few colours, each common. Returns the tiles that were taken for one."""
    sizes = {group: int(np.sum(~is_special[tiles])) for group, tiles in kinds.members.items()}
    usual = np.median([size for size in sizes.values() for _ in range(size)] or [0])
    common: list[int] = [group for group, size in sizes.items() if size > max(1, _RARE * usual)]
    decorated = np.zeros(len(is_special), bool)
    for group in [group for group in sizes if group not in common] if common else ():
        tiles = kinds.members[group]
        color, evidence = _likeness(kinds, looks, group, common)
        if not sizes[group] or evidence > _RARE_JOINS:
            decorated[tiles] = kinds.doubtful[tiles] = True
            common[common.index(color)] = kinds.join(group, color)
        elif len(tiles) <= 2:
            kinds.doubtful[tiles] = True
    _doubt_near_misses(kinds)
    return decorated


def _rare(kinds: Kinds) -> Array:
    labels = kinds.labels()
    sizes = np.bincount(labels)[labels]
    return sizes <= max(1, _RARE * np.median(sizes))


def settle_specials(kinds: Kinds, looks: Looks) -> tuple[Array, Array, Array]:
    """Which of swap's tiles are specials; which of those have no colour; and which are obstacles.

    A rare thing that is like no colour is one of the last two, if it looks so at all.
    """
    is_special, is_rainbow = (looks.specials > 0).T & _rare(kinds)
    is_special |= settle_colors(kinds, looks, is_special | is_rainbow)
    is_left = _rare(kinds)
    is_rainbow |= is_left & (looks.specials[:, 1] > _RAINBOW_LOGIT)
    is_obstacle = is_left & ~is_rainbow & (softmax(looks.contents)[:, OBSTACLE] > _OBSTACLE_CHANCE)
    for tiles in kinds.members.values():
        logits = looks.specials[tiles, 0]
        is_special[tiles] |= logits > max(0, np.median(logits) + SURE)
    return is_special | is_rainbow, is_rainbow, is_obstacle


def standing_out(kinds: Kinds, patches: Array) -> Array:
    """The tiles that differ much from the others of their kind, however sure that kind is."""
    middles = patches[:, 2 * MARGIN : -2 * MARGIN, 2 * MARGIN : -2 * MARGIN].astype(np.float32)
    misfit = np.zeros(len(patches))
    for tiles in kinds.members.values():
        misfit[tiles] = ((middles[tiles] - np.median(middles[tiles], axis=0)) ** 2).mean((1, 2, 3))
    return misfit > _STANDS_OUT * (40 + np.median(misfit))
