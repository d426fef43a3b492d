"""Putting a whole picture together."""

import random
from dataclasses import dataclass

import cv2
import numpy as np

from . import paint as p
from . import scenery, tiles, wear
from .boards import BLOCKER, EMPTY, RAINBOW, cells_of, group_at, random_board, spelled
from .faces import draw_faces, faint, palette, recolored, siblings
from .paint import BLACK, WHITE
from .style import Style, random_style


@dataclass(frozen=True)
class Shot:
    """A picture and its truth. The board has no empty margins, and cells are (row, col) in it."""

    image: np.ndarray  # RGB
    rules: str
    board: list  # rows of strings, as `scan` spells them
    corners: np.ndarray  # (x, y) of the board's outer corners, clockwise from the top left
    specials: list  # rainbows among them
    blockers: list  # the cells spelled "#" that are not holes
    lit: list  # tinted, framed, marked or resized
    decorated: list  # on jelly, or under a glint, the pointer or a link's path
    style: Style


def _margins(style, rng):
    """Pixels to the left of, above, to the right of and below the board."""
    pitch, (rows, cols) = np.tile(style.pitch, 2), style.shape
    if style.layout in ("tight", "cut"):
        reach = (-0.13, 0.08) if style.layout == "cut" else (0, 0.5)
        return pitch * [rng.choice([0, rng.uniform(*reach), rng.uniform(*reach)]) for _ in range(4)]
    if style.layout == "phone":
        side = rng.uniform(0.05, 0.9)
        spare = max(3.5, (cols + 2 * side) * rng.uniform(1.6, 2.1) - rows)
        above = spare * rng.uniform(0.4, 0.7)
        return np.minimum(pitch * [side, above, side, spare - above], 420)
    cells = [rng.choice([rng.uniform(0.1, 1), rng.uniform(1, 4)]) for _ in range(4)]
    return np.minimum(pitch * cells, [280, 170, 280, 140])


