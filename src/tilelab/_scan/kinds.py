"""Which cells look the same, also when one is highlighted, decorated or partly covered."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tilelab._scan.lattice import Array, center_weights, squared_distances

_NEAREST = 7
_LARGEST_SHIFT = 1.6  # pixels of a patch
#: Cells that differ by less than this are the same, however clean the picture is.
_SAME = 0.7
#: Colours that differ by more than this are never the same.
_MOST_NOISE = 2.0
#: Groups that are apart by less than this many times the threshold might be one.
_CLOSE = 1.4


class Grouping(NamedTuple):
    #: Each cell's group, named by one of its cells.
    labels: Array
    #: Cells that a slightly different threshold would have grouped otherwise.
    unsure: Array


def residuals(cells: Array, first: Array, second: Array) -> tuple[Array, Array, Array]:
    """For pairs of cells: squared differences once aligned, squared slopes, and (x, y) shifts.

    A tile is seldom drawn at a whole pixel, so each pair may slide a little, to first order.
    """
    flat = np.moveaxis(cells, 3, 1)
    slopes = np.stack(np.gradient(flat, axis=(3, 2)), axis=1).reshape(len(cells), 2, -1)
    flat = flat.reshape(len(cells), -1)
    difference, slope = flat[first] - flat[second], (slopes[first] + slopes[second]) / 2
    normal = slope @ slope.swapaxes(1, 2) + 100 * np.eye(2, dtype=np.float32)
    shift = np.linalg.solve(normal, slope @ difference[..., None])
    shift = shift.clip(-_LARGEST_SHIFT, _LARGEST_SHIFT).swapaxes(1, 2)
    difference -= (shift @ slope)[:, 0]
    side = cells.shape[1]
    steep = (slopes**2).reshape(len(cells), 6, side, side).sum(axis=1)
    squares = (difference**2).reshape(-1, 3, side, side).sum(axis=1)
    return squares, (steep[first] + steep[second]) / 2, shift[:, 0]


def plain_distances(cells: Array) -> Array:
    weights = np.sqrt(center_weights(cells.shape[1], 0.3))[..., None]
    apart = squared_distances((cells * weights)[:, ::2, ::2].reshape(len(cells), -1))
    np.fill_diagonal(apart, np.inf)
    return apart


def _candidate_pairs(apart: Array) -> Array:
    """Each cell with its nearest few, and a spanning tree so that no group is left in pieces."""
    count = len(apart)
    nearest = np.argsort(apart, axis=1)[:, : min(_NEAREST if count < 500 else 2, count - 1)]
    pairs = [(cell, other) for cell, others in enumerate(nearest.tolist()) for other in others]
    reach, via, outside = apart[0].copy(), np.zeros(count, int), np.arange(count) > 0
    while outside.any():
        cell = int(np.where(outside, reach, np.inf).argmin())
        pairs.append((cell, int(via[cell])))
        outside[cell] = False
        via[apart[cell] < reach] = cell
        reach = np.minimum(reach, apart[cell])
    return np.unique(np.sort(pairs, axis=1), axis=0)


def _pooled(squares: Array) -> Array:
    """Means over overlapping windows of 4 by 4 pixels."""
    rows = squares[:, ::2] + squares[:, 1::2]
    blocks = rows[:, :, ::2] + rows[:, :, 1::2]
    rows = blocks[:, 1:] + blocks[:, :-1]
    return (rows[:, :, 1:] + rows[:, :, :-1]) / 16


def _differences(cells: Array, pairs: Array, tiles: Array, by_detail: bool) -> list[Array]:
    """How unlike the cells of each pair are, in units of what resampling and JPEG could cause.

    The first measure takes in all of a cell, and the second mainly its middle.
    """
    parts = [residuals(cells, *part.T) for part in np.array_split(pairs, len(pairs) // 100 + 1)]
    squares, steep = (np.concatenate([_pooled(part[n]) for part in parts]) for n in (0, 1))
    noise, side = 100 + 0.1 * steep, squares.shape[1]
    if not by_detail:
        means = ((squares / noise * center_weights(side, s)).sum(axis=(1, 2)) for s in (0.2, 0.1))
        return [np.sqrt(mean) for mean in means]
    # Where even twins differ, a backdrop or a neighbour's shadow shows, so that part counts less.
    totals = np.where(tiles[pairs].all(axis=1), squares.mean(axis=(1, 2)), np.inf)
    twins = np.argsort(totals)[: max(1, tiles.sum() // 2)]
    noise += 3 * np.quantile(squares[twins], 0.75, axis=0)
    middle = center_weights(side, 0.17)
    middle = np.minimum(1, 2 * middle / middle.max())
    return [np.sqrt((squares / noise * weights).max(axis=(1, 2))) for weights in (1, middle)]


def _merges(count: int, pairs: Array, differences: Array) -> list[tuple[float, Array, Array]]:
    """Single linkage: each joining of two groups, as (difference, cells, cells), closest first."""
    labels, merges = np.arange(count), []
    for index in np.argsort(differences, kind="stable"):
        one, other = labels[pairs[index]]
        if one != other:
            sides = np.flatnonzero(labels == one), np.flatnonzero(labels == other)
            merges.append((float(differences[index]), *sides))
            labels[sides[1]] = one
    return merges


def _pairing_threshold(merges: list[tuple[float, int, int]], tiles: int) -> float:
    """The lowest threshold that leaves few odd groups. A higher one must pay for itself."""
    price = min(3, tiles / 4)  # odd groups that must vanish for the threshold to double
    odd, best = float(tiles), (float(tiles), _SAME)
    for difference, one, other in merges:
        if one % 2 and other % 2:
            odd -= 2
        elif one and other and not (one + other) % 2:
            odd += 0.5  # two even groups may be two kinds
        threshold = max(difference, _SAME)
        best = min(best, (odd + price * np.log2(threshold / _SAME), threshold))
    threshold = best[1]
    for difference, _, _ in merges:  # go on to where the noise ends
        if threshold < difference < min(1.15 * threshold, 1.4 * best[1]):
            threshold = difference
    return threshold


def _gap_threshold(merges: list[tuple[float, int, int]], tiles: int) -> float:
    """A threshold in the widest gap between joinings of sizeable groups."""
    joinings = [d for d, one, other in merges if min(one, other) >= max(2, tiles // 50)]
    levels = np.maximum([0, *joinings], _SAME)[-10:]
    if len(levels) < 2:
        return 2 * _SAME
    widest = int(np.argmax(levels[1:] / levels[:-1] * (levels[:-1] < _MOST_NOISE)))
    low, high = levels[widest : widest + 2]
    return float(min(2 * low, (low * high) ** 0.5, max(low, _MOST_NOISE)))


def groupings(cells: Array, tiles: Array, *, in_pairs: bool) -> Iterator[Grouping]:
    """Group square patches, by each measure in turn, at a threshold that suits the sure `tiles`.

    Kinds that come `in_pairs` are many and may differ in one stroke; other games have a few kinds,
    made to be told apart at a glance.
    """
    pairs = _candidate_pairs(plain_distances(cells))
    for differences in _differences(cells, pairs, tiles, in_pairs):
        merges = _merges(len(cells), pairs, differences)
        counted = [(d, int(tiles[one].sum()), int(tiles[other].sum())) for d, one, other in merges]
        threshold = (_pairing_threshold if in_pairs else _gap_threshold)(counted, int(tiles.sum()))
        labels, unsure = np.arange(len(cells)), np.zeros(len(cells), bool)
        for difference, one, other in merges:
            smaller = min(one, other, key=len)
            if difference <= threshold:
                labels[other] = labels[one[0]]
            elif difference < _CLOSE * threshold and len(smaller) > 1:
                unsure[smaller] = True
        yield Grouping(labels, unsure)


_MOST_PER_PIXEL = 90  # so that a pointer costs no more than any other mismatch


def _mismatch(look: Array, models: Array, spread: float) -> Array:
    apart = np.minimum(np.linalg.norm(look - models, axis=3), _MOST_PER_PIXEL)
    return (apart * center_weights(len(look), spread)).sum(axis=(1, 2)) + 0.5


def _tinted(look: Array, models: Array) -> Array:
    """Each model under the wash of colour that brings it nearest to `look`."""
    weights = center_weights(len(look), 0.3)[..., None]
    mean, means = (look * weights).sum(axis=(0, 1)), (models * weights).sum((1, 2), keepdims=True)
    forms = models - means
    gains = (forms * (look - mean) * weights).sum(axis=(1, 2, 3), keepdims=True)
    gains /= (forms**2 * weights).sum(axis=(1, 2, 3), keepdims=True) + 1
    return mean + gains.clip(0.4, 1.5) * forms


def unlikeness(look: Array, models: Array, *, by_form: bool) -> Array:
    """How unlike each model a cell is: near 0 for its own kind, near 1 for any other.

    Kinds that are told apart `by_form`, not by colour, are also compared under a tint.
    """
    measures = [_mismatch(look, models, 0.3), _mismatch(look, models, 0.15)]
    if by_form:
        measures.append(_mismatch(look, _tinted(look, models), 0.3))
    ratios = [measure / np.median(np.sort(measure)[len(measure) > 1 :]) for measure in measures]
    return np.min(ratios, axis=0)


def is_variant_of(look: Array, model: Array) -> bool:
    """Whether two cells have the same middle, but for a wash of colour over it."""
    rim = len(look) // 6
    look, model = look[rim:-rim, rim:-rim], model[rim:-rim, rim:-rim]
    before = np.linalg.norm(look - model, axis=2)
    after = np.linalg.norm(look - _tinted(look, model[None])[0], axis=2)
    contrast = np.sqrt(look.var(axis=(0, 1)).sum())
    washed = np.quantile(before, 0.15) > 6 and np.sqrt((after**2).mean()) < 0.3 * contrast
    return bool(washed or before.max() < 15)
