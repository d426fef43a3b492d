"""Environments: steps a second on one thread, with observations and masks, inside `step`."""

import time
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
PEER_TARGET, YARDSTICK_TARGET = 50, 0.10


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


def vector_rate(envs, rng):
    """A step that only resets an environment costs its time, and does not count."""
    _, info = envs.reset()
    seconds, steps, ended = 0.0, 0, np.zeros(BATCH, bool)
    while seconds < SECONDS:
        actions = random_actions(rng, info["action_mask"])
        steps += BATCH - int(ended.sum())
        began = time.process_time()
        _, _, ended, _, info = envs.step(actions)
        seconds += time.process_time() - began
    return steps / seconds


def speeds(arguments, name):
    env_id, rng = f"tilelab.envs:tilelab/{name}-v0", np.random.default_rng(0)
    env, envs = gymnasium.make(env_id), gymnasium.make_vec(env_id, BATCH)
    env.reset(seed=0)
    envs.reset(seed=0)
    reference, python = (arguments.reference, arguments.peer) if name == "Swap" else (None, None)
    rounds = [  # in turn, so that all meet the same disturbances
        (single_rate(env, rng), vector_rate(envs, rng), swap_limit(reference, 9, 9, 6) or 0)
        for _ in range(ROUNDS)
    ]
    single, vector, limit = map(median, zip(*rounds, strict=True))
    for count, rate, rival, rival_rate, target in (
        (1, single, "tile-match-gym", peer_rate(python, 9, 9, 6, True), PEER_TARGET),
        (BATCH, vector, "C yardstick", limit or None, YARDSTICK_TARGET),
    ):
        yield {
            "level": WORKLOADS[name],
            "environments": count,
            "steps/s": rate,
            "against": rival_rate and rival,
            "its moves/s": rival_rate,
            "ratio": rival_rate and rate / rival_rate,
            "target": rival_rate and target,
        }


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--peer", help="a Python that has tile-match-gym 1.0.6")
    arguments = options.parse_args()
    print_table([row for name in WORKLOADS for row in speeds(arguments, name)])
