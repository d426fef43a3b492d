"""Hypothesis strategies for small link boards under every option."""

from random import Random

from hypothesis import strategies as st

from tests.naive import link as naive
from tilelab import Level

GRAVITIES = ("none", "down", "up", "left", "right", "rows-in", "rows-out", "cols-in", "cols-out")

options = st.fixed_dictionaries(
    {
        "max_turns": st.sampled_from([2, 0, 1, 3, 4, "any"]),
        "ring": st.booleans(),
        "gravity": st.just("none") | st.sampled_from(GRAVITIES),
        "alike": st.sampled_from([[], [], [["1", "2"]], [["3", "1"], ["2", "4"]]]),
    }
)


@st.composite
def boards(draw, side=5, pairs=6):
    """Mostly full boards, whose kinds mostly come in pairs."""
    rows, cols = draw(st.integers(1, side)), draw(st.integers(2, side))
    random = draw(st.integers(0, 2**32).map(Random))
    count = min(pairs, rows * cols // 2)
    count = random.choice([count, count, random.randint(0, count)])
    kinds = random.randint(1, max(1, count))
    cells = [str(1 + pair % kinds) for pair in range(count)] * 2
    spare = random.choice([".", "..#", ".#"])
    cells += ["1"] * (random.random() < 0.1 and len(cells) < rows * cols)
    cells += [random.choice(spare) for _ in range(rows * cols - len(cells))]
    random.shuffle(cells)
    return naive.freeze(cells[row * cols : (row + 1) * cols] for row in range(rows))


def level_of(board, options=None, **keys):
    return Level(board, rules="link", options=options or {}, **keys)
