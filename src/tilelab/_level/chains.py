"""Where occupants fall on a swap board. A *chain* is a sequence of cells that they fall along."""

from collections.abc import Collection
from itertools import pairwise

from tilelab._level.moves import Cell


def chains_of(playable: Collection[Cell], solid_holes: bool) -> list[list[Cell]]:
    """Each column from the top down, cut at its holes if they are solid."""
    cells = sorted(playable, key=lambda cell: cell[::-1])
    chains = [[cell] for cell in cells[:1]]
    for above, (row, col) in pairwise(cells):
        if above[1] != col or (solid_holes and above[0] != row - 1):
            chains.append([])
        chains[-1].append((row, col))
    return chains
