"""Sets of *twins*, cells that look the same, as a graph for the network that decides the board.

Two sets may be one kind, when one is lit or is a special, or two kinds that differ in a stroke. The
artwork alone cannot say which, but the board can: link's kinds come in pairs, swap leaves no three
in a line, and a lit tap group is all in one piece.
"""

from typing import NamedTuple

import cv2
import numpy as np

from tilelab._level.families import Traits
from tilelab._scan.grids import Array
from tilelab._scan.kinds import Kinds
from tilelab._scan.networks import TILE, Graph, Looks, halved, softmax, unit
from tilelab._scan.occupancy import family_features

_NEIGHBOURS, _HUES = 10, 12
#: The logit that makes twins. It is high, since sets are joined later but never parted.
_TWINS = 3.0


class Candidates(NamedTuple):
    """The cells that may hold something, in reading order."""

    #: By row and column, which they are.
    mask: Array
    patches: Array
    looks: Looks
    #: Of NOTHING, TILE and OBSTACLE.
    chances: Array
    #: Some pairs of them, and for each the logits that they are twins and that they are one kind.
    pairs: Array
    logits: Array


def _log(values: Array, least: float) -> Array:
    return np.log(values + least) / 3


def _tally(count: int, first: Array, second: Array, values: Array = 1) -> Array:
    """Sums for each two sets, in either order."""
    table = np.zeros((count, count))
    np.add.at(table, (first, second), values)
    return table + table.T - np.diag(table.diagonal())


def _arrangement(board: Array, count: int) -> tuple[Array, Array]:
    """For each two sets, how often they touch, and how often they make up three in a line."""
    touches, lines = np.zeros((2, count, count))
    for rows in board, board.T:
        twos = np.stack([rows[:, 1:], rows[:, :-1]]).reshape(2, -1)
        touches += _tally(count, *twos[:, (twos >= 0).all(axis=0)])
        low, middle, high = np.sort([rows[:, 2:], rows[:, 1:-1], rows[:, :-2]], axis=0)
        chosen = (low >= 0) & ((middle == low) | (middle == high))
        lines += _tally(count, low[chosen], high[chosen])
    return touches, lines


def _places(cells: Candidates) -> list[Array]:
    """For each cell, where the likely tiles lie from it."""
    chances = np.zeros(cells.mask.shape, np.float32)
    chances[cells.mask] = cells.chances[:, TILE]
    padded = np.pad(chances, 1)
    maps = [padded[2:, 1:-1], padded[:-2, 1:-1], padded[1:-1, 2:] + padded[1:-1, :-2]]
    maps.append(cv2.blur(chances, (5, 5), borderType=cv2.BORDER_CONSTANT))
    lines = [(chances.sum(axis, keepdims=True) - chances) for axis in (0, 1)]
    maps += [np.log1p(each) / 2 for each in (np.minimum(*lines), np.maximum(*lines))]
    return [each[cells.mask] for each in maps]


def _hues(faces: Array) -> Array:
    """For each face, how much it has of each hue."""
    pixels = faces[:, 1:-1, 1:-1].reshape(len(faces), -1, 3)
    chroma = pixels @ np.exp(2j * np.pi * np.arange(3) / 3) / 255
    apart = np.angle(chroma)[..., None] - np.linspace(0, 2 * np.pi, _HUES, endpoint=False)
    return (abs(chroma)[..., None] * np.exp(10 * (np.cos(apart) - 1))).mean(axis=1)


def _differences(faces: Array, neighbours: Array) -> list[Array]:
    """How each set's mean picture differs from its neighbours'."""
    squares = ((faces[:, None] - faces[neighbours]) ** 2).mean(axis=4)
    measures = []
    for rim in 1, 3:
        inner = squares[:, :, rim:-rim, rim:-rim].reshape(*neighbours.shape, -1)
        measures += [_log(each / 400, 0.01) for each in np.quantile(inner, (0.25, 0.6, 1), axis=2)]
        part = faces[:, rim:-rim, rim:-rim]
        mean = part.mean(axis=(1, 2))
        measures.append(_log(((mean[:, None] - mean[neighbours]) ** 2).mean(axis=2) / 400, 0.01))
        form = unit((part - mean[:, None, None]).reshape(len(faces), -1))
        measures.append(_log(1 - np.take_along_axis(form @ form.T, neighbours, 1), 0.01))
    return measures


def _evidence(cells: Candidates, sets: Array, count: int) -> list[Array]:
    """For each two sets, whether any of their cells were compared, and the mean logits."""
    first, second = sets[cells.pairs].T
    known = _tally(count, first, second)
    logits = cells.logits.clip(-14, 14).T / 7
    means = [_tally(count, first, second, each) / np.maximum(known, 1) for each in logits]
    return [known > 0, *(np.where(known, each, -2) for each in means)]


