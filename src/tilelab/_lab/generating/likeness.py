"""Whether a board is too like an earlier one."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from tilelab._lab.layout import layers_by_piece
from tilelab._level import Level
from tilelab._level.model import resolved


class Boards:
    """Compares outlines and where each kind of piece lies. Layers, tiles and goals do not count."""

    def __init__(self) -> None:
        self._seen: dict[tuple[int, ...], list[NDArray[np.int64]]] = defaultdict(list)
        self._codes: dict[tuple[str, ...], int] = {}

    def _picture(self, level: Level) -> NDArray[np.int64]:
        spec = resolved(level)
        contents = {at: ["carpet"] * (at in spec.carpet) for at in spec.flow}
        for piece, cells in layers_by_piece(level).items():
            for at in cells:
                contents[at].append(piece.name)
        picture = np.full(level.shape, -1, np.int64)
        for at, names in contents.items():
            picture[at] = self._codes.setdefault(tuple(names), len(self._codes))
        return picture

    def add(self, level: Level) -> None:
        """Remember a board, with its mirror images."""
        picture = self._picture(level)
        self._seen[level.shape] += [picture, picture[::-1], picture[:, ::-1], picture[::-1, ::-1]]

    def has_like(self, level: Level, difference: float) -> bool:
        """Whether an earlier board differs in less than this share of the cells."""
        picture = self._picture(level)
        least = difference * picture.size
        return any(np.count_nonzero(picture != seen) < least for seen in self._seen[level.shape])
