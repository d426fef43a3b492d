"""What each network learns from one generated picture."""

import cv2
import numpy as np

from tests.scan.shots import shot
from tilelab._scan.grids import Grid, scaling
from tilelab._scan.networks import MARGIN, NOTHING, OBSTACLE, SIDE, TILE

#: In place of a label that is not known.
UNKNOWN = -1
#: Of the patches of a picture: tiles; other cells; tiles off the middle; and cells of a wrong size.
TILES, OTHERS, SHIFTED, MISFITS = 40, 16, 10, 6
#: The columns of a patch's labels.
CONTENT, SPECIAL, RAINBOW, FIT, ACROSS, DOWN, KIND, IS_LINK = range(8)
_WRONG_SIZES = (2, 2), (2, 1), (1 / 2, 1 / 2), (1, 1 / 2), (3 / 2, 1), (2 / 3, 1), (3, 2)


def true_grid(picture):
    rows, cols = len(picture.board), len(picture.board[0])
    cells = np.float32([[0, 0], [cols, 0], [cols, rows], [0, rows]])
    matrix = cv2.getPerspectiveTransform(cells, np.float32(picture.corners))
    if picture.style.wear != "photo":
        matrix = scaling(matrix[0, 0], matrix[1, 1], *matrix[:2, 2])
    return Grid(matrix, rows, cols)


def truth_of(picture):
    """By row and column, each cell's content, and its kind or UNKNOWN."""
    board = np.array(picture.board)
    kinds = np.where(np.char.isdigit(board), board, str(UNKNOWN)).astype(int)
    contents = np.where((kinds > 0) | (board == "*"), TILE, NOTHING)
    for cell in picture.blockers:
        contents[cell] = OBSTACLE
    return contents, kinds


def box_of(picture):
    return 0, 0, *picture.image.shape[1::-1]


def _drawn(mask, count, rng):
    cells = np.argwhere(mask)
    return cells[np.resize(rng.permutation(len(cells)), count)] if len(cells) else cells


def _varied_tiles(picture, contents, kinds, rng):
    """The marked tiles, and a few plain ones of each of several kinds."""
    marked = [*picture.specials, *picture.blockers[:3]]
    for cells in picture.lit, picture.decorated:
        marked += [cell for cell in rng.permutation(cells)[:5].tolist() if contents[tuple(cell)]]
    order = dict.fromkeys(
        [*(kinds[tuple(cell)] for cell in marked), *rng.permutation(kinds.max()) + 1]
    )
    each = max(3, TILES // kinds.max())
    plain = [
        cell
        for kind in order
        if kind > 0
        for cell in rng.permutation(np.argwhere(kinds == kind))[:each]
    ]
    return np.resize([*marked[: TILES // 3], *plain], (TILES, 2))


def cell_examples(seed):
    """Patches with a pixel to spare on every side, and a row of labels for each."""
    picture, rng = shot(seed), np.random.default_rng(seed)
    grid, (contents, kinds) = true_grid(picture), truth_of(picture)
    patches, labels = [], []

    def add(grid, cells, *columns):
        patches.append(grid.cut(picture.image, SIDE, MARGIN + 1)[tuple(cells.T)])
        columns = [*columns, picture.rules == "link"]
        labels.append(np.column_stack([np.broadcast_to(each, len(cells)) for each in columns]))

    offset = rng.normal(0, 0.035, 2)
    near = grid.part(*-offset[::-1], grid.rows, grid.cols)
    cells = _varied_tiles(picture, contents, kinds, rng)
    at, special = tuple(cells.T), np.array([tuple(c) in picture.specials for c in cells.tolist()])
    add(near, cells, contents[at], special, special & (kinds[at] < 0), 1, *offset, kinds[at])

    wider = near.part(-3, -3, grid.rows + 6, grid.cols + 6)
    empty = wider.within(box_of(picture)) & (np.pad(contents, 3) == NOTHING)
    close = empty & np.pad(np.ones(np.add(contents.shape, 2), bool), 2)
    cells = np.concatenate([_drawn(close, OTHERS - 5, rng), _drawn(empty, 5, rng)])
    add(wider, cells, NOTHING, 0, 0, 0, np.nan, np.nan, UNKNOWN)
    shifted = SHIFTED + OTHERS - len(cells)

    for count in shifted // 2, shifted - shifted // 2:
        offset = rng.uniform(-0.5, 0.5, 2)
        content = NOTHING if abs(offset).max() > 0.3 else UNKNOWN
        moved = grid.part(*-offset[::-1], grid.rows, grid.cols)
        add(moved, _drawn(contents == TILE, count, rng), content, UNKNOWN, 0, 1, *offset, UNKNOWN)

    factors = rng.permutation(_WRONG_SIZES[rng.integers(len(_WRONG_SIZES))])
    cols, rows = np.maximum(1, np.array(contents.shape[::-1]) / factors).astype(int)
    wrong = Grid(grid.matrix @ scaling(*factors, *rng.choice([0, rng.random()], 2)), rows, cols)
    add(
        wrong,
        _drawn(np.ones((rows, cols)), MISFITS, rng),
        NOTHING,
        0,
        0,
        0,
        np.nan,
        np.nan,
        UNKNOWN,
    )
    return np.concatenate(patches), np.concatenate(labels).astype(np.float32)
