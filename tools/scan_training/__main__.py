"""Fit the screenshot reader's networks to generated pictures, and write their weights.

    python -m tools.scan_training

It needs PyTorch, and takes about an hour on one core. The networks for occupancy and for pairs
learn from what the cell network says, so they see pictures that it has not.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch

from tilelab._scan import networks
from tools.scan_training.boards import board_examples, fit_occupancy, fit_pairs
from tools.scan_training.cells import fit_cells
from tools.scan_training.examples import cell_examples

#: Tests and benchmarks draw their pictures from lower seeds.
CELL_SEEDS, BOARD_SEEDS = 10_000_000, 20_000_000
WEIGHTS = Path(networks.__file__).with_name("weights.npz")


def store(fitted):
    """Put these networks in place of those of the same names."""
    weights = dict(np.load(WEIGHTS)) if WEIGHTS.exists() else {}
    weights = {name: each for name, each in weights.items() if name.split(".")[0] not in fitted}
    for network, module in fitted.items():
        for name, values in module.state_dict().items():
            weights[f"{network}.{name}"] = values.numpy().astype(np.float16)
    np.savez(WEIGHTS, **weights)
    networks.weights.cache_clear()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cell-pictures", type=int, default=10000)
    parser.add_argument("--cell-steps", type=int, default=6800, help="0 keeps the cell network")
    parser.add_argument("--board-pictures", type=int, default=3400)
    parser.add_argument("--board-steps", type=int, default=9000)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    if arguments.cell_steps:
        examples = [cell_examples(CELL_SEEDS + n) for n in range(arguments.cell_pictures)]
        store(fit_cells(examples, arguments.cell_steps, rng))
    examples = [board_examples(BOARD_SEEDS + n) for n in range(arguments.board_pictures)]
    for fit in fit_occupancy, fit_pairs:
        store(fit(examples, arguments.board_steps, rng))


if __name__ == "__main__":
    main()
