"""Levels that use every plane and count, and ways to play them."""

import gymnasium
import numpy as np

from tilelab import Level

SWAP = [
    "29-workshop",
    "13-chocolate",
    "12-cherry-drop",
    "18-better-together",
    Level(rules="classic", size=(17, 5), move_limit=6, goals={"score": 900}),
    Level(rules="line", size=(3, 4), colors=4, options={"shuffle": False}, goals={"score": 400}),
    Level(
        rules="classic",
        size=(6, 6),
        move_limit=9,
        goals={"colors": {"2": 6}},
        options={"move_bonus": 333},
    ),
]
TAP = [
    Level(rules="samegame", size=(5, 7), colors=3),
    Level(rules="popstar", size=(3, 17), colors=4, options={"min_group": 3}),
    Level(["1 1", "2 2"], rules="samegame"),
    Level(["1 2"], rules="samegame"),  # over before it begins
]
LINK = [
    Level(rules="link", size=(4, 4)),
    Level(rules="link", size=(3, 6), colors=6, options={"shuffles": 2, "gravity": "down"}),
    Level(["a # b", "c . d", "b # a"], rules="link", options={"alike": [["c", "d"]]}),
    Level(["1 2", "2 1"], rules="link"),  # over before it begins
]
LEVELS = {"Swap": SWAP, "Tap": TAP, "Link": LINK}


def env_id(name):
    return f"tilelab.envs:tilelab/{name}-v0"


def make(name, **arguments):
    return gymnasium.make(env_id(name), **{"level": LEVELS[name], **arguments})


def make_vec(name, count, **arguments):
    return gymnasium.make_vec(env_id(name), count, **{"level": LEVELS[name], **arguments})


def pick(rng, mask, carelessness=0.0):
    """A random legal action, or now and then any action."""
    if not mask.any() or rng.random() < carelessness:
        return int(rng.integers(len(mask)))
    return int(rng.choice(np.flatnonzero(mask)))


def episode(env, seed, carelessness=0.0, level=None):
    """Each step's results. The reset comes first, as a step with no reward."""
    rng = np.random.default_rng(seed)
    observation, info = env.reset(seed=seed, options={"level": level})
    step = observation, 0.0, False, False, info
    yield step
    while not (step[2] or step[3]):
        step = env.step(pick(rng, step[4]["action_mask"], carelessness))
        yield step


def assert_same(first, second):
    """Equal in structure, types and values."""
    assert type(first) is type(second)
    if isinstance(first, dict):
        assert first.keys() == second.keys()
        first, second = list(first.values()), [second[key] for key in first]
    if isinstance(first, np.ndarray) and first.dtype != object:
        np.testing.assert_array_equal(first, second, strict=True)
    elif isinstance(first, list | tuple | np.ndarray):
        for one, other in zip(first, second, strict=True):
            assert_same(one, other)
    else:
        assert first == second
