"""Scoring a reading of a picture against the board that it shows."""

import json
from dataclasses import dataclass

import cv2
import numpy as np

from tilelab._scan.canvas import corners_of, rectangle

VERDICTS = "exact", "flagged", "refused", "wrong"  # from best to worst
SYMBOLS = [".", "#", "*"]  # these are not kinds, so they cannot be renumbered


@dataclass(frozen=True)
class Labelled:
    """A real picture and its truth. A `board` of None means that it must be refused."""

    image: object
    rules: str
    board: list | None
    corners: np.ndarray | None = None
    alike: tuple = ()  # groups of cells that may be read as one kind or apart


@dataclass(frozen=True)
class Score:
    verdict: str
    wrong: tuple = ()  # cells of the reading
    unflagged: tuple = ()  # those of them that are not doubtful
    flagged_share: float | None = None


def labelled(folder):
    """The pictures that a folder's boards.json describes."""
    for name, label in json.loads((folder / "boards.json").read_text()).items():
        board, corners = label.get("board"), label.get("corners")
        if board:
            cells = np.array([[str(cell or ".") for cell in row] for row in board])
            plain = np.ones(cells.shape, bool)
            for cell in label.get("specials", []):
                plain[tuple(cell)] = False
            cells[~np.isin(cells, cells[plain])] = "*"  # a special of no plain tile's color
            board = cells.tolist()
            if "origin_xy" in label:
                extent = np.multiply(label["pitch_xy"], cells.shape[::-1])
                corners = rectangle(*label["origin_xy"], *extent)
        yield Labelled(folder / name, label["rules"], board, corners, label.get("alike", ()))


def best_assignment(gains):
    """The column of each row of a square matrix, for the greatest sum (the Hungarian method)."""
    size = len(gains)
    owner, row_price, col_price = np.full(size + 1, -1), np.zeros(size), np.zeros(size + 1)
    for row in range(size):
        owner[size], col = row, size
        slack, before, seen = np.full(size, np.inf), np.zeros(size, int), np.zeros(size + 1, bool)
        while owner[col] >= 0:
            seen[col] = True
            cost = -gains[owner[col]] - row_price[owner[col]] - col_price[:size]
            better = ~seen[:size] & (cost < slack)
            slack[better], before[better] = cost[better], col
            col = np.where(seen[:size], np.inf, slack).argmin()
            step = slack[col]
            row_price[owner[seen]] += step
            col_price[seen] -= step
            slack -= step
        while col != size:
            owner[col], col = owner[before[col]], before[col]
    return owner[:size].argsort()


def _misread(read, true, doubtful):
    """Which cells are wrong. Of equally good matchings of kinds, one that blames doubtful cells."""
    kinds = ~np.isin(read, SYMBOLS) & ~np.isin(true, SYMBOLS)
    wrong = read != true
    if kinds.any():
        ours, theirs = (np.unique(board[kinds], return_inverse=True)[1] for board in (read, true))
        gains = np.zeros((max(ours.max(), theirs.max()) + 1,) * 2)
        np.add.at(gains, (ours, theirs), read.size + 1 - doubtful[kinds])
        wrong[kinds] = best_assignment(gains)[ours] != theirs
    return wrong


def _forgive(read, true, group):
    """Give one name, in place, to the kinds of a group of cells that are alike."""
    names, others = set(true[group]), set(read[group]) - set(SYMBOLS)
    if len(names) == 1:
        own = [name for name in others if 2 * (read[group] == name).sum() >= (read == name).sum()]
        read[np.isin(read, own)] = min(own, default="")
    elif len(others) == 1:
        true[np.isin(true, list(names))] = min(names)


def _whole(board):
    return tuple(slice(0, side) for side in board.shape)


def _occupied(board):
    cells = np.nonzero(board != ".")
    return tuple(slice(at.min(), at.max() + 1) for at in cells) if len(cells[0]) else _whole(board)


def _homography(shape, corners):
    cells = rectangle(0, 0, shape[1], shape[0])
    return cv2.getPerspectiveTransform(np.float32(cells), np.float32(corners))


def _middles(part):
    """The (x, y), in cells, of the middles of a part's corner cells."""
    rows, cols = part
    extent = cols.stop - cols.start - 1, rows.stop - rows.start - 1
    return rectangle(cols.start + 0.5, rows.start + 0.5, *extent)[None]


def _aligned(level, read, true, corners):
    """The parts of the two boards that show the same cells, whatever their empty margins."""
    for part in _whole, _occupied:
        ours, theirs = part(read), part(true)
        if read[ours].shape != true[theirs].shape:
            continue
        if corners is None:
            return ours, theirs
        to_truth = np.linalg.inv(_homography(true.shape, corners))
        to_truth = to_truth @ _homography(read.shape, corners_of(level))
        if abs(cv2.perspectiveTransform(_middles(ours), to_truth) - _middles(theirs)).max() < 0.5:
            return ours, theirs
    return None


def score(level, truth):
    """Score a reading, or a refusal (None), against a `Shot` or a `Labelled` picture.

    Kinds may be renumbered, and empty margins may differ. Any other difference in size or position
    makes every cell wrong. A reading is `flagged` if all its wrong cells are doubtful.
    """
    if level is None:
        return Score("refused")
    read = np.array(level.board, "U8")
    doubtful, wrong = np.zeros(read.shape, bool), np.ones(read.shape, bool)
    for cell in level.meta["doubtful"]:
        doubtful[tuple(cell)] = True
    if truth.board is not None:
        true = np.array(truth.board, "U8")
        for board, swap in (read, level.family == "swap"), (true, truth.rules == "line"):
            board[(board == "#") & swap] = "."
        if parts := _aligned(level, read, true, truth.corners):
            ours, theirs = parts
            for cells in getattr(truth, "alike", ()):
                group = np.isin(true, [true[tuple(cell)] for cell in cells])
                _forgive(read[ours], true[theirs], group[theirs])
            wrong[:] = False
            wrong[ours] = _misread(read[ours], true[theirs], doubtful[ours])
    wrong, unflagged = (
        tuple(map(tuple, np.argwhere(cells).tolist())) for cells in (wrong, wrong & ~doubtful)
    )
    verdict = "wrong" if unflagged else "flagged" if wrong else "exact"
    return Score(verdict, wrong, unflagged, float(doubtful.mean()))
