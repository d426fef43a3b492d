"""Playtest a policy that train.py saved, beside the built-in bots.

It needs: pip install sb3-contrib
"""

import argparse
from pathlib import Path

import gymnasium
import torch
from sb3_contrib import MaskablePPO

import tilelab

LEVEL = Path(__file__).with_name("level.toml")


def compare(model, level, games):
    """Every bot gets the same deals, which are not those of training."""
    env = gymnasium.make("tilelab.envs:tilelab/Swap-v0", level=level)

    @env.as_bot
    def policy(observations, masks):
        return model.predict(observations, action_masks=masks, deterministic=True)[0]

    result = tilelab.playtest(level, bot=[policy, "random", "greedy", "expert"], games=games)
    for each in (result, *result.others):
        low, high = each.interval
        print(f"{each.bot:>7} won {each.win_rate:.1%} of {games:,} games ({low:.1%} to {high:.1%})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="policy.zip")
    parser.add_argument("--level", default=LEVEL, help="the level that it was trained on")
    parser.add_argument("--games", type=int, default=2000)
    arguments = parser.parse_args()

    torch.set_num_threads(1)
    model = MaskablePPO.load(arguments.model, device="cpu")
    compare(model, tilelab.load(arguments.level), arguments.games)
