"""Keeping a beam varied.

Left alone, a bucket fills with boards that share one arrangement of the main colour, and all of
them fail if that cannot be gathered. So a board is cut into four strips, each strip's arrangement
is a *niche*, and a board loses rank for the boards that its bucket has already taken in its niches.
"""

import math

import numpy as np

from tilelab._core.cells import equal_to
from tilelab._core.jit import inline
from tilelab._core.planes import Plane, count, nonzero, width, word
from tilelab._core.rng import mix
from tilelab._core.structs import Layout, Ref
from tilelab._tap.features import commonest
from tilelab._tap.hash_cache import HASH_CACHE, get, put
from tilelab._tap.network import PARTS
from tilelab._tap.variants import COLOR_MASK

_STRIPS = 4
#: With fewer tiles of the main colour than this, the board's outline stands in for them.
_FEW = 12
#: A niche as crowded as its bucket is large costs as much as this many tiles off the best group.
_PENALTY_TILES = 3
#: A narrow beam cannot afford variety, so every bucket counts as this much larger.
_SPARE_CAPACITY = 200
_STAGE_FACTOR = np.uint64(0x9E3779B97F4A7C15)

CROWDS = Layout(
    "TapCrowds",
    {
        "sizes": HASH_CACHE,  # by niche
        "scores": HASH_CACHE,  # by board: the best with which it has been admitted
    },
)
NICHES = Layout("TapNiches", {"hashes": (np.int64, _STRIPS), "sizes": (np.int64, _STRIPS)})


@inline
def full_penalty(rules: Ref, census: Ref) -> int:
    """The `PARTS` of points that a crowding of 1 costs."""
    most = census.of[commonest(rules, census, 0, 0)]
    return int(_PENALTY_TILES * 2 * most * rules.factor * PARTS)


@inline
def crowding(
    crowds: Ref, tiles: Plane, variant: int, stage: int, capacity: int, niches: Ref
) -> float:
    """Fill in `niches`, and add up the roots of their shares of a bucket, if it has a capacity."""
    main = equal_to(tiles, variant & COLOR_MASK)
    cells = main if count(main) >= _FEW else nonzero(tiles)
    words = width(tiles) * width(tiles) // 64 // _STRIPS
    total = 0.0
    for strip in range(_STRIPS):
        hashed = np.uint64(stage * _STRIPS + strip) * _STAGE_FACTOR
        for at in range(strip * words, (strip + 1) * words):
            hashed = mix(hashed + word(cells, at))
        niches.hashes[strip] = np.int64(hashed)
        niches.sizes[strip] = max(0, get(crowds.sizes, niches.hashes[strip]))
        has_tiles = word(nonzero(tiles), strip * words) != 0
        total += math.sqrt(niches.sizes[strip] / (capacity + _SPARE_CAPACITY)) * has_tiles
    return total if capacity else 0.0


@inline
def admit(crowds: Ref, niches: Ref, key: int, score: int) -> bool:
    """Count a board in its niches, unless it has been there already with as good a score."""
    if get(crowds.scores, key) >= score:
        return False
    put(crowds.scores, key, score)
    for strip in range(_STRIPS):
        put(crowds.sizes, niches.hashes[strip], niches.sizes[strip] + 1)
    return True
