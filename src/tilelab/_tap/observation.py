"""A tap game as an environment sees it. docs/environments.md lists these planes and counts."""

from tilelab._core.cells import first_spot
from tilelab._core.jit import entry
from tilelab._core.kernel_table import ILLEGAL
from tilelab._core.observation import paint, paint_colors
from tilelab._core.planes import count, nonzero, width
from tilelab._core.structs import Ref
from tilelab._tap.board import region_at


@entry
def observe(rules: Ref, state: Ref, obs_layout: Ref, obs_buffer: Ref) -> int:
    """The colours, and a plane for all tiles. The one count is of the tiles left."""
    paint_colors(obs_layout, obs_buffer, rules.colors, state.tiles)
    paint(obs_layout, obs_buffer, obs_layout.colors, nonzero(state.tiles))
    obs_layout.counts[0] = count(nonzero(state.tiles))
    return 0


@entry
def action(rules: Ref, state: Ref, obs_layout: Ref, move: int) -> int:
    """The cells in reading order."""
    col, height = move // width(state.tiles), move % width(state.tiles)
    return int((obs_layout.board_rows - 1 - height) * obs_layout.cols + col)


@entry
def move_of(rules: Ref, state: Ref, obs_layout: Ref, action: int) -> int:
    height, col = obs_layout.board_rows - 1 - action // obs_layout.cols, action % obs_layout.cols
    if height < 0 or col >= obs_layout.board_cols:
        return ILLEGAL
    spot = col * width(state.tiles) + height
    group = region_at(state.tiles, spot) & nonzero(state.tiles)
    return int(spot) if count(group) >= rules.min_group and first_spot(group) == spot else ILLEGAL
