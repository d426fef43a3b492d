"""`scan`: from a screenshot, whatever its mode and rotation, to a level."""

import io
import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from tilelab._errors import LevelError
from tilelab._extras import require_extra
from tilelab._level import Level
from tilelab._level.cells import EMPTY, HOLE
from tilelab._level.families import Traits
from tilelab._level.field_errors import at, short_repr
from tilelab._level.model import resolved
from tilelab._level.values import as_integer, unwrapped
from tilelab._messages import Message, message_of

if TYPE_CHECKING:
    from tilelab._scan.board import Reading

Picture = str | os.PathLike[str] | bytes | IO[bytes] | Image.Image | NDArray[Any]

_MEGAPIXELS = 40
MAX_PIXELS = _MEGAPIXELS * 10**6
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
#: How the pictures that are not read begin.
_OTHER_FORMATS = {
    "an AVIF": rb"....ftypavi[fs]",
    "a HEIC": rb"....ftyp(hei[cmsx]|hev[cmsx]|mif1|msf1)",
    "a JPEG XL": rb"\xff\x0a|....JXL ",
    "a PDF": rb"%PDF-",
    "a Photoshop": rb"8BPS",
    "an SVG": rb".*<svg\b",
}
_BEHIND_ALPHA = (128, 128, 128, 255)  # unlike both white tiles and black outlines


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise LevelError(Message("image_size", most=_MEGAPIXELS, width=width, height=height))
    if not width * height:
        raise LevelError(Message("empty_image"))


def _from_array(pixels: NDArray[Any]) -> Image.Image:
    if (
        pixels.ndim < 2
        or pixels.shape[2:] not in ((), (3,), (4,))
        or pixels.dtype.kind not in "uif"
    ):
        raise LevelError(
            "an image array holds numbers, in the shape (height, width[, 3 or 4]); "
            f"this one holds {pixels.dtype} in {pixels.shape}"
        )
    _check_size(pixels.shape[1], pixels.shape[0])
    if pixels.dtype != np.uint8:
        pixels = np.nan_to_num(pixels)
        peak = pixels.max()
        white = 1 if peak <= 1 else 255 if peak <= 255 else 65535
        pixels = (pixels.clip(0, white) * (255 / white)).round().astype(np.uint8)
    return Image.fromarray(pixels)


def _upright_rgb(image: Image.Image) -> Image.Image:
    _check_size(*image.size)
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):  # Pillow would clip 16-bit grey, not scale it
        image = _from_array(np.asarray(image))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        # An even alpha shows no shapes. Screen grabbers often leave it at zero.
        if np.ptp(np.asarray(image.getchannel("A"))):
            image = Image.alpha_composite(Image.new("RGBA", image.size, _BEHIND_ALPHA), image)
    return image.convert("RGB")


def _why_unread(start: bytes) -> str:
    for name, pattern in _OTHER_FORMATS.items():
        if re.match(pattern, start, re.DOTALL):
            return Message("image_format", name=name)
    if start.startswith((b"II*\0", b"MM\0*")):
        return Message("damaged_tiff")
    return Message("not_an_image")


def _decode(stream: IO[bytes]) -> Image.Image:
    try:
        if not (hasattr(stream, "seekable") and stream.seekable()):
            stream = io.BytesIO(stream.read())
        with warnings.catch_warnings(action="ignore"):  # of the size, or of damaged EXIF data
            return _upright_rgb(Image.open(stream, formats=_FORMATS))
    except LevelError:
        raise
    except Image.DecompressionBombError:
        raise LevelError(Message("huge_image", most=_MEGAPIXELS)) from None
    except UnidentifiedImageError:
        stream.seek(0)
        raise LevelError(_why_unread(stream.read(512))) from None
    except Exception as error:  # Pillow's decoders raise many kinds
        raise LevelError(Message("damaged_image", error=str(error))) from None


