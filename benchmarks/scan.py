"""How well, and how fast, screenshots are read."""

import json
import random
import sys
import time
from collections import Counter
from pathlib import Path

from harness import cpu_seconds, parser, print_table

import tilelab
from tilelab._scan.reading import open_picture

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.scan.shots import Look, distorted, random_look, render, verdict

SCALES = 0.75, 0.9, 1.1, 1.25, 1.5, 2
#: The reader was developed on seeds below this one.
FIRST_SEED = 10_000


def tally(name, shots):
    """`shots` gives (image, rules, board); a board of None must be refused."""
    counts = Counter()
    for image, rules, board in shots:
        try:
            level = tilelab.scan(image, rules=rules)
            counts["wrong" if board is None else verdict(level, board)] += 1
        except tilelab.LevelError:
            counts["refused"] += 1
    results = {key: counts[key] for key in ("exact", "flagged", "refused", "wrong")}
    return {"screenshots": name, "count": counts.total(), **results}


def rescaled(shots):
    rng = random.Random(0)
    for image, rules, board in shots:
        for scale in SCALES:
            yield distorted(image, scale, (rng.randrange(60), rng.randrange(60))), rules, board


def real_rows(folder):
    labels = json.loads((folder / "boards.json").read_text())
    readable, unreadable = [], []
    for file in sorted(folder.glob("*.[pj][np]g")):
        label = labels.get(file.name, {"rules": "link", "board": None})
        shots = readable if label["board"] else unreadable
        shots.append((open_picture(file), label["rules"], label["board"]))
    for name, shots in ("real games", readable), ("real, with no board", unreadable):
        yield tally(name, shots)
        yield tally(f"{name}: scaled 0.75 to 2, shifted, JPEG 80", rescaled(shots))


def made_up(count):
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        look = random_look(seed)
        image, board, _ = render(look, seed)
        scale = random.Random(seed).uniform(0.75, 1.3)
        yield distorted(image, scale) if seed % 2 else image, look.rules, board


def timing_row():
    look = Look(shape=(8, 18), kinds=36, pitch=(80, 104), canvas=(1920, 1080), backdrop="grain")
    image = distorted(render(look)[0])
    began = time.perf_counter()
    seconds, level = cpu_seconds(lambda: tilelab.scan(image, rules="link"))
    assert level.shape == look.shape
    wall = time.perf_counter() - began
    return {"image": "1920x1080, imports included", "processor s": seconds, "wall s": wall}


def main():
    options = parser(__doc__)
    options.add_argument("--count", type=int, default=60, help="how many made-up games")
    arguments = options.parse_args()
    print_table([timing_row()])
    print()
    rows = [tally("made-up games, half of them JPEG", made_up(arguments.count))]
    if arguments.reference:
        rows += real_rows(arguments.reference / "outside" / "screenshots")
    print_table(rows)


if __name__ == "__main__":
    main()
