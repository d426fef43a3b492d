"""Whole tiles: a face on its plate, and what a game adds to one."""

import cv2
import numpy as np

from . import paint as p
from .faces import creature, glossy, ornament
from .paint import BLACK, WHITE, X, Y, box, fill, mix, oval, stroke

SIDE = 0.1  # how much of a solid tile's sprite its sides take


def plate_painter(name, rng):
    """A function that draws this game's plate in a given color."""
    radius, rim = rng.uniform(0.04, 0.22), rng.choice([p.dark, p.dark, p.vivid, p.pale])(rng)
    width, opacity, sheen = rng.randint(2, 6), rng.uniform(0.3, 0.7), rng.choice([0, 0.1, 0.2])
    side = rng.choice([(205, 200, 190), (215, 170, 90), (60, 140, 90), (150, 150, 160)])

    def plate(color):
        art = p.blank()
        if name in ("flat", "frame"):
            fill(art, box(0, 0, 1, 1), color if name == "flat" else rim, rim, width)
        elif name in ("card", "glass"):
            fill(art, box(0.02, 0.02, 0.98, 0.98, radius), color, rim if width > 3 else None, 3)
        elif name == "bevel":
            fill(art, box(0, 0, 1, 1), mix(color, BLACK, 0.5))
            fill(art, [(0, 0), (1, 0), (0, 1)], mix(color, WHITE, 0.7))
            fill(art, box(0.05, 0.05, 0.94, 0.94), color)
        elif name == "solid":
            fill(art, box(0.03, 0.03, 0.99, 0.99, 0.1), side, mix(side, BLACK, 0.6))
            fill(art, box(0.01, 0.01, 1 - SIDE, 1 - SIDE, 0.07), color, mix(color, BLACK, 0.45))
        elif name == "edge":
            stroke(art, [(0, 0.98), (0.98, 0.98), (0.98, 0)], (110, 110, 110), 3)
        art = p.tinted(art, BLACK, Y * sheen)
        return p.faded(art, opacity) if name == "glass" else art

    return plate


def on_plate(face, plate, name, size):
    if name == "solid":
        return p.over(p.moved(face, size * (1 - SIDE), *[-SIDE * p.FINE / 2] * 2), plate)
    return p.over(face if size == 1 else p.moved(face, size), plate)


SPECIALS = ["stripes", "stripes", "wrapper", "badge", "glow", "arrow", "flames", "band", "other"]


def _other_thing(color, rng):
    """A bomb, a rocket or a wrapped sweet of this color."""
    art, edge, trim = p.blank(), mix(color, BLACK, 0.5), rng.choice([WHITE, mix(color, WHITE, 0.5)])
    angle = rng.choice([0, np.pi / 2, np.pi / 4])
    if rng.random() < 0.5:
        for tip in 0.04, 0.96:
            fill(art, p.turned(np.array([(0.5, 0.5), (tip, 0.3), (tip, 0.7)]), angle), color, edge)
    length = rng.uniform(0.26, 0.44)
    fill(art, p.turned(oval(0.5, 0.5, length, rng.uniform(0.18, length)), angle), color, edge)
    for x in np.linspace(0.38, 0.62, rng.randrange(4)):
        stroke(art, p.turned(np.array([(x, 0.33), (x, 0.67)]), angle), trim, rng.randint(3, 6))
    return glossy(art, rng.random())


