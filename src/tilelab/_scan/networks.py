"""Four small networks, which tools/scan_training fits to generated pictures. See docs/scan.md."""

from functools import cache
from importlib import resources
from typing import NamedTuple

import numpy as np

from tilelab._scan.grids import Array

#: The cell network sees a cell as a square of so many pixels, with this margin around it.
SIDE, MARGIN = 24, 4
#: What a cell holds. Only the board network tells the last from a tile.
NOTHING, TILE, OBSTACLE, COLORLESS = range(4)
#: The strides of its convolutions, and the sizes of its outputs, in the order of `Looks`.
STRIDES = 2, 2, 1, 2
OUTPUTS = 3, 2, 1, 4, 32, 16
OCCUPANCY_BLOCKS, BOARD_ROUNDS = 2, 3
_CELLS_AT_ONCE = 48


class Looks(NamedTuple):
    """What the cell network says of some cells."""

    #: Logits, of NOTHING, TILE and OBSTACLE; and of a special and a rainbow.
    contents: Array
    specials: Array
    #: The logit that there are tiles here of the cell's size, wherever they lie.
    fit: Array
    #: How far those lie across and down, as complex numbers that turn once for a whole cell.
    phases: Array
    #: Unit vectors, near for tiles of one kind: by their whole picture, and by their colour.
    form: Array
    color: Array
    #: The last hidden layer.
    hidden: Array

    def at(self, index: object) -> "Looks":
        return Looks(*(field[index] for field in self))


class Graph(NamedTuple):
    """A board for the board network. A node is a set of cells that look the same."""

    #: For each cell, its node; and for each node, some others that are like it.
    node_of: Array
    neighbours: Array
    #: The features of each node, of its edges to those others, and of each cell.
    nodes: Array
    edges: Array
    cells: Array


class Decisions(NamedTuple):
    """Logits."""

    #: For each edge, that its two nodes are one kind.
    alike: Array
    #: For each cell: of what it holds; that it is lit or special; and that it is in the wrong node.
    contents: Array
    marked: Array
    stray: Array


@cache
def weights() -> dict[str, Array]:
    with resources.files(__package__).joinpath("weights.npz").open("rb") as file:
        return {name: values.astype(np.float32) for name, values in np.load(file).items()}


def sigmoid(logits: Array) -> Array:
    return (1 + np.tanh(logits / 2)) / 2


def softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def halved(patches: Array) -> Array:
    """Cells without their margins, at half the resolution."""
    inner = patches[:, MARGIN:-MARGIN, MARGIN:-MARGIN].astype(np.float32)
    return sum(inner[:, down::2, across::2] for down in (0, 1) for across in (0, 1)) / 4


def _dense(name: str, inputs: Array) -> Array:
    return inputs @ weights()[f"{name}.weight"].T + weights()[f"{name}.bias"]


def _rectified(name: str, inputs: Array) -> Array:
    return np.maximum(_dense(name, inputs), 0)


def _convolved(name: str, maps: Array, stride: int = 1) -> Array:
    """Rectified. `maps` are by item, row, column and channel."""
    kernel = weights()[f"{name}.weight"].transpose(2, 3, 1, 0)
    padded = np.pad(maps, [(0, 0), (1, 1), (1, 1), (0, 0)])
    windows = np.lib.stride_tricks.sliding_window_view(padded, kernel.shape[:3], (1, 2, 3))
    windows = windows[:, ::stride, ::stride]
    sums = windows.reshape(-1, kernel[..., 0].size) @ kernel.reshape(-1, kernel.shape[3])
    return np.maximum(sums + weights()[f"{name}.bias"], 0).reshape(*windows.shape[:3], -1)


def _hidden(patches: Array) -> Array:
    maps = patches.astype(np.float32) / 64 - 2
    for number, stride in enumerate(STRIDES):
        maps = _convolved(f"cell.layers.{number}", maps, stride)
    return _rectified("cell.hidden", maps.reshape(len(maps), -1))


def look_at(patches: Array) -> Looks:
    """`patches` are a list of RGB squares."""
    parts = np.array_split(patches, len(patches) // _CELLS_AT_ONCE + 1)
    hidden = np.concatenate(list(map(_hidden, parts)))
    outputs = np.split(_dense("cell.outputs", hidden), np.cumsum(OUTPUTS[:-1]), axis=1)
    contents, specials, fit, phases, form, color = outputs
    phases = phases[:, :2] + 1j * phases[:, 2:]
    return Looks(contents, specials, fit[:, 0], phases, unit(form), unit(color), hidden)


def occupancy_logits(features: Array) -> Array:
    """From each cell's features, and those of its neighbours, its row and its column."""
    maps = _convolved("occupancy.first", features[None])
    for number in range(OCCUPANCY_BLOCKS):
        lines = (np.broadcast_to(maps.max(axis, keepdims=True), maps.shape) for axis in (1, 2))
        maps = maps + _convolved(f"occupancy.blocks.{number}", np.concatenate([maps, *lines], 3))
    return _dense("occupancy.outputs", maps[0])


def pair_logits(features: Array) -> Array:
    """That two cells look the same, and that they are of one kind."""
    for number in range(2):
        features = _rectified(f"pair.layers.{number}", features)
    return _dense("pair.outputs", features)


def decide(graph: Graph) -> Decisions:
    """In each round, an edge hears from its nodes, and a node from its edges and the whole."""
    nodes, edges = _rectified("board.nodes", graph.nodes), _rectified("board.edges", graph.edges)
    for number in range(BOARD_ROUNDS):
        near, far = np.split(_dense(f"board.ends.{number}", nodes), 2, axis=1)
        heard = _dense(f"board.edge_layers.{number}", edges) + near[:, None] + far[graph.neighbours]
        edges = edges + np.maximum(heard, 0)
        whole = np.broadcast_to(nodes.mean(axis=0), nodes.shape)
        heard = np.column_stack([nodes, edges.max(axis=1), edges.mean(axis=1), whole])
        nodes = nodes + _rectified(f"board.node_layers.{number}", heard)
    cells = _rectified("board.cells", np.column_stack([nodes[graph.node_of], graph.cells]))
    outputs = _dense("board.cell_outputs", cells)
    return Decisions(_dense("board.edge_outputs", edges)[..., 0], outputs[:, :4], *outputs[:, 4:].T)
