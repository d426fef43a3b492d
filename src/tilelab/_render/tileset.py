"""All that a level's grids can be painted with, as one picture for a map editor."""

from itertools import chain, product

from PIL import Image, ImageDraw

from tilelab._level.cells import EMPTY, HOLE, RANDOM
from tilelab._level.chains import STEPS
from tilelab._level.declared import read_declared
from tilelab._level.keys import LAYER_KEYS, VERSION_2_KEYS
from tilelab._level.model import Level, resolved
from tilelab._level.occupants import checked_cell
from tilelab._level.pieces import PIECES, Placed
from tilelab._level.resolved import GRID_OF
from tilelab._level.spawns import MAX_TIMER
from tilelab._level.specials import NO_COLOR
from tilelab._render import artwork
from tilelab._render.looks import piece_looks
from tilelab._render.picture import Painter

TILE_PIXELS = 48
#: The colour behind the tiles.
GROUND = "#{:02x}{:02x}{:02x}".format(*artwork.FLOOR)
_COLUMNS = 10
#: Of the kinds that a link level only draws from, which may be a million.
_MOST_KINDS = 200
_MARKS = {"spawners": ("IN", 0.14, artwork.GLOW), "exits": ("OUT", 0.86, (150, 236, 130))}


def _is_allowed(name: str, level: Level) -> bool:
    """A colour with a long name has no specials, and `boosters` decides how they are spelled."""
    spec = resolved(level)
    try:
        return spec.read(checked_cell(name, spec)).special is not None
    except ValueError:
        return False


def brushes(level: Level) -> dict[str, list[str]]:
    """For each grid that the level may have, the cells that it may hold."""
    spec = resolved(level)
    board = [EMPTY, RANDOM, *[HOLE] * bool(spec.traits.blocked_cell), *spec.palette[:_MOST_KINDS]]
    found = {"board": board}
    if spec.traits.has_pieces:
        pairs = product(spec.specials, (*spec.palette, NO_COLOR))
        specials = (special.spelling.format(color) for special, color in pairs)
        board += (name for name in specials if _is_allowed(name, level))
        found |= {key: [] for key in LAYER_KEYS}
        for piece in spec.pieces:
            counts = range(1, piece.max_layers + 1)
            if piece.declared or piece.slot == "block":
                found[GRID_OF[piece.slot]] += map(piece.spelled, counts)
            else:
                found[piece.spelling] += map(str, counts)
        found |= {key: ["1"] for key in (*_MARKS, "carpet")}
        found |= {"flow": list(STEPS), "timers": [str(n + 1) for n in range(MAX_TIMER)]}
    for key, names in found.items():
        if level.version == 1 and key in VERSION_2_KEYS:
            names.clear()
        written = (str(cell) for cell in chain(*getattr(level, key) or ()) if cell)
        names += (name for name in written if name != EMPTY)
    return {
        key: list(dict.fromkeys(names))
        for key, names in found.items()
        if names or getattr(level, key)
    }


def _sprites(level: Level, painter: Painter, key: str, name: str) -> list[Image.Image]:
    """The layers of one tile's picture."""
    spec, side = resolved(level), TILE_PIXELS
    draw = ImageDraw.Draw(plain := Image.new("RGBA", (side, side)))
    if name == EMPTY:
        draw.rectangle((2, 2, side - 3, side - 3), outline=(*artwork.WHITE, 60))
    elif name == RANDOM:
        draw.text((side / 2, side / 2), name, (*artwork.WHITE, 170), artwork.font(side // 2), "mm")
    elif name == HOLE and spec.traits.blocked_cell == "hole":
        draw.rectangle((0, 0, side, side), artwork.BACKGROUND)
    elif key in _MARKS:
        label, height, color = _MARKS[key]
        place, font = (side / 2, side * height), artwork.font(side // 4)
        draw.text(place, label, color, font, "mm", stroke_width=2, stroke_fill=artwork.DARK)
    elif key == "board":  # a large block is painted cell by cell
        return [painter.sprite(name).resize((side, side))]
    elif key == "carpet":
        return [artwork.floor_sprite(None, True, None, side)]
    elif key == "flow":
        return [artwork.flow_sprite(name, True, None, None, side)]
    elif key == "timers":
        return [artwork.timer_sprite(int(name), side)]
    else:
        built_in = (Placed(piece, int(name)) for piece in PIECES if piece.spelling == key)
        placed = next(built_in, None) or read_declared(name, spec.declared, key)
        assert placed is not None
        shown = placed, piece_looks(level, ascii_only=True)[placed.piece]
        floor = [artwork.floor_sprite(shown, False, None, side)] * (placed.piece.slot == "floor")
        return [*floor, artwork.overlay_sprite((shown,), False, side)]
    return [plain]


def sheet(
    level: Level, offered: dict[str, list[str]]
) -> tuple[Image.Image, dict[int, tuple[str, str]]]:
    """The picture, in which each grid starts a row; and each tile's grid and cell, by its place."""
    places: dict[int, tuple[str, str]] = {}
    rows = 0
    for key, names in offered.items():
        places |= {place: (key, name) for place, name in enumerate(names, rows * _COLUMNS)}
        rows += -(-len(names) // _COLUMNS)
    image = Image.new("RGBA", (_COLUMNS * TILE_PIXELS, rows * TILE_PIXELS))
    painter = Painter(level, cell_pixels=TILE_PIXELS)
    for place, (key, name) in places.items():
        row, col = divmod(place, _COLUMNS)
        for sprite in _sprites(level, painter, key, name):
            image.alpha_composite(sprite, (col * TILE_PIXELS, row * TILE_PIXELS))
    return image, places
