import io
import struct
import zlib
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.scan.scoring import Labelled, score
from tests.scan.shots import Look, distorted, render
from tilelab import LevelError, scan
from tilelab._scan.reading import open_picture

pytest.importorskip("cv2")

LINK = Look(shape=(6, 10), kinds=15, canvas=(700, 520))
TAP = Look("samegame", (8, 10), 4, "flat", "none", pitch=(36, 36), gap=0, canvas=(700, 520))
SWAP = Look("line", (7, 7), 6, "gems", "none", "checks", canvas=(700, 520))

LOOKS = {
    "icons": LINK,
    "look-alike letters": replace(LINK, art="letters", frame="card", pitch=(41.3, 53.6)),
    "pips and a blank face": replace(LINK, art="pips", backdrop="grain"),
    "part cleared, on wallpaper": replace(LINK, cleared=0.4, backdrop="busy"),
    "part cleared, with sockets": replace(LINK, cleared=0.4, panel="sockets", frame="card"),
    "phone": replace(LINK, shape=(10, 6), pitch=(70, 70), canvas=(480, 1000), gap=5),
    "flat tap": TAP,
    "part cleared tap": replace(TAP, cleared=0.3, panel="checks", gap=1),
    "balls": replace(TAP, art="balls", cleared=0.3),
    "swap with holes": replace(SWAP, cleared=0.1),
}


def verdict(level, board):
    cells = [[{0: ".", -1: "#"}.get(cell, str(cell)) for cell in row] for row in board.tolist()]
    return score(level, Labelled(None, level.rules, cells)).verdict


@pytest.mark.parametrize("name", LOOKS)
@pytest.mark.parametrize("scale", [None, 0.8, 1.7])
def test_plain_boards_are_read_exactly(name, scale):
    image, board, _ = render(LOOKS[name], 1)
    level = scan(distorted(image, scale, (17, 5)) if scale else image, rules=LOOKS[name].rules)
    assert verdict(level, board) == "exact"
    assert len(level.meta["doubtful"]) <= board.size / 10


@pytest.mark.parametrize("mark", ["highlight", "hint", "pointer", "walls"])
def test_marked_tiles_keep_their_kinds(mark):
    image, board, _ = render(replace(LINK, marks=(mark,)), 2)
    assert verdict(scan(image, rules="link"), board) == "exact"


def test_what_may_be_a_kind_of_its_own_is_doubted():
    image, board, _ = render(replace(SWAP, marks=("highlight",)), 2)
    level = scan(image, rules="line")
    assert verdict(level, board) != "wrong"
    assert 1 <= len(level.meta["doubtful"]) <= 6


@pytest.mark.parametrize("scale", [0.8, 1, 1.7])
def test_size_and_crop_read_pictures_that_run_into_each_other(scale):
    image, board, corner = render(replace(LINK, art="photos", frame="none", gap=0), 1)
    crop = [round(length * scale) for length in (*corner, 480, 288)]
    level = scan(distorted(image, scale), rules="link", size=(6, 10), crop=crop)
    assert verdict(level, board) == "exact"


def test_a_hidden_tile_is_never_invented():
    image, board, (x, y) = render(LINK)
    ImageDraw.Draw(image).ellipse((x + 48, y + 48, x + 94, y + 94), "black", "white", 6)
    level = scan(image, rules="link")
    partners = np.argwhere(board == board[1, 1]).tolist()
    assert [1, 1] in level.meta["doubtful"]
    assert all(cell in partners for cell in level.meta["doubtful"])


def test_the_grid_is_given_in_the_whole_picture():
    image, _, (x, y) = render(LINK)
    meta = scan(image, rules="link", crop=(x - 9, y - 9, 5000, 5000)).meta
    assert (meta["grid"]["x"], meta["grid"]["y"]) == pytest.approx((x, y), abs=4)
    assert meta["grid"]["cell_width"] == pytest.approx(48, abs=0.1)
    assert meta["image"] == {"width": 700, "height": 520}


def test_size_and_crop_read_a_nearly_cleared_board():
    image, board, (x, y) = render(replace(LINK, cleared=0.9))
    level = scan(image, rules="link", size=(6, 10), crop=(x, y, 480, 288))
    assert (level.shape, verdict(level, board)) == ((6, 10), "exact")


