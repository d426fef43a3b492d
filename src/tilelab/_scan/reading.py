"""`scan`: from a screenshot to a level."""

import os
from collections.abc import Sequence

import numpy as np
from PIL import Image

from tilelab._errors import LevelError
from tilelab._extras import require_extra
from tilelab._level import Level
from tilelab._level.cells import EMPTY, HOLE
from tilelab._level.field_errors import short_repr
from tilelab._level.model import resolved
from tilelab._level.values import as_integer, unwrapped
from tilelab._scan.picture import Picture, open_picture

_ADVICE = (
    "if one is there, show it at rest with nothing over it, "
    "or point it out with --crop and --size (in Python, crop= and size=)"
)


def _crop_box(crop: Sequence[int] | None, picture: Image.Image) -> tuple[int, int, int, int]:
    """(left, top, right, bottom), within the picture."""
    if crop is None:
        return 0, 0, *picture.size
    given = unwrapped(crop)
    numbers = [as_integer(part) for part in given] if isinstance(given, list | tuple) else []
    whole = [number for number in numbers if number is not None and number >= 0]
    if len(numbers) != 4 or whole != numbers or 0 in whole[2:]:
        raise LevelError(f"crop: expected x, y, width and height in pixels, not {short_repr(crop)}")
    x, y, width, height = whole
    if x >= picture.width or y >= picture.height:
        raise LevelError(f"crop: it starts outside the {picture.width}x{picture.height} image")
    return x, y, min(x + width, picture.width), min(y + height, picture.height)


def read_picture(
    picture: Image.Image, rules: str, size: Sequence[int] | None, crop: Sequence[int] | None
) -> Level:
    """`scan`, for a picture from `open_picture`."""
    expected = Level(rules=rules, size=(1, 1) if size is None else size)
    traits = resolved(expected).traits
    box = _crop_box(crop, picture)
    require_extra("scan", "cv2")
    import cv2

    from tilelab._scan import board
    from tilelab._scan.finding import find_board

    shape = None if size is None else expected.shape
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)  # the steps are too small for more to help
    try:
        reading = find_board(np.asarray(picture.crop(box)), traits, shape)
    finally:
        cv2.setNumThreads(threads)
    if reading is None:
        wanted = "board" if shape is None else f"{shape[0]}x{shape[1]} board"
        raise LevelError(f"no readable {wanted} was found; {_ADVICE}")
    # With refills, a game at rest has a tile in every cell that is not a hole.
    names = {board.EMPTY: HOLE if traits.refills else EMPTY, board.WALL: HOLE}
    rows = reading.kinds.tolist()
    grid = reading.grid
    return Level(
        [[names.setdefault(kind, str(len(names) - 1)) for kind in row] for row in rows],
        rules=rules,
        meta={
            "doubtful": np.argwhere(reading.doubtful),
            "grid": {
                "x": round(grid.x + box[0], 2),
                "y": round(grid.y + box[1], 2),
                "cell_width": round(grid.cell_width, 3),
                "cell_height": round(grid.cell_height, 3),
            },
            "image": {"width": picture.width, "height": picture.height},
        },
    )


def scan(
    image: Picture,
    *,
    rules: str,
    size: Sequence[int] | None = None,
    crop: Sequence[int] | None = None,
) -> Level:
    """Read the board in a screenshot: a path, bytes, a PIL image or an RGB array.

    Kinds are numbered in reading order. `meta["doubtful"]` lists the cells that may be wrong, and
    `meta["grid"]` says where the cells lie in the picture. In hard cases, give the board's `size`
    as (rows, cols), or `crop` to (x, y, width, height). Raises `LevelError` if it is unreadable.
    """
    try:
        return read_picture(open_picture(image), rules, size, crop)
    except LevelError as error:
        if isinstance(image, str | os.PathLike):
            raise LevelError(f"{os.fspath(image)}: {error}") from None
        raise
