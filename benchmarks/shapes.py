"""Play 1,000 random games on each of other people's board shapes, checking every position."""

import random

import numpy as np
from harness import parser, print_table

import tilelab
from tilelab._core.kernel_table import PLAYING
from tilelab._core.planes import read_grid
from tilelab._game.families import engine_for

GAMES = 1000


def positions(level):
    """The colours and kinds after every move, and how many games ended with moves to spare."""
    engine, rng = engine_for(level), random.Random(0)
    seen, stuck = [], 0
    for seed in range(GAMES):
        state = engine.start(seed)
        while state["outcome"] == PLAYING:
            word = np.uint64(rng.getrandbits(64))
            engine.play(state, engine.kernels["random_move"](engine.rules, state, word))
            seen.append([read_grid(state[name], *level.shape) for name in ("color", "kind")])
        stuck += int(state["moves_played"] < level.move_limit)
    return *np.array(seen).swapaxes(0, 1), stuck


def check(level):
    color, kind, stuck = positions(level)
    holes = np.array(level.board) == "#"
    broken = ((color > 0) == holes) & (kind != 4)  # a tile in a hole, or a cell with no tile
    broken |= (kind > 4) | ((kind == 4) & (holes | (color > 0)))  # a fuse, or a bad rainbow
    faults = broken.any(axis=(1, 2))
    for lines in (color, color.swapaxes(1, 2)):
        a, b, c = lines[:, :-2], lines[:, 1:-1], lines[:, 2:]
        faults |= ((a > 0) & (a == b) & (b == c)).any(axis=(1, 2))
    return {"shape": level.name, "moves": len(color), "broken": int(faults.sum()), "stuck": stuck}


if __name__ == "__main__":
    options = parser(__doc__)
    reference = options.parse_args().reference or options.error("the shapes need --reference")
    rows = [check(level) for level in tilelab.load_all(reference / "outside" / "shapes")]
    print_table(rows)
    raise SystemExit(any(row["broken"] for row in rows))
