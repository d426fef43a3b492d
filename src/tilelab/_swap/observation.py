"""A swap game as an environment sees it. The engine names these planes and counts."""

from tilelab._core.cells import equal_to
from tilelab._core.jit import entry, inline
from tilelab._core.observation import paint
from tilelab._core.planes import width
from tilelab._core.structs import Ref
from tilelab._swap.state import SPOT_BITS, SPOT_MASK, still_needed, visible_colors


@entry
def observe(rules: Ref, state: Ref, obs_layout: Ref, obs_buffer: Ref) -> int:
    """The counts are what each goal still needs."""
    for color in range(rules.colors):
        paint(obs_layout, obs_buffer, color, equal_to(visible_colors(rules, state), color + 1))
    first = obs_layout.colors
    for at in range(rules.shown_specials if state.kind else 0):
        paint(obs_layout, obs_buffer, first + at, equal_to(state.kind, rules.shown[at]))
    for at in range(rules.shown_specials, rules.shown_planes if rules.piece_count else 0):
        index = rules.shown[at]
        if index >= 0:
            layers = state.layers[rules.pieces[index].slot] & state.pieces[index]
            paint(obs_layout, obs_buffer, first + at, layers)
    first += rules.shown_planes
    paint(obs_layout, obs_buffer, first, rules.playable)
    paint(obs_layout, obs_buffer, first + 1, rules.spawners)
    paint(obs_layout, obs_buffer, first + 2, rules.exits)
    if rules.extended:
        paint(obs_layout, obs_buffer, first + 3, state.carpet)
        paint(obs_layout, obs_buffer, first + 4, state.timers)
        paint(obs_layout, obs_buffer, first + 5, rules.flow)
        paint(obs_layout, obs_buffer, first + 6, rules.portal_entries)
        paint(obs_layout, obs_buffer, first + 7, rules.portal_exits)
    for index in range(rules.goal_count):
        obs_layout.counts[rules.goals[index].shown_at] = still_needed(state, rules.goals[index])
    return 0


@inline
def _cell(state: Ref, obs_layout: Ref, spot: int) -> tuple[int, int]:
    return obs_layout.board_rows - 1 - spot % width(state.fixed), spot // width(state.fixed)


@entry
def action(rules: Ref, state: Ref, obs_layout: Ref, move: int) -> int:
    """Swaps to the right, then down, then left, then up, and then taps; each in reading order."""
    row, col = _cell(state, obs_layout, move & SPOT_MASK)
    to_row, to_col = _cell(state, obs_layout, move >> SPOT_BITS)
    rows, cols = obs_layout.rows, obs_layout.cols
    horizontal, vertical = rows * (cols - 1), (rows - 1) * cols
    if rules.extended and row == to_row and col == to_col:
        return int(2 * (horizontal + vertical) + row * cols + col)
    if row == to_row:
        number = row * (cols - 1) + min(col, to_col)
    else:
        number = horizontal + min(row, to_row) * cols + col
    is_reversed = to_row < row or to_col < col
    return int(number + is_reversed * (horizontal + vertical))
