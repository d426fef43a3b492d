"""A link or tap line as a sheet of panels, each with a few steps on the tiles as they then lie."""

from collections.abc import Sequence
from itertools import cycle
from math import ceil

from PIL import Image, ImageDraw, ImageEnhance

from tilelab._level.cells import EMPTY
from tilelab._level.model import Cell, Level
from tilelab._scan.canvas import ALARM, INK, PAPER, Canvas, Tiles, font, rectangle
from tilelab._scan.doubts import cells_by_kind, flagged
from tilelab._scan.following import Panel

#: In pixels: a sheet fits the width of a common screen, and a row of panels its height.
_WIDTH, _PANEL_HEIGHT, _TITLE, _GAP = 1900, 900, 36, 14
_LARGEST_CELL, _SMALLEST_CELL = 52, 24
_TALLEST = 16_000  # WebP holds no more
#: The order of the steps in every panel. None is red, which marks doubt.
_COLORS = "#ffe933", "#40e0ff", "#ff8ae2", "#70ff70", "#ffab40", "#ffffff", "#b9a2ff"
_TABLE = 58, 62, 72
_MARGIN = 0.85  # in cells: room for a path round the outside
_LANES_WIDE = 0.5  # in cells


def _draw(panel: Panel, tiles: Tiles, level: Level, last: int) -> Image.Image:
    rows, cols = level.shape
    left, top = round(_MARGIN * tiles.width), round(_MARGIN * tiles.height)
    width, height = cols * tiles.width, rows * tiles.height
    image = Image.new("RGB", (width + 2 * left, height + 2 * top + _TITLE), _TABLE)
    top += _TITLE
    taken = {cell for step in panel.steps for cell in step.cells}

    def lay(cells: set[Cell], brightness: float) -> None:
        for origin, (row, col) in panel.places.items():
            if (row, col) in cells:
                tile = ImageEnhance.Brightness(tiles[origin]).enhance(brightness)
                image.paste(tile, (left + col * tiles.width, top + row * tiles.height))

    lay(filled := set(panel.places.values()), 0.55)
    canvas = Canvas(image, rectangle(left, top, width, height), level.shape)
    gaps = set(cells_by_kind(level).get(EMPTY, ())) - filled
    doubtful = {
        panel.places.get(at, at) for at in flagged(level) if at in panel.places or at in gaps
    }
    for cell in doubtful - taken:
        canvas.doubt(cell)
    steps = list(zip(panel.steps, cycle(_COLORS)))
    for lane, (step, color) in enumerate(steps):
        if step.path:  # side by side, where several run along one row or column
            shift = _LANES_WIDE * ((lane + 0.5) / len(steps) - 0.5)
            canvas.path([(row + shift, col + shift) for row, col in step.path], color)
    lay(taken, 1)  # over the paths, which would hide their faces
    for step, color in steps:
        for region in [[cell] for cell in step.cells] if step.path else [step.cells]:
            canvas.outline(region, "black", 0.13, 0.06)
            canvas.outline(region, color, 0.08, 0.05)
        for row, col in step.cells if step.path else step.cells[:1]:
            canvas.badge(row + 0.24, col + 0.26, str(step.number), color, 0.4)
        for row, col in doubtful.intersection(step.cells):
            canvas.badge(row + 0.78, col + 0.78, "?", "red", 0.34, "white")
    title = "No moves"
    if numbers := [step.number for step in panel.steps]:
        title = f"{numbers[0]}{f' to {numbers[-1]}' * (len(numbers) > 1)} of {last}"
    ImageDraw.Draw(image).text((10, 8), title, INK, font(24))
    return image


def sheet(
    picture: Image.Image, level: Level, panels: Sequence[Panel], warnings: Sequence[str] = ()
) -> Image.Image:
    """The panels in reading order, under the `warnings`."""
    rows, cols = (length + 2 * _MARGIN for length in level.shape)
    side = min(_LARGEST_CELL, (_WIDTH / 2 - 2 * _GAP) / cols, _PANEL_HEIGHT / rows)
    tiles = Tiles(picture, level, max(_SMALLEST_CELL, int(side)))
    last = sum(len(panel.steps) for panel in panels)
    width, height = (length + _GAP for length in _draw(panels[0], tiles, level, last).size)
    top = _GAP + _TITLE * len(warnings)
    across = max(
        min(_WIDTH // width, len(panels)), ceil(len(panels) / ((_TALLEST - top) // height))
    )
    needed = max([across * width, *(_GAP + font(22).getlength(text) for text in warnings)])
    image = Image.new(
        "RGB", (_GAP + ceil(needed), top + ceil(len(panels) / across) * height), PAPER
    )
    for index, text in enumerate(warnings):
        ImageDraw.Draw(image).text((_GAP, _GAP + index * _TITLE), text, ALARM, font(22))
    for index, panel in enumerate(panels):
        row, col = divmod(index, across)
        image.paste(_draw(panel, tiles, level, last), (_GAP + col * width, top + row * height))
    return image