def open_picture(picture: Picture) -> Image.Image:
    """The picture in RGB, the right way up. Raises `LevelError` if it is not a whole image."""
    if isinstance(picture, Image.Image):
        try:
            return _upright_rgb(picture)
        except OSError as error:
            raise LevelError(Message("damaged_image", error=str(error))) from None
    if isinstance(picture, np.ndarray):
        return _upright_rgb(_from_array(picture))
    if isinstance(picture, bytes | bytearray | memoryview):
        return _decode(io.BytesIO(picture))
    if not isinstance(picture, str | os.PathLike):
        if not hasattr(picture, "read"):
            raise TypeError("an image is a path, bytes, an open file, a PIL image or an array")
        return _decode(picture)
    try:
        with Path(picture).open("rb") as stream:
            return _decode(stream)
    except OSError as error:
        raise LevelError(error.strerror or str(error)) from None


def _crop_box(crop: Sequence[int], picture: Image.Image) -> tuple[int, int, int, int]:
    """(left, top, right, bottom), within the picture."""
    given = unwrapped(crop)
    numbers = [as_integer(part) for part in given] if isinstance(given, list | tuple) else []
    whole = [number for number in numbers if number is not None and number >= 0]
    if len(numbers) != 4 or whole != numbers or 0 in whole[2:]:
        raise LevelError(Message("bad_crop", given=short_repr(crop)))
    x, y, width, height = whole
    if x >= picture.width or y >= picture.height:
        raise LevelError(Message("crop_outside", width=picture.width, height=picture.height))
    return x, y, min(x + width, picture.width), min(y + height, picture.height)


def _traits_of(rules: str) -> Traits:
    return resolved(Level(rules=rules, size=(1, 1))).traits


def _not_found(size: tuple[int, int] | None, has_crop: bool) -> LevelError:
    """It asks only for the hints that were not given."""
    board = Message("sized_board", rows=size[0], cols=size[1]) if size else Message("any_board")
    lacking = ["size"] * (size is None) + ["crop"] * (not has_crop)
    advice = Message(f"scan_give_{'_and_'.join(lacking) or 'nothing'}")
    return LevelError(Message("no_board_found", board=board, advice=advice))


def _places(reading: "Reading", traits: Traits) -> dict[str, Any]:
    """The keys of `meta` that say where things are."""
    grid = reading.grid
    start = grid.corners.mean(axis=0) - grid.pitch * (grid.cols, grid.rows) / 2
    numbers = *start.round(2), *grid.pitch.round(3)
    places = {
        "doubtful": np.argwhere(reading.doubtful),
        "grid": dict(zip(("x", "y", "cell_width", "cell_height"), numbers, strict=True)),
    }
    places |= {} if grid.is_upright else {"corners": grid.corners.round(2)}
    if traits.refills and reading.specials.any():
        places["specials"] = np.argwhere(reading.specials)
    return places


def read_picture(
    picture: Image.Image, rules: str | None, size: Sequence[int] | None, crop: Sequence[int] | None
) -> Level:
    """`scan`, for a picture from `open_picture`."""
    shape = None if size is None else Level(rules=rules or "link", size=size).shape
    traits = None if rules is None else _traits_of(rules)
    box = None if crop is None else _crop_box(crop, picture)
    require_extra("scan", "cv2")
    import cv2

    from tilelab._scan import deciding
    from tilelab._scan.finding import Finder
    from tilelab._scan.guessing import guess_rules

    threads, meta = cv2.getNumThreads(), dict[str, Any]()
    cv2.setNumThreads(1)  # the steps are too small for more to help
    try:
        finder = Finder(np.asarray(picture), box, shape)
        if rules is None:
            rules, meta["rules_guessed"] = guess_rules(lambda r: finder.board(_traits_of(r))), True
        reading = finder.board(traits := traits or _traits_of(rules))
    finally:
        cv2.setNumThreads(threads)
    if reading is None:
        raise _not_found(shape, box is not None)
    # With refills, a game at rest has a tile in every cell that is not a hole.
    names = {deciding.WALL: HOLE, deciding.RAINBOW: "*"}
    names[deciding.EMPTY] = HOLE if traits.refills else EMPTY
    rows = [
        [names.setdefault(k, str(len(names) - 2)) for k in row] for row in reading.kinds.tolist()
    ]
    meta["image"] = {"width": picture.width, "height": picture.height}
    return Level(rows, rules=rules, meta=_places(reading, traits) | meta)


def scan(
    image: Picture,
    *,
    rules: str | None = None,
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
            raise LevelError(at(os.fspath(image), message_of(error))) from None
        raise
