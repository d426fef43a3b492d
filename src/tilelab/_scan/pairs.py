"""How alike two tiles are, by the cell network and pixel by pixel."""

import cv2
import numpy as np

from tilelab._level.families import Traits
from tilelab._scan.grids import Array, Grid, blurred
from tilelab._scan.networks import Looks, sigmoid
from tilelab._scan.occupancy import family_features

_SIDE, _RIM = 32, 2
_NEAREST, _ANCHORS, _NEAREST_ANCHORS = 5, 72, 5
_LARGEST_SHIFT = 1.6  # pixels of a patch
_PAIRS_AT_ONCE = 64


def likely_pairs(looks: Looks) -> Array:
    """Each tile with its nearest few, and with the nearest of some tiles that are far apart.

    Those anchors join a kind's variants, such as a lit group, each of which has nearer twins.
    """
    vectors = np.column_stack([looks.form, looks.color])
    near = vectors @ vectors.T
    anchors, reach = [0], near[0].copy()
    for _ in range(min(_ANCHORS, len(near) // 2)):
        anchors.append(int(reach.argmin()))
        reach = np.maximum(reach, near[anchors[-1]])
    np.fill_diagonal(near, -np.inf)
    nearest = np.argsort(-near, axis=1)[:, :_NEAREST]
    nearest_anchors = np.array(anchors)[np.argsort(-near[:, anchors], axis=1)[:, :_NEAREST_ANCHORS]]
    others = np.column_stack([nearest, nearest_anchors])
    pairs = np.column_stack([np.repeat(np.arange(len(near)), others.shape[1]), others.ravel()])
    return np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1), axis=0)


def _patches(pixels: Array, grid: Grid, tiles: Array) -> Array:
    """By tile, channel, row and column."""
    part, index = grid.around(tiles)
    cut = np.ascontiguousarray(part.cut(pixels, _SIDE)[tiles[index]])
    sheet = cv2.cvtColor(cut.reshape(-1, _SIDE, 3), cv2.COLOR_RGB2YCrCb).astype(np.float32)
    coarse = max(1, _SIDE / grid.pitch.min()) ** 0.5
    sheet[..., 0] = blurred(sheet[..., 0], 0.9 * coarse)
    sheet[..., 1:] = blurred(sheet[..., 1:], 1.4 * coarse)  # JPEG keeps less of colour
    inner = sheet.reshape(-1, _SIDE, _SIDE, 3)[:, _RIM:-_RIM, _RIM:-_RIM]
    return np.ascontiguousarray(np.moveaxis(inner, 3, 1))


def _center_weights(side: int, spread: float) -> Array:
    line = np.exp(-0.5 * (np.linspace(-0.5, 0.5, side) / spread) ** 2)
    return (np.outer(line, line) / line.sum() ** 2).astype(np.float32)


def _pooled(squares: Array) -> Array:
    """Sums over the channels, and means over overlapping windows of 4 by 4 pixels."""
    squares = squares.sum(axis=1)
    rows = squares[:, ::2] + squares[:, 1::2]
    blocks = rows[:, :, ::2] + rows[:, :, 1::2]
    rows = blocks[:, 1:] + blocks[:, :-1]
    return (rows[:, :, 1:] + rows[:, :, :-1]) / 16


