"""Ways to arrange a board's dealt tiles so that careless play tends to clear it.

None is certain under every option, so difficulty.py measures each. A function here gives the order
in which to fill the cells, and `suits`, lists of kinds that match, are laid along it.
"""

from random import Random

from tilelab._level.model import Cell

Layout = dict[Cell, int]


def pick(random: Random, count: int) -> int:
    """0 to count - 1. Only `Random.random` is promised to be alike in every Python."""
    return int(random.random() * count)


def neighbours(cell: Cell) -> tuple[Cell, ...]:
    row, col = cell
    return (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)


def laid_along(cells: list[Cell], suits: list[list[int]]) -> Layout:
    return dict(zip(cells, (kind for suit in suits for kind in suit), strict=True))


def peeled(cells: list[Cell], suits: list[list[int]], gravity: str, random: Random) -> Layout:
    """Each suit in turn takes cells that face one side of what is left.

    Whatever has been played, the earliest suit that remains then faces that side, where any two of
    its tiles link round the ring. Under gravity that holds for the two ends of the lines that fall.
    """
    axes = (0, 1) if gravity == "none" else (_axis_of(gravity),)
    lines: list[dict[int, list[Cell]]] = [{}, {}]
    for cell in sorted(cells):
        for axis in (0, 1):
            lines[axis].setdefault(cell[axis], []).append(cell)
    layout: Layout = {}
    for suit in suits:
        sides = [(axis, end) for axis in axes for end in (0, -1)]
        roomy = [side for side in sides if len(lines[side[0]]) >= 2 * len(suit)]
        sides = roomy or [side for side in sides if len(lines[side[0]]) >= len(suit)] or sides
        axis, end = sides[pick(random, len(sides))]
        taken: list[Cell] = []
        for kind in suit:
            used, beside = {cell[axis] for cell in taken}, set().union(*map(neighbours, taken))
            # Long lines go first, so that the last suits still find enough different ones.
            cell = max(
                lines[axis].items(),
                key=lambda item: (
                    item[0] not in used,
                    item[1][end] not in beside,
                    len(item[1]) + 2 * random.random(),
                ),
            )[1][end]
            for each in (0, 1):
                lines[each][cell[each]].remove(cell)
                if not lines[each][cell[each]]:
                    del lines[each][cell[each]]
            taken.append(cell)
            layout[cell] = kind
    return layout


def clumped(cells: list[Cell], suits: list[list[int]], gravity: str) -> Layout:
    """Each suit in one stretch of a path that snakes along the lines that fall."""
    axis = 0 if gravity == "none" else _axis_of(gravity)
    return laid_along(
        sorted(cells, key=lambda cell: (cell[axis], cell[1 - axis] * (-1) ** cell[axis])), suits
    )


def _axis_of(gravity: str) -> int:
    """Which coordinate of a tile stays the same as it falls."""
    return int(gravity in ("down", "up", "cols-in", "cols-out"))
