"""Which rules a board is played by, where the picture makes that plain.

Link has many kinds, in pairs. Swap leaves no three in a line. Tap's tiles have fallen.
"""

from collections.abc import Callable

import numpy as np

from tilelab._errors import LevelError
from tilelab._level.keys import MAX_COLORS
from tilelab._messages import Message
from tilelab._scan.board import Reading, floating, in_lines
from tilelab._scan.deciding import EMPTY, RAINBOW
from tilelab._scan.grids import Array

_RULES = "link", "line", "samegame"
_PLAIN = 0.85
#: For each of those, roughly how usual it is to have 2, 3 and so on kinds.
_BY_KINDS = np.array(
    [
        [0.01, 0.01, 0.04, 0.08, 0.1, 0.1, 0.2, 0.2],
        [0.001, 0.03, 0.3, 1, 1, 0.7, 0.1, 0.03],
        [0.05, 0.6, 0.6, 1, 0.2, 0.02, 0.01, 0.01],
    ]
)
#: The same for a full board, one with fallen tiles and gaps above, and one with floating tiles.
_FULL, _FALLEN, _FLOATING = np.array([[0.6, 0.7, 0.5], [0.02, 0.06, 0.5], [0.4, 0.3, 0.002]])
#: The same for a small board that is full.
_SMALL = np.array([1, 1, 0.25])
#: The same for a board with very many tiles of each kind.
_CROWDED = np.array([0.1, 1, 1])
#: The chance that a board breaks its family's habit, or is misread so that it seems to.
_EXCEPTION = 0.01


def _chances(reading: Reading) -> Array:
    kinds, counts, occupied = reading.kinds, reading.counts, reading.kinds >= 0
    triples = sum((line[:-2] & line[1:-1] & line[2:]).sum() for line in (occupied, occupied.T))
    none_by_chance = np.exp(-0.8 * triples * ((counts / counts.sum()) ** 3).sum())
    has_lines = in_lines(kinds).any()
    by_lines = np.array([1, _EXCEPTION, 1]) if has_lines else none_by_chance ** np.array([1, 0, 1])
    even_by_chance = 2.0 ** (1 - len(counts))
    by_pairs = [_EXCEPTION, 1, 1] if (counts % 2).any() else [1, even_by_chance, even_by_chance]
    by_gaps = _FULL if EMPTY not in kinds else _FLOATING if floating(kinds).any() else _FALLEN
    by_size = _SMALL if kinds.size < 60 and EMPTY not in kinds else 1
    by_size = by_size * (_CROWDED if counts.mean() > 16 else 1)
    by_rainbows = [_EXCEPTION, 1, _EXCEPTION] if RAINBOW in kinds else 1
    chances = _BY_KINDS[:, len(counts) - 2] * by_lines * by_pairs * by_gaps * by_size * by_rainbows
    return chances / chances.sum()


def guess_rules(read: Callable[[str], Reading | None]) -> str:
    """`read` gives the board under some rules. With no board, any rules will do."""
    link = read("link")
    if link and (link.counts % 2 == 0).sum() > MAX_COLORS:
        return "link"
    # Colours can merge a link board's kinds, but never make them come in pairs where they do not.
    is_paired = link and not (link.counts % 2).any() and not link.doubtful.any()
    reading = link if is_paired else read("line") or read("samegame") or link
    if reading is None or len(reading.counts) > MAX_COLORS:
        return "link"
    if (chances := _chances(reading)).max() < _PLAIN:
        raise LevelError(Message("scan_needs_rules"))
    return _RULES[int(chances.argmax())]
