"""The picture of each occupant and layer. Colours differ in shape too.

A declared piece, or one with no artwork under its name, is drawn from its kind, tint and initials.
Everything is drawn in a unit square, several times too large, and shrunk to smooth its edges.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from math import cos, pi, sin

from PIL import Image, ImageColor, ImageDraw, ImageFont

from tilelab._level.cells import SwapCell
from tilelab._level.chains import STEPS
from tilelab._level.pieces import Piece, Placed
from tilelab._render.looks import PieceLook

Point = tuple[float, float]
Color = tuple[int, ...]

BACKGROUND, FLOOR = (24, 27, 42), (44, 49, 73)
WHITE, DARK, GLOW = (255, 255, 255), (30, 30, 40), (255, 214, 64)
RED, YELLOW, BLUE, GREEN = (239, 83, 80), (250, 200, 50), (66, 153, 245), (76, 187, 96)
PURPLE, ORANGE, CYAN, MAGENTA = (146, 112, 250), (255, 143, 48), (48, 204, 204), (224, 104, 214)
COLORS = RED, YELLOW, BLUE, GREEN, PURPLE, ORANGE, CYAN, MAGENTA, (176, 184, 196)
_CARPET, _BOOSTER = (150, 44, 58), (96, 108, 150)
_OVERSAMPLING = 4


def _around(radii: Sequence[float], turn: float = 0.0, middle: float = 0.5) -> list[Point]:
    """Corners at equal angles from straight up, each at its own distance from the middle."""
    angles = (2 * pi * (number / len(radii) + turn) for number in range(len(radii)))
    return [(0.5 + r * sin(a), middle - r * cos(a)) for r, a in zip(radii, angles, strict=True)]


def _toward(arrow: str, ahead: float, aside: float) -> Point:
    """The point that lies so far from the middle, along an arrow of `flow` and across it."""
    down, right = STEPS[arrow]
    return 0.5 + ahead * right + aside * down, 0.5 + ahead * down + aside * right


def _heart() -> list[Point]:
    angles = [2 * pi * step / 60 for step in range(60)]
    return [
        (0.5 + 0.39 * sin(a) ** 3, 0.45 - 0.32 * cos(a) + 0.12 * cos(2 * a) + 0.05 * cos(3 * a))
        for a in angles
    ]


_SHAPES = (
    _around([0.37] * 48),
    _around([0.46] * 3, middle=0.6),
    _around([0.45] * 4, turn=1 / 8),
    _around([0.43] * 4),
    _heart(),
    _around([0.26 + 0.15 * abs(cos(pi * step / 15)) for step in range(60)]),
    _around([0.46] * 3, turn=1 / 2, middle=0.4),
    _around([0.4] * 6),
    _around([0.45, 0.22] * 5, middle=0.54),
)


@lru_cache(maxsize=32)
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's built-in lettering, which has ASCII only."""
    return ImageFont.load_default(max(size, 1))


def _shade(color: Color, amount: float) -> Color:
    """Toward white, or for a negative amount toward black."""
    target = 255 if amount > 0 else 0
    return tuple(round(part + (target - part) * abs(amount)) for part in color)


class _Pen:
    def __init__(self, pixels: int, rows: int = 1, cols: int = 1) -> None:
        self.rows, self.cols = rows, cols
        self._size, self._scale = (cols * pixels, rows * pixels), pixels * _OVERSAMPLING
        self._image = Image.new("RGBA", (cols * self._scale, rows * self._scale))
        self._draw = ImageDraw.Draw(self._image)

    def _points(self, points: Sequence[Point]) -> list[Point]:
        return [(x * self._scale, y * self._scale) for x, y in points]

    def polygon(self, points: Sequence[Point], color: Color) -> None:
        self._draw.polygon(self._points(points), color)

    def line(self, points: Sequence[Point], color: Color, width: float) -> None:
        self._draw.line(self._points(points), color, round(width * self._scale), "curve")

    def disc(self, x: float, y: float, radius: float, color: Color) -> None:
        self._draw.circle((x * self._scale, y * self._scale), radius * self._scale, color)

    def box(self, first: Point, last: Point, color: Color, radius: float = 0.1) -> None:
        self._draw.rounded_rectangle(self._points([first, last]), radius * self._scale, color)

    def square(self, inset: float, color: Color, radius: float = 0.1) -> None:
        self.box((inset, inset), (self.cols - inset, self.rows - inset), color, radius)

    def text(self, x: float, y: float, text: str, height: float, color: Color) -> None:
        self._draw.text(
            (x * self._scale, y * self._scale),
            text,
            color,
            font(round(height * self._scale)),
            anchor="mm",
            stroke_width=self._scale * height / 40,
        )

    def badge(self, x: float, y: float, label: int | str, color: Color) -> None:
        self.disc(x, y, 0.18, color)
        self.text(x, y, str(label), 0.48 / max(1.5, len(str(label))), DARK)

    def gem(self, shape: Sequence[Point], color: Color, scale: float = 1, y: float = 0.5) -> None:
        for size, shade in ((1, -0.3), (0.86, 0)):
            size *= scale
            corners = [(0.5 + (a - 0.5) * size, y + (b - 0.5) * size) for a, b in shape]
            self.polygon(corners, _shade(color, shade))

    def finish(self) -> Image.Image:
        return self._image.resize(self._size, Image.Resampling.BOX)


