"""Fit the tap family's evaluation by self-play on generated boards. See docs/search.md.

    python tools/fit_tap_network.py samegame --minutes 15 --checkpoint first.npz
    python tools/fit_tap_network.py general --minutes 5 --start first.npz

Each writes src/tilelab/_tap/NAME.npz. It uses one thread.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import time
from pathlib import Path

import numpy as np

import tilelab._tap
from tilelab import Level
from tilelab._core import machine as slots
from tilelab._core.bits import count_bits
from tilelab._core.jit import entry, inline
from tilelab._core.machine import EXPANSION, HEAD, LAST_STAGE, PLAYING
from tilelab._core.planes import nonzero, read_grid, width, write_grid
from tilelab._core.records import Layout, Record, aligned_rows, local, row
from tilelab._tap.board import take_census
from tilelab._tap.engine import TapEngine
from tilelab._tap.features import FACTS, MEASURES, PATTERN_BITS, PRIZES
from tilelab._tap.network import NARROW, NETWORK, PARTS, WIDE, read_afresh, reading_layout
from tilelab._tap.state import CENSUS, SAMEGAME
from tilelab._tap.styles import HOARDING, TEMPERS, style_of, styles_for
from tilelab._tap.vectors import column_bits, load, plus, store

BATCH = 1024
LOWEST = -(1 << 60)
#: Self-play's bar is this many points under a position's rank, so it skips moves noted as poor.
SLACK = 40
#: The most by which a temper changes a unit of the second layer.
TEMPER = 0.25

#: A weight of 1 in a pattern's row is stored as this whole number.
PATTERN_UNIT = 128
#: Inputs are divided by these, to be near 1.
SUMMARY_SCALE, MEASURE_SCALE = 8 * PATTERN_UNIT, 32

#: A position of a self-play game. Ranks are final scores, in `PARTS`.
NODE = Layout(
    "FitNode",
    {
        "parent": np.int64,
        "move": np.int64,
        "key": np.uint64,
        "rank": np.int64,  # as the network foretold it
        "best_child": np.int64,  # the highest rank among its children
        "followed": np.int64,  # whether that child was itself expanded
        "outcome": np.float64,  # the best rank that the search bore out
    },
)
GRADIENTS = Layout(
    "FitGradients",
    {"patterns": (np.float32, 2, 1 << PATTERN_BITS, WIDE), "column_bias": (np.float32, WIDE)},
)
UNITS = Layout("FitUnits", {"of": (np.float32, WIDE)})


@inline
def keep_if_good(nodes, first, beam, parent, child):
    """Put a child in place of its twin, or else of the worst of `beam` nodes, if it is better."""
    worst = row(nodes, first, NODE)
    for at in range(first, first + beam):
        node = row(nodes, at, NODE)
        if node.rank > LOWEST and node.key == child.key:
            worst = node
            break
        if node.rank < worst.rank:
            worst = node
    if child.rank > worst.rank:
        worst.rank, worst.key, worst.parent, worst.move = child.rank, child.key, parent, child.move


@inline
def likely_children(machine, state, expansion, bar):
    """Expand a position. Children below `bar` are left out, unless that is all of them."""
    stages = range(state.cleared, min(state.cleared + 16, LAST_STAGE))
    for lowest in (bar, LOWEST):
        for stage in stages:
            expansion.bars[stage] = lowest
        found = slots.expand(machine, state, expansion)
        for stage in stages:
            expansion.bars[stage] = LOWEST
        best = LOWEST
        for number in range(found):
            child = expansion.children[number]
            if child.outcome == PLAYING:
                best = max(best, child.rank)
        if best > bar:
            break
    return found


@inline
def softening(left):
    """Turns the cliff of SameGame's bonus into a slope. A wide beam often clears a board on which
    self-play leaves a few tiles, so a near miss should count for nearly as much."""
    return max(0, 900 - 30 * left) - 600 * (left == 0)


@entry
def self_play(machine, expansion, states, nodes, beam, trust, slack, tiles, soften, targets):
    """Play from `states[0]` with a narrow beam. Returns the positions seen and the best score.

    A position's target is its best child's rank, corrected by `trust` times what the search went
    on to find there: TD(λ) on a tree.
    """
    first, end, best = 0, 1, LOWEST
    while first < end:
        for at in range(end, end + beam):
            row(nodes, at, NODE).rank = LOWEST
        for at in range(first, end):
            node = row(nodes, at, NODE)
            node.best_child = node.outcome = LOWEST
            node.followed = 0
            bar = node.rank - slack if at else LOWEST
            state = row(states, at, HEAD)
            for number in range(likely_children(machine, state, expansion, bar)):
                child = expansion.children[number]
                if child.outcome == PLAYING:
                    node.best_child = max(node.best_child, child.rank)
                    keep_if_good(nodes, end, beam, at, child)
                else:
                    reward = child.rank + softening(tiles - child.stage) * soften
                    node.outcome = max(node.outcome, reward * PARTS)
                    best = max(best, child.rank)
        first = end
        while end < first + beam and row(nodes, end, NODE).rank > LOWEST:
            node, state = row(nodes, end, NODE), row(states, end, HEAD)
            slots.copy_state(machine, state, row(states, node.parent, HEAD))
            slots.play(machine, state, node.move, 0)
            end += 1
    for at in range(end - 1, -1, -1):
        node = row(nodes, at, NODE)
        if not node.followed:
            node.outcome = max(node.outcome, node.best_child)
        targets[at] = node.outcome / PARTS - row(states, at, HEAD).score
        if at:
            parent = row(nodes, node.parent, NODE)
            parent.outcome = max(parent.outcome, node.rank + trust * (node.outcome - node.rank))
            parent.followed |= node.rank == parent.best_child
    return end, best


@entry
def read_batch(all_rules, states, samples, readings, like_rules, like_state, like_reading):
    """`samples` holds each position's row in `states`, its row in `all_rules`, and its style."""
    census = local(CENSUS)
    for at in range(len(samples)):
        tiles = row(states, samples[at, 0], like_state).tiles
        rules = row(all_rules, samples[at, 1], like_rules)
        take_census(rules, tiles, census)
        read_afresh(rules, tiles, census, samples[at, 2], row(readings, at, like_reading))


