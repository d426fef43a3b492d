"""The artwork that tells one kind of tile from another."""

import cv2
import numpy as np

from . import paint as p
from .paint import BLACK, FINE, WHITE, X, Y, fill, mix, oval, stroke

#: Colors that a person does not confuse, by hue, saturation and value.
HUES = [(0, 0.88, 0.9), (0.08, 0.9, 1), (0.15, 0.88, 0.97), (0.31, 0.85, 0.72), (0.49, 0.75, 0.9)]
HUES += [(0.61, 0.85, 0.92), (0.77, 0.8, 0.75), (0.9, 0.5, 1), (0, 0, 0.98), (0.6, 0.04, 0.55)]
#: The colors that a programmer asks for by name.
NAMED = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0), (0, 255, 255), (255, 0, 255)]
NAMED += [(255, 150, 0), (0, 110, 0), (0, 0, 110), (120, 60, 20), (128, 0, 128)]
INKS = [(185, 35, 30), (25, 120, 65), (30, 50, 150), (25, 25, 25)]
PIPS = ["4", "17", "048", "0268", "02468", "023568", "0234568", "01235678", "012345678"]
_GLOSS = np.exp(-((X - 0.38) ** 2 + (Y - 0.32) ** 2) / 0.012)
_SHADE = np.clip(np.hypot(X - 0.4, Y - 0.36) * 2 - 0.25, 0, 1)


def palette(count, both, rng):
    """Colors for the kinds. White and gray come together only if `both`."""
    hues = rng.sample(HUES[:8] + rng.choice([[], [], HUES[8:9], HUES[9:], HUES[8:] * both]), count)
    if rng.random() < 0.15:
        return rng.sample(NAMED, count)
    rich, bright = rng.choice([1, 1, rng.uniform(0.6, 1)]), rng.choice([1, 1, rng.uniform(0.7, 1)])
    return [p.hsv(hue + rng.uniform(-0.012, 0.012), s * rich, v * bright) for hue, s, v in hues]


def glossy(sprite, gloss):
    return p.tinted(p.tinted(sprite, BLACK, _SHADE * gloss * 0.5), WHITE, _GLOSS * gloss)


def creature(rng, color, outlined=True):
    art, second = p.blank(), p.any_color(rng)
    edge = mix(color, BLACK, 0.8 if outlined else 0.35)
    x, y, radius = 0.5, 0.54, rng.uniform(0.29, 0.37)
    if rng.random() < 0.5:  # a whole body, rather than a head alone
        x, y, radius = rng.uniform(0.36, 0.64), rng.uniform(0.34, 0.44), rng.uniform(0.19, 0.25)
        for _ in range(rng.randint(2, 5)):
            limb = p.blob(rng, rng.uniform(0.2, 0.8), rng.uniform(0.45, 0.82), 0.11, 0.3)
            fill(art, limb, rng.choice([color, second]), edge)
        fill(art, p.blob(rng, 1 - x, 0.64, 0.24), color, edge)
        fill(art, p.blob(rng, 1 - x, 0.68, 0.12), p.any_color(rng))
    ear, spread, pointed = rng.uniform(0.07, 0.15), rng.uniform(0.5, 0.9), rng.random() < 0.5
    ears = rng.choice([color, second])
    for side in -1, 1:
        at = x + side * spread * radius, y - 0.85 * radius
        fill(art, p.polygon(*at, 1.3 * ear, 3) if pointed else oval(*at, ear), ears, edge)
    fill(art, p.blob(rng, x, y, radius, 0.06), color, edge)
    for _ in range(rng.randint(0, 2)):
        at = x + rng.uniform(-0.5, 0.5) * radius, y + rng.uniform(-0.6, 0.5) * radius
        fill(art, p.blob(rng, *at, radius * 0.33), second)
    fill(art, oval(x, y + 0.45 * radius, radius * rng.uniform(0.2, 0.5), radius / 4), p.pale(rng))
    eye = radius * rng.uniform(0.14, 0.26)
    for side in -0.42, 0.42:
        fill(art, oval(x + side * radius, y - 0.1 * radius, eye), WHITE)
        fill(art, oval(x + side * radius, y - 0.08 * radius, eye * 0.6), BLACK)
    fill(art, oval(x, y + 0.4 * radius, radius / 7, radius / 11), edge)
    return art


