"""Fit the tap family's evaluation by self-play on generated boards. See docs/search.md.

    python tools/fit_tap_network.py samegame --minutes 20 --checkpoint first.npz
    python tools/fit_tap_network.py general --minutes 6 --start first.npz

Each writes src/tilelab/_tap/NAME.npz, on one thread. The schedule follows the clock, so no two
fits are quite alike.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import time
from pathlib import Path

import numpy as np
from tap_self_play import BATCH, School

import tilelab._tap
from tilelab import Level
from tilelab._core.bits import count_bits
from tilelab._core.jit import entry
from tilelab._core.planes import nonzero, width
from tilelab._core.structs import Layout, Struct, local, row
from tilelab._tap.features import FACTS, MEASURES, PATTERN_BITS, PRIZES
from tilelab._tap.network import NARROW, NETWORK, NOISE_ROWS, WIDE
from tilelab._tap.vectors import column_bits, load, plus, store

#: The most by which noise changes a unit of the second layer.
NOISE = 0.5

#: The loss is LINEX: exponential in this times an underestimate, and linear in an overestimate.
#: A wide beam keeps the luckiest of many like positions, so their upside matters, not their mean.
OPTIMISM = 8
#: No board is worth more than its colours' prizes and this, which stops optimism from running away.
MOST_BONUS = 1000

#: A weight of 1 in a pattern's row is stored as this whole number.
PATTERN_UNIT = 128
#: Inputs are divided by these, to be near 1.
SUMMARY_SCALE, MEASURE_SCALE = 8 * PATTERN_UNIT, 32

GRADIENTS = Layout(
    "FitGradients",
    {"patterns": (np.float32, 2, 1 << PATTERN_BITS, WIDE), "column_bias": (np.float32, WIDE)},
)
UNITS = Layout("FitUnits", {"of": (np.float32, WIDE)})


@entry
def spread(slopes, accumulators, like_accumulator, gradients):
    """Add the slopes of each board's summed summaries to the patterns that made them."""
    units = local(UNITS).of
    for at in range(len(slopes)):
        accumulator = row(accumulators, at, like_accumulator)
        occupied = nonzero(accumulator.features.tiles)
        for column in range(width(occupied)):
            for unit in range(WIDE):
                units[unit] = slopes[at, unit] * np.float32(accumulator.summaries[column][unit] > 0)
            slope = load(units)
            store(gradients.column_bias, plus(load(gradients.column_bias), slope))
            for height in range(count_bits(column_bits(occupied, column))):
                shape = gradients.patterns[0][accumulator.shapes[height][column]]
                store(shape, plus(load(shape), slope))
                setting = gradients.patterns[1][accumulator.settings[height][column]]
                store(setting, plus(load(setting), slope))


@entry
def adam(weights, gradient, mean, square, rate, decay):
    one = np.float32(1)
    for at in range(len(weights)):
        mean[at] += np.float32(0.1) * (gradient[at] + np.float32(1e-15) - mean[at])
        square[at] += np.float32(0.002) * (gradient[at] ** 2 + np.float32(1e-12) - square[at])
        weights[at] = weights[at] * (one - rate * decay) - rate * mean[at] / np.sqrt(square[at])


