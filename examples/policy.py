"""A small convolutional policy for tilelab/Swap-v0, for MaskablePPO."""

from itertools import product

import torch
from sb3_contrib.common.maskable.policies import MaskableMultiInputActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn

CHANNELS = 24
REACH = 2  # a match lies within two cells of the swap that makes it
NEIGHBOURS = list(product(range(2 * REACH + 1), repeat=2))


class BoardFeatures(BaseFeaturesExtractor):
    """CHANNELS numbers for each cell.

    Which colour a tile has matters less than which tiles share it, so the network is also told,
    for each cell, which of the cells around it are alike.
    """

    def __init__(self, observation_space, colors):
        planes, rows, cols = observation_space["board"].shape
        super().__init__(observation_space, CHANNELS * rows * cols)
        self.colors = colors
        self.cells = nn.Conv2d(planes + len(NEIGHBOURS), CHANNELS, 1)
        self.standing = nn.Linear(observation_space["goals"].shape[0] + 1, CHANNELS)
        self.layers = nn.Sequential(
            nn.ReLU(),
            nn.Conv2d(CHANNELS, CHANNELS, 3, padding=1),
            nn.ReLU(),
            nn.Conv2d(CHANNELS, CHANNELS, 3, padding=1),
            nn.ReLU(),
        )

    def forward(self, observation):
        board = observation["board"]
        rows, cols = board.shape[2:]
        present, color = board[:, : self.colors].max(dim=1)
        around = nn.functional.pad((color + 1) * present, (REACH,) * 4)
        alike = [around[:, r : r + rows, c : c + cols] == color + 1 for r, c in NEIGHBOURS]
        cells = self.cells(torch.cat([board, torch.stack(alike, dim=1) * present[:, None]], dim=1))
        standing = self.standing(torch.cat([observation["goals"], observation["moves_left"]], 1))
        return self.layers(cells + standing[:, :, None, None]).flatten(1)


class SwapLogits(nn.Module):
    """A plane for each direction, cut and joined in the order of the environment's actions."""

    def __init__(self, rows, cols):
        super().__init__()
        self.planes = nn.Sequential(nn.Unflatten(1, (-1, rows, cols)), nn.Conv2d(CHANNELS, 4, 1))

    def forward(self, features):
        right, down, left, up = self.planes(features).unbind(dim=1)
        parts = right[:, :, :-1], down[:, :-1], left[:, :, 1:], up[:, 1:]
        return torch.cat([part.flatten(1) for part in parts], dim=1)


class SwapPolicy(MaskableMultiInputActorCriticPolicy):
    def __init__(self, observation_space, action_space, lr_schedule, *, colors):
        super().__init__(
            observation_space,
            action_space,
            lr_schedule,
            net_arch=[],
            features_extractor_class=BoardFeatures,
            features_extractor_kwargs={"colors": colors},
        )
        self.action_net = SwapLogits(*observation_space["board"].shape[1:])
        nn.init.zeros_(self.value_net.weight)
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-5)