def fruit(rng, color, outlined=True):
    art, edge = p.blank(), mix(color, BLACK, 0.7 if outlined else 0.3)
    count, angle = rng.choice([1, 1, 1, 1, 2, 3, 7]), rng.uniform(-0.9, 0.9)
    if count == 1:
        body = (p.blob(rng, 0, 0, 0.37, 0.12) * (rng.uniform(0.65, 1.15), 1)) + np.array(
            [0.5, 0.55]
        )
        fill(art, p.turned(body, angle), color, edge)
        if rng.random() < 0.4:
            fill(art, p.turned((body - 0.52) * 0.68 + 0.52, angle), p.pale(rng))
    else:
        for x, y in p.turned(p.polygon(0.5, 0.54, 0.21, count), angle):
            fill(art, oval(x, y, 0.2 if count < 4 else 0.14), color, edge)
    seeds = rng.choice([edge, WHITE, p.vivid(rng)])
    for _ in range(rng.choice([0, 0, 4, 9])):
        fill(art, oval(rng.uniform(0.35, 0.65), rng.uniform(0.36, 0.74), 0.022), seeds)
    stroke(art, p.turned(np.array([(0.5, 0.26), (0.53, 0.1)]), angle), (90, 55, 20), 3)
    for x in rng.sample([0.38, 0.5, 0.63], rng.randint(0, 2)):
        fill(
            art, p.turned(oval(x, 0.19, 0.13, 0.06), angle), p.hsv(0.3, 0.8, 0.65), (20, 70, 20), 1
        )
    return glossy(art, 0.5)


def emblem(rng, color, outlined=True):
    art = p.blank()
    for radius in 0.4, 0.25, 0.17, 0.1:
        x, y = (rng.uniform(radius + 0.06, 0.94 - radius) for _ in range(2))
        shape = p.star(x, y, radius, rng.randint(3, 7), rng.uniform(0.5, 1))
        fill(art, shape, color, BLACK if outlined else mix(color, BLACK, 0.4))
        color = p.any_color(rng)
    return art


def ornament(rng, color, outlined=True):
    """Any intricate thing: shaded parts, stripes, spots and lines."""
    art, colors = p.blank(), [color, color, color, *(p.any_color(rng) for _ in range(2))]
    radius = rng.uniform(0.26, 0.44)
    for _ in range(rng.randint(2, 10)):
        part, own = p.blank(), rng.choice(colors)
        x, y = (rng.uniform(radius + 0.03, 0.97 - radius) for _ in range(2))
        shapes = p.blob(rng, x, y, radius, 0.2), p.star(x, y, radius, rng.randint(3, 9), 0.7)
        shape = rng.choice([*shapes, oval(x, y, radius, radius * rng.uniform(0.3, 1))])
        edge = mix(own, BLACK, 0.85 if outlined else 0.2)
        fill(part, p.turned(shape, rng.uniform(0, 6)), own, edge, rng.randint(1, 3))
        if rng.random() < 0.15:
            waves = np.sin(
                rng.choice([X + Y, X - Y, 1.5 * np.hypot(X - x, Y - y)]) * rng.uniform(15, 40)
            )
            part = p.tinted(part, p.any_color(rng), np.clip(3 * waves, 0, 1))
        art, radius = p.over(glossy(part, rng.random()), art), rng.uniform(0.05, 0.28)
    for _ in range(rng.choice([0, 0, 3, 8])):
        curve = p.blob(rng, rng.uniform(0.3, 0.7), rng.uniform(0.3, 0.7), rng.uniform(0.05, 0.25))
        stroke(
            art, curve[rng.randrange(20) :][:14], rng.choice([BLACK, *colors]), rng.randint(1, 4)
        )
    return art


def finished(faces, rng):
    """The faces with one game's finish: a texture, facets or letters, or none."""
    how, strength = rng.choice([None, None, "texture", "facets", "letters"]), rng.uniform(0.2, 0.7)
    for number, face in enumerate(faces):
        if how == "texture":
            light = p.clouds(rng, (FINE, FINE), rng.randint(5, 24), 1) / 128 - 1
        elif how == "facets":
            light = p.fitted(p.clouds(rng, (5, 5), 5, 1), (6, 6)).repeat(24, 0).repeat(24, 1)
            turn = cv2.getRotationMatrix2D((72, 72), rng.uniform(20, 70), 1)
            light = cv2.warpAffine(light, turn, (144, 144))[24:120, 24:120] / 80 - 1.6
        if how in ("texture", "facets"):
            light = np.clip(light * strength, -0.8, 0.8)
            face = p.tinted(p.tinted(face, WHITE, light.clip(0)), BLACK, (-light).clip(0))
        elif how == "letters" and len(faces) < 10:
            face, ink = face.copy(), (*(BLACK if strength < 0.5 else WHITE), 255)
            cv2.putText(face, "ABCDEFGHJ"[number], (28, 68), cv2.FONT_HERSHEY_COMPLEX, 2, ink, 4)
        yield face