def special(tile, how, rng):
    """The tile as one of the `SPECIALS`; its color still shows."""
    extra = p.blank()
    color = tuple(round(c) for c in cv2.mean(tile, np.uint8(tile[..., 3] > 250))[:3])
    if how == "other":
        return _other_thing(color, rng)
    if how == "band":
        band = abs(rng.choice([X, Y]) - 0.5) < rng.uniform(0.05, 0.12)
        return p.tinted(tile, rng.choice([WHITE, BLACK, (255, 120, 0)]), band * rng.uniform(0.4, 1))
    if how == "flames":
        glow = p.halo(p.moved(tile, 1.12), rng.choice([WHITE, (255, 200, 40), (255, 110, 20)]), 9)
        ragged = p.clouds(rng, (p.FINE, p.FINE), 14, 1) > rng.choice([0, 90, 120])
        return p.over(p.moved(tile, rng.uniform(0.88, 1)), glow * ragged[..., None])
    if how == "stripes":
        bands = np.sin(rng.choice([X, Y, (X + Y) * 0.7]) * rng.uniform(26, 38))
        return p.tinted(
            tile, WHITE if min(color) < 170 else (120, 120, 130), np.clip(bands * 3 - 0.6, 0, 0.9)
        )
    if how == "wrapper":
        fill(extra, box(0.02, 0.1, 0.98, 0.9, 0.04), mix(color, WHITE, 0.25), WHITE, 1)
        for x in 0.12, 0.88:
            stroke(extra, [(x, 0.1), (x, 0.9)], mix(color, WHITE, 0.7), 3)
        stroke(extra, oval(0.5, 0.5, 0.33), WHITE, 3, closed=True)
        return p.over(p.faded(extra, 0.35), p.over(p.moved(tile, 0.75), p.faded(extra, 0.8)))
    if how == "glow":
        fill(extra, p.star(0.5, 0.5, 0.3, 4, 0.25), WHITE)
        glow = p.halo(tile, rng.choice([WHITE, (255, 230, 110)]), 17)
        return p.over(extra, p.over(p.moved(tile, 0.92), glow))
    if how == "arrow":
        arrow = np.array([(0.1, 0.5), (0.3, 0.35), (0.3, 0.45), (0.5, 0.45)])
        arrow = np.concatenate([arrow, arrow[::-1] * (-1, 1) + (1, 0)])
        arrow = p.turned(np.concatenate([arrow, 1 - arrow]), rng.choice([0, np.pi / 2]))
        fill(extra, arrow, WHITE, mix(color, BLACK, 0.6), 1)
    else:
        x, y = rng.choice([(0.5, 0.5), (0.73, 0.73), (0.73, 0.27)])
        back, front = rng.sample([WHITE, (30, 30, 40)], 2)
        fill(extra, oval(x, y, 0.2), back, front)
        fill(extra, p.star(x, y, 0.15, rng.randint(3, 5), 0.4), front)
    return p.over(extra, tile)


def rainbow(rng):
    art, disc = p.blank(), oval(0.5, 0.5, 0.45)
    if rng.random() < 0.45:  # any thing, in all the hues
        art = rng.choice([creature, ornament, ornament])(rng, p.pale(rng))
        along = rng.choice([X, Y, (X + Y) / 2, np.arctan2(X - 0.5, Y - 0.5) / (2 * np.pi)])
        start, strength = rng.random(), rng.uniform(0.5, 0.9)
        for n in range(6):
            band = np.clip(np.cos(2 * np.pi * (along + start - n / 6)) * 2 - 1, 0, strength)
            art = p.tinted(art, p.hsv(n / 6, 0.9, 1), band)
        return art
    if rng.random() < 0.2:  # a die, with a color to each side
        corners = p.turned(p.polygon(0.5, 0.5, 0.47, 6), rng.uniform(0, 6))
        for n in range(3):
            side = [(0.5, 0.5), *corners.take(range(2 * n, 2 * n + 3), 0, mode="wrap")]
            fill(art, side, p.hsv(rng.random() / 5 + n / 3, rng.uniform(0.3, 0.9), 0.9), BLACK)
        art = p.tinted(art, BLACK, p.clouds(rng, (p.FINE, p.FINE), 16, 1) / 600)
        return p.over(art, p.halo(art, WHITE, 13))
    fill(art, disc, (70, 40, 25), BLACK)
    if rng.random() < 0.35:
        for n in range(8):
            wedge = [(0.5, 0.5), *disc.take(range(5 * n, 5 * n + 6), 0, mode="wrap")]
            fill(art, wedge, p.hsv(n / 8, 0.85, 1))
    else:
        count, size = rng.randint(16, 40), rng.uniform(0.03, 0.06)
        for n in range(count):
            x, y = 0.5 + 0.44 * (n / count) ** 0.5 * np.array([np.cos(2.4 * n), np.sin(2.4 * n)])
            fill(art, oval(x, y, size), p.hsv(rng.random(), rng.uniform(0.3, 1), 1))
    return glossy(art, 0.5)


