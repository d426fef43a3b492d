"""A swap game as an environment sees it. `envs/_families.py` names these planes and counts."""

from tilelab._core.cells import equal_to
from tilelab._core.jit import entry, inline
from tilelab._core.observation import paint
from tilelab._core.planes import width
from tilelab._core.structs import Ref
from tilelab._swap.goals import still_needed
from tilelab._swap.layout import (
    CHOCOLATE,
    CHOCOLATE_NET,
    INGREDIENT,
    ROW_LASER,
    SPOT_BITS,
    SPOT_MASK,
)

# The planes after the colours. The first five are the kinds, from row laser to ingredient.
_CRATE, _CHOCOLATE, _LOCK, _JELLY, _PLAYABLE, _SPAWNER, _EXIT = range(5, 12)


@entry
def observe(rules: Ref, state: Ref, obs_layout: Ref, picture: Ref) -> int:
    """The counts are what each goal still needs, by its tally."""
    for color in range(rules.colors):
        paint(obs_layout, picture, color, equal_to(state.color, color + 1))
    after = obs_layout.colors
    if state.kind:
        for kind in range(ROW_LASER, INGREDIENT + 1):
            paint(obs_layout, picture, after + kind - ROW_LASER, equal_to(state.kind, kind))
    if rules.has_layers:
        paint(obs_layout, picture, after + _CRATE, state.crates)
        paint(obs_layout, picture, after + _CHOCOLATE, state.chocolate)
        paint(obs_layout, picture, after + _LOCK, state.locks)
        paint(obs_layout, picture, after + _JELLY, state.jelly)
    paint(obs_layout, picture, after + _PLAYABLE, rules.playable)
    paint(obs_layout, picture, after + _SPAWNER, rules.spawners)
    paint(obs_layout, picture, after + _EXIT, rules.exits)
    for index in range(rules.goal_count):
        goal = rules.goals[index]
        tally = CHOCOLATE if goal.tally == CHOCOLATE_NET else goal.tally
        obs_layout.counts[tally] = still_needed(state, goal)
    return 0


@inline
def _cell(state: Ref, obs_layout: Ref, spot: int) -> tuple[int, int]:
    return obs_layout.board_rows - 1 - spot % width(state.fixed), spot // width(state.fixed)


@entry
def action(rules: Ref, state: Ref, obs_layout: Ref, move: int) -> int:
    """Swaps to the right, then down, then left, then up; each in reading order."""
    row, col = _cell(state, obs_layout, move & SPOT_MASK)
    to_row, to_col = _cell(state, obs_layout, move >> SPOT_BITS)
    level_swaps, upright_swaps = (
        obs_layout.rows * (obs_layout.cols - 1),
        (obs_layout.rows - 1) * obs_layout.cols,
    )
    if row == to_row:
        number = row * (obs_layout.cols - 1) + min(col, to_col)
    else:
        number = level_swaps + min(row, to_row) * obs_layout.cols + col
    is_reversed = to_row < row or to_col < col
    return int(number + is_reversed * (level_swaps + upright_swaps))
