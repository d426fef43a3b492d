"""The link rules, slowly and obviously. A board is a tuple of tuples: ".", "#" or a kind."""

from collections import Counter
from functools import cache
from itertools import combinations, pairwise

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def freeze(board):
    return tuple(tuple(map(str, row)) for row in board)


def tiles(board):
    return [(r, c) for r, row in enumerate(board) for c, x in enumerate(row) if x not in ".#"]


def is_open(board, cell, ring):
    (r, c), rows, cols = cell, len(board), len(board[0])
    if 0 <= r < rows and 0 <= c < cols:
        return board[r][c] == "."
    return ring and -1 <= r <= rows and -1 <= c <= cols


def fewest_turns(board, first, second, ring=True):
    """Search over (cell, direction), with no limit on turns. None if there is no path."""
    best = {(first, step): 0 for step in STEPS}
    waiting, found = list(best), None
    while waiting:
        cell, step = waiting.pop(0)
        turns, ahead = best[cell, step], (cell[0] + step[0], cell[1] + step[1])
        if ahead == second:
            found = turns if found is None else min(found, turns)
        elif is_open(board, ahead, ring):
            for onward in STEPS:
                cost = turns + (onward != step)
                if cost < best.get((ahead, onward), cost + 1):
                    best[ahead, onward] = cost
                    waiting.append((ahead, onward))
    return found


def suit(kind, options):
    lists = [list(map(str, kinds)) for kinds in options.get("alike", ())]
    return next((kinds[0] for kinds in lists if kind in kinds), kind)


def links(board, options):
    """{move: fewest turns} for the legal moves, in order."""
    limit, found = options.get("max_turns", 2), {}
    for first, second in combinations(tiles(board), 2):
        if suit(board[first[0]][first[1]], options) == suit(board[second[0]][second[1]], options):
            turns = fewest_turns(board, first, second, options.get("ring", True))
            if turns is not None and (limit == "any" or turns <= limit):
                found[first, second] = turns
    return found


def is_path(board, path, ring=True):
    """Whether these corners make straight legs through empty cells, turning at each."""
    cells, steps = [path[0]], []
    for (r, c), (to_r, to_c) in pairwise(path):
        if (r == to_r) == (c == to_c):
            return False
        steps.append(((to_r > r) - (to_r < r), (to_c > c) - (to_c < c)))
        while cells[-1] != (to_r, to_c):
            cells.append((cells[-1][0] + steps[-1][0], cells[-1][1] + steps[-1][1]))
    turning = all(abs(a[0]) != abs(b[0]) for a, b in pairwise(steps))
    return turning and all(is_open(board, cell, ring) for cell in cells[1:-1])


def _packed(line, to_end):
    line, moved = list(line), True
    while moved:
        moved = False
        for at in range(len(line) - 1):
            source, target = (at, at + 1) if to_end else (at + 1, at)
            if line[source] not in ".#" and line[target] == ".":
                line[source], line[target], moved = ".", line[source], True
    return tuple(line)


def fall(board, gravity):
    if gravity == "none":
        return board
    if gravity in ("down", "up", "cols-in", "cols-out"):
        turned = {"down": "right", "up": "left", "cols-in": "rows-in", "cols-out": "rows-out"}
        return tuple(zip(*fall(tuple(zip(*board, strict=True)), turned[gravity]), strict=True))
    if gravity in ("left", "right"):
        return tuple(_packed(row, gravity == "right") for row in board)
    half, inward = (len(board[0]) + 1) // 2, gravity == "rows-in"
    return tuple(_packed(row[:half], inward) + _packed(row[half:], not inward) for row in board)


def play(board, move, options):
    rows = [
        ["." if (r, c) in move else x for c, x in enumerate(row)] for r, row in enumerate(board)
    ]
    return fall(freeze(rows), options.get("gravity", "none"))


def longest_line(board, options):
    """How many moves can be played at most, by trying everything."""

    @cache
    def longest(position):
        suits = Counter(suit(position[r][c], options) for r, c in tiles(position))
        best, most = 0, sum(count // 2 for count in suits.values())
        for move in links(position, options):
            best = max(best, 1 + longest(play(position, move, options)))
            if best == most:
                break
        return best

    return longest(board)


def solvable(board, options):
    return 2 * longest_line(board, options) == len(tiles(board))


def some_permutation_is_solvable(board, options):
    """With even suits, any way to clear the shape can be given matching tiles."""
    suits = [suit(board[r][c], options) for r, c in tiles(board)]
    shape = tuple(tuple(x if x in ".#" else "1" for x in row) for row in board)
    return all(suits.count(each) % 2 == 0 for each in suits) and solvable(shape, options)