@entry
def spread(slopes, readings, like_reading, gradients):
    """Add the slopes of each board's summed summaries to the patterns that made them."""
    units = local(UNITS).of
    for at in range(len(slopes)):
        reading = row(readings, at, like_reading)
        occupied = nonzero(reading.features.tiles)
        for column in range(width(occupied)):
            for unit in range(WIDE):
                units[unit] = slopes[at, unit] * np.float32(reading.summaries[column][unit] > 0)
            slope = load(units)
            store(gradients.column_bias, plus(load(gradients.column_bias), slope))
            for height in range(count_bits(column_bits(occupied, column))):
                shape = gradients.patterns[0][reading.shapes[height][column]]
                store(shape, plus(load(shape), slope))
                setting = gradients.patterns[1][reading.settings[height][column]]
                store(setting, plus(load(setting), slope))


@entry
def adam(weights, gradient, mean, square, rate, decay):
    one = np.float32(1)
    for at in range(len(weights)):
        mean[at] += np.float32(0.1) * (gradient[at] + np.float32(1e-15) - mean[at])
        square[at] += np.float32(0.002) * (gradient[at] ** 2 + np.float32(1e-12) - square[at])
        weights[at] = weights[at] * (one - rate * decay) - rate * mean[at] / np.sqrt(square[at])


