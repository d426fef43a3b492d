"""A position as a picture."""

import base64
import io
from collections.abc import Iterable
from functools import cached_property
from itertools import product

from PIL import Image, ImageDraw

from tilelab._game.game import Game
from tilelab._level.cells import EMPTY, HOLE
from tilelab._level.model import Cell, Level, resolved
from tilelab._level.pieces import Placed
from tilelab._level.specials import NO_COLOR, PROPELLER
from tilelab._render import artwork
from tilelab._render.looks import color_numbers, piece_looks
from tilelab._render.routes import Routes, point_on
from tilelab._render.scene import Scene, large_blocks, marked_exits, read_occupant, scene_of

_CELL_PIXELS, _LEAST_CELL_PIXELS = 40, 20
#: Cells shrink until the board's longer side fits this.
_BOARD_PIXELS = 720
_CAPTION_PIXELS = 24


class Painter:
    """Draws the scenes of one level, all at one size."""

    def __init__(self, level: Level, *, captioned: bool = False, cell_pixels: int = 0) -> None:
        spec = resolved(level)
        self._level, self._traits = level, spec.traits
        self._numbers = color_numbers(level)
        self._looks = piece_looks(level, ascii_only=True)
        self._exits = {at: spec.flow.get(at) for at in marked_exits(level)}
        rows, cols = level.shape
        fitting = min(_CELL_PIXELS, max(_LEAST_CELL_PIXELS, _BOARD_PIXELS // max(rows, cols)))
        self._cell = cell_pixels or fitting
        # A link's path runs through the margin.
        self._margin = self._cell // 2 if spec.traits.has_paths else self._cell // 5
        self._board_size = cols * self._cell, rows * self._cell
        width, height = (side + 2 * self._margin for side in self._board_size)
        self.size = width, height + (_CAPTION_PIXELS if captioned else 0)

    @cached_property
    def _routes(self) -> Routes:
        return Routes(self._level)

    def label(self, kind: str) -> str:
        """What is written on a link tile: its kind, or a number where that does not fit."""
        fits = len(kind) <= 4 and kind.isascii() and kind.isprintable()
        return kind if fits else f"#{self._numbers[kind] + 1}"

    def sprite(self, name: str) -> Image.Image:
        occupant = read_occupant(name, self._level)
        number = 0 if occupant.color is None else self._numbers[occupant.color]
        if self._traits.has_kinds and occupant.color is not None:
            return artwork.link_sprite(self.label(name), number, self._cell)
        if piece := occupant.piece:
            block = Placed(piece, occupant.layers)
            return artwork.block_sprite(block, self._looks[piece], self._cell)
        return artwork.occupant_sprite(occupant, number, self._cell)

    def _paste(self, image: Image.Image, sprite: Image.Image, row: float, col: float) -> None:
        image.paste(sprite, (round(col * self._cell), round(row * self._cell)), sprite)

    def _board(self, scene: Scene, travelled: float) -> Image.Image:
        image = Image.new("RGB", self._board_size, artwork.BACKGROUND)
        cells = [
            (row, col)
            for row, col in product(*map(range, self._level.shape))
            if scene.board[row][col] != HOLE or self._traits.blocked_cell == "wall"
        ]
        for at in cells:
            floor = (
                (placed, self._looks[placed.piece]) if (placed := scene.floors.get(at)) else None
            )
            sprite = artwork.floor_sprite(
                floor, at in scene.carpet, self._exits.get(at), self._cell
            )
            self._paste(image, sprite, *at)
        routes = self._routes.of(scene.motion) if travelled < 1 else {}
        points = {at: point_on(routes[at], travelled) if routes.get(at) else at for at in cells}
        corners = large_blocks(self._level, scene)
        for origin, _ in scene.flights:  # a propeller that has left is drawn in flight
            points[origin] = None
        for at, point in points.items():
            name = scene.board[at[0]][at[1]]
            if name != EMPTY and point and corners.get(at, at) == at:
                self._paste(image, self.sprite(name), *point)
        lit = scene.lit if travelled == 1 else frozenset()
        for at in {*scene.covers, *scene.floors, *lit}.intersection(cells):
            layers = (slot[at] for slot in (scene.covers, scene.floors) if at in slot)
            pieces = tuple((each, self._looks[each.piece]) for each in layers)
            self._paste(image, artwork.overlay_sprite(pieces, at in lit, self._cell), *at)
        self._draw_flow(image)
        for at, timer in scene.timers.items():
            if point := points[at]:
                self._paste(image, artwork.timer_sprite(timer, self._cell), *point)
        for origin, target in scene.flights:
            self._draw_flight(image, origin, target, travelled)
        return image

    def _draw_flow(self, image: Image.Image) -> None:
        level = self._level
        entries = {entry: number for number, (entry, _) in enumerate(level.portals)}
        exits = {to: number for number, (_, to) in enumerate(level.portals)}
        for at, arrow in resolved(level).flow.items() if level.flow or level.portals else ():
            marks = bool(level.flow) and at not in self._exits, entries.get(at), exits.get(at)
            self._paste(image, artwork.flow_sprite(arrow, *marks, self._cell), *at)

    def _draw_flight(self, image: Image.Image, origin: Cell, to: Cell, travelled: float) -> None:
        row, col = (a + (b - a) * travelled for a, b in zip(origin, to, strict=True))
        trail = [((x + 0.5) * self._cell, (y + 0.5) * self._cell) for y, x in (origin, (row, col))]
        ImageDraw.Draw(image).line(trail, artwork.WHITE, self._cell // 16)
        sprite = self.sprite(PROPELLER.spelling.format(NO_COLOR))
        self._paste(image, sprite.rotate(200 * travelled, Image.Resampling.BICUBIC), row, col)

    def _draw_path(self, draw: ImageDraw.ImageDraw, scene: Scene) -> None:
        def middle(index: int, side: int) -> int:
            place = self._margin + index * self._cell + self._cell // 2
            return min(max(place, self._margin // 2), side + self._margin * 3 // 2)

        width, height = self._board_size
        points = [(middle(col, width), middle(row, height)) for row, col in scene.path]
        draw.line(points, artwork.ORANGE, self._cell // 8, "curve")
        for end in (points[0], points[-1]):
            draw.circle(end, self._cell // 8, artwork.ORANGE)

    def paint(self, scene: Scene, *, travelled: float = 1.0, caption: str = "") -> Image.Image:
        """`travelled` is how far, from 0 to 1, moving occupants and propellers have come."""
        image = Image.new("RGB", self.size, artwork.BACKGROUND)
        image.paste(self._board(scene, travelled), (self._margin, self._margin))
        draw = ImageDraw.Draw(image)
        if scene.path:
            self._draw_path(draw, scene)
        if caption:
            room = self._board_size[0] / artwork.font(15).getlength(caption)
            place = self._margin + 2, self.size[1] - _CAPTION_PIXELS // 2 - 2
            lettering = artwork.font(int(15 * min(room, 1)))
            draw.text(place, caption, artwork.WHITE, lettering, anchor="lm")
        return image


def board_image(game: Game) -> Image.Image:
    """The game's position, as an RGB picture."""
    return Painter(game.level).paint(scene_of(game))


def png_url(image: Image.Image) -> str:
    """The picture as a data URL, for a page that fetches nothing."""
    image.quantize().save(png := io.BytesIO(), "PNG")
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"


def padded_image(game: Game, levels: Iterable[Level]) -> Image.Image:
    """The game's picture, on a ground that fits any of `levels`: a video needs a single size."""
    examples = {level.shape: level for level in levels}.values()
    widths, heights = zip(*(Painter(level).size for level in examples), strict=True)
    image = Image.new("RGB", (max(widths), max(heights)), artwork.BACKGROUND)
    image.paste(board_image(game))
    return image