def _cream(rng):
    art, color = p.blank(), mix((225, 222, 215), p.any_color(rng), 0.08)
    fill(art, box(0.01, 0.03, 0.99, 0.97, rng.uniform(0.1, 0.3)), mix(color, BLACK, 0.1))
    for angle in np.linspace(0, 2 * np.pi, rng.randint(6, 10))[1:]:
        fill(art, p.turned(oval(0.68, 0.44, 0.24, 0.12), angle), color, mix(color, BLACK, 0.25))
    return glossy(art, 0.3)


def blocker(rng):
    """Bricks, a crate, a slab or cream: something that a person would not take for a tile."""
    art, how = p.blank(), rng.choice(["bricks", "crate", "slab", "cream"])
    if how == "cream":
        return _cream(rng)
    color = mix((150, 105, 60) if how == "crate" else (125, 118, 110), p.any_color(rng), 0.12)
    edge = mix(color, BLACK, 0.6)
    fill(art, box(0.01, 0.01, 0.99, 0.99, 0.05), color, edge, 3)
    if how == "bricks":
        for course, brick in np.ndindex(4, 3):
            x, y = brick / 2 - course % 2 / 4, course / 4
            stroke(art, box(x, y, x + 0.5, y + 0.25), edge, 2, closed=True)
    elif how == "crate":
        stroke(art, [(0.14, 0.14), (0.86, 0.86), (0.86, 0.14), (0.14, 0.86)], edge, 4, closed=True)
        stroke(art, box(0.14, 0.14, 0.86, 0.86), edge, 3, closed=True)
    else:
        for _ in range(3):
            stroke(art, [(x, rng.uniform(0.1, 0.9)) for x in (0.05, 0.4, 0.6, 0.95)], edge, 2)
    return p.tinted(art, BLACK, p.clouds(rng, (p.FINE, p.FINE), 9, 1) / 900)


def jelly(rng):
    art, color = p.blank(), rng.choice([WHITE, (255, 170, 220), (170, 230, 255), (150, 230, 130)])
    fill(art, box(0.03, 0.03, 0.97, 0.97, 0.15), color, mix(color, WHITE, 0.8), 4)
    return p.faded(glossy(art, 0.3), rng.uniform(0.35, 0.75))


def selection_frame(rng):
    art, width = p.blank(), rng.randint(4, 15)
    color = rng.choice([(255, 30, 30), (20, 40, 255), (255, 230, 0), WHITE, (0, 230, 80)])
    stroke(art, box(0.03, 0.03, 0.97, 0.97, rng.choice([0, 0.12])), color, width, closed=True)
    if rng.random() < 0.3:  # only the corners
        art[30:-30] = art[:, 30:-30] = 0
    return art


def hint_sign(rng):
    """A dot, a ring or a star in the middle of a tile."""
    art, color, radius = p.blank(), p.any_color(rng), rng.uniform(0.1, 0.18)
    if rng.random() < 0.3:
        stroke(art, oval(0.5, 0.5, 0.4), color, 5, closed=True)
    else:
        fill(art, rng.choice([oval, p.star])(0.5, 0.5, radius), color, p.any_color(rng), 3)
    return art


def glint(rng):
    art, (x, y) = p.blank(), (rng.uniform(0.25, 0.75) for _ in range(2))
    fill(art, p.star(x, y, rng.uniform(0.1, 0.25), 4, 0.25), WHITE)
    return p.faded(art, rng.uniform(0.5, 1))


def pointer(rng):
    art = p.blank()
    arrow = np.array([(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)])
    fill(art, arrow / 22 + 0.04, *rng.sample([WHITE, BLACK], 2), 4)
    return art
