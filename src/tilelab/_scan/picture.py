"""Opening an image, whatever its mode and rotation."""

import io
import os
import re
import warnings
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from tilelab._errors import LevelError

Picture = str | os.PathLike[str] | bytes | IO[bytes] | Image.Image | NDArray[Any]

MAX_PIXELS = 40_000_000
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
_TIFF_STARTS = (b"II*\0", b"MM\0*")
_TOO_LARGE = f"an image has at most {MAX_PIXELS // 10**6} megapixels"
_BEHIND_ALPHA = (128, 128, 128, 255)  # unlike both white tiles and black outlines


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise LevelError(f"{_TOO_LARGE}, and this one is {width}x{height}")
    if not width * height:
        raise LevelError("the image has no pixels")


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
            return f"this is {name} file; export it as PNG or JPEG, or take a screenshot of it"
    if start.startswith(_TIFF_STARTS):
        return "the image is cut short or damaged (its TIFF directory cannot be read)"
    return "this is not a PNG, JPEG, WebP, GIF, BMP or TIFF image"


def _decode(stream: IO[bytes]) -> Image.Image:
    try:
        if not (hasattr(stream, "seekable") and stream.seekable()):
            stream = io.BytesIO(stream.read())
        with warnings.catch_warnings(action="ignore"):  # of the size, or of damaged EXIF data
            return _upright_rgb(Image.open(stream, formats=_FORMATS))
    except LevelError:
        raise
    except Image.DecompressionBombError:
        raise LevelError(_TOO_LARGE) from None
    except UnidentifiedImageError:
        stream.seek(0)
        raise LevelError(_why_unread(stream.read(512))) from None
    except Exception as error:  # Pillow's decoders raise many kinds
        raise LevelError(f"the image is cut short or damaged ({error})") from None


def open_picture(picture: Picture) -> Image.Image:
    """The picture in RGB, the right way up. Raises `LevelError` if it is not a whole image."""
    if isinstance(picture, Image.Image):
        try:
            return _upright_rgb(picture)
        except OSError as error:
            raise LevelError(f"the image is cut short or damaged ({error})") from None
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
