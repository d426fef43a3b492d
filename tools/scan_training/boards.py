"""The networks for occupancy and for pairs, which learn from what the cell network says."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from tests.scan.shots import shot
from tilelab import Level
from tilelab._level.model import resolved
from tilelab._scan import occupancy, pairs
from tilelab._scan.grids import mapped
from tilelab._scan.networks import NOTHING, OBSTACLE, OCCUPANCY_BLOCKS, TILE
from tilelab._scan.placing import survey
from tools.scan_training.examples import UNKNOWN, box_of, true_grid, truth_of

_OCCUPANCY_WIDTH, _PAIR_WIDTH = 24, 64
_MOST_PAIRS = 1000
_BOARDS_A_STEP, _PAIRS_A_STEP = 4, 4096


def _misled(found, kinds, rng):
    """Real artwork fools the cell network more often than this does, so some kinds are made to."""
    errors = rng.uniform(2, 10, kinds.max() + 1) * (
        rng.random(kinds.max() + 1) < rng.choice([0, 0.1, 0.3, 1])
    )
    plainest = np.where(
        kinds > 0, found.patches[:, 8:-8, 8:-8].std(axis=(1, 2)).sum(1), np.inf
    ).argmin()
    if rng.random() < 0.7:
        errors[kinds[plainest]] = (
            found.looks.contents[plainest, TILE]
            - found.looks.contents[plainest, NOTHING]
            + rng.uniform(0, 4)
        )
    looks, errors = found.looks, errors.clip(0, 14)
    errors = np.where(kinds > 0, errors[kinds], 0)
    contents = looks.contents.copy()
    contents[:, TILE] -= errors
    contents[:, OBSTACLE] += errors * rng.choice([0, 0, 0.4])
    fit, phases = looks.fit - errors / 2, looks.phases * (1 - errors[:, None] / 14)
    return looks._replace(contents=contents, fit=fit, phases=phases)


def board_examples(seed):
    """Each cell's features and content; and some pairs' features, and whether they are alike."""
    picture, rng = shot(seed), np.random.default_rng(seed)
    traits = resolved(Level(rules=picture.rules, size=(1, 1))).traits
    grid = true_grid(picture)
    ring = rng.integers(2, 6)
    wider = grid.part(*rng.normal(-ring, 0.03, 2), grid.rows + 2 * ring, grid.cols + 2 * ring)
    found = survey(picture.image, wider, box_of(picture))
    places = np.floor(mapped(np.linalg.inv(grid.matrix) @ found.grid.matrix, found.grid.centers))
    at = tuple((places.astype(int) + 9).clip(0).T[::-1].swapaxes(1, 2))
    contents, kinds = (np.pad(each, 9)[at] for each in truth_of(picture))

    if rng.random() < (0.55 if traits.has_kinds else 0.2):
        found = found._replace(looks=_misled(found, kinds[found.shown], rng))

    tiles = found.shown & (contents == TILE)
    if traits.has_kinds and rng.random() < 0.4:  # some tiles have no twin, as mahjong's flowers
        for kind in 1 + rng.permutation(kinds.max())[: min(8, kinds.max() // 3)]:
            tiles.flat[np.flatnonzero(tiles & (kinds == kind))[1:]] = False
    looks, kinds = found.looks.at(tiles[found.shown]), kinds[tiles]
    compared = pairs.likely_pairs(looks)
    features = pairs.features_of(picture.image, found.grid, tiles, looks, compared, traits)
    alike = (kinds[compared[:, 0]] == kinds[compared[:, 1]]) & (kinds[compared].min(axis=1) > 0)
    kept = rng.permutation(len(compared))[:_MOST_PAIRS]
    cells = occupancy.features_of(found, traits), np.where(found.shown, contents, UNKNOWN)
    return cells, (features[kept], alike[kept])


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
        self.outputs = nn.Linear(_PAIR_WIDTH, 1)

    def forward(self, features):
        for layer in self.layers:
            features = layer(features).relu()
        return self.outputs(features)[:, 0]


def _fitted(network, steps, loss_of):
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, steps, pct_start=0.1)
    for _ in range(steps):
        optimizer.zero_grad()
        loss_of(network).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        schedule.step()
    return network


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

    return {"occupancy": _fitted(OccupancyNetwork(boards[0][0].shape[2]), steps, loss)}


def fit_pairs(examples, steps, rng):
    compared = zip(*(each for _, each in examples), strict=True)
    features, alike = (torch.tensor(np.concatenate(each)).float() for each in compared)

    def loss(network):
        chosen = rng.integers(len(alike), size=_PAIRS_A_STEP)
        noisy = features[chosen] + 0.04 * torch.randn(len(chosen), features.shape[1])
        return functional.binary_cross_entropy_with_logits(network(noisy), alike[chosen])

    return {"pair": _fitted(PairNetwork(features.shape[1]), steps, loss)}