def _cell_features(cells: Candidates, sets: Array, misfit: Array) -> Array:
    within = np.equal(*sets[cells.pairs].T)
    ends, logits = cells.pairs[within].ravel(), cells.logits[within, 0].clip(-14, 14).repeat(2)
    links, totals = (np.bincount(ends, each, len(sets)) for each in (None, logits))
    columns = [
        *cells.chances.T,
        *_log(cells.chances.T, 1e-4),
        *_log(softmax(cells.looks.contents).T, 1e-3),
        *cells.looks.specials.T / 6,
        *_places(cells),
        totals / np.maximum(links, 1) / 7,
        _log(misfit / 40, 0.1),
        _log(misfit / (20 + np.median(misfit)), 0.1),
    ]
    return np.column_stack(columns)


def _size_features(sizes: Array, tiles: Array) -> tuple[list[Array], list[float], int]:
    """Of each set and of the board; and the commonest size. `tiles` counts only likely tiles."""
    present = tiles[tiles > 0] if tiles.any() else sizes
    usual, typical = np.bincount(present).argmax(), np.median(present.repeat(present))
    own = [_log(sizes, 0), _log(sizes / typical, 0), sizes % 2, tiles % 2, tiles / sizes]
    own += [sizes == size for size in (1, 2, 3, 4, usual, usual - 2)]
    board = [_log(each, 1) for each in (len(present), present.sum(), (present % 2).sum(), typical)]
    board += [each.mean() for each in (present == 1, present == 2, present == usual, present % 2)]
    board.append(_log((present > typical / 3).sum(), 0))
    return own, board, int(usual)


def graph_of(cells: Candidates, traits: Traits) -> Graph:
    labels = Kinds(np.ones(len(cells.chances)), cells.pairs, cells.logits[:, 0], _TWINS).labels()
    _, sets, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    count, is_likely = len(sizes), cells.chances[:, TILE] > 0.5
    shares = np.float32(np.arange(count)[:, None] == sets) / sizes[:, None].astype(np.float32)
    coarse = halved(cells.patches)
    faces = np.tensordot(shares, coarse, 1)
    misfit = ((coarse - faces[sets])[:, 2:-2, 2:-2] ** 2).mean(axis=(1, 2, 3))
    own = _cell_features(cells, sets, misfit)

    board = np.full(cells.mask.shape, -1)
    board[cells.mask] = np.where(cells.chances[:, TILE] > 0.2, sets, -1)
    touches, lines = _arrangement(board, count)
    by_size, of_board, usual = _size_features(sizes, np.bincount(sets[is_likely], minlength=count))
    hues = _hues(faces)
    spectrum = hues / (hues.sum(axis=1, keepdims=True) + 1e-3)
    vectors = unit(shares @ cells.looks.form), unit(shares @ cells.looks.color), np.sqrt(spectrum)
    form, color, hue = (each @ each.T for each in vectors)
    known, twin, alike = _evidence(cells, sets, count)
    nodes = [
        *(shares @ own).T,
        *by_size,
        touches.diagonal() / sizes,
        touches.diagonal() >= sizes - 1,
        lines.diagonal() / sizes,
        hues.sum(axis=1),
        -(spectrum * np.log(spectrum + 1e-6)).sum(axis=1) / 2,
        _log(faces[:, 2:-2, 2:-2].var(axis=(1, 2)).mean(axis=1) / 400, 0.02),
        *(np.full(count, each) for each in (*of_board, *family_features(traits))),
    ]

    nearness = form + color + alike / 2 + np.log(sizes) / 4
    np.fill_diagonal(nearness, -np.inf)
    neighbours = np.argsort(-nearness)[:, np.arange(_NEIGHBOURS) % max(1, count - 1)]
    total, smaller = sizes[:, None] + sizes, np.minimum(sizes[:, None], sizes)
    tables = [known, twin, alike, *(_log(1 - each, 0.01) for each in (form, color, hue))]
    tables += [touches > 0, lines > 0, np.log1p(touches / smaller), np.log1p(lines) / 2]
    tables += [total % 2, total == usual, _log(total / usual, 0), _log(smaller, 0)]
    edges = [np.take_along_axis(each, neighbours, 1) for each in tables]
    edges += _differences(faces, neighbours)
    features = np.column_stack(nodes), np.dstack(edges), own
    return Graph(sets, neighbours, *(each.astype(np.float32) for each in features))
