"""Where occupants fall on a swap board. A *chain* is a sequence of cells that they fall along."""

from collections.abc import Mapping

from tilelab._level.field_errors import at_cell, field_error
from tilelab._level.moves import Cell
from tilelab._messages import Message

DOWN = "v"
#: The step, in rows and columns, of each arrow of `flow`.
STEPS = {DOWN: (1, 0), "^": (-1, 0), "<": (0, -1), ">": (0, 1)}
_BACK = {DOWN: "^", "^": DOWN, "<": ">", ">": "<"}


def _next_by_flow(flow: Mapping[Cell, str], reach: int) -> dict[Cell, Cell]:
    """Each cell's nearest playable cell along its arrow, up to `reach` cells away."""
    nexts = {}
    for (row, col), arrow in flow.items():
        down, across = STEPS[arrow]
        for distance in range(1, reach + 1):
            if (ahead := (row + down * distance, col + across * distance)) in flow:
                if flow[ahead] != _BACK[arrow]:
                    nexts[row, col] = ahead
                break
    return nexts


def chains_of(
    flow: Mapping[Cell, str], portals: Mapping[Cell, Cell], reach: int
) -> list[list[Cell]]:
    """The chains, by the column and then the row of their first cells.

    `flow` has every playable cell. `reach` is 1 if holes are solid, or else the longer side.
    """
    exits = set(portals.values())
    nexts = {cell: to for cell, to in _next_by_flow(flow, reach).items() if to not in exits}
    nexts.update(portals)
    before: dict[Cell, Cell] = {}
    for cell, to in nexts.items():
        if before.setdefault(to, cell) != cell:
            problem = Message("flow_merges", first=list(before[to]), second=list(cell))
            raise field_error("flow", at_cell(*to, problem), to[0])
    chains = [[cell] for cell in sorted(flow.keys() - before.keys(), key=lambda cell: cell[::-1])]
    for cells in chains:
        while cells[-1] in nexts:
            cells.append(nexts[cells[-1]])
    if looping := set(flow).difference(*chains):
        if entries := looping.intersection(portals):
            raise field_error("portals", at_cell(*min(entries), Message("flow_loops")))
        row, col = min(looping)
        raise field_error("flow", at_cell(row, col, Message("flow_loops")), row)
    return chains