class _Scene:
    def __init__(self, style, rng, canvas):
        self.style, self.rng, self.board = style, rng, random_board(style, rng)
        self.specials, self.lit, self.decorated = cells_of(self.board == RAINBOW), [], []
        if "specials" in style.marks:
            most = rng.choice([*[min(style.shape) - 2] * 4, self.board.size // 5])
            self.specials += self.some_tiles(rng.randint(1, most))
        self.colors = (
            [] if style.rules == "link" else palette(style.kinds, "group" not in style.marks, rng)
        )
        self.extent = np.multiply(style.pitch, style.shape[::-1])
        margins = _margins(style, rng)
        framed = style.layout == "desktop" or (style.layout == "window" and rng.random() < 0.7)
        self.bars = rng.randint(1, 3) * framed
        around = np.array([0, self.bars, 0, framed]) * 24
        if style.layout == "desktop":
            around += [rng.randint(10, most) for most in (250, 90, 250, 90)]
        inner = (margins[:2] + self.extent + margins[2:]).astype(int)
        if canvas:
            spare = canvas - inner - around[:2] - around[2:]
            around += [*spare // 2, *(spare - spare // 2)]
        self.size = tuple((around[:2] + inner + around[2:]).tolist())
        self.area = (*around[:2].tolist(), *(around[:2] + inner).tolist())
        self.origin = np.round(around[:2] + margins[:2]).tolist()

    def corner(self, row, col):
        (left, top), (width, height) = self.origin, self.style.pitch
        return left + col * width, top + row * height

    def some_tiles(self, count):
        cells = cells_of(self.board > 0)
        return self.rng.sample(cells, min(count, len(cells)))

    def draw_ground(self):
        style, rng = self.style, self.rng
        left, top, right, bottom = self.area
        ground, mat = (p.apart(rng, p.any_color, self.colors or [BLACK], 100) for _ in range(2))
        if style.rules == "line" and style.art != "flat" and rng.random() < 0.6:
            mat = p.mix(p.dark(rng), (70, 100, 140), rng.random() * 0.7)
        self.image = paper = scenery.wallpaper(
            style.wallpaper, (right - left, bottom - top), ground, rng
        )
        if paper.shape[1::-1] != self.size:
            desk = (
                rng.choice(["flat", "gradient", "scenery"]) if style.layout == "desktop" else "flat"
            )
            self.image = scenery.wallpaper(desk, self.size, p.any_color(rng), rng)
            self.image[top:bottom, left:right] = paper
        sides = *self.corner(0, 0), *self.corner(*style.shape)
        bare = style.art == "flat" or (style.plate in ("none", "edge") and style.panel == "none")
        if bare and style.wallpaper in ("busy", "scenery", "photo"):  # or it would hide the tiles
            p.wash(self.image, *self.area, ground, 0.7 if style.art == "flat" else 0.25)
        scenery.controls(self.image, sides, self.area, style.pitch[0], rng)
        cells = (self.board != EMPTY) | (style.rules != "line")
        scenery.panel(self.image, style.panel, mat, cells, self.corner, rng)
        if self.bars:
            scenery.window(self.image, self.area, self.bars, rng)
        if "jelly" in style.marks and style.art not in ("flat", "blocks"):
            sprite = p.fitted(tiles.jelly(rng), style.pitch)
            ((row, col),), reach = self.some_tiles(1), rng.randint(1, 3)
            patch = [c for c in cells_of(cells) if max(abs(c[0] - row), abs(c[1] - col)) <= reach]
            self.decorated += rng.choice([patch, self.some_tiles(rng.randint(3, 14))])
            for cell in self.decorated:
                p.paste(self.image, sprite, *self.corner(*cell))

    def _sprites(self):
        """A sprite for each kind, and for each cell that holds a special."""
        style, rng = self.style, self.rng
        painter, color = tiles.plate_painter(style.plate, rng), p.pale(rng)
        if not style.inked and rng.random() < 0.2:
            color = p.mix(color, p.any_color(rng), 0.4 if self.colors else 0.8)
        plates = [painter(color)] * style.kinds
        if "odd" in style.marks:
            for kind in rng.sample(range(style.kinds), rng.choice([1, 1, 2, style.kinds])):
                odd = rng.choice([p.vivid(rng), (120, 120, 120), p.dark(rng)])
                plates[kind] = painter(p.mix(color, odd, 0.35 if style.inked else 0.85))
        size = rng.uniform(0.82, 1) if style.inked else rng.triangular(0.7, 1.15, 1)
        if style.art in ("flat", "blocks", "photos"):
            size = 1 if style.plate == "none" else 0.88
        faces = list(draw_faces(style, self.colors, rng))
        if "recolored" in style.marks:
            faces = recolored(faces, rng)
        if "siblings" in style.marks and min(style.pitch) * style.scale >= 30 and style.kinds > 3:
            alike = siblings(faces[0], rng.randint(2, min(9, style.kinds - 2)), rng)
            faces[: len(alike)] = alike
        if "faint" in style.marks and style.art != "photos":
            has_blank = style.art == "mahjong" and not all(face.any() for face in faces)
            if style.plate in ("card", "bevel", "solid") and not has_blank and rng.random() < 0.7:
                faces[-1] = p.blank()
            if not style.inked:
                faces[-2] = faint(faces[-2], rng)
        if size < 1 and not style.inked and rng.random() < 0.35:
            shadows = [p.moved(p.faded(p.halo(face, BLACK, 7), 0.4), 1, 2, 4) for face in faces]
            faces = map(p.over, faces, shadows)
        pairs = enumerate(zip(faces, plates, strict=True), 1)
        sprites, self.on_other_plate = {}, {}
        chosen_plate = tiles.plate_painter("flat", rng)((p.pale if style.inked else p.vivid)(rng))
        looks = [(how, rng.random()) for how in rng.sample(tiles.SPECIALS, rng.randint(1, 4))]
        for kind, (face, plate) in pairs:
            sprites[kind] = tiles.on_plate(face, plate, style.plate, size)
            if style.marks & {"tint", "group"} and style.art not in ("photos", "flat", "blocks"):
                self.on_other_plate[kind] = tiles.on_plate(face, chosen_plate, style.plate, size)
            for cell in self.specials:
                if self.board[cell] == kind:
                    how, seed = rng.choice(looks)
                    special = tiles.special(face, how, random.Random(seed))
                    sprites[cell] = tiles.on_plate(special, plate, style.plate, size)
        for kind, draw in (BLOCKER, tiles.blocker), (RAINBOW, tiles.rainbow):
            if kind in self.board:
                sprites[kind] = draw(rng)
        return sprites

    def _light(self, sprites):
        marks, rng, board = self.style.marks, self.rng, self.board
        if marks & {"group", "tint"}:
            if "group" in marks:
                self.lit += max((group_at(board, cell) for cell in self.some_tiles(4)), key=len)
                color, share = rng.choice([WHITE, WHITE, WHITE, BLACK]), rng.uniform(0.12, 0.36)
            else:
                self.lit += cells_of(board == board[self.some_tiles(1)[0]])[: rng.choice([1, 2, 2])]
                color = rng.choice([(255, 220, 50), (60, 120, 255), (255, 70, 70), BLACK, WHITE])
                share = rng.uniform(0.2, 0.6 if color == WHITE else 0.42)
            sprite = p.tinted(sprites[board[self.lit[0]]], color, share)
            if rng.random() < 0.5:
                sprite = self.on_other_plate.get(board[self.lit[0]], sprite)
            if rng.random() < 0.25:
                sprite = p.over(p.moved(sprite, 0.92), p.halo(sprite, WHITE, 9))
            sprites |= dict.fromkeys(self.lit, sprite)

    def draw_tiles(self):
        style, sprites = self.style, self._sprites()
        self._light(sprites)
        pitch = np.array(style.pitch)
        size = np.ceil(pitch * (1 - style.gap))
        inset = ((pitch - size) / 2).tolist()
        if style.plate == "solid":  # the sides reach under the next tiles
            size = size / (1 - tiles.SIDE * (0.9 if style.gap < 0.06 else 0.4))
        if "raised" in style.marks:  # a chosen tile is drawn larger or smaller
            (cell,) = self.some_tiles(1)
            scale = self.rng.choice([0.8, 0.9, 1.1, 1.2])
            sprites[cell] = p.moved(sprites.get(cell, sprites[self.board[cell]]), scale)
            self.lit.append(cell)
        fitted = {key: p.fitted(sprite, size) for key, sprite in sprites.items()}
        smooth = style.gap > 0.03 and self.rng.random() < 0.5  # placed between pixels
        for cell in cells_of(self.board):
            sprite = fitted[cell if cell in sprites else self.board[cell]]
            x, y = (at + by for at, by in zip(self.corner(*cell), inset, strict=True))
            if smooth:
                sprite = cv2.copyMakeBorder(sprite, 0, 1, 0, 1, cv2.BORDER_CONSTANT, value=0)
                sprite, x, y = p.moved(sprite, 1, x % 1, y % 1), x // 1, y // 1
            p.paste(self.image, sprite, x, y)

    def draw_borders(self):
        """Lines between unlike tiles only, so that a group is one patch."""
        board, color = np.pad(self.board, 1), self.rng.choice([BLACK, BLACK, WHITE, (90, 90, 90)])
        width = max(1, round(self.style.pitch[0] * self.rng.uniform(0.02, 0.12)))
        for down, across in (0, 1), (1, 0):
            for row, col in cells_of(board != np.roll(board, (-across, -down), (0, 1))):
                ends = self.corner(row - down, col - across), self.corner(row, col)
                p.stroke(self.image, ends, color, width)

    def draw_path(self):
        """A link's path through empty cells, or round the rim, between two tiles."""
        free = np.pad(self.board == EMPTY, 1, constant_values=True)
        ends = self.some_tiles(40)
        for (top, left), (bottom, right) in zip(ends[::2], ends[1::2], strict=False):
            for row in range(-1, len(self.board) + 1):
                turns = [(top, left), (row, left), (row, right), (bottom, right)]
                crossed = np.zeros(free.shape, np.uint8)
                cv2.polylines(crossed, [np.int32(turns)[:, ::-1] + 1], False, 1)
                if left != right and (crossed & ~free).sum() == 2:
                    line = [self.corner(r + 0.5, c + 0.5) for r, c in turns]
                    width = max(1, round(self.style.pitch[0] * self.rng.uniform(0.02, 0.07)))
                    p.stroke(self.image, line, p.any_color(self.rng), width)
                    self.decorated += cells_of(crossed[1:-1, 1:-1])
                    return

    def draw_marks(self):
        style, rng = self.style, self.rng
        if "joined" in style.marks and style.art == "flat":
            self.draw_borders()
        if "frame" in style.marks:
            sprite = p.fitted(tiles.selection_frame(rng), style.pitch)
            chosen = self.some_tiles(rng.randint(1, 2))
            if style.rules == "link" and rng.random() < 0.5:  # a hint
                chosen = cells_of(self.board == self.board[chosen[0]])[-2:]
            for cell in chosen:
                p.paste(self.image, sprite, *self.corner(*cell))
                self.lit.append(cell)
        if "hint" in style.marks and not style.inked:
            sprite = p.fitted(tiles.hint_sign(rng), style.pitch)
            for cell in cells_of(self.board == self.board[self.some_tiles(1)[0]])[:2]:
                p.paste(self.image, sprite, *self.corner(*cell))
                self.lit.append(cell)
        for cell in self.some_tiles(rng.randint(1, 5)) if "glints" in style.marks else ():
            p.paste(self.image, p.fitted(tiles.glint(rng), style.pitch), *self.corner(*cell))
            self.decorated.append(cell)
        if "pointer" in style.marks:
            row, col = rng.choice(self.lit or self.some_tiles(1))
            side = min(rng.uniform(16, 30), min(style.pitch) * (0.3 if style.inked else 0.45))
            at = self.corner(row + rng.uniform(0.3, 0.55), col + rng.uniform(0.4, 0.7))
            p.paste(self.image, p.fitted(tiles.pointer(rng), (side, side)), *at)
            self.decorated.append((row, col))


def _worn(image, corners, style, rng):
    if style.scale != 1:
        how = rng.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_AREA])
        image = cv2.resize(image, None, fx=style.scale, fy=style.scale, interpolation=how)
        corners = corners * style.scale
    if style.wear == "photo":
        return wear.photographed(image, corners, rng)
    if style.wear == "jpeg":
        image = wear.jpeg(image, rng.randint(40 if style.pitch[0] * style.scale > 40 else 65, 92))
    return wear.gif(image, rng) if style.wear == "gif" else image, corners


def shot(seed, canvas=None, **given):
    """The picture of a seed. Keywords fix fields of its `Style`; `canvas` is (width, height)."""
    style, rng = random_style(seed, **given), random.Random(f"shot {seed}")
    scene = _Scene(style, rng, canvas)
    scene.draw_ground()
    steps = [scene.draw_tiles] + [scene.draw_path] * ("path" in style.marks)
    for step in steps[:: -1 if style.inked else 1]:  # a path over ink would pass for a stroke
        step()
    scene.draw_marks()
    rows, cols = np.nonzero(scene.board)
    top, left, bottom, right = map(int, (rows.min(), cols.min(), rows.max() + 1, cols.max() + 1))
    outer = (top, left), (top, right), (bottom, right), (bottom, left)
    corners = np.array([scene.corner(*at) for at in outer], float)
    image, corners = _worn(scene.image, corners, style, rng)

    def within(cells):
        inside = {(r, c) for r, c in cells if top <= r < bottom and left <= c < right}
        return sorted((r - top, c - left) for r, c in inside)

    board = spelled(scene.board[top:bottom, left:right], style.rules)
    marked = scene.specials, cells_of(scene.board == BLOCKER), scene.lit, scene.decorated
    return Shot(image, style.rules, board, corners, *map(within, marked), style)