def _draw_bomb(pen: _Pen, _: int) -> None:
    pen.polygon(_around([0.27, 0.15] * 8), WHITE)
    pen.disc(0.5, 0.5, 0.12, DARK)


def _draw_laser(pen: _Pen, _: int, vertical: bool = False) -> None:
    half = [(0.06, 0.5), (0.27, 0.33), (0.27, 0.44), (0.73, 0.44), (0.73, 0.33), (0.94, 0.5)]
    arrow = half + [(x, 1 - y) for x, y in reversed(half)]
    if vertical:
        arrow = [(y, x) for x, y in arrow]
    pen.line(arrow, DARK, 0.06)
    pen.polygon(arrow, WHITE)


def _draw_propeller(pen: _Pen, _: int) -> None:
    blades = _around([0.38, 0.25, 0.06] * 4, turn=1 / 16)
    pen.line([*blades, blades[0]], DARK, 0.06)
    pen.polygon(blades, WHITE)
    pen.disc(0.5, 0.5, 0.06, DARK)


def _draw_rainbow(pen: _Pen, _: int) -> None:
    pen.disc(0.5, 0.5, 0.42, WHITE)
    rim = _around([0.38] * 48)
    for slice_, color in enumerate((RED, ORANGE, YELLOW, GREEN, BLUE, PURPLE)):
        pen.polygon([(0.5, 0.5), *(rim * 2)[slice_ * 8 : slice_ * 8 + 9]], color)
    pen.disc(0.5, 0.5, 0.11, WHITE)


def _draw_crate(pen: _Pen, layers: int) -> None:
    wood = _shade((214, 164, 96), -0.08 * (layers - 1))
    pen.square(0.05, wood, 0.05)
    pen.square(0.16, _shade(wood, -0.35), 0)
    pen.line([(0.14, 0.14), (0.86, 0.86)], wood, 0.12)
    pen.line([(0.14, 0.86), (0.86, 0.14)], wood, 0.12)
    pen.badge(0.5, 0.5, layers, (255, 240, 210))


def _draw_chocolate(pen: _Pen, _: int) -> None:
    pen.square(0.04, (74, 42, 26), 0.06)
    for x in (0.12, 0.54):
        for y in (0.12, 0.54):
            pen.box((x, y), (x + 0.34, y + 0.34), (126, 76, 46), 0.04)


def _draw_ingredient(pen: _Pen, _: int) -> None:
    pen.line([(0.3, 0.6), (0.56, 0.14), (0.7, 0.6)], (126, 200, 90), 0.06)
    pen.polygon([(0.56, 0.14), (0.72, 0.06), (0.9, 0.16), (0.72, 0.26)], (126, 200, 90))
    for x, y in ((0.3, 0.68), (0.69, 0.72)):
        pen.disc(x, y, 0.19, (206, 32, 64))
        pen.disc(x - 0.06, y - 0.06, 0.045, (255, 200, 205))


def _draw_fuse(pen: _Pen, size: int) -> None:
    pen.polygon(_around([0.47, 0.3] * 10), ORANGE)
    pen.badge(0.5, 0.5, size, GLOW)


def _draw_wall(pen: _Pen, _: int) -> None:
    mortar = (62, 66, 80)
    pen.square(0.02, (116, 122, 138), 0.04)
    for y in (0.34, 0.66):
        pen.line([(0.02, y), (0.98, y)], mortar, 0.05)
    for x, y in ((0.5, 0.02), (0.25, 0.34), (0.75, 0.34), (0.5, 0.66)):
        pen.line([(x, y), (x, y + 0.32)], mortar, 0.05)


def _draw_jelly(pen: _Pen, layers: int) -> None:
    pen.square(0.02, (226, 150, 204))
    pen.square(0.07, (122, 70, 126) if layers == 1 else (176, 96, 164), 0.07)


def _draw_lock(pen: _Pen, _: int) -> None:
    for color, width in ((DARK, 0.1), ((214, 220, 232), 0.05)):
        for x in (0.24, 0.5, 0.76):
            pen.line([(x, 0.08), (x, 0.92)], color, width)
        for y in (0.1, 0.9):
            pen.line([(0.08, y), (0.92, y)], color, width)


