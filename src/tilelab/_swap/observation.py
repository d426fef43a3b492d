"""A swap game as an environment sees it. The engine names these planes and counts."""

from tilelab._core.cells import equal_to, holds
from tilelab._core.jit import entry, inline
from tilelab._core.kernel_table import ILLEGAL
from tilelab._core.observation import paint, paint_colors, paint_rows
from tilelab._core.planes import up, width
from tilelab._core.structs import Ref
from tilelab._swap.moves import reversible, swap_code
from tilelab._swap.state import SPOT_BITS, SPOT_MASK, still_needed, visible_colors
from tilelab._swap.taps import listed_taps


@entry
def observe(rules: Ref, state: Ref, obs_layout: Ref, obs_buffer: Ref) -> int:
    """The counts are what each goal still needs."""
    paint_colors(obs_layout, obs_buffer, rules.colors, visible_colors(rules, state))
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


@inline
def _swap_counts(obs_layout: Ref) -> tuple[int, int]:
    """How many actions swap to the right, and how many to the right or down."""
    horizontal = obs_layout.rows * (obs_layout.cols - 1)
    return horizontal, horizontal + (obs_layout.rows - 1) * obs_layout.cols


@entry
def action(rules: Ref, state: Ref, obs_layout: Ref, move: int) -> int:
    """Swaps to the right, then down, then left, then up, and then taps; each in reading order."""
    row, col = _cell(state, obs_layout, move & SPOT_MASK)
    to_row, to_col = _cell(state, obs_layout, move >> SPOT_BITS)
    cols, (horizontal, forward) = obs_layout.cols, _swap_counts(obs_layout)
    if rules.extended and row == to_row and col == to_col:
        return int(2 * forward + row * cols + col)
    if row == to_row:
        number = row * (cols - 1) + min(col, to_col)
    else:
        number = horizontal + min(row, to_row) * cols + col
    is_reversed = to_row < row or to_col < col
    return int(number + is_reversed * forward)


@entry
def move_of(rules: Ref, state: Ref, obs_layout: Ref, action: int) -> int:
    horizontal, forward = _swap_counts(obs_layout)
    is_tap, is_reversed = action >= 2 * forward, action >= forward
    number = action - forward * (is_tap + is_reversed)
    is_vertical = not is_tap and number >= horizontal
    number, cols = number - horizontal * is_vertical, obs_layout.cols - (not (is_tap | is_vertical))
    height, col = obs_layout.board_rows - 1 - is_vertical - number // cols, number % cols
    if height < 0 or col >= obs_layout.board_cols:
        return ILLEGAL
    spot = col * width(state.fixed) + height
    if is_tap:
        if rules.extended and holds(listed_taps(rules, state), spot):
            return int(spot | spot << SPOT_BITS)
        return ILLEGAL
    vertical, level = state.vertical_swaps, state.horizontal_swaps
    if is_reversed:
        vertical, level = reversible(state)
    if not holds(vertical if is_vertical else level, spot):
        return ILLEGAL
    return swap_code(spot, is_vertical, is_reversed, width(state.fixed))


@entry
def mask(rules: Ref, state: Ref, obs_layout: Ref, obs_buffer: Ref) -> int:
    rows, cols = obs_layout.board_rows, obs_layout.cols
    (horizontal, forward), (vertical, level) = _swap_counts(obs_layout), reversible(state)
    paint_rows(obs_buffer, 0, cols - 1, rows, state.horizontal_swaps)
    paint_rows(obs_buffer, horizontal, cols, rows, up(state.vertical_swaps))
    paint_rows(obs_buffer, forward, cols - 1, rows, level)
    paint_rows(obs_buffer, forward + horizontal, cols, rows, up(vertical))
    if rules.extended:
        paint_rows(obs_buffer, 2 * forward, cols, rows, listed_taps(rules, state))
    return 0
