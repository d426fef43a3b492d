"""Fit the screenshot reader's networks to generated pictures, and write their weights.

    python -m tools.scan_training

It needs PyTorch, and takes about 90 minutes of processor time. Each later network learns from what
the earlier ones say, so it sees pictures that they have not.
"""

import argparse
from multiprocessing import Pool
from pathlib import Path

import cv2
import numpy as np
import torch

from tilelab._scan import networks
from tools.scan_training.boards import board_examples, fit_occupancy, fit_pairs
from tools.scan_training.cells import fit_cells
from tools.scan_training.examples import cell_examples
from tools.scan_training.graphs import fit_board, graph_examples

#: Tests and benchmarks draw their pictures from lower seeds.
CELL_SEEDS, BOARD_SEEDS, GRAPH_SEEDS = 10_000_000, 20_000_000, 30_000_000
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


#: For each stage: what makes an example, its first seed, the pictures, the fits, and their steps.
STAGES = {
    "cell": (cell_examples, CELL_SEEDS, 10_000, [fit_cells], 10_000),
    "pair": (board_examples, BOARD_SEEDS, 3600, [fit_occupancy, fit_pairs], 10_000),
    "board": (graph_examples, GRAPH_SEEDS, 9600, [fit_board], 14_000),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--start", choices=STAGES, default="cell", help="keep the earlier networks")
    parser.add_argument("--scale", type=float, default=1, help="of the pictures and the steps")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    for stage in list(STAGES)[list(STAGES).index(arguments.start) :]:
        example, first, pictures, fits, steps = STAGES[stage]
        with Pool() as pool:
            examples = pool.map(example, range(first, first + int(pictures * arguments.scale)), 10)
        for fit in fits:
            torch.manual_seed(0)
            store(fit(examples, int(steps * arguments.scale), np.random.default_rng(0)))


if __name__ == "__main__":
    main()
