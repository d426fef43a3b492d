"""Colors, outlines and sprites. A sprite is RGBA with premultiplied alpha."""

import colorsys

import cv2
import numpy as np

FINE = 96  # sprites are drawn at this size, then fitted to the cell
WHITE, BLACK = (255, 255, 255), (0, 0, 0)
Y, X = (np.mgrid[:FINE, :FINE].astype(np.float32) + 0.5) / FINE
_TURN = np.linspace(0, 2 * np.pi, 40, endpoint=False)
_CIRCLE = np.stack([np.cos(_TURN), np.sin(_TURN)], 1)


def hsv(hue, saturation, value):
    return tuple(round(255 * c) for c in colorsys.hsv_to_rgb(hue % 1, saturation, value))


def vivid(rng):
    return hsv(rng.random(), rng.uniform(0.45, 1), rng.uniform(0.6, 1))


def pale(rng):
    return hsv(rng.random(), rng.uniform(0, 0.25), rng.uniform(0.85, 1))


def dark(rng):
    return hsv(rng.random(), rng.uniform(0, 0.8), rng.uniform(0.04, 0.4))


def any_color(rng):
    return rng.choice([vivid, vivid, pale, dark])(rng)


def mix(first, second, share):
    return tuple(round(a + (b - a) * share) for a, b in zip(first, second, strict=True))


def apart(rng, pick, others, distance):
    """A color from `pick` that is `distance` from all the others, or the farthest of many."""
    tried = []
    for _ in range(40):
        color = pick(rng)
        tried.append((np.linalg.norm(np.subtract(others, color), axis=1).min(), color))
        if tried[-1][0] >= distance:
            break
    return max(tried)[1]


def arrays(rng):
    return np.random.default_rng(rng.getrandbits(32))


def clouds(rng, size, across, channels=3):
    """Smooth noise with about `across` bumps from side to side."""
    down = max(2, round(across * size[1] / size[0]))
    values = arrays(rng).integers(0, 256, (down, across, channels), np.uint8)
    return cv2.resize(values, size, interpolation=cv2.INTER_CUBIC)


def oval(x, y, wide, tall=None):
    return _CIRCLE * (wide, tall or wide) + (x, y)


def star(x, y, radius, points=5, inner=0.5):
    turn = np.arange(2 * points) * np.pi / points
    reach = radius * np.tile([1, inner], points)
    return np.stack([x + reach * np.sin(turn), y - reach * np.cos(turn)], 1)


def polygon(x, y, radius, sides):
    return star(x, y, radius, sides)[::2]


def blob(rng, x, y, radius, roughness=0.15):
    waves = sum(
        rng.uniform(0, roughness) * np.sin(n * _TURN + rng.uniform(0, 7)) for n in (2, 3, 5)
    )
    return _CIRCLE * (radius * (1 + waves))[:, None] + (x, y)


def flower(x, y, radius, petals):
    return _CIRCLE * (radius * (0.88 + 0.12 * np.cos(petals * _TURN)))[:, None] + (x, y)


def box(left, top, right, bottom, radius=0.0):
    middle = np.array([left + right, top + bottom]) / 2
    quarter = np.repeat([(1, 1), (-1, 1), (-1, -1), (1, -1)], 10, 0)
    return middle + quarter * ((right, bottom) - middle - radius) + _CIRCLE * radius


def turned(points, angle):
    cos, sin = np.cos(angle), np.sin(angle)
    return (points - 0.5) @ [[cos, sin], [-sin, cos]] + 0.5


def blank():
    return np.zeros((FINE, FINE, 4), np.uint8)


def _fixed(image, points):
    """A sprite's points run from 0 to 1; a picture's are pixels."""
    unit = FINE if image.shape[2] == 4 else 1
    return [((np.asarray(points) * unit - 0.5) * 16).astype(np.int32)]


def stroke(image, points, color, width=1, closed=False):
    cv2.polylines(image, _fixed(image, points), closed, (*color, 255), width, cv2.LINE_AA, 4)


def fill(image, points, color, edge=None, width=2):
    cv2.fillPoly(image, _fixed(image, points), (*color, 255), cv2.LINE_AA, 4)
    if edge:
        stroke(image, points, edge, width, closed=True)


def tinted(sprite, color, share):
    """Mix a color into a sprite, by one share or by a share for each pixel."""
    share = np.broadcast_to(np.float32(share), sprite.shape[:2]).copy()
    flat = cv2.multiply(cv2.merge([sprite[..., 3]] * 4), (*map(float, color), 255.0), scale=1 / 255)
    return cv2.blendLinear(flat, sprite, share, 1 - share)


def faded(sprite, opacity):
    return cv2.convertScaleAbs(sprite, alpha=opacity)


def over(top, bottom):
    clear = cv2.merge([255 - top[..., 3]] * bottom.shape[2])
    shown = top if bottom.shape[2] == 4 else cv2.cvtColor(top, cv2.COLOR_RGBA2RGB)
    return cv2.add(shown, cv2.multiply(bottom, clear, scale=1 / 255))


def moved(sprite, scale=1.0, x=0.0, y=0.0):
    """Scale a sprite about its middle, and shift it by pixels."""
    height, width = sprite.shape[:2]
    shift = (1 - scale) * (width - 1) / 2 + x, (1 - scale) * (height - 1) / 2 + y
    matrix = np.array([[scale, 0, shift[0]], [0, scale, shift[1]]])
    return cv2.warpAffine(sprite, matrix, (width, height))


def halo(sprite, color, blur):
    spread = cv2.convertScaleAbs(cv2.blur(sprite[..., 3], (blur, blur)), alpha=1.6)
    return cv2.merge([cv2.convertScaleAbs(spread, alpha=c / 255) for c in (*color, 255)])


def fitted(image, size):
    size = max(1, round(size[0])), max(1, round(size[1]))
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(image, size)


def paste(image, sprite, x, y):
    x, y = round(x), round(y)
    under = image[max(y, 0) : max(y + len(sprite), 0), max(x, 0) : max(x + sprite.shape[1], 0)]
    if under.size:
        under[:] = over(sprite[max(-y, 0) :, max(-x, 0) :][: len(under), : under.shape[1]], under)


def wash(image, left, top, right, bottom, color, opacity=1.0):
    """Lay a translucent rectangle over a picture."""
    left, top, right, bottom = (max(0, round(side)) for side in (left, top, right, bottom))
    under = image[top:bottom, left:right]
    if under.size:
        under[:] = cv2.add(faded(under, 1 - opacity), (*(c * float(opacity) for c in color), 0))
