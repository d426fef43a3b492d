"""The networks for occupancy and for pairs, which learn from what the cell network says."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from tilelab._scan import occupancy, pairs
from tilelab._scan.networks import COLORLESS, NOTHING, OCCUPANCY_BLOCKS, TILE, softmax
from tools.scan_training.examples import UNKNOWN
from tools.scan_training.fitting import binary_loss, fitted
from tools.scan_training.surveys import COVERED, PLAIN, surveyed

_OCCUPANCY_WIDTH, _PAIR_WIDTH = 32, 96
_MOST_PAIRS = 1000
_BOARDS_A_STEP, _PAIRS_A_STEP = 4, 4096


def _pair_labels(truth, compared):
    """Whether each two cells are twins, and whether they are of one kind."""
    contents, kinds, marks = (each[compared] for each in truth)
    alike = (np.ptp(contents, axis=1) == 0) & (np.ptp(kinds, axis=1) == 0)
    # Two marks may be the same, and what covers a tile may hardly show.
    is_open = alike & ((marks > PLAIN).all(axis=1) | (marks == COVERED).any(axis=1))
    labels = np.column_stack([alike & (marks == PLAIN).all(axis=1), alike]).astype(np.float32)
    labels[is_open, 0] = labels[(contents == NOTHING).all(axis=1)] = UNKNOWN
    return labels


def board_examples(seed):
    """Each cell's features and content; and some pairs' features and labels."""
    image, found, traits, truth, rng = surveyed(seed)
    chances = 1 - softmax(found.looks.contents)[:, NOTHING]
    chosen = (truth.contents != NOTHING) | (chances > rng.random(len(chances)) / 2)
    mask, contents = np.zeros_like(found.shown), np.full(found.shown.shape, UNKNOWN)
    mask[found.shown] = chosen
    contents[found.shown] = np.where(truth.contents == COLORLESS, TILE, truth.contents)
    looks = found.looks.at(chosen)
    compared = pairs.likely_pairs(looks)
    features = pairs.features_of(image, found.grid, mask, looks, compared, traits)
    labels = _pair_labels([each[chosen] for each in truth], compared)
    kept = rng.permutation(len(compared))[:_MOST_PAIRS]
    return (occupancy.features_of(found, traits), contents), (features[kept], labels[kept])


class OccupancyNetwork(nn.Module):
    def __init__(self, features):
        super().__init__()
        width = _OCCUPANCY_WIDTH
        self.first = nn.Conv2d(features, width, 3, padding=1)
        blocks = (nn.Conv2d(3 * width, width, 3, padding=1) for _ in range(OCCUPANCY_BLOCKS))
        self.blocks, self.outputs = nn.ModuleList(blocks), nn.Linear(width, 3)

    def forward(self, features):
        maps = self.first(features.permute(0, 3, 1, 2)).relu()
        for block in self.blocks:
            lines = (maps.amax(axis, keepdim=True).expand_as(maps) for axis in (2, 3))
            maps = maps + block(torch.cat([maps, *lines], 1)).relu()
        return self.outputs(maps.permute(0, 2, 3, 1))


class PairNetwork(nn.Module):
    def __init__(self, features):
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(n, _PAIR_WIDTH) for n in (features, _PAIR_WIDTH))
        self.outputs = nn.Linear(_PAIR_WIDTH, 2)

    def forward(self, features):
        for layer in self.layers:
            features = layer(features).relu()
        return self.outputs(features)


def _stacked(arrays, padding):
    shape = np.max([each.shape for each in arrays], axis=0)
    padded = (
        np.pad(each, [(0, n) for n in shape - each.shape], constant_values=padding)
        for each in arrays
    )
    return torch.from_numpy(np.stack(list(padded)))


def fit_occupancy(examples, steps, rng):
    boards = sorted((cells for cells, _ in examples), key=lambda cells: cells[1].shape)

    def loss(network):
        # Boards that are near in that order need little padding.
        chosen = (rng.integers(len(boards)) + rng.integers(-30, 30, _BOARDS_A_STEP)) % len(boards)
        batch = zip(*(boards[number] for number in chosen), strict=True)
        cells, contents = map(_stacked, batch, (0, UNKNOWN))
        if rng.random() < 0.5:
            cells, contents = cells.flip(2), contents.flip(2)
        logits = network(cells + 0.05 * torch.randn_like(cells) * cells[..., :1]).flatten(0, 2)
        losses = functional.cross_entropy(
            logits, contents.flatten(), ignore_index=UNKNOWN, reduction="sum"
        )
        return losses / 100 / _BOARDS_A_STEP

    return {"occupancy": fitted(OccupancyNetwork(boards[0][0].shape[2]), steps, loss)}


def fit_pairs(examples, steps, rng):
    compared = zip(*(each for _, each in examples), strict=True)
    features, labels = (torch.tensor(np.concatenate(each)).float() for each in compared)

    def loss(network):
        chosen = rng.integers(len(labels), size=_PAIRS_A_STEP)
        noisy = features[chosen] + 0.04 * torch.randn(len(chosen), features.shape[1])
        return binary_loss(network(noisy), labels[chosen])

    return {"pair": fitted(PairNetwork(features.shape[1]), steps, loss)}
