"""Train MaskablePPO on a swap level, on the CPU, and compare it with the built-in bots.

It needs: pip install sb3-contrib
"""

import argparse
import time
from pathlib import Path

import torch
from evaluate import LEVEL, compare
from policy import SwapPolicy
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecMonitor

import tilelab
from tilelab.envs import make_sb3_vec

ENVS, STEPS_A_ROUND = 128, 32


class Progress(BaseCallback):
    """Every few rounds, prints the win rate of the latest training episodes."""

    def _on_step(self):
        wins = self.model.ep_success_buffer
        if self.n_calls % (10 * STEPS_A_ROUND) == 0 and wins:
            print(f"{self.num_timesteps:>9,} steps: won {sum(wins) / len(wins):.0%}", flush=True)
        return True


def train(level, steps, seed):
    envs = make_sb3_vec("tilelab/Swap-v0", ENVS, level=level, reward="goals")
    colors = sum(name.startswith("color_") for name in envs.env.plane_names)
    model = MaskablePPO(
        SwapPolicy,
        VecMonitor(envs),
        policy_kwargs={"colors": colors},
        n_steps=STEPS_A_ROUND,
        batch_size=256,
        n_epochs=2,
        learning_rate=lambda remaining: 3e-3 * max(remaining, 0),  # the last round overshoots
        gamma=0.9,
        gae_lambda=0.6,
        ent_coef=0.005,
        stats_window_size=1000,
        seed=seed,
        device="cpu",
    )
    return model.learn(steps, Progress())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--level", default=LEVEL, help="a swap level with goals")
    parser.add_argument("--steps", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--games", type=int, default=2000, help="for each bot, after training")
    parser.add_argument("--out", type=Path, default=Path("policy.zip"))
    arguments = parser.parse_args()
    if not arguments.out.parent.is_dir():
        parser.error(f"there is no folder {arguments.out.parent}")

    torch.set_num_threads(1)
    level = tilelab.load(arguments.level)
    began, used = time.perf_counter(), time.process_time()
    model = train(level, arguments.steps, arguments.seed)
    model.save(arguments.out)
    print(
        f"Trained in {time.perf_counter() - began:.0f} s "
        f"({time.process_time() - used:.0f} s of processor time), and saved {arguments.out}."
    )
    compare(model, level, arguments.games)
