"""Boards as they stand in the middle of a game. Kinds are positive numbers."""

import cv2
import numpy as np

EMPTY, BLOCKER, RAINBOW = 0, -1, -2


def cells_of(mask):
    return [(row, col) for row, col in np.argwhere(mask).tolist()]


def _link(style, rng):
    rows, cols = style.shape
    blockers = rng.randint(2, 6) * ("blockers" in style.marks)
    pairs = (rows * cols - blockers) // 2
    even = rng.random() < 0.6
    flowers = 8 * ("flowers" in style.marks and style.art == "mahjong" and style.kinds >= 18)
    paired, pairs = style.kinds - flowers, pairs - flowers // 2
    kinds = [n // 2 % paired if even else rng.randrange(paired) for n in range(pairs)]
    kept = rng.sample(kinds, min(pairs, max(8, round(pairs * (1 - style.cleared)))))
    tiles = [kind + 1 for kind in kept] * 2 + [BLOCKER] * blockers
    tiles += range(paired + 1, style.kinds + 1)  # these have no twin
    rng.shuffle(tiles)
    inward = rng.choice([0, 0.3, 1])  # play tends to clear the rim first

    def lasting(cell):
        row, col = cell
        return inward * min(row, col, rows - 1 - row, cols - 1 - col) + 3 * rng.random()

    board = np.zeros(style.shape, int)
    places = sorted(np.ndindex(style.shape), key=lasting)[-len(tiles) :]
    board[tuple(np.transpose(places))] = tiles
    return board


def _holes(shape, rng):
    rows, cols = np.indices(shape)
    down, across = np.minimum(rows, rows[::-1]), np.minimum(cols, cols[:, ::-1])
    cut = rng.randint(1, max(1, min(shape) // 3))
    middle = (down == down.max()) & (across >= across.max() - cut // 2)
    return rng.choice(
        [
            down + across < cut,
            (down < cut) & (across < min(cut, 2)),
            (rows + cols <= cut) | (rows + cols >= sum(shape) - 2 - cut),
            middle,
            middle | (down + across == 0),
            (across == across.max()) & (down < cut),
            (down == 1) & (across == 1),
        ]
    )


def _weights(style, rng):
    return [rng.uniform(0.05, 1) if "uneven" in style.marks else 1 for _ in range(style.kinds)]


def _swap(style, rng):
    board, weights = np.zeros(style.shape, int), _weights(style, rng)
    for row, col in np.ndindex(style.shape):
        before = board[row, max(col - 2, 0) : col], board[max(row - 2, 0) : row, col]
        runs = {run[0] for run in before if len(run) == 2 and run[0] == run[1]}
        runs = () if "matches" in style.marks and rng.random() < 0.3 else runs
        kinds = [kind for kind in range(1, style.kinds + 1) if kind not in runs]
        board[row, col] = rng.choices(kinds, [weights[kind - 1] for kind in kinds])[0]
    if "holes" in style.marks:
        board[_holes(style.shape, rng)] = EMPTY
    blockers = min(style.shape) - 2
    for mark, value, most in (
        ("blockers", BLOCKER, blockers),
        ("rainbow", RAINBOW, blockers // 2 + 1),
    ):
        if mark in style.marks:
            for cell in rng.sample(cells_of(board > 0), rng.randint(1, most)):
                board[cell] = value
    return board


def _tap(style, rng):
    rows, cols = style.shape
    tiles = rng.choices(range(1, style.kinds + 1), _weights(style, rng), k=rows * cols)
    board = np.reshape(tiles, style.shape)
    depth = mean = rows * style.cleared
    for col in range(cols if mean else 0):
        depth = (depth + rng.uniform(-0.6, 2.6) * mean) / 2
        board[: min(rows - 1, max(0, round(depth))), col] = EMPTY
    board[:, max(5, cols - rng.randint(0, round(cols * style.cleared))) :] = EMPTY
    board[-4:, 0] = rng.choices(range(1, style.kinds + 1), k=4)
    return board[:, ::-1] if "rightward" in style.marks else board


def random_board(style, rng):
    return {"link": _link, "line": _swap, "samegame": _tap}[style.rules](style, rng)


def group_at(board, cell):
    groups = cv2.connectedComponents(np.uint8(board == board[cell]), connectivity=4)[1]
    return cells_of(groups == groups[cell])


def spelled(board, rules):
    """The board as `scan` spells it, with kinds numbered in reading order."""
    kinds = dict.fromkeys(board[board > 0].tolist())
    names = {kind: str(number) for number, kind in enumerate(kinds, 1)}
    names |= {EMPTY: "#" if rules == "line" else ".", BLOCKER: "#", RAINBOW: "*"}
    return [[names[value] for value in row] for row in board.tolist()]
