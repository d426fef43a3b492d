"""What lies behind and around a board: wallpaper, its panel, and the game's controls."""

import cv2
import numpy as np

from . import paint as p
from .boards import cells_of
from .faces import creature, emblem, fruit, ornament
from .paint import BLACK, WHITE, box, fill, mix, oval, stroke, wash


def _landscape(image, rng):
    height, width = image.shape[:2]
    for _ in range(6):
        x, y = rng.uniform(0, width), rng.uniform(0, height / 2)
        fill(
            image,
            p.blob(rng, 0, 0, rng.uniform(0.04, 0.1) * width) * (1, 0.4) + (x, y),
            p.pale(rng),
        )
    hue = rng.choice([0.28, 0.28, 0.1, rng.random()])
    for level in 0.4, 0.58, 0.78:
        color = p.hsv(hue + rng.uniform(-0.07, 0.07), rng.uniform(0.3, 0.8), rng.uniform(0.4, 0.9))
        xs = np.linspace(0, width, rng.randint(5, 14))
        ridge = [(x, height * (level + rng.uniform(-0.1, 0.1))) for x in xs]
        fill(image, [*ridge, (width, height), (0, height)], color)
        for _ in range(rng.randint(3, 12)):
            x, y = rng.uniform(0, width), height * (level + rng.uniform(0, 0.2))
            size = rng.uniform(0.015, 0.06) * width
            stroke(image, [(x, y), (x, y + 1.6 * size)], (90, 60, 30), 2)
            crown = rng.choice([p.polygon(x, y, size, 3), p.blob(rng, x, y, size)])
            fill(image, crown, mix(color, p.any_color(rng), 0.5))


def _photograph(image, color, rng):
    """Shaded things of all sizes, each with a texture of its own."""
    size = image.shape[1::-1]
    image[:] = cv2.addWeighted(image, 0.5, p.clouds(rng, size, rng.randint(3, 9)), 0.5, 0)
    for _ in range(rng.randint(6, 30)):
        side = max(size) * 0.04 * 16 ** rng.random()
        thing = ornament(rng, mix(color, p.any_color(rng), 0.7), rng.random() < 0.3)
        at = (rng.uniform(-side / 2, length - side / 2) for length in size)
        p.paste(
            image,
            p.fitted(p.faded(thing, rng.uniform(0.4, 1)), (side, side * rng.uniform(0.5, 1.5))),
            *at,
        )