class Model:
    """The weights in floating point, and their export to the struct that kernels read.

    A pattern's row is its own weights plus a shared row for each of its digits, so that rare
    patterns start from what their digits mean elsewhere.
    """

    DIGITS = np.float32(np.arange(1 << PATTERN_BITS)[:, None] >> np.arange(PATTERN_BITS) & 1)

    def __init__(self, chance, start):
        def noise(size, *shape):
            return chance.normal(0, size, shape).astype(np.float32)

        self.weights = {
            "patterns": noise(0, 2, 1 << PATTERN_BITS, WIDE),
            "digits": noise(0.05, 2, PATTERN_BITS, WIDE),
            "column_bias": noise(0.1, WIDE) + 0.2,
            "from_summaries": noise(0.15, WIDE, WIDE),
            "from_measures": noise(0.15, MEASURES, WIDE),
            "from_facts": noise(0.05, FACTS, WIDE) + 0.02,
            "second_layer": noise(0.15, WIDE, NARROW),
            "second_bias": noise(0, NARROW) + 0.3,
            "shares": noise(0.02, PRIZES, NARROW),
        }
        self.weights["second_layer"][:, 0], self.weights["second_bias"][0] = 0, 1
        self.weights["shares"][0, 0] = 0.3
        if start:
            self.weights = dict(np.load(start))
        self.moments = {
            name: (np.zeros(w.size, np.float32), np.zeros(w.size, np.float32))
            for name, w in self.weights.items()
        }
        self.network, self.gradients = Struct(NETWORK), Struct(GRADIENTS)
        self.network["noise"] = chance.uniform(1 - NOISE, 1 + NOISE, (NOISE_ROWS, NARROW))
        self.network["noise"][0] = 1
        self.steps, self.experienced = 0, bool(start)
        self.export()

    def export(self):
        weights, network = self.weights, self.network
        patterns = weights["patterns"] + self.DIGITS @ weights["digits"]
        network["shapes"], network["settings"] = np.rint(patterns * PATTERN_UNIT)
        network["column_bias"] = np.rint(weights["column_bias"] * PATTERN_UNIT)
        network["from_summaries"] = weights["from_summaries"] / SUMMARY_SCALE
        network["from_measures"] = weights["from_measures"] / MEASURE_SCALE
        for name in ("from_facts", "second_layer", "second_bias", "shares"):
            network[name] = weights[name]

    def learn(self, accumulators, layout, targets, rate):
        """One step of Adam on a batch of accumulators. Returns its mean squared relative error."""
        weights, count = self.weights, len(targets)
        read = accumulators[:count, : layout.size].view(layout.dtype)[:, 0]
        features = read["features"]
        shrink, prizes = features["shrink"][:, None], features["prizes"].copy()
        summed = read["summed"] * shrink / SUMMARY_SCALE
        measures = features["measures"] * shrink / MEASURE_SCALE
        games, places = np.nonzero(
            np.arange(features["facts"].shape[1]) < features["fact_count"][:, None]
        )
        facts = np.bincount(
            games * FACTS + features["facts"][games, places], minlength=count * FACTS
        )
        facts = facts.reshape(count, FACTS).astype(np.float32)

        first = summed @ weights["from_summaries"] + measures @ weights["from_measures"]
        first = np.maximum(first + facts @ weights["from_facts"], 0)
        second = np.maximum(first @ weights["second_layer"] + weights["second_bias"], 0)
        worth = prizes @ weights["shares"]
        # Errors count relative to what is at stake, so that large boards do not drown small ones.
        stake = 500 + 0.15 * prizes[:, :3].sum(axis=1)
        targets = np.minimum(targets, prizes[:, :3].sum(axis=1) + MOST_BONUS)
        error = ((second * worth).sum(axis=1) - targets) / stake

        linex = (1 - np.exp(np.minimum(-OPTIMISM * error, 2.5))) / OPTIMISM  # clipped, for safety
        slope = (linex / stake / count)[:, None]
        second_slope = slope * worth * (second > 0)
        first_slope = second_slope @ weights["second_layer"].T * (first > 0)
        self.gradients.bytes[:] = 0
        summed_slope = first_slope @ weights["from_summaries"].T * shrink
        spread(
            summed_slope * (PATTERN_UNIT / SUMMARY_SCALE),
            accumulators,
            Struct(layout),
            self.gradients,
        )
        gradients = {
            "patterns": self.gradients["patterns"],
            "digits": self.DIGITS.T @ self.gradients["patterns"],
            "column_bias": self.gradients["column_bias"],
            "from_summaries": summed.T @ first_slope,
            "from_measures": measures.T @ first_slope,
            "from_facts": facts.T @ first_slope,
            "second_layer": first.T @ second_slope,
            "second_bias": second_slope.sum(axis=0),
            "shares": prizes.T @ (slope * second),
        }
        self.steps += 1
        rate *= min(1, self.steps / 500)  # until Adam's averages have filled
        for name, gradient in gradients.items():
            pace = rate * {"shares": 0.1, "digits": 0.3}.get(name, 1)
            decay = 0.05 if name == "patterns" else 0
            arrays = weights[name].ravel(), gradient.ravel(), *self.moments[name]
            adam(*arrays, np.float32(pace), np.float32(decay))
        self.export()
        return float(np.mean(error**2))


