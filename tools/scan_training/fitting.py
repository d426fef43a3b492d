"""The loop and the loss with which the networks are fitted."""

import torch
from torch import nn
from torch.nn import functional

from tools.scan_training.examples import UNKNOWN


def binary_loss(logits, labels, rarity=1):
    """Over the labels that are known. A true one counts `rarity` times."""
    known = labels != UNKNOWN
    weights = 1 + (rarity - 1) * labels[known]
    return functional.binary_cross_entropy_with_logits(logits[known], labels[known], weights)


def fitted(network, steps, loss_of):
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, steps, pct_start=0.1)
    for _ in range(steps):
        optimizer.zero_grad()
        loss_of(network).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        schedule.step()
    return network
