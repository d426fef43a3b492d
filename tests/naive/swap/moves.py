"""Groups, the specials that they make, and legal moves."""

from tests.naive.swap.board import KINDS, is_tile, neighbors, special_of


def _run(game, cell, down, across):
    """The longest line of one colour through a cell."""
    run, color = {cell}, game.color(cell)
    for sign in (1, -1):
        other = cell
        while game.color(other := (other[0] + sign * down, other[1] + sign * across)) == color:
            run.add(other)
    return run


def _squares(game, cell):
    row, col = cell
    squares = [
        {cell, (r, col), (row, c), (r, c)} for r in (row - 1, row + 1) for c in (col - 1, col + 1)
    ]
    return [square for square in squares if len(set(map(game.color, square))) == 1]


def _region(game, cell):
    region, waiting, color = {cell}, [cell], game.color(cell)
    while waiting:
        for other in neighbors(waiting.pop()):
            if other not in region and game.color(other) == color:
                region.add(other)
                waiting.append(other)
    return region


def shapes(game, cell):
    """The regions, runs and squares that hold a cell and are a match."""
    if not game.color(cell):
        return []
    if game.options["match"] == "region":
        found = [_region(game, cell)]
    else:
        found = [_run(game, cell, 0, 1), _run(game, cell, 1, 0)]
    found = [shape for shape in found if len(shape) >= game.options["min_match"]]
    return found + (_squares(game, cell) if game.options["square"] else [])


def groups(game):
    merged = []
    for cell in game.at:
        if game.options["match"] == "region" and any(cell in group for group in merged):
            continue
        for shape in shapes(game, cell):
            joined = shape.union(*(group for group in merged if group & shape))
            merged = [group for group in merged if not group & shape] + [joined]
    return merged


def special_for(game, group):
    """The special that a group makes, if any."""
    options = game.options
    if options["match"] == "line":
        across = max(len(_run(game, cell, 0, 1) & group) for cell in group)
        down = max(len(_run(game, cell, 1, 0) & group) for cell in group)
        rainbow, bomb, laser = max(across, down) >= 5, min(across, down) >= 3, 4 in (across, down)
        propeller = options["square"] and any(_squares(game, cell) for cell in group)
    else:
        least = options["rainbow_at"], options["bomb_at"], options["laser_at"]
        rainbow, bomb, laser = (0 < size <= len(group) for size in least)
        propeller = False
    if not (options["specials"] and (rainbow or bomb or laser or propeller)):
        return None
    if rainbow:
        return "*"
    height, width = (len({cell[axis] for cell in group}) for axis in (0, 1))
    kind = "b" if bomb else ("v" if width > height else "h") if laser else "p"
    return ("*" if options["boosters"] else game.color(min(group))) + kind


def is_tap(move):
    return isinstance(move[0], int)


def has_own_blast(game, a, b):
    texts = game.at[a], game.at[b]
    return all(map(special_of, texts)) or ("*" in texts and all(map(is_tile, texts)))


def partner(game, cell):
    """The special that joins a tapped one, if any."""
    strength = list(dict.fromkeys(KINDS.values()))
    specials = filter(game.loose_special, neighbors(cell))
    return min(specials, key=lambda c: strength.index(KINDS[game.loose_special(c)]), default=None)


def is_legal(game, move):
    options = game.options
    if is_tap(move):
        if not game.playable(move):
            return False
        if game.loose_special(move):
            return options["boosters"]
        return options["move"] == "tap" and bool(shapes(game, move))
    a, b = move
    if options["move"] == "tap" or b not in neighbors(a) or not all(map(game.playable, move)):
        return False
    if has_own_blast(game, a, b) or (options["boosters"] and any(map(game.loose_special, move))):
        return True
    game.exchange(a, b)
    matches = shapes(game, a) or shapes(game, b)
    game.exchange(a, b)
    return bool(matches)


def _is_listed(game, move):
    if not is_tap(move):
        return move[0] < move[1] or all(game.at.get(cell, "#")[-1] in "hvbp" for cell in move)
    if game.loose_special(move) or not is_legal(game, move):
        return True
    (region,) = shapes(game, move)
    return special_for(game, region) or move == min(filter(game.playable, region))


def legal_moves(game):
    moves = [move for a in game.at for move in (a, *((a, b) for b in neighbors(a)))]
    return [move for move in moves if _is_listed(game, move) and is_legal(game, move)]
