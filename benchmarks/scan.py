"""How well, and how fast, screenshots are read."""

import sys
import time
from collections import Counter
from pathlib import Path
from statistics import mean

import numpy as np
from harness import cpu_seconds, parser, print_table

import tilelab
from tilelab._scan.canvas import corners_of
from tilelab._scan.reading import open_picture

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.scan.scoring import VERDICTS, labelled, score
from tests.scan.shots import shot

#: The reader is developed on seeds below this one.
FIRST_SEED = 1_000_000


def read(picture, **hints):
    try:
        return tilelab.scan(picture, **hints)
    except tilelab.LevelError:
        return None


def crop_to(corners, picture):
    low = np.maximum(np.min(corners, 0), 0).round()
    high = np.minimum(np.max(corners, 0), picture.size).round()
    return [int(value) for value in (*low, *(high - low))]


def trials(truth, with_size):
    """One picture's score under each set of hints, and how its rules were guessed."""
    picture = open_picture(truth.image)
    guessed, told = read(picture), read(picture, rules=truth.rules)
    scores = {"none": score(guessed, truth), "rules": score(told, truth)}
    if truth.board is None:
        return scores, None
    if with_size:
        hints = {"rules": truth.rules, "size": np.shape(truth.board)}
        sized = read(picture, **hints)
        scores["rules, size"] = score(sized, truth)
        corners = truth.corners
        if corners is None and scores["rules, size"].verdict == "exact":
            corners = corners_of(sized)  # the labels do not say where the board lies
        if corners is not None:
            cropped = read(picture, **hints, crop=crop_to(corners, picture))
            scores["rules, size, crop"] = score(cropped, truth)
    if guessed is None:
        return scores, "not at all"
    # No picture shows how a game is scored, so a guess need only be of the right family.
    family = {"link": "link", "line": "swap"}.get(truth.rules, "tap")
    return scores, "rightly" if guessed.family == family else "wrongly"


def is_worse(scores, hints):
    """Whether a reading is worse than one with fewer hints."""
    ranks = [VERDICTS.index(result.verdict) for result in scores.values()]
    place = list(scores).index(hints)
    return ranks[place] > min(ranks[: place + 1])


def tally(name, results, with_size):
    for hints in dict.fromkeys(hints for scores in results for hints in scores):
        tried = [scores for scores in results if hints in scores]
        counts = Counter(scores[hints].verdict for scores in tried)
        shares = [s[hints].flagged_share for s in tried if s[hints].verdict != "refused"]
        worse = sum(is_worse(scores, hints) for scores in tried)
        yield {
            "pictures": name,
            "hints": hints,
            "count": len(tried),
            **{verdict: counts[verdict] for verdict in VERDICTS},
            "cells flagged": f"{mean(shares):.1%}" if shares else "",
            "made worse": worse if with_size and hints != "none" else None,
        }


def timing_row():
    style = {"rules": "link", "art": "mahjong", "shape": (8, 18), "kinds": 36, "pitch": (80, 104)}
    style |= {"layout": "window", "cleared": 0, "wear": "jpeg", "scale": 1}
    truth = shot(FIRST_SEED, canvas=(1920, 1080), **style)
    began = time.perf_counter()
    seconds, level = cpu_seconds(lambda: read(truth.image))
    return {
        "picture": "1920x1080, imports included",
        "processor s": seconds,
        "wall s": time.perf_counter() - began,
        "reading": score(level, truth).verdict,
    }


def collections(arguments):
    """Each named set of pictures, as (name, truth) pairs."""
    folders = arguments.folder
    if arguments.reference:
        labels = (arguments.reference / "outside" / "screenshots").rglob("boards.json")
        folders = sorted(file.parent for file in labels) + folders
    for folder in folders:
        truths = list(labelled(folder))
        yield folder.name, [(t.image.name, t) for t in truths if t.board]
        yield f"{folder.name}, with no board", [(t.image.name, t) for t in truths if not t.board]
    seeds = range(arguments.first, arguments.first + arguments.count)
    yield "generated", ((f"seed {seed}", shot(seed)) for seed in seeds)


def main():
    options = parser(__doc__)
    add = options.add_argument
    add("--folder", type=Path, action="append", default=[], help="pictures with a boards.json")
    add("--count", type=int, default=60, help="how many generated pictures")
    add("--first", type=int, default=FIRST_SEED, help="the first of their seeds")
    add("--guesses", action="store_true", help="count how the rules are guessed")
    add("--hints", action="store_true", help="also read with the right size, and size and crop")
    add("--list", action="store_true", help="name each picture that is not always read exactly")
    arguments = options.parse_args()
    timing, rows, guess_rows = timing_row(), [], []
    for name, truths in collections(arguments):
        results, guesses = [], Counter()
        for label, truth in truths:
            scores, guess = trials(truth, arguments.hints)
            results.append(scores)
            guesses[guess] += 1
            if arguments.list and any(result.verdict != "exact" for result in scores.values()):
                verdicts = (f"{hints}: {result.verdict}" for hints, result in scores.items())
                print(f"{label} ({truth.rules})", *verdicts, sep="; ", flush=True)
        rows += tally(name, results, arguments.hints)
        if arguments.guesses and guesses.keys() - {None}:
            counts = {
                f"guessed {how}": guesses[how] for how in ("rightly", "wrongly", "not at all")
            }
            guess_rows.append({"pictures": name, **counts})
    for table in filter(None, ([timing], rows, guess_rows)):
        print()
        print_table(table)


if __name__ == "__main__":
    main()
