"""Environments: steps a second, with observations and masks, inside `step`."""

import time
from functools import partial
from statistics import median

import gymnasium
import numpy as np
from harness import parser, print_table, swap_limit
from peer import peer_rate

ROUNDS = 5
SECONDS = 0.3
BATCH = 1024
# The default levels.
WORKLOADS = {"Swap": "classic 9×9×6", "Tap": "samegame 15×15×5", "Link": "link 6×8×12"}
#: The options of the batches. That with threads is timed by the wall.
OPTIONS = {
    "": {},
    "copy=False": {"copy": False},
    "compact=True": {"compact": True},
    "jobs=2": {"jobs": 2},
}


def random_actions(rng, masks):
    """A legal action for each row, each equally likely; any action where there is none."""
    rows, actions = np.divmod(np.flatnonzero(masks), masks.shape[1])
    counts = np.bincount(rows, minlength=len(masks))
    picks = counts.cumsum() - counts + (rng.random(len(masks)) * counts).astype(int)
    return np.append(actions, 0)[picks]


def single_rate(env, rng):
    seconds, steps, ended = 0.0, 0, True
    while seconds < SECONDS:
        if ended:
            _, info = env.reset()
        legal = np.flatnonzero(info["action_mask"])
        action = legal[rng.integers(len(legal))]
        began = time.process_time()
        _, _, ended, _, info = env.step(action)
        seconds += time.process_time() - began
        steps += 1
    return steps / seconds


def vector_rate(envs, rng, clock):
    """A step that only resets an environment costs its time, and does not count."""
    _, info = envs.reset()
    seconds, steps, ended = 0.0, 0, np.zeros(BATCH, bool)
    while seconds < SECONDS:
        actions = random_actions(rng, info["action_mask"])
        steps += BATCH - int(ended.sum())
        began = clock()
        _, _, ended, _, info = envs.step(actions)
        seconds += clock() - began
    return steps / seconds


def speeds(arguments, name):
    env_id, rng = f"tilelab.envs:tilelab/{name}-v0", np.random.default_rng(0)
    env = gymnasium.make(env_id)
    env.reset(seed=0)
    measures = {(1, ""): lambda: single_rate(env, rng)}
    for label, options in OPTIONS.items():
        envs = gymnasium.make_vec(env_id, BATCH, **options)
        envs.reset(seed=0)
        clock = time.perf_counter if "jobs" in options else time.process_time
        measures[BATCH, label] = partial(vector_rate, envs, rng, clock)
    measures["limit"] = lambda: (name == "Swap" and swap_limit(9, 9, 6, 1_000_000)) or 0
    # In turn, so that all meet the same disturbances.
    rounds = [[measure() for measure in measures.values()] for _ in range(ROUNDS)]
    *rates, limit = map(median, zip(*rounds, strict=True))
    peer = peer_rate(arguments.peer if name == "Swap" else None, 9, 9, 6, True)
    for (count, label), rate in zip(measures, rates, strict=False):
        rival, rival_rate = (
            ("tile-match-gym", peer) if count == 1 else ("C yardstick", limit or None)
        )
        yield {
            "level": WORKLOADS[name],
            "environments": count,
            "option": label,
            "steps/s": rate,
            "against": rival_rate and rival,
            "its moves/s": rival_rate,
            "ratio": rival_rate and rate / rival_rate,
        }


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--peer", help="a Python that has tile-match-gym 1.0.6")
    arguments = options.parse_args()
    print_table([row for name in WORKLOADS for row in speeds(arguments, name)])
