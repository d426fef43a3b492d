"""A wave up to its settling: new specials, damage and the score."""

from tests.naive.chance import in_spot_order
from tests.naive.swap.blasts import Blasts, fuses
from tests.naive.swap.board import is_tile, neighbors
from tests.naive.swap.moves import special_for


def _new_specials(game, groups, moved):
    made = {}
    for group in groups:
        places = set(filter(game.loose_plain, group))
        if places and (special := special_for(game, group)):
            made[min(places & set(moved) or places, key=lambda c: (-c[0], c[1]))] = special
    return made


def _is_hurt(game, piece, cell, blasts, cleared):
    def borders(cells):
        colors = [game.color(other) for other in neighbors(cell) if other in cells]
        return bool(colors) if piece.color is None else str(piece.color) in colors

    holds = {
        "hit": cell in blasts.hit,
        "beside": borders(blasts.shaking),
        "cleared": borders(cleared),
    }
    return any(holds[cause] for cause in piece.hurt_by)


def _count_damage(game, piece, layers_left):
    game.damaged.add(piece)
    game.earn(game.options["layer_points"])
    if piece.goal or piece.endless or not layers_left:
        game.done[piece.goal or piece] += 1


def _peel(game, placed, cell):
    piece, layers = placed.pop(cell)
    _count_damage(game, piece, layers - 1)
    if layers > 1:
        placed[cell] = piece, layers - 1


def _damage_blocks(game, cells):
    """Return what the blocks that went become."""
    become = {}
    for cell in in_spot_order(cells):
        piece, layers = game.piece_of(game.at[cell])
        if piece:  # else it was a large block, which went with an earlier cell
            layers -= not piece.endless
            _count_damage(game, piece, layers)
            for part in game.rectangles.get(cell, [cell]):
                game.at[part] = piece.spelled(layers) if layers else "."
                if not layers:
                    game.rectangles.pop(part, None)
            if not layers and piece.becomes is not None:
                forms = piece.becomes if isinstance(piece.becomes, list) else [piece.becomes]
                become[cell] = game.read(forms[len(forms) > 1 and game.chance.below(len(forms))])
    return become


def run_wave(game, number, groups, moved):
    options, old_fuses = game.options, fuses(game)
    blasts = Blasts(game, groups, moved)
    made = _new_specials(game, groups, moved)
    game.earn(options["special_points"] * len(made))

    opened = {cell for cell in blasts.hit if not game.fixed(cell)}
    cleared = {cell: game.color(cell) for cell in opened if is_tile(game.at[cell])}
    covers = [
        c for c, (piece, _) in game.covers.items() if _is_hurt(game, piece, c, blasts, cleared)
    ]
    blocks = [
        c for c in game.cells(game.loose_block) if _is_hurt(game, game.block(c), c, blasts, cleared)
    ]
    game.carpet |= {cell for cell in blasts.painted if not game.fixed(cell)}

    for cell in covers:
        _peel(game, game.covers, cell)
    for cell in opened & game.floors.keys():
        _peel(game, game.floors, cell)
    become = _damage_blocks(game, blocks)
    for cell, color in cleared.items():
        game.put(cell, ".")
        game.done.update(["tiles", color])
        wave_factor = 1 + options["wave_bonus"] * (number - 1)
        depth_factor = 1 + options["depth_bonus"] * blasts.hit[cell]
        game.earn(options["tile_points"] * wave_factor * depth_factor)
    game.at.update(dict.fromkeys(old_fuses, ".") | made | blasts.new_fuses | become)
