"""The choices that make one game look unlike another."""

import random
from dataclasses import dataclass

#: The least width of a cell, in pixels, at which a person can tell each artwork's kinds apart.
LEAST = {"creatures": 22, "fruit": 20, "emblems": 20, "photos": 24, "mahjong": 24, "glyphs": 22}
LEAST |= {"ornaments": 20, "numbers": 22}
_INKED = "mahjong", "glyphs", "numbers"


@dataclass(frozen=True)
class Style:
    rules: str  # link, line, samegame
    art: str  # a key of LEAST, or gems, candies, flat, blocks, balls, stars, shapes
    plate: str  # none, flat, card, bevel, solid (with sides), glass, edge, frame
    panel: str  # none, plain, glass, checks, sockets, lines
    wallpaper: str  # flat, gradient, grain, scenery, busy, photo, pattern, stars
    layout: str  # window, phone, desktop, tight, cut
    shape: tuple
    kinds: int
    pitch: tuple  # before any rescaling
    gap: float  # as a share of the pitch
    cleared: float
    marks: frozenset  # see MARKS
    wear: str  # none, jpeg, gif, photo
    scale: float

    @property
    def inked(self):
        return self.art in _INKED


MARKS = {
    "link": {
        "frame": 0.22,
        "tint": 0.3,
        "path": 0.1,
        "pointer": 0.2,
        "odd": 0.2,
        "siblings": 0.3,
        "faint": 0.4,
        "blockers": 0.04,
        "flowers": 0.25,
        "recolored": 0.3,
        "hint": 0.15,
        "raised": 0.1,
    },
    "line": {"frame": 0.15, "pointer": 0.15, "specials": 0.55, "rainbow": 0.4, "jelly": 0.25}
    | {"blockers": 0.2, "holes": 0.35, "matches": 0.08, "raised": 0.1, "glints": 0.2}
    | {"uneven": 0.2},
    "samegame": {"group": 0.35, "pointer": 0.25, "rightward": 0.25, "joined": 0.25, "glints": 0.05}
    | {"uneven": 0.2},
}


def _one(rng, **weights):
    return rng.choices(list(weights), list(weights.values()))[0]


def _game(rng, rules):
    if rules == "link":
        drawn = {"ornaments": 6, "creatures": 4, "fruit": 3, "emblems": 1, "photos": 3}
        art = _one(rng, **drawn, mahjong=5, glyphs=1, numbers=1)
        shapes = [(8, 18), (9, 16), (7, 12), (rng.randint(4, 11), rng.randint(5, 19))]
        shape = rng.choice([*shapes, *[(rng.randint(4, 9), rng.randint(5, 12))] * 3])
        kinds = min(rng.randint(6, 42), shape[0] * shape[1] // rng.choice([2, 4, 4, 4, 6, 8]))
        return art, shape, rng.choice([2, 3]) if kinds == 6 and shape[0] > 6 else max(kinds, 4)
    if rules == "line":
        plain = {"flat": 2, "balls": 1, "blocks": 1, "shapes": 2}
        art = _one(rng, **plain, gems=5, candies=6, fruit=2, creatures=3, ornaments=3)
        side = rng.choice([5, 6, 7, 8, 8, 8, 9, 9, 10])
        return art, (side, max(5, side + rng.choice([0, 0, 0, -1, 1, -2]))), rng.randint(4, 7)
    plain = {"blocks": 6, "balls": 4, "stars": 1, "flat": 4, "shapes": 2}
    art = _one(rng, **plain, gems=1, fruit=1, ornaments=1, emblems=1)
    shape = rng.choice(
        [(10, 10), (10, 15), (15, 15), (5, 6), (rng.randint(5, 16), rng.randint(6, 20))]
    )
    return art, shape, rng.randint(3, 6)


def _plate(rng, rules, art):
    if art in _INKED:
        return _one(rng, solid=5, bevel=3, card=2, flat=1)
    if art == "photos":
        return _one(rng, frame=3, bevel=1, none=1)
    if rules == "link":
        return _one(rng, none=4, flat=3, card=4, bevel=3, solid=2, glass=2, edge=1)
    return "none" if art in ("flat", "blocks") else _one(rng, none=12, card=1, glass=1)


def random_style(seed, **given):
    """A style in which the `given` fields are fixed, and the others suit them."""
    rng = random.Random(f"style {seed}")
    pick = given.get
    rules = pick("rules", _one(rng, link=9, line=6, samegame=5))
    art, shape, kinds = _game(rng, rules)
    art = pick("art", art)
    layout = pick("layout", _one(rng, window=8, phone=4, desktop=2, tight=3, cut=1.5))
    shape = pick("shape", tuple(sorted(shape, reverse=True)) if layout == "phone" else shape)
    wear = pick("wear", _one(rng, none=5, jpeg=3, gif=1, photo=1))
    scale = pick("scale", 1 if wear == "photo" else rng.choice([1, 1, rng.uniform(0.6, 1.35)]))
    tall = rng.choice([1, 1, 1, rng.uniform(0.87, 1.25)])
    tall = rng.uniform(1.15, 1.42) if art == "mahjong" else tall
    least = LEAST.get(art, 14) * {"none": 1, "photo": 1.45}.get(wear, 1.15) / min(scale, 1)
    most = min(130, 1300 / shape[1], 900 / shape[0] / tall) / max(scale, 1)
    width = least * max(1, most / least) ** rng.triangular(0, 1, 0.5)
    pitch = (width, width * tall) if rng.random() < 0.5 else (round(width), round(width * tall))
    panels = {"none": 6, "plain": 3, "glass": 2, "checks": 0.5, "sockets": 1, "lines": 1}
    if rules == "line":
        panels |= {"none": 2, "checks": 5, "sockets": 4}
    cleared = {"link": [0, 0, 0, 0.04, 0.15, 0.3, 0.5, 0.7], "samegame": [0, 0, 0.1, 0.25, 0.5]}
    chosen = {
        "rules": rules,
        "art": art,
        "plate": _plate(rng, rules, art),
        "panel": _one(rng, **panels),
        "wallpaper": _one(
            rng, flat=3, gradient=2, grain=2, scenery=3, busy=2, photo=4, pattern=1, stars=1
        ),
        "layout": layout,
        "shape": shape,
        "kinds": kinds,
        "pitch": pitch,
        "gap": rng.choice(
            [0, 0, 0.02, 0.04, 0.08, rng.uniform(0.08, 0.26) if width > 1.3 * least else 0]
        ),
        "cleared": rng.choice(cleared.get(rules, [0])),
        "marks": frozenset(mark for mark, odds in MARKS[rules].items() if rng.random() < odds),
        "wear": wear,
        "scale": scale,
    }
    return Style(**chosen | given)
