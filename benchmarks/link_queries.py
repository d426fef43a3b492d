"""What a pair query costs, in nanoseconds, by method and board size."""

import time

import numpy as np
from harness import print_table

from tilelab import Level, LinkIndex
from tilelab._core.jit import entry, inline
from tilelab._core.structs import local
from tilelab._link import routes
from tilelab._link.engine import LinkEngine
from tilelab._link.rules.areas import EMPTY, share_area
from tilelab._link.rules.board import OUTLOOK, STRIDE, look, sees

SIZES = ((8, 18), (62, 62), (250, 250), (1000, 1000))


@inline
def _clear_steps(cells, spot, step, most):
    steps = 0
    while steps < most and cells[spot + (steps + 1) * step] <= EMPTY:
        steps += 1
    return steps


@inline
def _scan_axis(cells, first, second, step, length, cross_step, lines):
    """The interval test with no index: every leg is walked cell by cell."""
    place, to_place = first // step % length, second // step % length
    apart = second // cross_step % lines - first // cross_step % lines
    low = place - _clear_steps(cells, first, -step, place)
    low = max(low, to_place - _clear_steps(cells, second, -step, to_place))
    high = place + _clear_steps(cells, first, step, length - 1 - place)
    high = min(high, to_place + _clear_steps(cells, second, step, length - 1 - to_place))
    for bridge in range(low, high + 1 if apart else low):
        start, toward = first + (bridge - place) * step, cross_step if apart > 0 else -cross_step
        if _clear_steps(cells, start, toward, abs(apart) - 1) == abs(apart) - 1:
            return True
    return False


@entry
def by_scanning(shape, cells, pairs):
    found, width, height = 0, shape.stride, shape.height
    for at in range(len(pairs)):
        first, second = pairs[at, 0], pairs[at, 1]
        found += _scan_axis(cells, first, second, 1, width, width, height) or _scan_axis(
            cells, first, second, width, height, 1, width
        )
    return found


@entry
def by_intervals(shape, lines, out, pairs):
    found = 0
    for at in range(len(pairs)):
        found += routes._short_route(shape, lines, pairs[at, 0], pairs[at, 1], 2, out, 0)
    return found


@entry
def by_words(state, pairs):
    found, outlook = 0, local(OUTLOOK)
    for at in range(len(pairs)):
        look(state.board, pairs[at, 0], outlook)
        found += sees(state.board, outlook, pairs[at, 1])
    return found


@entry
def by_searching(shape, cells, marks, pairs):
    found = 0
    for at in range(len(pairs)):
        routes._explore(shape, cells, marks, pairs[at, 0], shape.max_turns, pairs[at, 1])
        found += routes._reached(shape, marks, pairs[at, 1])
    return found


@entry
def by_areas(shape, cells, pairs):
    found = 0
    for at in range(len(pairs)):
        found += share_area(cells, pairs[at, 0], pairs[at, 1], shape.stride)
    return found


def timed(kernel, *arguments):
    """Nanoseconds for each of the pairs, which come last, and how many of them link."""
    kernel(*arguments[:-1], arguments[-1][:1])
    began = time.process_time()
    found = kernel(*arguments)
    return (time.process_time() - began) * 1e9 / len(arguments[-1]), found


def connect_all(index, pairs):
    began = time.process_time()
    for first, second in pairs:
        index.connect(first, second)
    return (time.process_time() - began) * 1e9 / len(pairs)


def costs(size, fill):
    generator = np.random.default_rng(1)
    grid = (generator.permutation(size[0] * size[1]) < fill * size[0] * size[1]).reshape(size)
    level, tiles = Level(grid.astype(int), rules="link"), np.argwhere(grid)
    chosen = generator.integers(len(tiles), size=(20_000, 2))
    cells = tiles[chosen[chosen[:, 0] != chosen[:, 1]]]
    index = LinkIndex(level, max_turns="any")
    shape, spots = index._shape, (cells + 1) @ (size[1] + 2, 1)
    scanning, scanned = timed(by_scanning, shape, index._cells, spots)
    intervals, found = timed(by_intervals, shape, index._lines, index._out, spots)
    assert found == scanned
    words = None
    if max(size) <= 62:
        words, found = timed(by_words, LinkEngine(level).start(0), (cells + 1) @ (STRIDE, 1))
        assert found == scanned
    few = min(2000, 20_000_000 // grid.size)
    searching, searched = timed(by_searching, shape, index._cells, index._marks, spots[:few])
    assert searched == by_areas(shape, index._cells, spots[:few])
    asked = list(dict.fromkeys((tuple(a), tuple(b)) for a, b in cells[:few].tolist()))
    index.connect(*asked.pop())
    return {
        "board": "{}x{}".format(*size),
        "tiles": f"{100 * fill:g}%",
        "2 turns: cell scan": scanning,
        "interval index": intervals,
        "one word a line": words,
        "any turns: search": searching,
        "union-find": timed(by_areas, shape, index._cells, spots)[0],
        "connect, any turns": connect_all(index, asked),
        "again, from the cache": connect_all(index, asked),
    }


def query_costs():
    for size in SIZES:
        for fill in (0.5, 0.05) if size == SIZES[0] else (0.5, 0.005):
            yield costs(size, fill)


if __name__ == "__main__":
    print_table(list(query_costs()))
