"""A board as it is being read: its cells, cut out and measured, and which are tiles so far."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from tilelab._scan import lattice
from tilelab._scan.kinds import Grouping, plain_distances, residuals
from tilelab._scan.lattice import EDGE, Array, Grid, GridCandidate, side_edges

_RING = 2  # cells beyond the tiles that the grid search found
_SIDE = 32
_MARGIN = 3
_RIM = 2


class Cells(NamedTuple):
    """One entry for each cell of `grid` that the picture shows."""

    grid: Grid
    #: (row, col)
    places: Array
    #: Square patches, without their rims.
    looks: Array
    #: Whether the grid search took the cell for a tile.
    likely_tile: Array
    #: Its strongest edge toward the left, right, top and bottom.
    edges: Array
    #: The colour of its middle, and how much the middle varies both across and down.
    colors: Array
    detail: Array
    #: How much the whole cell varies.
    variety: Array
    #: The colour at its top left corner, where a backdrop shows between tiles.
    corners: Array


def _cut(pixels: Array, grid: Grid, tiles: Array) -> Cells:
    sheet = lattice.resampled(pixels, grid, _SIDE, _MARGIN)
    coarse = max(1, _SIDE / min(grid.cell_width, grid.cell_height)) ** 0.5
    sheet[..., 0] = lattice.blurred(sheet[..., 0], coarse)
    sheet[..., 1:] = lattice.blurred(sheet[..., 1:], 1.5 * coarse)  # JPEG keeps less of colour
    shown = grid.within(pixels)
    whole = lattice.patches(sheet, _SIDE, _MARGIN)[shown.ravel()]
    rim, border = _MARGIN + _RIM, _MARGIN + _SIDE // 5
    middles = whole[:, border:-border, border:-border]
    spreads = [np.sqrt(middles.var(axis=axis).sum(axis=2).mean(axis=1)) for axis in (1, 2)]
    return Cells(
        grid,
        np.argwhere(shown),
        whole[:, rim:-rim, rim:-rim],
        tiles[shown],
        side_edges(whole),
        middles.mean(axis=(1, 2)),
        np.minimum(*spreads),
        np.sqrt(whole[:, rim:-rim, rim:-rim].var(axis=(1, 2)).sum(axis=1)),
        whole[:, _MARGIN, _MARGIN],
    )


def _refined(cells: Cells) -> Grid:
    """The grid with its pitch corrected by how far distant twins have drifted apart."""
    tiles = np.flatnonzero(cells.likely_tile)[:: cells.likely_tile.sum() // 200 + 1]
    looks, places = cells.looks[tiles], cells.places[tiles, ::-1]
    nearest = np.argsort(plain_distances(looks), axis=1)[:, :3]
    first, second = np.repeat(np.arange(len(tiles)), nearest.shape[1]), nearest.ravel()
    squares, steep, shifts = residuals(looks, first, second)
    trust = (squares.mean(axis=(1, 2)) < 0.25 * steep.mean(axis=(1, 2)))[:, None]
    spans = places[first] - places[second]
    drift = (trust * spans * shifts).sum(axis=0) / ((trust * spans**2).sum(axis=0) + 10) / _SIDE
    grid = cells.grid
    pitch = np.array([grid.cell_width, grid.cell_height])
    x, y = np.array([grid.x, grid.y]) + drift * pitch * (places.mean(axis=0) + 0.5)
    width, height = pitch * (1 - drift)
    return grid._replace(x=x, y=y, cell_width=width, cell_height=height)


def cut_cells(pixels: Array, candidate: GridCandidate) -> Cells:
    places = np.argwhere(candidate.tiles)
    start, shape = places.min(axis=0) - _RING, np.ptp(places, axis=0) + 1 + 2 * _RING
    tiles = np.zeros(shape, bool)
    tiles[tuple((places - start).T)] = True
    cells = _cut(pixels, candidate.grid.part(*start.tolist(), *shape.tolist()), tiles)
    return _cut(pixels, _refined(cells), tiles) if cells.likely_tile.sum() > 3 else cells


EMPTY, WALL = -1, -2

#: Colours closer than this, out of 255, pass for one.
SAME_COLOR = 24
FLAT = 4.5  # the most detail in a cell of one colour, after JPEG


class Reading(NamedTuple):
    """`kinds` holds a number from 0 for each tile, `EMPTY` or `WALL`."""

    grid: Grid
    kinds: Array
    doubtful: Array


def near(colors: Array, others: Array) -> Array:
    """For each of `colors`, which of `others` it passes for."""
    return np.linalg.norm(colors[..., None, :] - others, axis=-1) < SAME_COLOR


class Board:
    """Starts with the sure tiles. A set of cells is an array of their indices in `cells`."""

    def __init__(self, cells: Cells, grouping: Grouping) -> None:
        self.cells = cells
        self.groups = [np.flatnonzero(grouping.labels == n) for n in np.unique(grouping.labels)]
        self.kinds = np.full(len(cells.places), EMPTY)
        self.doubtful = np.zeros(len(cells.places), bool)
        #: Cells known to be part of the board, tiles or not.
        self.settled = np.zeros(len(cells.places), bool)
        self.unsure = grouping.unsure

        twinned = [g for g in self.groups if len(g) > 1 and cells.likely_tile[g].mean() > 0.5]
        details = [np.median(cells.detail[group]) for group in twinned] or [0]
        #: Whether tiles show pictures, not flat colours.
        self.has_pictures = bool(np.mean(np.greater(details, FLAT)) > 0.4)
        #: Cells with less detail than this show no picture.
        self.least_detail = max(FLAT, 0.25 * np.quantile(details, 0.75) * self.has_pictures)
        self.edged = cells.edges > EDGE
        for group in twinned:
            if not (self.has_pictures and self.is_plain(group)):
                self.accept(group)

    def accept(self, cells: Array, kind: int | None = None, *, doubtful: bool = False) -> None:
        """Settle cells as a new kind, or as `kind`."""
        self.kinds[cells] = np.min(cells) if kind is None else kind
        self.settled[cells] = True
        self.doubtful[cells] |= doubtful

    def reject(self, cells: Array) -> None:
        self.kinds[cells], self.settled[cells], self.doubtful[cells] = EMPTY, False, False

    def members(self) -> list[Array]:
        """The cells of each kind so far."""
        return [np.flatnonzero(self.kinds == n) for n in np.unique(self.kinds[self.kinds >= 0])]

    def usual_count(self) -> int:
        """How many tiles a kind has, if none has been played."""
        counts = sorted(map(len, self.members()))
        return counts[-1 - len(counts) // 5]

    def model(self, cells: Array) -> Array:
        """What these cells look like, going by the surest."""
        sure = cells[~self.doubtful[cells]]
        return np.median(self.cells.looks[(sure if len(sure) else cells)[:15]], axis=0)

    def models(self) -> Array:
        return np.array([self.model(kind) for kind in self.members()])

    def is_plain(self, cells: Array) -> bool:
        return bool(np.median(self.cells.detail[cells]) < self.least_detail)

    def is_outlined(self, cells: Array) -> bool:
        return bool(self.edged[cells].mean(axis=0).min() > 0.4)

    def around(self, cells: Array, margin: int = 0) -> Array:
        """Which cells lie in the rectangle around these."""
        known = self.cells.places[cells]
        low, high = known.min(axis=0) - margin, known.max(axis=0) + margin
        return ((self.cells.places >= low) & (self.cells.places <= high)).all(axis=1)

    def inside(self, margin: int = 0) -> Array:
        return self.around(self.settled, margin)

    @cached_property
    def _face(self) -> tuple[Array, Array]:
        """What most kinds have in common, and at which pixels they do."""
        models = self.models()
        face = np.median(models, axis=0)
        return face, (np.linalg.norm(models - face, axis=3) < SAME_COLOR).mean(axis=0) > 0.7

    @property
    def has_face(self) -> bool:
        return bool(self._face[1].mean() > 0.05)

    def face_share(self, cells: Array) -> float:
        """How much of the tiles' common face these cells have; 1 if the tiles have none."""
        face, shared = self._face
        apart = np.linalg.norm(self.model(cells) - face, axis=2)
        return float((apart[shared] < 1.5 * SAME_COLOR).mean()) if self.has_face else 1

    def backdrop(self) -> Array:
        """Cells that show what is behind the tiles: those around them, or with no outline."""
        open_cells = self.settled | ~self.inside()
        for group in self.groups:
            open_cells[group] |= not self.is_outlined(group)
        return open_cells & (self.kinds == EMPTY) & self.inside(1)

    def strays(self) -> tuple[Array, Array]:
        """The unsettled cells that may hold something, and a mask of those that surely do."""
        cells, backdrop = self.cells, self.backdrop()
        possible = ~self.settled & (self.edged.sum(axis=1) >= 3) & self.inside(2)
        for group in self.groups:
            if len(group) > 3 and (self.is_plain(group) or not self.is_outlined(group)):
                possible[group] = False
        seen = np.concatenate([cells.colors[backdrop], cells.corners[self.kinds >= 0]])
        odd = (cells.detail > self.least_detail) | ~near(cells.colors, seen).any(axis=1)
        # On a busy wallpaper every cell is odd. A calm panel under the tiles shows as plain twins.
        twinned = np.concatenate([group for group in self.groups if len(group) > 1])
        gaps = (self.kinds == EMPTY) & self.inside()
        calm = (
            not backdrop.any()
            or np.median(np.maximum(cells.detail, cells.variety / 2)[backdrop]) < self.least_detail
            or gaps.sum() <= 2
            or gaps[twinned].sum() > 0.7 * gaps.sum()
        )
        return np.flatnonzero(possible), possible & odd & self.inside() & calm

    def drop_surroundings(self) -> None:
        """Leave out what repeats around a board without being tiles: its frame, or buttons."""
        rim = self.inside() & ~self.inside(-1)
        for kind in self.members():
            is_frame = self.is_plain(kind) and rim[kind].sum() > 0.8 * rim.sum()
            if is_frame and len(self.members()) > 2:
                self.reject(kind)
        kinds = self.members()
        details = np.array([np.median(self.cells.detail[kind]) for kind in kinds])
        faces = np.array([self.face_share(kind) for kind in kinds])
        typical = (details >= 0.5 * np.median(details) * self.has_pictures) & (faces > 0.3)
        for index in np.argsort([len(kind) for kind in kinds], kind="stable"):
            kind = kinds[index]
            others = [k for k, is_so in zip(kinds, typical, strict=True) if is_so and k is not kind]
            if len(others) < 2 or self.around(np.concatenate(others))[kind].any():
                continue
            if not typical[index] or not self.around(np.concatenate(others), 1)[kind].any():
                if typical[index] and self.has_face and faces[index] > 0.7:
                    continue
                self.reject(kind)
                typical[index] = False

    def include_sockets(self) -> None:
        """Empty cells that are drawn as places for tiles belong to the board."""
        for group in self.groups:
            empty = len(group) > 3 and not self.settled[group].any() and self.is_plain(group)
            drawn = (self.cells.edges[group] > EDGE).all(axis=1).mean() > 0.9
            if empty and drawn and self.cells.likely_tile[group].all():
                self.accept(group, EMPTY)

    def reading(self) -> Reading:
        inside = self.inside()
        places = self.cells.places[inside]
        start, shape = places.min(axis=0), np.ptp(places, axis=0) + 1
        kinds, doubtful = np.full(shape, EMPTY), np.zeros(shape, bool)
        at = tuple((places - start).T)
        kinds[at], doubtful[at] = self.kinds[inside], self.doubtful[inside]
        return Reading(self.cells.grid.part(*start.tolist(), *shape.tolist()), kinds, doubtful)