def photo(rng, color, _outlined):
    art = cv2.cvtColor(p.clouds(rng, (FINE, FINE), rng.randint(2, 6)), cv2.COLOR_RGB2RGBA)
    art = p.tinted(art, p.dark(rng), rng.uniform(0.3, 0.8))
    x, y = rng.uniform(0.35, 0.65), rng.uniform(0.35, 0.55)
    fill(art, p.blob(rng, x, 1, 0.4), color)
    fill(art, p.blob(rng, x, y - 0.06, 0.34), rng.choice([p.dark, p.any_color])(rng))
    if rng.random() < 0.75:
        skin = p.hsv(rng.uniform(0.03, 0.1), rng.uniform(0.15, 0.5), rng.uniform(0.55, 1))
        fill(art, oval(x, y + 0.05, 0.2, 0.26), skin)
        for across, down in (-0.09, 0), (0.09, 0), (0, 0.19):
            fill(art, oval(x + across, y + down, 0.05, 0.025), p.dark(rng))
    for _ in range(5):
        stroke(art, p.blob(rng, rng.random(), rng.random(), 0.3)[:12], p.any_color(rng), 3)
    grain = cv2.cvtColor(p.clouds(rng, (FINE, FINE), 14, 1), cv2.COLOR_GRAY2RGBA)
    art = cv2.addWeighted(cv2.blur(art, (3, 3)), 0.85, grain, 0.15, 0)
    art[..., 3] = 255
    return art


def _glyph(rng, art, top, bottom, ink, strokes, width):
    """A made-up character: strokes between the points of a 5 by 5 lattice."""
    for number in range(strokes):
        level, start, end = rng.randrange(5), rng.randrange(2), rng.randint(3, 4)
        slant = rng.choice([level, level, level, rng.randrange(5)])
        ends = np.array([(start, level), (end, slant)])[:, :: 1 if number % 2 else -1]
        stroke(art, ends / 4 * (0.62, bottom - top) + (0.19, top), ink, width)


def glyph(rng, _color, _outlined):
    art = p.blank()
    _glyph(rng, art, 0.17, 0.83, rng.choice(INKS), rng.randint(3, 6), 5)
    return art