class Model:
    """The weights in floating point, and their export to the record that kernels read.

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
        self.network, self.gradients = Record(NETWORK), Record(GRADIENTS)
        self.network["tempers"] = chance.uniform(1 - TEMPER, 1 + TEMPER, (TEMPERS, NARROW))
        self.network["tempers"][0] = 1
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

    def learn(self, readings, layout, targets, rate):
        """One step of Adam on a batch of readings. Returns its mean squared relative error."""
        weights, count = self.weights, len(targets)
        read = readings[:count, : layout.size].view(layout.dtype)[:, 0]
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
        error = ((second * worth).sum(axis=1) - targets) / stake

        slope = (np.clip(error, -2, 2) / stake / count)[:, None]
        second_slope = slope * worth * (second > 0)
        first_slope = second_slope @ weights["second_layer"].T * (first > 0)
        self.gradients.bytes[:] = 0
        summed_slope = first_slope @ weights["from_summaries"].T * shrink
        spread(
            summed_slope * (PATTERN_UNIT / SUMMARY_SCALE), readings, Record(layout), self.gradients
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


class School:
    """Self-play on levels of one plane width, and a ring of the latest positions to learn from."""

    def __init__(self, levels, model, chance, capacity):
        self.model, self.chance = model, chance
        self.memory = capacity if model.experienced else 4 * BATCH
        self.engines = [TapEngine(level) for level in levels]
        self.rules = aligned_rows(len(levels), self.engines[0].rules.layout.size)
        for engine, rules in zip(self.engines, self.rules, strict=True):
            engine.rules["network"] = model.network.address
            rules[: len(engine.rules.bytes)] = engine.rules.bytes
        self.machines = [engine.machine("expand", "play") for engine in self.engines]
        self.expansion = Record(EXPANSION)
        self.expansion["bars"] = LOWEST
        self.capacity, self.next, self.filled, self.seen = capacity, 0, 0, 0
        room = capacity + 64 * 1024  # a game may run past the ring's end
        self.states = aligned_rows(room, self.engines[0].layout.size)
        self.nodes = aligned_rows(64 * 1024, NODE.size)
        self.samples = np.repeat(np.arange(room)[:, None], 3, axis=1)
        self.targets = np.zeros(room, np.float32)
        self.layout = reading_layout(self.engines[0].rules.layout.fields["authored"].width)
        self.readings = aligned_rows(BATCH, self.layout.size)

    def choose_style(self, engine, state):
        """Mostly the commonest colours, and at times none, which is how the bots play."""
        if self.chance.random() < 0.05:
            return 0
        counts = engine.census(state)
        main, second, *_ = np.argsort(-np.add(counts, self.chance.gumbel(0, 2, len(counts)))) + 1
        return style_of(int(main), int(second), hoarding=bool(styles_for(counts)[0] & HOARDING))

    def clump(self, engine, state):
        """Let some tiles copy a neighbour. Self-play is weak, and needs such easier boards to meet
        positions as good as those that a wide beam reaches."""
        grid = read_grid(state["tiles"], *engine.level.shape)
        draws = self.chance.random(grid.shape) / self.chance.uniform(0.001, 0.2)
        grid[1:] = np.where(draws[1:] < 1, grid[:-1], grid[1:])
        grid[:, 1:] = np.where((draws[:, 1:] >= 1) & (draws[:, 1:] < 2), grid[:, :-1], grid[:, 1:])
        write_grid(state["tiles"], grid)

    def play(self, beam, trust):
        """Returns the number of new positions and the score."""
        number = self.chance.integers(len(self.engines))
        engine = self.engines[number]
        state = engine.start(int(self.chance.integers(1 << 62)))
        self.clump(engine, state)
        if state["outcome"] != PLAYING:
            return 0, 0
        style = self.expansion["style"] = self.choose_style(engine, state)
        self.expansion["notes"] = 0
        states, targets = self.states[self.next :], self.targets[self.next :]
        states[0, : len(state.bytes)] = state.bytes
        slack = SLACK * PARTS * int(engine.rules["factor"])
        count, score = self_play(
            self.machines[number],
            self.expansion,
            states,
            self.nodes,
            beam,
            trust,
            slack,
            sum(engine.census(state)),
            int(engine.rules["scoring"] == SAMEGAME),
            targets,
        )
        targets[:count] /= engine.rules["factor"]
        self.samples[self.next : self.next + count, 1:] = number, style
        self.seen += count
        self.next += count
        self.filled = max(self.filled, self.next)
        if self.next >= self.capacity:
            self.filled, self.next = self.next, 0
        return count, score

    def study(self, rate):
        # Targets go stale as the network learns, and fastest at first.
        window = min(self.filled, self.memory + self.seen // 20)
        picks = (self.next - 1 - self.chance.integers(window, size=BATCH)) % self.filled
        engine = self.engines[0]
        likes = engine.rules, Record(engine.layout), Record(self.layout)
        read_batch(self.rules, self.states, self.samples[picks], self.readings, *likes)
        return self.model.learn(self.readings, self.layout, self.targets[picks], rate)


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
    parser.add_argument("--beam", type=int, default=1, choices=range(1, 33), metavar="1..32")
    parser.add_argument("--trust", type=float, default=0.7, help="the λ of TD(λ)")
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