#: By the name of a special, a piece or another occupant. Each is given the number of layers.
_ARTWORK: dict[str, Callable[[_Pen, int], None]] = {
    "h": _draw_laser,
    "v": partial(_draw_laser, vertical=True),
    "b": _draw_bomb,
    "p": _draw_propeller,
    "rainbow": _draw_rainbow,
    "fuse": _draw_fuse,
    "wall": _draw_wall,
    "random": lambda pen, _: pen.text(0.5, 0.5, "?", 0.5, WHITE),
    "crate": _draw_crate,
    "chocolate": _draw_chocolate,
    "ingredient": _draw_ingredient,
    "jelly": _draw_jelly,
    "lock": _draw_lock,
}
_BADGE_COLORS = {"jelly": (250, 196, 232)}


def _has_artwork(piece: Piece) -> bool:
    return piece.name in _ARTWORK and not piece.declared


def _draw_block(pen: _Pen, piece: Piece, tint: Color, label: str) -> None:
    """Round if it falls, pointed if it leaves, lobed if it spreads, framed if it stops lasers."""
    edge = WHITE if piece.stops_lasers else _shade(tint, -0.4)
    if piece.spreads:
        lobes = [0.4 + 0.08 * abs(cos(pi * step / 8)) for step in range(64)]
        pen.polygon(_around(lobes), edge)
        pen.polygon(_around([radius - 0.06 for radius in lobes]), tint)
    else:
        if piece.exits:
            pen.polygon([(0.18, 0.76), (0.82, 0.76), (0.5, 1)], edge)
        inset, corner = (0.08, 0.42) if piece.falls else (0.04, 0.08)
        pen.square(inset, edge, corner)
        if piece.stops_lasers:
            pen.square(inset + 0.05, DARK, corner - 0.04)
        pen.square(inset + 0.06 + 0.03 * piece.stops_lasers, tint, corner - 0.06)
    x, y, scale = pen.cols / 2, pen.rows / 2, min(pen.rows, pen.cols) ** 0.7
    if piece.endless:
        for side in (-0.08, 0.08):
            pen.disc(x + side * scale, y + 0.2 * scale, 0.1 * scale, DARK)
            pen.disc(x + side * scale, y + 0.2 * scale, 0.05 * scale, tint)
        y -= 0.12 * scale
    pen.text(x, y, label, scale / max(2.3, len(label)), DARK)


def _draw_cover(pen: _Pen, piece: Piece, tint: Color) -> None:
    if piece.covering == "ice":
        pen.square(0.02, tint, 0.04)
        pen.square(0.06, (*tint, 80), 0.02)
        for reach in (0.36, 0.54):
            pen.line([(0.94, 1.06 - reach), (1.06 - reach, 0.94)], WHITE, 0.04)
    elif piece.covering == "shell":
        pen.disc(0.5, 0.5, 0.48, _shade(tint, -0.3))
        pen.disc(0.5, 0.5, 0.42, (*tint, 205))
        pen.line([(0.1, 0.5), (0.3, 0.62), (0.5, 0.46), (0.7, 0.62), (0.9, 0.5)], DARK, 0.035)
    else:
        for color, width in ((DARK, 0.13), (tint, 0.08)):
            pen.line([(0.08, 0.08), (0.92, 0.92)], color, width)
            pen.line([(0.08, 0.92), (0.92, 0.08)], color, width)
        pen.line(_around([0.62] * 4, turn=1 / 8) * 2, tint, 0.07)


def _draw_piece(pen: _Pen, placed: Placed, look: PieceLook) -> None:
    piece, layers = placed
    tint = ImageColor.getrgb(look.tint)
    if _has_artwork(piece):
        _ARTWORK[piece.name](pen, layers)
    elif piece.slot == "cover":
        _draw_cover(pen, piece, tint)
    elif piece.slot == "floor":
        pen.square(0.02, tint)
        pen.square(0.07, _shade(tint, -0.5), 0.07)
    else:
        is_numbered = piece.max_layers > 1 and not piece.endless
        _draw_block(pen, piece, tint, look.initials.capitalize() + str(layers) * is_numbered)
    if look.color is not None:
        x, y = pen.cols - 0.17, pen.rows - 0.17
        pen.disc(x, y, 0.17, DARK)
        corners = [(x + (a - 0.5) / 3, y + (b - 0.5) / 3) for a, b in _SHAPES[look.color]]
        pen.polygon(corners, COLORS[look.color])


@lru_cache(maxsize=256)
def block_sprite(block: Placed, look: PieceLook, pixels: int) -> Image.Image:
    """It covers all the cells of a large block."""
    pen = _Pen(pixels, *block.piece.size)
    _draw_piece(pen, block, look)
    return pen.finish()


