"""Drawing over a screenshot: what was read from it, or the moves to play."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw

from tilelab._errors import TilelabError
from tilelab._files import atomic_writer
from tilelab._level.cells import EMPTY, HOLE
from tilelab._level.model import Cell, Level
from tilelab._scan.canvas import (
    ALARM,
    INK,
    PAPER,
    Canvas,
    Tiles,
    cell_size,
    corners_of,
    font,
    pastel,
    rectangle,
)
from tilelab._scan.doubts import cells_by_kind, flagged, odd_kinds

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
_SMALLEST_CELL = 40  # pixels; smaller cells are enlarged, to leave room for numbers
_MOST_PIXELS = 16_000_000
_BADGES_ACROSS = 2
#: The list of kinds, in pixels: a tile's side, a line of text, and the space between kinds.
_TILE, _TEXT, _GAP = 44, 20, 16
_NOT_TILES = {EMPTY: "no tile, in doubt", HOLE: "walls and holes"}


def _canvas(picture: Image.Image, level: Level) -> Canvas:
    """On a copy of the picture that the level was scanned from."""
    corners = corners_of(level)
    room = (_MOST_PIXELS / (picture.width * picture.height)) ** 0.5
    zoom = max(1, min(round(_SMALLEST_CELL / min(cell_size(corners, level.shape))), int(room)))
    image = picture.resize((picture.width * zoom, picture.height * zoom))
    return Canvas(image, corners * zoom, level.shape)


def _kind(
    title: str, color: tuple[int, ...], cells: list[Cell], tiles: Tiles, level: Level, room: int
) -> Image.Image:
    """A title over some tiles, each with its row and column."""
    width, height = max(tiles.width, 34) + 2, tiles.height + _TEXT
    across, doubtful = min(len(cells), room // width), flagged(level)
    needed = max(across * width, round(font(16).getlength(title)))
    image = Image.new("RGB", (needed, _TEXT - len(cells) // -across * height), PAPER)
    pen = ImageDraw.Draw(image)
    pen.text((0, 0), title, color, font(16))
    for index, cell in enumerate(cells):
        x, y = index % across * width, _TEXT + index // across * height
        image.paste(tiles[cell], (x, y))
        label = f"{cell[0]},{cell[1]}"
        pen.text((x + tiles.width / 2, y + tiles.height + 2), label, "silver", font(12), "ma")
        if cell in doubtful:
            Canvas(image, rectangle(x, y, tiles.width, tiles.height), (1, 1)).doubt((0, 0))
    return image


def _kinds(picture: Image.Image, level: Level, width: int) -> Image.Image:
    """The tiles, grouped by kind. Kinds with an odd count come first, and what is no tile last."""
    tiles, odd, kinds = Tiles(picture, level, _TILE), odd_kinds(level), cells_by_kind(level)
    kinds[EMPTY] = [cell for cell in flagged(level) if cell in kinds.get(EMPTY, ())]
    x, y, bottom, placed = _GAP, _GAP, 0, []
    for name in sorted(kinds, key=lambda name: (name in _NOT_TILES, name not in odd)):
        if not (cells := kinds[name]):
            continue
        title = f"{_NOT_TILES.get(name, f'kind {name}')} (x{len(cells)}{', odd' * (name in odd)})"
        group = _kind(title, ALARM if name in odd else INK, cells, tiles, level, width - 2 * _GAP)
        if x + group.width + _GAP > width:
            x, y = _GAP, bottom
        placed.append((group, (x, y)))
        x, bottom = x + group.width + 2 * _GAP, max(bottom, y + group.height + _GAP // 2)
    image = Image.new("RGB", (width, bottom + _GAP), PAPER)
    for group, corner in placed:
        image.paste(group, corner)
    return image


def preview(picture: Image.Image, level: Level) -> Image.Image:
    """The picture with each cell's kind on it, and beside it the tiles of each kind."""
    canvas, (rows, cols) = _canvas(picture, level), level.shape
    for row in range(rows + 1):
        canvas.line([(row, 0), (row, cols)], (0, 255, 255, 150), 0.02)
    for col in range(cols + 1):
        canvas.line([(0, col), (rows, col)], (0, 255, 255, 150), 0.02)
    for cell in flagged(level):
        canvas.doubt(cell)
    for index, (name, cells) in enumerate(cells_by_kind(level).items()):
        for row, col in cells if name != EMPTY else ():
            canvas.badge(row + 0.78, col + 0.73, name, "white" if name == HOLE else pastel(index))
    kinds, marked = _kinds(picture, level, 900 if rows * cols > 64 else 620), canvas.image
    marked.thumbnail((1400, max(1000, kinds.height)))  # a large picture would dwarf the kinds
    image = Image.new("RGB", (marked.width + kinds.width, max(marked.height, kinds.height)), PAPER)
    image.paste(marked)
    image.paste(kinds, (marked.width, 0))
    return image


def numbered(
    picture: Image.Image,
    level: Level,
    moves: Sequence[Sequence[Cell]],
    paths: Sequence[Sequence[Cell]] = (),
) -> Image.Image:
    """The picture with each move's number, from 1, on its cells, and each path in its colour."""
    canvas = _canvas(picture, level)
    for cell in flagged(level):
        canvas.doubt(cell)
    for index, path in enumerate(paths):
        canvas.path(path, pastel(index))
    shares = Counter(cell for move in moves for cell in move)
    placed: Counter[Cell] = Counter()
    for index, move in enumerate(moves):
        if len(moves) == 1:
            canvas.outline(move, "black", 0.13)
            canvas.outline(move, "yellow", 0.08)
        for cell in move:
            across = min(shares[cell], _BADGES_ACROSS)
            down = -(-shares[cell] // across)
            line, slot = divmod(placed[cell], across)
            placed[cell] += 1
            row, col = cell[0] + (line + 0.5) / down, cell[1] + (slot + 0.5) / across
            canvas.badge(row, col, str(index + 1), pastel(index))
    return canvas.image


def image_format(path: str | os.PathLike[str]) -> str:
    """Pillow's name for the format that a path asks for."""
    if (suffix := Path(path).suffix.lower()) not in _FORMATS:
        raise TilelabError(f"{os.fspath(path)}: a picture is saved as .png, .jpg or .webp")
    return _FORMATS[suffix]


def save_picture(picture: Image.Image, path: str | os.PathLike[str]) -> None:
    format = image_format(path)
    with atomic_writer(path) as stream:
        picture.save(stream, format, quality=92)
