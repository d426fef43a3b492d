"""The tap rules, as plainly as they can be written. A board is a list of rows of strings."""

from collections import Counter
from functools import cache

from tests.naive.chance import words

EMPTY = "."


def region(board, start):
    color, found, waiting = board[start[0]][start[1]], {start}, [start]
    while waiting:
        row, col = waiting.pop()
        for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
            inside = 0 <= r < len(board) and 0 <= c < len(board[0])
            if inside and (r, c) not in found and board[r][c] == color:
                found.add((r, c))
                waiting.append((r, c))
    return found


def legal_moves(board, min_group):
    moves, seen = [], set()
    for r, row in enumerate(board):
        for c, cell in enumerate(row):
            if cell != EMPTY and (r, c) not in seen:
                cells = region(board, (r, c))
                seen |= cells
                if len(cells) >= min_group:
                    moves.append((r, c))
    return moves


def group_points(scoring, n):
    return {"popstar": 5 * n**2, "tatham1": (n - 1) ** 2}.get(scoring, (n - 2) ** 2)


def end_points(scoring, board):
    left = Counter(cell for row in board for cell in row if cell != EMPTY)
    if scoring == "samegame":
        return -sum((k - 2) ** 2 for k in left.values()) if left else 1000
    if scoring == "popstar" and left.total() < 10:
        return 2000 - 20 * left.total() ** 2
    return 0


def outcome(board, min_group):
    if legal_moves(board, min_group):
        return "playing"
    return "stuck" if any(cell != EMPTY for row in board for cell in row) else "won"


def play(board, move, scoring, min_group):
    """The next board, the turn's score, and the tiles that went."""
    rows, cols = len(board), len(board[0])
    group = region(board, move)
    columns = [
        [board[r][c] for r in range(rows) if board[r][c] != EMPTY and (r, c) not in group]
        for c in range(cols)
    ]
    columns = [[EMPTY] * (rows - len(column)) + column for column in columns if column]
    columns += [[EMPTY] * rows] * (cols - len(columns))
    after = [list(row) for row in zip(*columns, strict=True)]
    score = group_points(scoring, len(group))
    if not legal_moves(after, min_group):
        score += end_points(scoring, after)
    return after, score, group


def solve(board, scoring, min_group):
    """The best score of any line, and the fewest moves that clear the board (None if none do)."""

    @cache
    def search(board):
        scores, lengths = [], [0] if outcome(board, min_group) == "won" else []
        for move in legal_moves(board, min_group):
            after, gain, _ = play(board, move, scoring, min_group)
            score, length = search(tuple(map(tuple, after)))
            scores.append(gain + score)
            lengths += [] if length is None else [length + 1]
        return max(scores, default=0), min(lengths, default=None)

    return search(tuple(map(tuple, board)))


def deal(board, colors, weights, seed):
    """The documented deal, for whole-number weights."""
    stream, dealt = words(seed), [list(row) for row in board]
    for row in dealt:
        for c, cell in enumerate(row):
            if cell == "?":
                drawn = next(stream) >> 32
                row[c] = next(
                    color
                    for k, color in enumerate(colors, 1)
                    if drawn < sum(weights[:k]) * 2**32 // sum(weights)
                )
    return dealt