def wallpaper(name, size, color, rng):
    small = max(8, size[0] // 2), max(8, size[1] // 2)
    other = mix(color, p.any_color(rng), 0 if name == "flat" else rng.uniform(0.2, 0.6))
    middle = mix(color, other, 0.5)
    ends = rng.choice([[[color, color], [other, other]], [[color, middle], [middle, other]]])
    image = cv2.resize(cv2.resize(np.uint8(ends), (6, 6))[1:-1, 1:-1], small)
    if name == "scenery":
        _landscape(image, rng)
    elif name == "photo":
        _photograph(image, color, rng)
    elif name == "busy":
        for _ in range(rng.randint(40, 130)):
            at = rng.uniform(0, small[0]), rng.uniform(0, small[1]), rng.uniform(2, max(small) / 9)
            shape = p.blob(rng, *at, 0.3) if rng.random() < 0.5 else p.star(*at, rng.randint(3, 8))
            fill(image, shape, mix(color, p.any_color(rng), 0.6))
        image = cv2.blur(image, (rng.choice([1, 3, 7]),) * 2)
    elif name == "pattern":
        step = rng.randint(5, 40)
        motif = np.full((step, step, 3), 128, np.uint8)
        fill(motif, p.star(step / 2, step / 2, step / 2.2, rng.randint(2, 8), 0.7), (175,) * 3)
        motifs = np.tile(motif, (small[1] // step + 1, small[0] // step + 1, 1))
        image = cv2.addWeighted(image, 1, motifs[: small[1], : small[0]], 0.5, -76)
    elif name == "stars":
        for _ in range(70):
            at = rng.uniform(0, small[0]), rng.uniform(0, small[1]), rng.expovariate(0.4) + 0.5
            fill(image, p.star(*at, 4, 0.25), mix(color, WHITE, rng.uniform(0.4, 1)))
    if name in ("grain", "scenery", "busy", "photo"):
        grain = p.clouds(rng, small, rng.choice([9, 40, small[0] // 2]), 1)
        share = rng.uniform(0.05, 0.22)
        image = cv2.addWeighted(image, 1, cv2.merge([grain] * 3), share, -128 * share)
    return cv2.resize(image, size)


def panel(image, name, color, cells, corner, rng):
    """Draw the ground under the board's `cells`; `corner` gives a cell's top left pixel."""
    if name == "none":
        return
    opacity = (
        1 if name == "plain" else rng.choice([1, rng.uniform(0.55, 0.9), rng.uniform(0.55, 0.9)])
    )
    opacity = rng.uniform(0.4, 0.75) if name == "glass" else opacity
    second = mix(color, WHITE if sum(color) < 420 else BLACK, rng.uniform(0.06, 0.2))
    if cells.all() and rng.random() < 0.7:
        pad = rng.uniform(0.03, 0.45)
        sides = *corner(-pad, -pad), *corner(len(cells) + pad, cells.shape[1] + pad)
        wash(image, *sides, color, opacity)
        if rng.random() < 0.7:
            thickest = max(5, round((corner(0, pad)[0] - corner(0, 0)[0]) * 1.8))
            for width in sorted(
                (rng.randint(1, thickest) for _ in range(rng.randint(1, 3))), reverse=True
            ):
                stroke(image, box(*sides, 3), p.any_color(rng), width, closed=True)
        if name in ("plain", "glass"):
            return
    inset = rng.uniform(0.02, 0.06) * (name == "sockets")
    for row, col in cells_of(cells):
        sides = *corner(row + inset, col + inset), *corner(row + 1 - inset, col + 1 - inset)
        lighter = name == "sockets" or (name == "checks" and (row + col) % 2)
        wash(image, *sides, second if lighter else color, opacity)
        if name == "lines":
            left, top, right, bottom = map(round, sides)
            cv2.rectangle(image, (left, top), (right, bottom), mix(color, second, 2))


def _writing(image, x, y, height, letters, color, rng):
    """A line of letters, or of scribbles that pass for them."""
    if rng.random() < 0.6:
        text = "".join(rng.choices("aeimnorstSTLMH 0123456789:", k=letters))
        font, width = (
            rng.choice([cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_COMPLEX]),
            1 + int(height / 12),
        )
        cv2.putText(
            image, text, (round(x), round(y + height)), font, height / 26, color, width, cv2.LINE_AA
        )
        return
    for place in range(letters):
        if rng.random() < 0.85:
            points = [(rng.randrange(2) * 0.45, rng.randrange(3) / 2) for _ in range(5)]
            letter = np.array(points) * height + (x + place * 0.7 * height, y)
            stroke(image, letter, color, 1 + int(height / 16))


def _strip(image, sides, pitch, rng):
    """Fill a rectangle with a row or column of boosters or buttons, a gauge, or a score."""
    left, top, right, bottom = sides
    wide, tall = right - left, bottom - top
    if min(wide, tall) < 14:
        return
    color, ink = p.any_color(rng), rng.choice([WHITE, BLACK, (255, 220, 60)])
    if rng.random() < 0.5:
        wash(image, *sides, p.any_color(rng), rng.choice([1, 0.6]))
    what, upright = (
        rng.choice(["boosters", "boosters", "buttons", "gauge", "score", "title"]),
        tall > wide,
    )
    size = min(wide, tall, pitch * rng.uniform(0.8, 1.6)) * 0.9
    if what == "title" and not upright:
        letters = min(rng.randint(6, 18), int(wide / size * 2.4))
        _writing(
            image, left + wide / 2 - letters * size / 5, top + tall / 3, size / 2, letters, ink, rng
        )
        return
    if what == "gauge" and not upright:
        y, thick = top + tall / 3, min(tall / 3, 24)
        fill(image, box(left + 4, y, right - 4, y + thick, thick / 2), p.dark(rng), ink)
        fill(image, box(left + 4, y, left + wide * rng.uniform(0.3, 0.9), y + thick, 2), color)
        return
    long = size if what == "boosters" else min(wide * 0.9, size * 2.4)
    step = (size if upright else long) * rng.uniform(1.1, 1.7)
    count = min(rng.randint(2, 6), int(max(wide, tall) / step))
    start, round_ = rng.uniform(0, max(wide, tall) - count * step), rng.choice([0.1, 0.5])
    for place in range(count):
        x = left + ((wide - long) / 2 if upright else start + place * step)
        y = top + (start + place * step if upright else (tall - size) / 2)
        if what != "score":
            fill(image, box(x, y, x + long, y + size, size * round_), color, mix(color, ink, 0.5))
        if what == "boosters":
            icon = rng.choice([creature, emblem, fruit, ornament])(rng, p.vivid(rng))
            p.paste(image, p.fitted(icon, (size * 0.8,) * 2), x + size / 10, y + size / 10)
            if step > 1.3 * size:
                fill(
                    image, oval(x + size * 0.85, y + size * 0.85, size / 6), (220, 40, 40), WHITE, 1
                )
        else:
            _writing(
                image, x + long / 8, y + size / 3, size * 0.38, int(long / size * 2.8), ink, rng
            )


def controls(image, board_sides, area, pitch, rng):
    """Put clutter between the board and the edges of the game's `area`."""
    (left, top, right, bottom), near = (
        board_sides,
        pitch * rng.choice([rng.uniform(0.1, 0.5), rng.uniform(0.5, 1.1)]),
    )
    deep = pitch * rng.uniform(1, 2.2)
    for sides in (
        (area[0], max(area[1], top - near - deep), area[2], top - near),
        (area[0], area[1], area[2], min(area[1] + deep, top - near - deep)),
        (area[0], bottom + near, area[2], min(area[3], bottom + near + deep)),
        (max(area[0], left - near - 1.5 * deep), top, left - near, bottom),
        (right + near, top, min(area[2], right + near + 1.5 * deep), bottom),
    ):
        if rng.random() < 0.8:
            _strip(image, sides, pitch, rng)


def window(image, area, bars, rng):
    """Draw `bars` bars of 24 pixels above the game's `area`, one below, and a frame."""
    left, top, right, bottom = area
    gray, ink = rng.choice([((238,) * 3, (30,) * 3), (WHITE, BLACK), ((48,) * 3, (230,) * 3)])
    head = top - 24 * bars
    wash(image, left, head, right, top, gray)
    wash(image, left, head, right, head + 24, rng.choice([gray, mix(gray, p.vivid(rng), 0.6)]))
    wash(image, left, bottom, right, bottom + 24, gray)
    for y in [*range(head, top, 24), bottom]:
        _writing(image, left + 8, y + 7, 10, min(rng.randint(8, 28), (right - left) // 9), ink, rng)
    for place in range(1, 4):
        stroke(image, p.polygon(right - 22 * place, head + 12, 6, 2 + place), ink, closed=True)
    stroke(image, box(left, head, right, bottom + 24), (120,) * 3, closed=True)
