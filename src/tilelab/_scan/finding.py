"""Finding the likeliest board in a picture, and refusing one that cannot be trusted."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property

import numpy as np

from tilelab._level.families import Traits
from tilelab._level.keys import MAX_COLORS
from tilelab._scan.board import Reading, read_board
from tilelab._scan.deciding import EMPTY
from tilelab._scan.grids import Array, Box, Grid, mapped, scaling
from tilelab._scan.placing import SMALLEST_CELL, Placing, Survey, placings, survey
from tilelab._scan.straightening import perspective

Size = tuple[int, int]

_FEWEST_TILES, _MOST_SIDE = 8, 64
#: The shares of the tiles that may be in doubt: unless the user has vouched for a board, and if so.
_MOST_DOUBT, _MOST_VOUCHED_DOUBT = 0.4, 0.6
#: So large a share of them may be specials besides.
_MOST_SPECIALS = 0.25
_WORKING_PIXELS = 600_000
#: No other grid is tried once this share of a reading's tiles are sure.
_CONVINCING, _MOST_GRIDS = 0.93, 3


def _is_credible(reading: Reading, traits: Traits, is_vouched: bool) -> bool:
    counts = reading.counts
    tiles = counts.sum()
    doubts = reading.doubtful.sum() - min(reading.specials.sum(), _MOST_SPECIALS * tiles)
    if max(reading.kinds.shape) > _MOST_SIDE or len(counts) < 2:
        return False
    if not traits.has_kinds and len(counts) > MAX_COLORS:
        return False
    if is_vouched:
        return bool(doubts <= _MOST_VOUCHED_DOUBT * max(tiles, _FEWEST_TILES))
    if traits.refills and len(counts) == 2:  # a chequered wallpaper
        return False
    is_large = tiles >= _FEWEST_TILES and min(reading.kinds.shape) > 1
    return bool(is_large and doubts <= _MOST_DOUBT * tiles and 2 * (counts == 1).sum() < tiles)


def _best(readings: Iterable[Reading], traits: Traits, is_vouched: bool) -> Reading | None:
    """The credible one whose tiles cover most, a doubtful one counting half; or else the first."""
    best, most = None, 0.0
    for reading in readings:
        sure = np.count_nonzero((reading.kinds >= 0) & (reading.specials | ~reading.doubtful))
        area = (reading.counts.sum() + np.count_nonzero(reading.kinds[~reading.doubtful] >= 0)) / 2
        area *= reading.grid.pitch.prod()
        if area > 1.05 * most and _is_credible(reading, traits, is_vouched):
            best, most = reading, area
            if not is_vouched and sure >= _CONVINCING * np.count_nonzero(reading.kinds != EMPTY):
                break
    return best


class Area:
    """A box of a picture, with the grids that it may have."""

    def __init__(self, pixels: Array, box: Box) -> None:
        self._pixels, self._box = pixels, box
        self._surveys: dict[int, Survey | None] = {}

    @cached_property
    def _placings(self) -> list[Placing]:
        """The likeliest first."""
        pixels, box = self._pixels, self._box
        found = list(placings(pixels, box, np.eye(3), _WORKING_PIXELS))
        left, top, right, bottom = map(int, box)
        if (view := perspective(pixels[top:bottom, left:right])) is not None:
            found += placings(pixels, box, scaling(1, 1, left, top) @ view, _WORKING_PIXELS)
        return sorted(found, key=lambda placing: -placing.merit)

    @cached_property
    def _finer(self) -> Placing | None:
        """The likeliest grid of small tiles, on a large screen."""
        left, top, right, bottom = self._box
        if (right - left) * (bottom - top) <= 3 * _WORKING_PIXELS:
            return None
        found = placings(self._pixels, self._box, np.eye(3), 4 * _WORKING_PIXELS)
        return max(found, key=lambda placing: placing.merit, default=None)

    def _grids(self) -> Iterator[Grid]:
        likeliest = self._placings[:_MOST_GRIDS]
        yield from (each.grid for each in likeliest if each.merit > likeliest[0].merit / 4)
        if self._finer:
            yield self._finer.grid

    def readings(self, traits: Traits) -> Iterator[Reading]:
        """On the likeliest grids."""
        for number, grid in enumerate(self._grids()):
            if number not in self._surveys:
                self._surveys[number] = survey(self._pixels, grid, self._box)
            if (found := self._surveys[number]) and (
                read := read_board(self._pixels, found, traits)
            ):
                yield read

    def filled_by(self, size: Size) -> Grid:
        left, top, right, bottom = self._box
        return Grid(scaling((right - left) / size[1], (bottom - top) / size[0], left, top), *size)

    def reading_on(self, grid: Grid, traits: Traits) -> Iterator[Reading]:
        found = survey(self._pixels, grid, self._box) if grid.pitch.min() >= SMALLEST_CELL else None
        if found and (reading := read_board(self._pixels, found, traits)):
            yield reading


def _fitted(reading: Reading, size: Size, whole: Grid, traits: Traits) -> Reading | None:
    """The reading with empty cells added, or doubtful edges cut off, to give it this size.

    `whole` is the grid of that size which fills the crop, or the picture.
    """
    sure = (reading.kinds >= 0) & ~reading.doubtful
    start = mapped(np.linalg.inv(reading.grid.matrix), whole.corners[0])[::-1]
    fills = abs(whole.pitch / reading.grid.pitch - 1)[::-1] * size < 0.9
    firsts, guessed = [], False
    for axis, (own, wanted) in enumerate(zip(reading.kinds.shape, size, strict=True)):
        if (spare := wanted - own) < 0:
            counts = np.convolve(sure.sum(axis=1 - axis), np.ones(wanted), "valid")
            if counts.max() < sure.sum() - (-spare) * size[1 - axis] / 3:
                return None
            firsts.append(int(counts.argmax()))
        elif fills[axis]:
            firsts.append(int(np.clip(round(start[axis]), -spare, 0)))
        elif traits.collapses:
            firsts.append((-spare, 0)[axis])
        else:
            firsts.append(-(spare // 2))
            guessed |= spare > 0
    margin = max(size)
    index = tuple(
        slice(margin + n, margin + n + side) for n, side in zip(firsts, size, strict=True)
    )
    fields = zip(reading[1:], (EMPTY, guessed, False), strict=True)
    padded = (np.pad(field, margin, constant_values=added)[index] for field, added in fields)
    return Reading(reading.grid.part(firsts[0], firsts[1], *size), *padded)


class Finder:
    """A picture, with any hints. What it has found serves for each family that is tried."""

    def __init__(self, pixels: Array, crop: Box | None, size: Size | None) -> None:
        self._whole = Area(pixels, (0, 0, pixels.shape[1], pixels.shape[0]))
        self._crop, self._size = crop, size
        self.board = cache(self._board)
        self._cropped = Area(pixels, crop) if crop else self._whole

    def _board(self, traits: Traits) -> Reading | None:
        """Hints never spoil a reading: one that needs none, and agrees with them, stands."""
        crop, size, area = self._crop, self._size, self._cropped
        unaided = _best(self._whole.readings(traits), traits, False)
        if unaided and crop and not unaided.grid.within(crop).all():
            unaided = None
        if not (crop or size) or (unaided and unaided.kinds.shape == size):
            return unaided
        found = [unaided] if unaided else []
        found += area.readings(traits)
        if size:
            whole = area.filled_by(size)
            found += area.reading_on(whole, traits)
            found = list(filter(None, (_fitted(each, size, whole, traits) for each in found)))
        return _best(found, traits, bool(size))
