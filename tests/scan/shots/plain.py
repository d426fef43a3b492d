"""Plain screenshots, drawn to order, with the boards that they show."""

import colorsys
import io
import random
from dataclasses import dataclass, field

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

FINE = 96  # tiles are drawn at this size, then reduced
WALL = -1


@dataclass(frozen=True)
class Look:
    rules: str = "link"
    shape: tuple = (8, 12)
    kinds: int = 24
    art: str = "icons"  # icons, letters, pips, photos, gems, balls, flat
    frame: str = "bevel"  # bevel, card, none
    panel: str = "none"  # none, plain, sockets, checks
    backdrop: str = "gradient"  # flat, gradient, grain, busy
    pitch: tuple = (48, 48)
    gap: int = 2
    canvas: tuple = (1100, 760)
    cleared: float = 0.0
    marks: tuple = field(default=())  # highlight, hint, pointer, walls


def _color(rng, low=0, high=255):
    return tuple(rng.randint(low, high) for _ in range(3))


def _hue(kind, kinds, value=0.9):
    return tuple(int(255 * c) for c in colorsys.hsv_to_rgb(kind / kinds, 0.85, value))


def _noise(rng, size, coarseness):
    shape = (size[1] // coarseness + 2, size[0] // coarseness + 2, 3)
    values = np.random.default_rng(rng.getrandbits(32)).integers(0, 256, shape, np.uint8)
    return Image.fromarray(values).resize(size, Image.BICUBIC)


def _art(look, kind, rng):
    art = Image.new("RGBA", (FINE, FINE))
    pen = ImageDraw.Draw(art)
    color = _hue(kind, look.kinds, 0.95 - 0.25 * (kind % 2))
    if look.art == "icons":
        for size in 30, 22, 14, 9:
            x, y = (rng.randint(14 + size, 82 - size) for _ in range(2))
            sides = rng.choice([3, 4, 5, 20])
            pen.regular_polygon((x, y, size), sides, rng.randint(0, 90), _color(rng), "black")
    elif look.art == "letters":
        text = f"{'EFOQPR'[kind % 6]}{kind // 6}"
        pen.text((48, 48), text, "black", ImageFont.load_default(50), "mm", stroke_width=1)
    elif look.art == "pips":  # kinds that differ by one pip, and one blank
        count = kind % 9 + 1 if kind != look.kinds else 0
        for spot in [4, 0, 8, 2, 6, 3, 5, 1, 7][:count]:
            center = (26 + spot % 3 * 22, 26 + spot // 3 * 22)
            pen.circle(center, 8, ["#b02020", "#207030", "#2030a0", "#202020"][kind // 9 % 4])
    elif look.art == "photos":
        art = Image.blend(_noise(rng, art.size, 40), _noise(rng, art.size, 12), 0.4).convert("RGBA")
    elif look.art == "flat":
        pen.rectangle((0, 0, FINE, FINE), color)
    else:
        sides = 3 + kind % 5 if look.art == "gems" else 40
        pen.regular_polygon((48, 48, 42), sides, 15 * kind, color, "#303030", 2)
        pen.circle((40, 38), 7, "white")
    return art


def _tile(look, art, face):
    tile = Image.new("RGBA", (FINE, FINE))
    pen = ImageDraw.Draw(tile)
    if look.frame == "bevel":
        pen.rectangle((0, 0, FINE, FINE), tuple(c // 2 for c in face))
        pen.polygon([(0, 0), (FINE, 0), (0, FINE)], "white")
        pen.rectangle((4, 4, FINE - 7, FINE - 7), face)
    elif look.frame == "card":
        pen.rounded_rectangle((0, 0, FINE - 1, FINE - 1), 14, face, "#604020", 3)
    tile.alpha_composite(art)
    return tile.resize([round(side) - look.gap for side in look.pitch], Image.LANCZOS)


def _wall():
    art = Image.new("RGBA", (FINE, FINE), "#70655a")
    pen = ImageDraw.Draw(art)
    for course in range(4):
        for brick in range(-1, 2):
            x = brick * 48 + course % 2 * 24
            pen.rectangle((x, course * 24, x + 48, course * 24 + 24), outline="#302820", width=2)
    return art


def _board(look, rng):
    rows, cols = look.shape
    if look.rules == "link":
        walls = 2 * rng.randint(1, 3) * ("walls" in look.marks) + rows * cols % 2
        pairs = [1 + n % look.kinds for n in range((rows * cols - walls) // 2)]
        rng.shuffle(pairs)
        gone = round(len(pairs) * look.cleared)
        cells = pairs[gone:] * 2 + [0] * (2 * gone)
        cells += [WALL if "walls" in look.marks else 0] * walls
        rng.shuffle(cells)
        return np.reshape(cells, look.shape)
    board = np.zeros(look.shape, int)
    for row, col in np.ndindex(look.shape):
        before = board[row, max(col - 2, 0) : col], board[max(row - 2, 0) : row, col]
        runs = {run[0] for run in before if len(run) == 2 and run[0] == run[1]}
        allowed = set(range(1, look.kinds + 1)) - (runs if look.rules == "line" else set())
        board[row, col] = rng.choice(sorted(allowed))
    if look.rules == "samegame":
        for col in range(cols):
            board[: rng.randint(0, min(rows - 1, round(2 * rows * look.cleared))), col] = 0
    elif look.cleared:
        board[:2, :2] = board[-1, -2:] = board[rows // 2, cols // 2] = 0
    return board


def _backdrop(look, rng):
    image = Image.new("RGB", look.canvas, _color(rng, 20, 150))
    if look.backdrop == "gradient":
        image = Image.blend(image, _noise(rng, look.canvas, 500), 0.4)
    elif look.backdrop == "grain":
        image = Image.blend(image, _noise(rng, look.canvas, 90), 0.15)
        image = Image.blend(image, _noise(rng, look.canvas, 3), 0.1)
    elif look.backdrop == "busy":
        pen = ImageDraw.Draw(image)
        for _ in range(400):
            center = [rng.randrange(side) for side in look.canvas]
            pen.regular_polygon((*center, rng.randint(5, 70)), rng.randint(3, 9), 9, _color(rng))
        image = image.filter(ImageFilter.GaussianBlur(1.5))
    return image


def _chrome(image, rng):
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(15)
    width, height = image.size
    pen.rectangle((0, 0, width, 26), _color(rng, 30, 90))
    pen.text((width // 2, 13), "A game of tiles", "white", font, "mm")
    pen.rectangle((0, 27, width, 66), "#eeeeee")
    for index, word in enumerate(["New", "Undo", "Redo", "Hint", "Pause"]):
        pen.rounded_rectangle((8 + 70 * index, 33, 70 + 70 * index, 60), 4, "#dddddd", "gray")
        pen.text((39 + 70 * index, 46), word, "black", font, "mm")
    pen.rectangle((0, height - 22, width, height), "#eeeeee")
    pen.text((6, height - 20), "Time 00:00:41    Score 1100", "black", font)


def _panel(image, look, corner, rng):
    pen, shade = ImageDraw.Draw(image), _color(rng, 30, 90)
    lighter = tuple(c + 22 for c in shade)
    (left, top), (right, bottom) = corner(0, 0), corner(*look.shape)
    if look.panel != "none":
        pen.rectangle((left - 9, top - 9, right + 7, bottom + 7), shade, "#c0a060", 3)
    for row, col in np.ndindex(look.shape):
        (x, y), (far_x, far_y) = corner(row, col), corner(row + 1, col + 1)
        if look.panel == "sockets":
            pen.rectangle((x, y, far_x - 3, far_y - 3), lighter)
        elif look.panel == "checks" and (row + col) % 2:
            pen.rectangle((x, y, far_x - 1, far_y - 1), lighter)


def render(look, seed=0):
    """A screenshot, its board (0 is empty, -1 a wall), and the board's top left pixel."""
    rng = random.Random(seed)
    board, image, face = _board(look, rng), _backdrop(look, rng), _color(rng, 215, 250)
    spare = np.array(look.canvas) - np.array(look.pitch) * look.shape[::-1]
    left, top = rng.randint(12, int(spare[0]) - 12), rng.randint(80, int(spare[1]) - 36)

    def corner(row, col):
        return round(left + col * look.pitch[0]), round(top + row * look.pitch[1])

    _chrome(image, rng)
    _panel(image, look, corner, rng)
    tiles = {kind: _tile(look, _art(look, kind, rng), face) for kind in range(1, look.kinds + 1)}
    tiles[WALL] = _tile(look, _wall(), face)
    cells = [tuple(cell) for cell in np.argwhere(board > 0)]
    chosen = rng.choice(cells)
    alike = [cell for cell in cells if board[cell] == board[chosen]]
    lit = alike[:2] if "hint" in look.marks else [chosen] * ("highlight" in look.marks)
    for cell in map(tuple, np.argwhere(board)):
        tile = shown = tiles[board[cell]]
        if cell in lit:
            shown = Image.blend(tile, Image.new("RGBA", tile.size, "#ffe040"), 0.35)
        image.paste(shown, corner(*cell), tile)
    if "pointer" in look.marks:
        x, y = corner(*(np.array(rng.choice(cells)) + 0.4))
        arrow = [(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)]
        ImageDraw.Draw(image).polygon([(x + a, y + b) for a, b in arrow], "white", "black")
    return image, board, (left, top)


def distorted(image, scale=1.0, shift=(0, 0), quality=80):
    """The bytes of a JPEG: scaled, then shifted by a margin on the left and top."""
    size = [round(side * scale) for side in image.size]
    moved = Image.new("RGB", (size[0] + shift[0], size[1] + shift[1]), "#404040")
    moved.paste(image.convert("RGBA").convert("RGB").resize(size, Image.BICUBIC), shift)
    moved.save(stream := io.BytesIO(), "JPEG", quality=quality)
    return stream.getvalue()
