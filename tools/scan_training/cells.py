"""The cell network, in PyTorch."""

from itertools import pairwise

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from tilelab._scan.networks import MARGIN, OUTPUTS, SIDE, STRIDES
from tools.scan_training.examples import (
    ACROSS,
    CONTENT,
    DOWN,
    FIT,
    IS_LINK,
    KIND,
    RAINBOW,
    SPECIAL,
    TILES,
    UNKNOWN,
)
from tools.scan_training.fitting import binary_loss

_WIDTHS, _HIDDEN = (3, 24, 48, 48, 80), 192
_SPAN = SIDE + 2 * MARGIN
_PICTURES_A_STEP = 6


class CellNetwork(nn.Module):
    def __init__(self):
        super().__init__()
        sizes = zip(pairwise(_WIDTHS), STRIDES, strict=True)
        self.layers = nn.ModuleList(nn.Conv2d(*widths, 3, stride, 1) for widths, stride in sizes)
        self.hidden = nn.Linear(_WIDTHS[-1] * (_SPAN // np.prod(STRIDES)) ** 2, _HIDDEN)
        self.norms = nn.ModuleList([*map(nn.BatchNorm2d, _WIDTHS[1:]), nn.BatchNorm1d(_HIDDEN)])
        self.outputs = nn.Linear(_HIDDEN, sum(OUTPUTS))

    def forward(self, patches):
        maps = (patches / 64 - 2).permute(0, 3, 1, 2)
        for layer, norm in zip(self.layers, self.norms, strict=False):
            maps = norm(layer(maps)).relu()
        hidden = self.norms[-1](self.hidden(maps.permute(0, 2, 3, 1).flatten(1))).relu()
        return self.outputs(hidden).split(OUTPUTS, 1)

    def folded(self):
        """Its weights, with each normalisation folded into the layer before it."""
        self.eval()
        for number, layer in enumerate(self.layers):
            self.layers[number] = nn.utils.fuse_conv_bn_eval(layer, self.norms[number])
        self.hidden = nn.utils.fuse_linear_bn_eval(self.hidden, self.norms[-1])
        del self.norms
        return self


def _varied(patches, labels, rng):
    """One picture's patches in other colours, turned, and each moved by up to a pixel."""
    starts, labels = rng.choice([0, 1, 1, 1, 1, 2], (len(patches), 2)), labels.copy()
    windows = np.lib.stride_tricks.sliding_window_view(patches, (_SPAN, _SPAN), (1, 2))
    patches = np.moveaxis(windows[np.arange(len(patches)), starts[:, 1], starts[:, 0]], 1, 3)
    labels[:, [ACROSS, DOWN]] -= (starts - 1) / SIDE
    for axis, column in (2, ACROSS), (1, DOWN):
        if rng.random() < 0.5:
            patches, labels[:, column] = np.flip(patches, axis), -labels[:, column]
    if rng.random() < 0.3:
        patches, labels[:, [ACROSS, DOWN]] = patches.swapaxes(1, 2), labels[:, [DOWN, ACROSS]]
    saturation, contrast = rng.uniform(0.55, 1.25), rng.choice([1, rng.uniform(0.45, 1.25)])
    mixing = (saturation * np.eye(3) + (1 - saturation) / 3)[rng.permutation(3)] * contrast
    light = (1 - contrast) * rng.uniform(0, 255) + rng.normal(0, 5, 3)
    gains = 1 + rng.normal(0, rng.choice([0, 0, 0.06]), (len(patches), 1, 1, 1))
    patches = (patches.astype(np.float32) @ np.float32(mixing) + np.float32(light)) * np.float32(
        gains
    )
    return patches.clip(0, 255), labels


def _kind_losses(vectors, kinds):
    """For each picture: a tile should be near its twins, nearer than to any other, and far from
    those."""
    vectors = functional.normalize(vectors, dim=2)
    near = vectors @ vectors.transpose(1, 2)
    both = (kinds[:, :, None] > 0) & (kinds[:, None] > 0) & ~torch.eye(TILES, dtype=bool)
    same = both & (kinds[:, :, None] == kinds[:, None])
    rivals = (10 * near).masked_fill(same | ~both, -99).logsumexp(2, keepdim=True)
    losses = functional.softplus(rivals - 10 * near) + functional.softplus(10 * (0.75 - near))
    others = functional.softplus(rivals - 7.5)[..., 0].mean(1)
    return (losses * same).sum((1, 2)) / same.sum((1, 2)).clamp(1) + others / 2


def _loss(outputs, labels):
    contents, specials, fit, phases, form, color = outputs
    flat = labels.flatten(0, 1)
    placed = ~flat[:, ACROSS].isnan()
    angles = 2 * np.pi * flat[placed][:, [ACROSS, DOWN]]
    kinds, is_link = labels[:, :TILES, KIND], labels[:, 0, IS_LINK]
    form, color = (each.unflatten(0, labels.shape[:2])[:, :TILES] for each in (form, color))
    plain_kinds = kinds.masked_fill(labels[:, :TILES, SPECIAL] > 0, UNKNOWN)
    return torch.stack(
        [
            2 * functional.cross_entropy(contents, flat[:, CONTENT].long(), ignore_index=UNKNOWN),
            4 * binary_loss(specials, flat[:, [SPECIAL, RAINBOW]], 6),
            binary_loss(fit[:, 0], flat[:, FIT]) / 2,
            3 * functional.mse_loss(phases[placed], torch.cat([angles.cos(), angles.sin()], 1)),
            (_kind_losses(form, plain_kinds) * (0.3 + 0.7 * is_link)).mean(),
            (_kind_losses(color, kinds) * (1 - 0.9 * is_link)).mean(),
        ]
    )


def fit_cells(examples, steps, rng):
    network = CellNetwork().to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, steps, pct_start=0.1)
    recent = 0
    for step in range(1, steps + 1):
        chosen = rng.integers(len(examples), size=_PICTURES_A_STEP)
        batch = zip(*(_varied(*examples[number], rng) for number in chosen), strict=True)
        patches, labels = (torch.from_numpy(np.stack(each)) for each in batch)
        losses = _loss(network(patches.flatten(0, 1)), labels)
        optimizer.zero_grad()
        losses.sum().backward()
        optimizer.step()
        schedule.step()
        recent += losses.detach().numpy() / 200
        if step % 200 == 0:
            print(f"step {step}: {np.round(recent, 3)}", flush=True)
            recent = 0
    return {"cell": network.folded()}
