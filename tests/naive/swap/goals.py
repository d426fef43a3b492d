"""Which of a level's goals are not met."""

from tests.naive.swap.board import CHOCOLATE, CRATE, JELLY, LOCK


def _is_left(game, key):
    """Whether a goal of "all" has anything left to do."""
    if key == "carpet":
        for cell, text in game.written("board", "#").items():
            block, _ = game.piece_of(game.read(text))
            lasts = block and not block.falls and (block.endless or not block.hurt_by)
            if not lasts and cell not in game.carpet:
                return True
        return False
    piece = {piece.goal: piece for piece in (CHOCOLATE, CRATE, JELLY, LOCK)}.get(key, key)
    layered = [*game.covers.values(), *game.floors.values()]
    return piece in map(game.block, game.at) or any(piece is other for other, _ in layered)


def unmet_goals(game):
    """Each as the key of `game.done` that counts it."""
    wanted = dict(game.level.get("goals", {}))
    wanted |= {str(color): n for color, n in wanted.pop("colors", {}).items()}
    wanted |= {game.pieces[name]: n for name, n in wanted.pop("pieces", {}).items()}
    done = {**game.done, "carpet": len(game.carpet)}
    return {
        key
        for key, n in wanted.items()
        if (_is_left(game, key) if n == "all" else done.get(key, 0) < n)
    }
