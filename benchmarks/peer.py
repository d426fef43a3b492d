"""The speed of tile-match-gym, the peer. It pins an old Numba, so runs in its own environment."""

import random
import sys
import time

_SECONDS = 4


def peer_rate(python, rows, cols, colors, specials):
    """Random legal moves a second inside `step`, or None without the peer's interpreter."""
    from harness import output_of

    return python and float(output_of(python, __file__, rows, cols, colors, int(specials)))


def _measure(rows, cols, colors, specials):
    from tile_match_gym.tile_match_env import TileMatchEnv

    kinds = (["cookie"], ["vertical_laser", "horizontal_laser", "bomb"]) if specials else ([], [])
    env = TileMatchEnv(rows, cols, colors, 30, *kinds, seed=1)
    rng, seconds = random.Random(1), []
    ended = True
    while sum(seconds[100:]) < _SECONDS:  # the first steps compile
        if ended:
            _, info = env.reset()
        action = rng.choice(info["effective_actions"])
        began = time.process_time()
        _, _, ended, _, info = env.step(action)
        seconds.append(time.process_time() - began)
    return len(seconds[100:]) / sum(seconds[100:])


if __name__ == "__main__":
    print(_measure(*map(int, sys.argv[1:])))
