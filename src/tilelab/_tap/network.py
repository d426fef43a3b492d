"""A small network that predicts the points still to come from a board. See docs/search.md.

A column's *summary* is the rectified sum of its tiles' pattern weights. The summaries' sum, the
measures and the facts feed two dense layers, which give a share of each prize. A move changes few
columns, so a child's sum is its parent's with those columns exchanged.
"""

from functools import cache
from importlib import resources
from typing import Any

import numpy as np

from tilelab._core.bits import count_bits, lowest_bit, without_lowest
from tilelab._core.jit import Emitter, inline, instruction, noinline
from tilelab._core.planes import Plane, columns_used, nonzero, nothing, width
from tilelab._core.structs import Layout, Ref, Struct, local, view
from tilelab._tap import vectors
from tilelab._tap.features import FACTS, MEASURES, PATTERN_BITS, PRIZES, describe, features_layout
from tilelab._tap.vectors import load, plus, store, times

WIDE, NARROW = 32, 16
NOISE_SHIFT, NOISE_ROWS = 16, 256

NETWORK = Layout(
    "TapNetwork",
    {
        "shapes": (np.int16, 1 << PATTERN_BITS, WIDE),
        "settings": (np.int16, 1 << PATTERN_BITS, WIDE),
        "column_bias": (np.int16, WIDE),
        "from_summaries": (np.float32, WIDE, WIDE),
        "from_measures": (np.float32, MEASURES, WIDE),
        "from_facts": (np.float32, FACTS, WIDE),
        "second_layer": (np.float32, WIDE, NARROW),
        "second_bias": (np.float32, NARROW),
        "shares": (np.float32, PRIZES, NARROW),
        "noise": (np.float32, NOISE_ROWS, NARROW),  # factors on the second layer; the first are 1
    },
)

_UNITS = Layout("TapUnits", {"of": (np.float32, WIDE)})

#: Predicted points are counted in these parts of a point.
PARTS = 16


_loaded: dict[str, Struct] = {}


def trained(name: str) -> Struct:
    """The weights that tools/fit_tap_network.py made: `samegame` or `general`.

    Those whose names end in `_bots` are never refitted, so that stored playtests play alike.
    Levels keep only their address, so threads that load them at once must all get the lasting copy.
    """
    if name not in _loaded:
        network = Struct(NETWORK)
        with resources.files(__package__).joinpath(f"{name}.npz").open("rb") as file:
            for field, weights in np.load(file).items():
                network[field] = weights
        _loaded.setdefault(name, network)
    return _loaded[name]


@cache
def accumulator_layout(size: int) -> Layout:
    """The network's work on one board."""
    patterns = (np.dtype(f"u{size // 8}").type, size, size)
    return Layout(
        f"TapAccumulator{size}",
        {
            "features": features_layout(size),
            "shapes": patterns,
            "settings": patterns,
            "summaries": (np.float32, size, WIDE),
            "summed": (np.float32, WIDE),
        },
    )


@instruction
def new_accumulator(tiles: Any) -> tuple[Any, Emitter]:
    """An uninitialised accumulator on the stack, for boards like this one."""
    return local(accumulator_layout(tiles.width))  # type: ignore[no-any-return]


@inline
def _summary(network: Ref, accumulator: Ref, column: int, height: int) -> Any:
    summed = load(network.column_bias)
    for row in range(height):
        shape = load(network.shapes[accumulator.shapes[row][column]])
        setting = load(network.settings[accumulator.settings[row][column]])
        summed = plus(summed, plus(shape, setting))
    return times(vectors.as_floats(vectors.rectified(summed)), height > 0)


@inline
def _weighted(start: Any, weights: Ref, inputs: Ref, number: int) -> Any:
    """`start` plus each row of weights times its input. Two sums keep the processor busy."""
    odd = times(start, 0)
    for at in range(0, number, 2):
        start = plus(start, times(load(weights[at]), inputs[at]))
        odd = plus(odd, times(load(weights[at + 1]), inputs[at + 1]))
    return plus(start, odd)


@inline
def _predicted(network: Ref, features: Ref, summed: Ref, variant: int) -> Any:
    first = times(load(network.from_measures[0]), 0)
    first = _weighted(first, network.from_measures, features.measures, MEASURES)
    first = times(_weighted(first, network.from_summaries, summed, WIDE), features.shrink)
    for at in range(features.fact_count):
        first = plus(first, load(network.from_facts[features.facts[at]]))
    units = local(_UNITS).of
    store(units, vectors.rectified(first))
    second = _weighted(load(network.second_bias), network.second_layer, units, WIDE)
    noise = load(network.noise[(variant >> NOISE_SHIFT) % NOISE_ROWS])
    second = times(vectors.rectified(second), noise)
    shares = _weighted(times(second, 0), network.shares, features.prizes, PRIZES)
    return vectors.total(times(second, shares))


@noinline
def evaluate(
    weights: int, rules: Ref, tiles: Plane, census: Ref, variant: int, known: Ref, accumulator: Ref
) -> int:
    """The `PARTS` of points to come from a board with a move. `known` is any full accumulator.

    `accumulator` gets the summaries of just those columns that differ from `known`, so it ends up
    full only if it is `known` itself.
    """
    network = view(weights, NETWORK)
    features, before = accumulator.features, known.features
    old_shapes, old_settings, old_cells = before.shapes, before.settings, nonzero(before.tiles)
    describe(rules, tiles, census, variant, features)
    vectors.unpack(accumulator.shapes, features.shapes)
    vectors.unpack(accumulator.settings, features.settings)
    occupied = nonzero(tiles)
    changed = columns_used(
        nonzero(features.shapes ^ old_shapes)
        | nonzero(features.settings ^ old_settings)
        | (occupied ^ old_cells)
    )
    # Summaries are whole numbers below 2**24, so these sums are exact in any order.
    summed = load(known.summed)
    while changed:
        column = lowest_bit(changed)
        changed = without_lowest(changed)
        height = count_bits(vectors.column_bits(occupied, column))
        summary = _summary(network, accumulator, column, height)
        summed = plus(summed, plus(summary, times(load(known.summaries[column]), -1)))
        store(accumulator.summaries[column], summary)
    store(accumulator.summed, summed)
    return int(_predicted(network, features, accumulator.summed, variant) * (PARTS * rules.factor))


@inline
def evaluate_afresh(
    weights: int, rules: Ref, tiles: Plane, census: Ref, variant: int, accumulator: Ref
) -> int:
    """`evaluate` without a known board. It leaves a full accumulator."""
    features = accumulator.features  # first those of an empty board, as zeroed memory also is
    features.tiles = nothing(features.tiles)
    features.shapes = features.settings = nothing(features.shapes)
    for unit in range(WIDE):
        accumulator.summed[unit] = 0
    for column in range(width(features.tiles)):
        accumulator.summaries[column] = accumulator.summed
    return evaluate(weights, rules, tiles, census, variant, accumulator, accumulator)
