"""What happens to a picture on its way to the reader: JPEG, GIF, or a camera."""

import cv2
import numpy as np
from PIL import Image

from . import paint as p


def jpeg(image, quality):
    saved = cv2.imencode(
        ".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality]
    )
    return cv2.cvtColor(cv2.imdecode(saved[1], cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB)


def gif(image, rng):
    sample = Image.fromarray(np.ascontiguousarray(image[::3, ::3]))
    palette = sample.quantize(rng.choice([96, 256]), Image.Quantize.FASTOCTREE)
    if rng.random() < 0.3:
        palette = sample.convert("P")  # the fixed palette of the early web
    dither = rng.choice([Image.Dither.FLOYDSTEINBERG] * 3 + [Image.Dither.NONE])
    return np.array(Image.fromarray(image).quantize(palette=palette, dither=dither).convert("RGB"))


def _moire(size, rng):
    across, down = (np.linspace(0, 1, side, dtype=np.float32) for side in size)
    rates = [side * rng.uniform(-0.4, 0.4) for side in size]
    bend = rng.uniform(-60, 60)
    x, y = rates[0] * across + bend * across**2, rates[1] * down + bend * down**2
    return np.sin(x) * np.cos(y)[:, None] + np.cos(x) * np.sin(y)[:, None]


def photographed(image, corners, rng):
    """A photograph of a screen that shows the picture, and where the `corners` lie in it."""
    height, width = image.shape[:2]
    screen = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    lean, angle = rng.uniform(0.01, 0.07), rng.triangular(-0.17, 0.17)
    seen = screen + p.arrays(rng).uniform(-lean, lean, (4, 2)) * (width, height)
    seen = p.turned(seen, angle).astype(np.float32)
    matrix = cv2.getPerspectiveTransform(screen, seen)
    corners = cv2.perspectiveTransform(corners[None], matrix)[0]
    near = rng.uniform(0.1, 1.1)  # from the board alone to the whole screen
    low = corners.min(0) + (seen.min(0) - corners.min(0)) * near - rng.uniform(6, 30)
    high = corners.max(0) + (seen.max(0) - corners.max(0)) * near + rng.uniform(6, 30)
    size = tuple(int(side) for side in high - low)
    matrix = np.array([[1, 0, -low[0]], [0, 1, -low[1]], [0, 0, 1]]) @ matrix
    image = cv2.warpPerspective(image, matrix, size, borderValue=p.dark(rng))
    image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.5, 1.3))
    light = 1 - p.clouds(rng, (32, 32), 3, 1)[..., None] / 255 * rng.uniform(0.1, 0.4)
    light = light * [rng.uniform(0.85, 1.1) for _ in range(3)]
    image = cv2.multiply(image, cv2.resize(np.uint8(light * 200), size), scale=1 / 200)
    noise = p.arrays(rng).standard_normal((128, 128), np.float32) * rng.uniform(1, 6)
    noise = np.tile(noise, (size[1] // 128 + 1, size[0] // 128 + 1))[: size[1], : size[0]]
    glare = cv2.resize(np.float32(p.clouds(rng, (32, 32), 3, 1) / 255) ** 3, size)
    veil = noise + _moire(size, rng) * rng.uniform(0, 8) + glare * rng.uniform(0, 40) + 64
    veil = cv2.merge([cv2.convertScaleAbs(veil)] * 3)
    image = cv2.addWeighted(image, rng.uniform(0.85, 1.05), veil, 1, rng.uniform(0, 20) - 64)
    return jpeg(image, rng.randint(70, 92)), corners - low