def _mahjong(rng):
    """Faces in suits, in which neighbors differ by a pip or a stroke; then a blank; then others."""
    suit, colorful, faces = p.blank(), rng.random() < 0.6, []
    _glyph(rng, suit, 0.56, 0.88, INKS[0], 8, 3)
    for count, spots in enumerate(PIPS, 1):
        dots, sticks, number = p.blank(), p.blank(), suit.copy()
        for spot in map(int, spots):
            x, y = 0.24 + spot % 3 * 0.26, 0.22 + spot // 3 * 0.28
            ink = INKS[(spot // 3 + count) % 3] if colorful else INKS[2]
            radius = 0.3 if count == 1 else 0.115
            for share, color in (1, ink), (0.6, WHITE), (0.35, ink):
                fill(dots, oval(x, y, radius * share, radius * share * 0.85), color)
            ink = INKS[0] if colorful and spot == 4 else INKS[1]
            stroke(sticks, [(x, y - 0.08), (x, y + 0.08)], ink, 7)
            stroke(sticks, [(x - 0.06, y), (x + 0.06, y)], ink, 1)
        for y in [[0.28], [0.19, 0.38], [0.13, 0.28, 0.43]][(count - 1) % 3]:
            stroke(number, [(0.24, y + 0.01), (0.76, y - 0.01)], INKS[3], 4)
        for x in [[], [0.5], [0.33, 0.67]][(count - 1) // 3]:
            stroke(number, [(x, 0.08), (x - 0.02, 0.48)], INKS[3], 4)
        faces += [dots, sticks, number]
    return [*faces, p.blank()]


def siblings(face, count, rng):
    """Up to `count` faces that share this one, and differ in a small sign beside it."""
    side, ink, width = rng.uniform(0.36, 0.55), rng.choice(INKS), rng.randint(6, 11)
    x, y = np.multiply(rng.choice([(0, -1), (0, -1), (-1, -1), (1, 1)]), (1 - side) * FINE / 2)
    shared, plaque = p.moved(face, rng.uniform(0.6, 0.85), -x / 3, -y / 2), p.blank()
    fill(plaque, p.box(0.1, 0.1, 0.9, 0.9, 0.2), WHITE)
    plaque = p.faded(plaque, rng.choice([0.6, 0.9]))

    def sign():
        art = plaque.copy()
        _glyph(rng, art, 0.2, 0.8, ink, rng.randint(1, 4), width)
        return art

    return [p.over(p.moved(each, side, x, y), shared) for each in _unlike(count, sign, tries=400)]


def faint(face, rng):
    """A face that is pale, or thin."""
    if rng.random() < 0.5:
        return p.faded(p.tinted(face, WHITE, rng.uniform(0.2, 0.6)), rng.uniform(0.45, 0.9))
    thin, height = p.blank(), rng.randint(FINE // 4, FINE // 2)
    top = rng.randint(FINE // 5, FINE - height - FINE // 8)
    thin[top : top + height] = cv2.resize(face, (FINE, height), interpolation=cv2.INTER_AREA)
    return thin


def _is_new(face, thumbs):
    """Whether it looks unlike all of these small pictures."""
    thumb = np.int16(p.fitted(face, (12, 12)))
    return not thumbs or (np.abs(thumbs - thumb).max(3) > 60).sum((1, 2)).min() >= 24


def _unlike(count, draw, faces=(), tries=np.inf):
    """Draw faces until there are `count`, dropping any that looks like an earlier one."""
    faces = list(faces)
    thumbs = [np.int16(p.fitted(face, (12, 12))) for face in faces]
    while len(faces) < count and (tries := tries - 1):
        if _is_new(face := draw(), thumbs):
            faces.append(face)
            thumbs.append(np.int16(p.fitted(face, (12, 12))))
    return faces


def recolored(faces, rng):
    """The faces, with some replaced by others of them in other colors."""

    def draw():
        return np.ascontiguousarray(rng.choice(faces)[..., [*rng.sample(range(3), 3), 3]])

    count = rng.randint(1, max(1, len(faces) // 3))
    faces, spare = faces[count:], faces[:count]
    return (_unlike(len(faces) + count, draw, faces, 40) + spare)[: len(faces) + count]


def _outlines(art):
    round_, square = oval(0.5, 0.5, 0.42), p.box(0.12, 0.12, 0.88, 0.88, 0.12)
    if art == "gems":
        cuts = [p.polygon(0.5, 0.5, 0.47, sides) for sides in (4, 5, 6, 8)]
        cuts += [p.polygon(0.5, 0.6, 0.52, 3), 1 - p.polygon(0.5, 0.6, 0.52, 3)]
        return [*cuts, round_[::3], square[::3], p.star(0.5, 0.53, 0.48, 5, 0.6)]
    bean, drop = oval(0.5, 0.46, 0.44, 0.22), oval(0.5, 0.5, 0.36, 0.43)
    bean[:, 1] += 0.8 * (bean[:, 0] - 0.5) ** 2
    drop[:, 0] = 0.5 + (drop[:, 0] - 0.5) * (0.45 + 0.8 * drop[:, 1])
    sweets = [p.turned(bean, 0.8), drop, oval(0.5, 0.5, 0.31, 0.43), p.flower(0.5, 0.5, 0.45, 5)]
    return [*sweets, round_, square, p.flower(0.5, 0.5, 0.45, 8), oval(0.5, 0.5, 0.45, 0.33)]


def _pieces(art, colors, rng):
    """Gems, candies, balls and stars: shapes that leave the cell's corners bare."""
    shapes = [oval(0.5, 0.5, 0.47) if art == "balls" else p.star(0.5, 0.54, 0.49, 5, 0.55)]
    if art in ("gems", "candies"):
        shapes = rng.sample(_outlines(art), rng.choice([1, *[len(colors)] * 5]))
    gloss, rim, detail = rng.choice([0, 0.4, 0.7, 0.9]), rng.uniform(0.2, 0.7), rng.random() < 0.6
    for kind, color in enumerate(colors):
        face, shape = p.blank(), shapes[kind % len(shapes)]
        inner = (shape - shape.mean(0)) * 0.55 + shape.mean(0)
        fill(face, shape, color)
        if detail and art == "gems":
            for n in range(len(shape)):
                light = np.sin(2 * np.pi * n / len(shape) + 2.5) * 0.35
                facet = [shape[n - 1], shape[n], inner[n], inner[n - 1]]
                fill(face, facet, mix(color, WHITE if light > 0 else BLACK, abs(light)))
        elif detail and art == "balls":
            fill(face, p.turned(oval(0.5, 0.5, 0.14, 0.46), 0.6), mix(color, WHITE, 0.85))
        elif detail:
            stroke(face, inner, mix(color, WHITE, 0.35), 3, closed=True)
        stroke(face, shape, mix(color, BLACK, rim), 2, closed=True)
        yield glossy(face, gloss)


def _shapes(colors, rng):
    """Circles, squares and triangles with no shading."""
    shapes = [
        oval(0.5, 0.5, 0.49),
        p.box(0.02, 0.02, 0.98, 0.98, 0.15),
        p.polygon(0.5, 0.5, 0.5, 4),
    ]
    shapes += [p.box(0.02, 0.02, 0.98, 0.98), [(0.5, 0), (1, 1), (0, 1)], p.star(0.5, 0.54, 0.5)]
    shapes = rng.choice([shapes[:1], shapes[1:2], rng.sample(shapes, 6), rng.sample(shapes, 6)])
    edge = rng.choice([None, None, BLACK, WHITE])
    for kind, color in enumerate(colors):
        face = p.blank()
        fill(face, shapes[kind % len(shapes)], color, BLACK if min(color) > 200 else edge)
        yield face


def _numbers(count, rng):
    font, ink, first = rng.choice([0, 2, 3]), rng.choice(INKS), rng.randrange(2)
    for number in range(first, first + count):
        face, text = p.blank(), str(number)
        width, height = cv2.getTextSize(text, font, 1.7, 4)[0]
        cv2.putText(
            face, text, ((FINE - width) // 2, (FINE + height) // 2), font, 1.7, (*ink, 255), 4
        )
        yield face


def _blocks(art, colors, rng):
    radius, bevel = rng.choice([0, 0.08, 0.18]), rng.choice([0, 0.05, 0.12])
    signs = [p.star(0.5, 0.53, 0.33), oval(0.5, 0.5, 0.25), p.box(0.27, 0.27, 0.73, 0.73)]
    signs += [p.polygon(0.5, 0.52, 0.3, sides) for sides in (3, 4, 6)]
    signs = rng.choice([[], signs[:1], signs[:1], signs])
    light, gloss, lined = rng.choice([0, 0.1, 0.3, 0.55]), rng.uniform(0, 0.4), rng.random() < 0.5
    for kind, color in enumerate(colors):
        face, edge = p.blank(), mix(color, BLACK, 0.4)
        if art == "flat":
            fill(face, p.box(-0.1, -0.1, 1.1, 1.1), color)
            if lined:
                stroke(face, p.box(0, 0, 1, 1), BLACK if light else edge, 5, closed=True)
            yield face
            continue
        fill(face, p.box(0, 0, 1, 1, radius), edge)
        fill(face, p.box(0.01, 0.01, 0.98 - bevel, 0.98 - bevel, radius), mix(color, WHITE, 0.4))
        fill(face, p.box(*[0.02 + bevel] * 2, *[0.98 - bevel] * 2, radius), color)
        if signs:
            fill(face, signs[kind % len(signs)], mix(color, WHITE, light), mix(color, BLACK, 0.25))
        yield glossy(face, gloss)


def draw_faces(style, colors, rng):
    """A sprite for each kind. In swap and tap games, each kind has one of the `colors`."""
    if style.art in ("flat", "blocks"):
        faces = list(_blocks(style.art, colors, rng))
        return faces if style.art == "flat" else list(finished(faces, rng))
    if style.art in ("gems", "candies", "balls", "stars"):
        return list(finished(list(_pieces(style.art, colors, rng)), rng))
    if style.art == "shapes":
        return list(_shapes(colors, rng))
    if style.art == "numbers":
        return list(_numbers(style.kinds, rng))
    if style.art == "mahjong":
        faces = _unlike(max(34, style.kinds), lambda: glyph(rng, None, True), _mahjong(rng))
        return rng.sample(faces, style.kinds)
    draw = {"creatures": creature, "fruit": fruit, "emblems": emblem, "photos": photo}
    draw["ornaments"] = ornament
    draw, outlined = draw.get(style.art, glyph), rng.random() < 0.6
    if colors and (style.marks & {"specials", "group"} or rng.random() < 0.6):
        return list(finished([draw(rng, color, outlined) for color in colors], rng))
    coats = [p.vivid(rng) for _ in range(rng.choice([6, 12, 30]))] + [p.pale(rng), (110, 100, 95)]
    faces = _unlike(style.kinds, lambda: draw(rng, rng.choice(coats), outlined))
    faces = faces if style.inked else list(finished(faces, rng))
    if min(style.pitch) >= 36 and rng.random() < 0.15:  # pixel art
        coarse = [p.fitted(face, (24, 24)) for face in faces]
        return [face.repeat(4, 0).repeat(4, 1) for face in coarse]
    return faces
