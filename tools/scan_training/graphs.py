"""The board network, which learns from what the other three say."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from tilelab._scan.deciding import candidates_of
from tilelab._scan.networks import BOARD_ROUNDS, COLORLESS, NOTHING, OBSTACLE, Graph, softmax
from tilelab._scan.twins import graph_of
from tools.scan_training.examples import UNKNOWN
from tools.scan_training.fitting import fitted
from tools.scan_training.surveys import COVERED, MARKED, Truth, surveyed

_WIDTH, _BOARDS_A_STEP = 48, 16
#: Each picture gives one example as it is read, and so many with more errors.
_DISTORTIONS = 2


def labels_of(graph, truth):
    """For each edge, and then three for each cell, as in `Decisions`."""
    counts = np.zeros((len(graph.nodes), truth.kinds.max() + 2))
    np.add.at(counts, (graph.node_of, truth.kinds), truth.kinds > 0)
    kinds = counts.argmax(axis=1)
    near, far = kinds[:, None], kinds[graph.neighbours]
    alike = np.where(near * far, near == far, UNKNOWN)
    is_tile = truth.kinds > 0
    marked = np.where(is_tile & (truth.marks != COVERED), truth.marks == MARKED, UNKNOWN)
    stray = np.where(is_tile, truth.kinds != kinds[graph.node_of], UNKNOWN)
    return np.float32(alike), truth.contents, np.float32(marked), np.float32(stray)


def _distorted(cells, truth, rng):
    """The other networks err more on real artwork than on this, and most on what is rare."""
    count, kinds = len(truth.kinds), truth.kinds.max() + 1
    is_rare = (truth.marks == MARKED) | (truth.contents == COLORLESS)
    odds = np.where(is_rare, rng.choice([0, 0.3, 1]), rng.choice([0, 0, 0.02]) * (truth.kinds > 0))
    errors = np.zeros((count, 3), np.float32)
    errors[:, rng.choice([NOTHING, NOTHING, OBSTACLE])] = rng.uniform(0, 2, count)
    errors *= (rng.random(count) < odds)[:, None]
    chances = (cells.chances + errors) / (1 + errors.sum(axis=1, keepdims=True))
    contents = np.log((softmax(cells.looks.contents) + errors) + 1e-6)
    specials = cells.looks.specials.copy()
    specials[is_rare] -= rng.random() * (specials[is_rare] + 4).clip(0)

    first, second = truth.kinds[cells.pairs].T
    bias = rng.normal(0, rng.uniform(0, 3), (kinds, kinds))
    logits = cells.logits * rng.uniform(0.6, 1.1)
    logits[:, 1] += (bias + bias.T)[first, second] / 2**0.5
    logits[:, 0] -= rng.choice([0, rng.uniform(0, 4)])
    looks = cells.looks._replace(contents=contents, specials=specials)
    return cells._replace(looks=looks, chances=chances, logits=logits)


def examples_of(cells, traits, truth, rng):
    versions = [cells, *(_distorted(cells, truth, rng) for _ in range(_DISTORTIONS))]
    return [(graph := graph_of(each, traits), labels_of(graph, truth)) for each in versions]


def graph_examples(seed):
    image, found, traits, truth, rng = surveyed(seed)
    if (cells := candidates_of(image, found, traits)) is None:
        return []
    return examples_of(
        cells, traits, Truth(*(each[cells.mask[found.shown]] for each in truth)), rng
    )


class BoardNetwork(nn.Module):
    def __init__(self, graph):
        super().__init__()

        def rounds(inputs, outputs):
            layers = (nn.Linear(inputs * _WIDTH, outputs * _WIDTH) for _ in range(BOARD_ROUNDS))
            return nn.ModuleList(layers)

        self.nodes, self.edges = (nn.Linear(each.shape[-1], _WIDTH) for each in graph[2:4])
        self.ends, self.edge_layers, self.node_layers = rounds(1, 2), rounds(1, 1), rounds(4, 1)
        self.cells = nn.Linear(_WIDTH + graph.cells.shape[1], _WIDTH)
        self.edge_outputs, self.cell_outputs = nn.Linear(_WIDTH, 1), nn.Linear(_WIDTH, 6)

    def forward(self, graph, boards):
        """`boards` has a row for each board, which marks its nodes."""
        nodes, edges = self.nodes(graph.nodes).relu(), self.edges(graph.edges).relu()
        for ends, edge_layer, node_layer in zip(
            self.ends, self.edge_layers, self.node_layers, strict=True
        ):
            near, far = ends(nodes).chunk(2, 1)
            far = functional.embedding(graph.neighbours, far)
            edges = edges + (edge_layer(edges) + near[:, None] + far).relu()
            whole = boards.T @ (boards @ nodes / boards.sum(1, keepdim=True))
            heard = torch.cat([nodes, edges.max(1).values, edges.mean(1), whole], 1)
            nodes = nodes + node_layer(heard).relu()
        cells = self.cells(torch.cat([nodes[graph.node_of], graph.cells], 1)).relu()
        outputs = self.cell_outputs(cells)
        return self.edge_outputs(edges)[..., 0], outputs[:, :4], *outputs[:, 4:].T


def _joined(graphs):
    """Several boards as one graph, with noise; and which nodes are whose."""
    sizes = [len(graph.nodes) for graph in graphs]
    moved = (
        graph._replace(node_of=graph.node_of + start, neighbours=graph.neighbours + start)
        for graph, start in zip(graphs, np.cumsum([0, *sizes]), strict=False)
    )
    fields = [torch.from_numpy(np.concatenate(each)) for each in zip(*moved, strict=True)]
    fields[2:] = (each + 0.05 * torch.randn_like(each) for each in fields[2:])
    return Graph(*fields), torch.eye(len(sizes)).repeat_interleave(torch.tensor(sizes), 1)


def _summed_loss(logits, labels):
    return functional.binary_cross_entropy_with_logits(
        logits, labels, (labels != UNKNOWN).float(), reduction="sum"
    )


def fit_board(examples, steps, rng):
    examples = [example for each in examples for example in each]

    def loss(network):
        chosen = rng.integers(len(examples), size=_BOARDS_A_STEP)
        graphs, labels = zip(*(examples[number] for number in chosen), strict=True)
        alike, contents, marked, stray = network(*_joined(graphs))
        labels = [torch.from_numpy(np.concatenate(each)) for each in zip(*labels, strict=True)]
        total = _summed_loss(alike, labels[0])
        total += functional.cross_entropy(contents, labels[1], reduction="sum")
        total += _summed_loss(marked, labels[2]) / 3 + _summed_loss(stray, labels[3])
        return total / _BOARDS_A_STEP / 10

    return {"board": fitted(BoardNetwork(examples[0][0]), steps, loss)}