@lru_cache(maxsize=256)
def occupant_sprite(cell: SwapCell, number: int, pixels: int) -> Image.Image:
    """Any occupant but a block. `number` is the look of the cell's colour, if it has one."""
    pen = _Pen(pixels)
    if cell.color is not None:
        pen.gem(_SHAPES[number], COLORS[number])
    elif cell.special and cell.special.has_color:
        pen.disc(0.5, 0.5, 0.44, GLOW)
        pen.disc(0.5, 0.5, 0.39, _BOOSTER)
    if cell.occupant in _ARTWORK:
        _ARTWORK[cell.occupant](pen, cell.layers)
    elif cell.special:
        pen.badge(0.5, 0.5, cell.special.spelling.format(""), WHITE)
    return pen.finish()


@lru_cache(maxsize=64)
def timer_sprite(timer: int, pixels: int) -> Image.Image:
    pen = _Pen(pixels)
    pen.disc(0.24, 0.24, 0.24, RED if timer <= 3 else WHITE)
    pen.disc(0.24, 0.24, 0.2, DARK)
    pen.text(0.24, 0.24, str(timer), 0.3, WHITE)
    return pen.finish()


@lru_cache(maxsize=256)
def flow_sprite(
    arrow: str, has_arrow: bool, entry: int | None, exit_: int | None, pixels: int
) -> Image.Image:
    """A cell's arrow, and the portals that it leads into and out of, by their numbers from 0."""
    pen, at = _Pen(pixels), partial(_toward, arrow)
    if has_arrow:
        for color, width in ((DARK, 0.11), (WHITE, 0.05)):
            pen.line([at(0.36, -0.12), at(0.46, 0), at(0.36, 0.12)], color, width)
    for number, side in (entry, 1), (exit_, -1):
        if number is not None:
            tint = _shade(COLORS[(number + 6) % len(COLORS)], 0.3)
            pen.line([at(0.45 * side, -0.46), at(0.45 * side, 0.46)], tint, 0.1)
            if side > 0:
                pen.disc(*at(0.34, 0), 0.16, tint)
            pen.disc(*at(0.34 * side, 0), 0.13, DARK if side > 0 else tint)
            pen.text(*at(0.34 * side, 0), str(number + 1), 0.24, WHITE if side > 0 else DARK)
    return pen.finish()


@lru_cache(maxsize=4096)
def link_sprite(label: str, number: int, pixels: int) -> Image.Image:
    """The first 81 kinds each have their own pair of shape and colour; the label tells the rest."""
    pen = _Pen(pixels)
    pen.square(0.04, (246, 241, 226))
    lap, shape = divmod(number, len(_SHAPES))
    pen.gem(_SHAPES[shape], _shade(COLORS[(shape + lap) % len(COLORS)], -0.1), 0.62, 0.34)
    pen.text(0.5, 0.77, label, 0.36, DARK)
    return pen.finish()


@lru_cache(maxsize=64)
def floor_sprite(
    floor: tuple[Placed, PieceLook] | None, has_carpet: bool, way_out: str | None, pixels: int
) -> Image.Image:
    """`way_out` is the cell's arrow, if it is an exit."""
    pen = _Pen(pixels)
    pen.square(0.02, FLOOR)
    if floor:
        _draw_piece(pen, *floor)
    if has_carpet:  # the rim of a floor still shows
        pen.square(0.07 if floor else 0, _CARPET, 0)
        for x, y in _around([0.52] * 4, turn=1 / 8):
            pen.disc(x, y, 0.04, GLOW)
    if way_out:
        at = partial(_toward, way_out)
        pen.polygon([at(0.38, -0.2), at(0.38, 0.2), at(0.5, 0)], (150, 236, 130))
    return pen.finish()


@lru_cache(maxsize=256)
def overlay_sprite(
    pieces: tuple[tuple[Placed, PieceLook], ...], lit: bool, pixels: int
) -> Image.Image:
    """What lies over an occupant: a highlight, a cover, and badges for the cover and the floor."""
    pen = _Pen(pixels)
    if lit:
        pen.square(0.01, GLOW)
        pen.square(0.08, (*WHITE, 80), 0.06)
    for placed, look in pieces:
        piece, layers = placed
        if piece.slot == "cover":
            _draw_piece(pen, placed, look)
        name = "" if _has_artwork(piece) else look.initials.capitalize()
        if label := name + str(layers) * (layers > 1):
            x, y = (0.81, 0.19) if piece.slot == "cover" else (0.19, 0.81)
            own = _BADGE_COLORS.get(piece.name) if _has_artwork(piece) else None
            pen.badge(x, y, label, own or ImageColor.getrgb(look.tint))
    return pen.finish()