def samegame_levels(chance):
    """Five colours: mostly 15 × 15, and some smaller or with uneven colours."""
    for number in range(100):
        size = (15, 15) if number % 8 else tuple(chance.integers(8, 17, 2).tolist())
        weights = chance.uniform(0.85, 1.25, 5).tolist() if number % 3 == 0 else None
        yield Level(rules="samegame", size=size, weights=weights)


def general_levels(chance, least, most):
    for _ in range(400):
        scoring = chance.choice(
            ["samegame", "popstar", "tatham1", "tatham2"], p=[0.4, 0.3, 0.1, 0.2]
        )
        size = [int(chance.integers(least, most + 1)), int(chance.integers(8, most + 1))]
        yield Level(
            rules="samegame",
            size=chance.permutation(size).tolist(),
            colors=int(chance.choice([2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 7, 8, 9])),
            options={
                "scoring": str(scoring),
                "min_group": int(chance.choice([*[2] * 17, 1, 3, 4])),
            },
        )


def save(model, options):
    if options.checkpoint:
        np.savez(options.checkpoint, **model.weights)
    np.savez_compressed(options.out, **{name: model.network[name] for name in NETWORK.fields})


def fit(options):
    chance = np.random.default_rng(options.seed)
    model = Model(chance, options.start)
    if options.name == "samegame":
        rota = [School(list(samegame_levels(chance)), model, chance, 500_000)]
    else:
        small = School(list(general_levels(chance, 6, 16)), model, chance, 500_000)
        large = School(list(general_levels(chance, 17, 32)), model, chance, 200_000)
        rota = [small] * 11 + [large]
    for school in rota:  # compiles
        while school.filled < max(4 * BATCH, school.memory // 4):
            school.play(options.beam, options.trust)
        school.study(0)

    began, reported, scores, errors = time.process_time(), 0, [], []
    while (done := (time.process_time() - began) / 60 / options.minutes) < 1:
        for school in rota:
            fresh = 0
            while fresh < BATCH:
                count, score = school.play(options.beam, options.trust)
                fresh += count
                scores.append(score)
            for _ in range(round(fresh / BATCH * options.reuse)):
                errors.append(school.study(options.rate * min(1, 1.5 * (1 - done) + 0.02)))
        if done * 10 >= reported + 1:
            reported += 1
            print(
                f"{done:4.0%}: {len(scores):,} games, mean score {np.mean(scores):,.0f}, "
                f"{len(errors):,} steps, error {np.mean(errors) ** 0.5:.3f}",
                flush=True,
            )
            scores, errors = [], []
            save(model, options)
    save(model, options)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("name", choices=["samegame", "general"])
    parser.add_argument("--minutes", type=float, default=10, help="of processor time")
    parser.add_argument("--beam", type=int, default=4, choices=range(1, 33), metavar="1..32")
    parser.add_argument("--trust", type=float, default=0.6, help="the λ of TD(λ)")
    parser.add_argument("--rate", type=float, default=0.002, help="Adam's step size at the start")
    parser.add_argument("--reuse", type=float, default=1, help="times each position is studied")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--start", type=Path, help="a checkpoint to go on from")
    parser.add_argument("--checkpoint", type=Path, help="where to keep the unrounded weights")
    parser.add_argument("--out", type=Path, help="in place of the package's own file")
    options = parser.parse_args()
    options.out = options.out or Path(tilelab._tap.__file__).with_name(f"{options.name}.npz")
    fit(options)


if __name__ == "__main__":
    main()
