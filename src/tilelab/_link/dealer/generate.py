"""Making link levels that can be cleared."""

from collections.abc import Callable

import numpy as np

from tilelab._engine.budget import Budget
from tilelab._engine.results import plain
from tilelab._errors import LevelError
from tilelab._level import Level
from tilelab._level.model import resolved
from tilelab._link.dealer.difficulty import with_difficulty
from tilelab._link.rules.areas import EMPTY, WALL, label_areas
from tilelab._link.rules.setup import Setup
from tilelab._link.rules.tiles import spelled
from tilelab._link.solvers.solve import solve_link

_NODES = 1_000_000


def generate(
    level: Level, seed: int, difficulty: str | None, progress: Callable[[str], None]
) -> Level:
    """The level with its `?` cells dealt, and a line that clears it in `meta["solution"]`."""
    setup = Setup(level)
    _check_counts(setup)
    state, line = setup.as_given(seed)
    if line is None:
        line = solve_link(setup, state, Budget(nodes=_NODES)).moves
        if state["tiles"] and not line:
            raise LevelError(_why_undealable(setup))
    if difficulty is not None:
        state, line = with_difficulty(setup, state, line, difficulty, progress)
    return level.replace(
        board=spelled(setup.tiles.names, setup.grid(state)),
        size=None,
        colors=None,
        weights=None,
        seed=seed,
        moves=None,
        meta={**level.meta, "solution": plain(line)},
    )


def _check_counts(setup: Setup) -> None:
    level, tiles = setup.level, setup.tiles
    count = int(np.count_nonzero(tiles.grid >= 0))
    if count % 2:
        raise LevelError(
            f"{count} tiles cannot be cleared in pairs: change the size, or make one cell . or #"
        )
    if level.move_limit is not None and 2 * level.move_limit < count:
        raise LevelError(f"{count} tiles need {count // 2} moves, more than the move_limit")
    totals = tiles.suit_sizes()
    if odd := [kind for kind in tiles.kinds() if totals[tiles.suit_of[kind]] % 2]:
        raise LevelError(
            f"kind {tiles.names[odd[0]]!r} has an odd number of tiles, "
            "and no ? cell is left for its twin"
        )
    asked = resolved(level).drawn_colors if level.colors and not level.weights else ()
    if tiles.bag and not set(asked) <= set(tiles.names):
        raise LevelError(
            f"{len(asked)} kinds do not fit: each needs two tiles, "
            f"and the board has {len(tiles.bag)} cells to deal"
        )


def _why_undealable(setup: Setup) -> str:
    grid, options = setup.tiles.grid, setup.options
    walls = np.where(grid == WALL, WALL, EMPTY).astype(np.int32)
    padded = np.pad(walls, 1, constant_values=EMPTY if options.ring else WALL)
    label_areas(padded.ravel(), padded.shape[1], labels := np.empty(padded.size, np.int32))
    area_of = labels.reshape(padded.shape)[1:-1, 1:-1][grid >= 0]
    for cell, count in zip(np.argwhere(grid >= 0), np.bincount(area_of)[area_of], strict=True):
        if count % 2:
            return (
                f"walls shut an odd number of tiles ({count}) into the part of the board "
                f"at {tuple(cell.tolist())}, so one of them can never be paired"
            )
    if not setup.tiles.bag:
        return "the board has no ? cell to deal, and no solution was found for it as written"
    limits = f"max_turns = {options.max_turns}" + ("" if options.ring else " and no ring")
    return f"no deal of this board was found that can be cleared with {limits}"
