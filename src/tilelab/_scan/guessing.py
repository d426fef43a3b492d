"""Which rules a board that was read must be played by, where that is plain."""

import numpy as np

from tilelab._level.keys import MAX_COLORS
from tilelab._scan.lattice import Array

#: So many lines of three would be there by chance, before their absence says anything.
_EXPECTED_LINES = 2.5
_MOST_TAP_COLORS = 6


def _triples(kinds: Array) -> tuple[Array, Array, Array]:
    """The cells of each three in a line, as their firsts, seconds and thirds."""
    first, second, third = (
        np.concatenate([kinds[:, n : n - 2 or None].ravel(), kinds[n : n - 2 or None].ravel()])
        for n in range(3)
    )
    return first, second, third


def in_lines(kinds: Array) -> Array:
    """Which tiles are among three alike in a line."""
    found = np.zeros(kinds.shape, bool)
    for lines, marks in (kinds, found), (kinds.T, found.T):
        middles = (lines[:, 1:-1] >= 0) & (lines[:, :-2] == lines[:, 1:-1])
        middles &= lines[:, 2:] == lines[:, 1:-1]
        for start in range(3):
            marks[:, start : start - 2 or None] |= middles
    return found


def floating(kinds: Array) -> Array:
    """Which tiles have an empty cell below them."""
    return (kinds >= 0) & np.pad(kinds[1:] < 0, ((0, 1), (0, 0)))


def guess_rules(kinds: Array) -> str | None:
    """Link has many kinds, in pairs; swap never leaves three in a line; tap's tiles have fallen."""
    counts = np.unique(kinds[kinds >= 0], return_counts=True)[1]
    if len(counts) > MAX_COLORS:
        return "link"
    triples = np.count_nonzero(np.min(_triples(kinds), axis=0) >= 0)
    expected = triples * ((counts / counts.sum()) ** 3).sum()
    in_pairs, has_lines = not (counts % 2).any(), in_lines(kinds).any()
    if in_pairs:
        if not has_lines and expected > 3 * _EXPECTED_LINES:
            return "line"
        return (
            "link"
            if len(counts) > _MOST_TAP_COLORS or (has_lines and floating(kinds).any())
            else None
        )
    if not has_lines:
        return "line" if expected > _EXPECTED_LINES or (kinds >= 0).all() else None
    return "samegame" if len(counts) <= _MOST_TAP_COLORS and not floating(kinds).any() else None
