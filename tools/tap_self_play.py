"""Self-play for fit_tap_network.py: positions, and the values that they should have."""

import numpy as np

from tilelab._core import kernel_table as slots
from tilelab._core.jit import entry, inline
from tilelab._core.kernel_table import EXPANSION, HEAD, LAST_STAGE, PLAYING
from tilelab._core.planes import read_grid, write_grid
from tilelab._core.structs import Layout, Struct, aligned_rows, local, row
from tilelab._tap.board import take_census
from tilelab._tap.engine import TapEngine
from tilelab._tap.features import HOARDING, variant_of, variants_for
from tilelab._tap.network import PARTS, accumulator_layout, evaluate_afresh
from tilelab._tap.state import CENSUS, SAMEGAME

BATCH = 1024
LOWEST = -(1 << 60)
#: Self-play's cutoff is this many points under a position's rank, so it skips moves noted as poor.
SLACK = 55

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
def likely_children(kernel_table, state, expansion, cutoff):
    """Expand a position. Children below `cutoff` are left out, unless that is all of them."""
    stages = range(state.cleared, min(state.cleared + 16, LAST_STAGE))
    for lowest in (cutoff, LOWEST):
        for stage in stages:
            expansion.cutoffs[stage] = lowest
        found = slots.expand(kernel_table, state, expansion)
        for stage in stages:
            expansion.cutoffs[stage] = LOWEST
        best = LOWEST
        for number in range(found):
            child = expansion.children[number]
            if child.outcome == PLAYING:
                best = max(best, child.rank)
        if best > cutoff:
            break
    return found


@inline
def softening(left):
    """Turns the cliff of SameGame's bonus into a slope. A wide beam often clears a board on which
    self-play leaves a few tiles, so a near miss should count for nearly as much."""
    return max(0, 900 - 30 * left) - 600 * (left == 0)


@entry
def self_play(kernel_table, expansion, states, nodes, beam, trust, slack, tiles, soften, targets):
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
            cutoff = node.rank - slack if at else LOWEST
            state = row(states, at, HEAD)
            for number in range(likely_children(kernel_table, state, expansion, cutoff)):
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
            slots.copy_state(kernel_table, state, row(states, node.parent, HEAD))
            slots.play(kernel_table, state, node.move, 0)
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
def read_batch(all_rules, states, samples, accumulators, like_rules, like_state, like_accumulator):
    """`samples` holds each position's row in `states`, its row in `all_rules`, and its variant."""
    census = local(CENSUS)
    for at in range(len(samples)):
        tiles = row(states, samples[at, 0], like_state).tiles
        rules = row(all_rules, samples[at, 1], like_rules)
        take_census(rules, tiles, census)
        accumulator = row(accumulators, at, like_accumulator)
        evaluate_afresh(rules.network, rules, tiles, census, samples[at, 2], accumulator)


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
        self.tables = [engine.kernel_table("expand", "play") for engine in self.engines]
        self.expansion = Struct(EXPANSION)
        self.expansion["weights"], self.expansion["cutoffs"] = model.network.address, LOWEST
        self.capacity, self.next, self.filled, self.seen = capacity, 0, 0, 0
        room = capacity + 64 * 1024  # a game may run past the ring's end
        self.states = aligned_rows(room, self.engines[0].layout.size)
        self.nodes = aligned_rows(64 * 1024, NODE.size)
        self.samples = np.repeat(np.arange(room)[:, None], 3, axis=1)
        self.targets = np.zeros(room, np.float32)
        self.layout = accumulator_layout(self.engines[0].rules.layout.fields["authored"].width)
        self.accumulators = aligned_rows(BATCH, self.layout.size)

    def choose_variant(self, engine, state):
        """Mostly the commonest colours, and at times none, which is how the bots play."""
        if self.chance.random() < 0.05:
            return 0
        counts = engine.census(state)
        main, second, *_ = np.argsort(-np.add(counts, self.chance.gumbel(0, 2, len(counts)))) + 1
        return variant_of(int(main), int(second), hoarding=bool(variants_for(counts)[0] & HOARDING))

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
        state["outcome"] = PLAYING
        if not engine.kernels["legal"](engine.rules, state, np.zeros(1, np.int32)):
            return 0, 0
        variant = self.expansion["variant"] = self.choose_variant(engine, state)
        self.expansion["scratch"] = 0
        states, targets = self.states[self.next :], self.targets[self.next :]
        states[0, : len(state.bytes)] = state.bytes
        slack = SLACK * PARTS * int(engine.rules["factor"])
        count, score = self_play(
            self.tables[number],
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
        self.samples[self.next : self.next + count, 1:] = number, variant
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
        likes = engine.rules, Struct(engine.layout), Struct(self.layout)
        read_batch(self.rules, self.states, self.samples[picks], self.accumulators, *likes)
        return self.model.learn(self.accumulators, self.layout, self.targets[picks], rate)