def _residuals(patches: Array, slopes: Array, first: Array, second: Array) -> tuple[Array, ...]:
    """What still differs once two tiles are aligned; that less any wash of colour; and the wash.

    A tile is seldom drawn at a whole pixel, so each pair may slide a little, to first order.
    """
    count, weights = len(first), _center_weights(patches.shape[2], 0.25)
    difference = (patches[first] - patches[second]).reshape(count, 1, -1)
    slope = (slopes[first] + slopes[second]) / 2
    normal = slope @ slope.swapaxes(1, 2) + 100 * np.eye(2, dtype=np.float32)
    shift = np.linalg.solve(normal, slope @ difference.swapaxes(1, 2))
    difference -= shift.clip(-_LARGEST_SHIFT, _LARGEST_SHIFT).swapaxes(1, 2) @ slope
    difference = difference.reshape(count, *patches.shape[1:])

    form = (patches[first] + patches[second]) / 2
    form -= np.tensordot(form, weights, 2)[..., None, None]
    wash = np.tensordot(difference, weights, 2)
    gain = np.tensordot(difference * form, weights, 2).sum(axis=1)
    gain = (gain / (np.tensordot(form * form, weights, 2).sum(axis=1) + 1)).clip(-1, 1)
    washed = difference - wash[..., None, None] - gain[:, None, None, None] * form
    return _pooled(difference**2), _pooled(washed**2), np.column_stack([wash, 50 * gain])


def _differences(patches: Array, pairs: Array) -> Array:
    """Measures of each pair, in units of what resampling and JPEG could cause."""
    slopes = np.stack([np.gradient(patches, axis=axis) for axis in (3, 2)], axis=1)
    steep = _pooled((slopes**2).sum(axis=1))
    slopes = slopes.reshape(len(patches), 2, -1)
    parts = np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1)
    found = zip(*(_residuals(patches, slopes, *part.T) for part in parts), strict=True)
    plain, washed, wash = map(np.concatenate, found)

    side = plain.shape[1]
    middle = _center_weights(side, 0.17)
    middle = np.minimum(1, 2 * middle / middle.max())
    # Where even twins differ, a backdrop or a neighbour's shadow shows, so that part counts less.
    twins = np.argsort((plain * middle).sum(axis=(1, 2)))[: len(patches) // 2 + 1]
    usual = 60 + 0.05 * steep[pairs].sum(axis=1)
    measures = []
    for squares in plain, washed:
        ratios = squares / (usual + 3 * np.quantile(squares[twins], 0.75, axis=0))
        measures += [(ratios * weights).max(axis=(1, 2)) for weights in (1, middle)]
        measures += [
            np.tensordot(squares / usual, _center_weights(side, s), 2) for s in (0.1, 0.25)
        ]
        measures.append(np.quantile(ratios[:, 2:-2, 2:-2].reshape(len(pairs), -1), 0.4, axis=1))
    return np.log(0.01 + np.column_stack([*measures, wash**2 / 400])) / 3


def features_of(
    pixels: Array, grid: Grid, tiles: Array, looks: Looks, pairs: Array, traits: Traits
) -> Array:
    """For pairs of the cells that `tiles` marks, counted in reading order, as their `looks` are."""
    first, second = pairs.T
    apart = [
        np.log(1.01 - (each[first] * each[second]).sum(1)) / 2 for each in (looks.form, looks.color)
    ]
    measures = np.column_stack([*apart, _differences(_patches(pixels, grid, tiles), pairs)])
    # A difference means more where tiles have closer twins than that.
    compared = measures[:, [0, 1, 2, 3, 5, 8]]
    closest = np.full((len(looks.form), compared.shape[1]), np.inf, np.float32)
    for end in first, second:
        np.minimum.at(closest, end, compared)
    special = sigmoid(looks.specials[:, 0])[pairs]
    board = [
        *np.median(closest, axis=0),
        *np.quantile(closest, 0.85, axis=0),
        np.log(grid.pitch.min() / _SIDE).clip(-0.3, 1),
        *family_features(traits),
    ]
    # A lit tile has one closer twin at most, where a kind of its own has several.
    worst, table = measures[:, 3], np.full((len(closest),) * 2, np.inf, np.float32)
    table[first, second] = table[second, first] = worst
    closer = (np.sort(table)[:, :3][pairs] < worst[:, None, None] - 0.4).mean(axis=2)
    ends = np.dstack([closest[pairs], closer])
    columns = measures, ends.min(axis=1), ends.max(axis=1), special.min(axis=1), special.max(axis=1)
    return np.column_stack([*columns, np.tile(board, (len(pairs), 1))]).astype(np.float32)
