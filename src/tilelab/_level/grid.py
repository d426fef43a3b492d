"""Grids, as users write them."""

from typing import Any

from tilelab._level.cells import as_name

Grid = tuple[tuple[str, ...], ...]


def read_grid(given: Any) -> Grid:
    """Read one string, a list of row strings, a list of lists or a NumPy array."""
    if hasattr(given, "tolist"):
        given = given.tolist()
    if isinstance(given, str):
        given = [line for line in given.splitlines() if line.strip()]
    spaced = any(isinstance(row, str) and len(row.split()) > 1 for row in given)
    rows = [
        (row.split() if spaced else row.strip()) if isinstance(row, str) else row for row in given
    ]
    grid = tuple(tuple(as_name(cell) for cell in row) for row in rows)
    if not grid or not grid[0]:
        raise ValueError("the grid has no cells")
    for index, row in enumerate(grid):
        if len(row) != len(grid[0]):
            raise ValueError(f"row {index} has {len(row)} cells, but row 0 has {len(grid[0])}")
    return grid