def test_a_wrong_size_is_refused():
    with pytest.raises(LevelError, match="no readable 4x7 board"):
        scan(render(LINK)[0], rules="link", size=(4, 7))


def no_boards():
    text = Image.new("RGB", (600, 400), "white")
    ImageDraw.Draw(text).text((9, 9), "\n".join(map(str, dir(np)[200:230])), "black", font_size=16)
    checks = np.kron(np.indices((8, 8)).sum(axis=0) % 2, np.full((50, 50), 255))
    noise = np.random.default_rng(0).integers(0, 256, (300, 400, 3))
    unique = render(replace(LINK, shape=(2, 1), kinds=1, backdrop="busy"))[0]
    return [text, checks, noise, unique, np.zeros((200, 300)), np.zeros((1, 1)), np.eye(20, 4000)]


@pytest.mark.parametrize("rules", ["link", "line", "samegame"])
def test_pictures_without_a_board_are_refused(rules):
    for image in no_boards():
        with pytest.raises(LevelError, match="no readable board"):
            scan(image, rules=rules)


def saved(image, format, **keys):
    image.save(stream := io.BytesIO(), format, **keys)
    return stream.getvalue()


def test_every_kind_of_image_opens_alike():
    image = render(TAP)[0].crop((0, 0, 300, 200))
    exif = Image.Exif()
    exif[0x0112] = 6
    grey = np.asarray(image.convert("L"))
    unseen = Image.fromarray(np.dstack([image, 0 * grey]))
    for given, expected in [
        *((saved(unseen, kind), image) for kind in ("PNG", "TIFF", "BMP")),
        (saved(unseen.convert("LA"), "PNG"), np.dstack([grey] * 3)),
        (saved(image.quantize(), "PNG", transparency=bytes(256)), image),
        (np.asarray(unseen), image),
        (np.dstack([image, np.ones(grey.shape)]), image),
        (saved(image, "TIFF", compression="tiff_lzw"), image),
        (saved(image.rotate(90, expand=True), "TIFF", exif=exif), image),
        (saved(image.convert("RGBA"), "WEBP", lossless=True), image),
        (saved(image.quantize(), "PNG", transparency=255), image),
        (saved(image.convert("CMYK"), "JPEG", quality=95), image),
        (saved(image.rotate(90, expand=True), "JPEG", exif=exif, quality=95), image),
        (saved(Image.fromarray(grey.astype(np.uint16) * 257), "PNG"), np.dstack([grey] * 3)),
        (np.asarray(image) / 255, image),
    ]:
        assert np.abs(np.asarray(open_picture(given), int) - expected).mean() < 3


def test_what_is_transparent_is_grey():
    pixels = np.array([[[9, 9, 9, 0], [9, 9, 9, 255]]], np.uint8)
    assert np.asarray(open_picture(pixels)).tolist() == [[[128] * 3, [9] * 3]]


def png_claiming(width, height):
    data = bytearray(saved(Image.new("L", (1, 1)), "PNG"))
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


def test_bad_images_get_a_clear_error(tmp_path):
    image = render(TAP)[0]
    for data, message in [
        (b"1 2\n2 1", "not a PNG, JPEG"),
        (b"", "not a PNG, JPEG"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "a HEIC file; export it as PNG"),
        (saved(image, "PDF"), "a PDF file; export it as PNG"),
        (b'<?xml version="1.0"?>\n<svg width="9"/>', "an SVG file"),
        (saved(image, "TIFF", compression="tiff_lzw")[:-900], "cut short"),
        (png_claiming(8000, 5001), "at most 40 megapixels, and this one is 8000x5001"),
        (png_claiming(10**5, 10**5), "at most 40 megapixels"),
        *((saved(image, kind)[:-900], "cut short") for kind in ("PNG", "JPEG", "WEBP")),
    ]:
        (tmp_path / "shot.png").write_bytes(data)
        with pytest.raises(LevelError, match=f"shot.png: .*{message}"):
            scan(tmp_path / "shot.png", rules="link")


@pytest.mark.parametrize("crop", [(0, 0, 0, 5), (1, 2, 3), (-1, 0, 5, 5), (99, 0, 5, 5), "all"])
def test_a_bad_crop_is_refused(crop):
    with pytest.raises(LevelError, match="crop: "):
        scan(np.zeros((50, 50)), rules="link", crop=crop)
