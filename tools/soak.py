"""Play random moves on random version 2 levels, and check the states that they reach.

    python -m tools.soak --moves 1000000 --levels 50 --seed 0

Run it from the project's root, and with NUMBA_BOUNDSCHECK=1 to catch a stray index as well. Each
level gets an even share of the moves, in compiled games that are cut off at random lengths. The
planes of every game's last state are checked, and a few states of each level also go to the naive
twin. Level n is made from the number seed + n alone, so `--levels 1` can repeat one.
"""

import argparse
import faulthandler
import json
import random
import sys
from collections import Counter
from functools import reduce

import numpy as np

from tests.naive.swap import Swap
from tests.naive.swap.board import LOCK
from tests.swap.levels2 import random_level_2
from tilelab import Level, LevelError
from tilelab._core.structs import Struct
from tilelab._engine.results import OUTCOMES
from tilelab._game.families import engine_for
from tilelab._search.playouts import Playouts, batch_size
from tilelab._swap.setup import SLOTS
from tilelab._swap.state import BLOCK, COVER, LARGE_FUSE, RAINBOW, SMALL_FUSE

LONGEST_GAME = 60
STATES_FOR_THE_TWIN = 4


def nonzero(stack):
    """The cells that are not 0, as a word for each game and column."""
    return np.bitwise_or.reduce(stack, axis=-2)


def equal_to(stack, number):
    digits = [stack[:, i] if number >> i & 1 else ~stack[:, i] for i in range(stack.shape[1])]
    return reduce(np.bitwise_and, digits)


def lines_and_squares(options, cells):
    """Marks the straight runs and the squares that match among one colour's cells."""
    across = [np.pad(cells[:, n:], ((0, 0), (0, n))) for n in range(options["min_match"])]
    down = [cells >> n for n in range(options["min_match"])]
    pairs = cells & across[1]
    squares = (pairs & pairs >> 1) * options["square"]
    return reduce(np.bitwise_and, across) | reduce(np.bitwise_and, down) | squares


def plane_faults(engine, options, states):
    """Yields each invariant, with what is not 0 in the games that break it."""
    colored, special = nonzero(states["color"]), nonzero(states["kind"])
    tiles, layered = colored | special, nonzero(states["layers"])
    in_slot = np.zeros_like(layered)
    fixed, shelled, locked = (np.zeros_like(tiles) for _ in range(3))
    for index, piece in enumerate(engine._notation.pieces):
        cells, slot = states["pieces"][:, index, 0], SLOTS.index(piece.slot)
        yield "one piece in a slot", in_slot[:, slot] & cells
        in_slot[:, slot] |= cells
        if slot == BLOCK and not piece.falls:
            fixed |= cells
        elif slot == COVER and piece.locks:
            locked |= cells
            shelled |= cells * (piece.covering == "shell")
    yield "pieces are where layers are", in_slot ^ layered
    layers = states["layers"]
    yield "at most 9 layers", nonzero(layers[:, :, 3] & (layers[:, :, 2] | layers[:, :, 1]))
    yield "one occupant in a cell", tiles & layered[:, BLOCK]
    yield "nothing in a hole", (tiles | nonzero(layered)) & ~engine.rules["playable"][0]
    yield "a lock holds something", locked & ~(tiles | layered[:, BLOCK])
    yield "the plane of fixed cells is current", states["fixed"][:, 0] ^ (fixed | locked)
    yield "no fuse", equal_to(states["kind"], SMALL_FUSE) | equal_to(states["kind"], LARGE_FUSE)
    colorless = special if options["boosters"] else equal_to(states["kind"], RAINBOW)
    yield "only boosters and rainbows lack a colour", colorless ^ (special & ~colored)
    if "timers" in states.dtype.names:
        yield "timers lie on plain tiles", nonzero(states["timers"]) & ~(colored & ~special)
    for color in range(1, 10) if options["move"] == "swap" else ():
        cells = equal_to(states["color"], color) & ~shelled
        yield "no run or square at rest", lines_and_squares(options, cells)
    yield "the score is in range", (states["score"] < 0) | (states["score"] > 2**53)
    yield "waves keep to their cap", states["max_combo"] > options["max_waves"]
    limit = states["move_limit"]
    yield "moves keep to their limit", (limit > 0) & (states["moves_played"] > limit)


def twin_faults(engine, level, state):
    """Yields the invariants of one state that the naive twin finds broken."""
    twin, board = Swap(level), engine.board(state)
    twin.at = {(row, col): board[row][col] for row, col in twin.at}
    covers = engine.placed(state, "cover").items()
    twin.covers = {c: (twin.pieces[p.name] if p.declared else LOCK, n) for c, (p, n) in covers}
    if twin.groups():
        yield "no group at rest"
    outcome, moves = OUTCOMES[state["outcome"]], twin.legal_moves()
    if outcome == "playing" and not (moves and set(moves) == set(engine.legal_moves(state))):
        yield "the legal moves are the twin's"
    if outcome == "stuck" and moves:
        yield "a stuck game has no move"
    # Growth can shorten a segment so that it takes slides, and a capped turn may take groups away.
    twin.options["slide"] &= "flow" not in level and "portals" not in level
    if state["moves_played"] and not (state["capped"] and level["colors"] == 2):
        before = dict(twin.at)
        twin.settling.settle()
        if twin.at != before:
            yield "the board is settled"


def soak(rng, level, moves, totals):
    """Returns whether the level could be played for its share of moves. Exits at a fault."""
    engine, options = engine_for(Level(**level)), Swap(level).options
    played = games = batches = 0
    while played < moves:
        cap, seed = (
            rng.randint(1 if batches else LONGEST_GAME // 2, LONGEST_GAME),
            rng.getrandbits(53),
        )
        expected = -(-(moves - played) * games // played) if played else 1
        count = min(batch_size(engine), max(4, min(expected, moves // 4 // cap)))
        try:
            states = Playouts(engine, "random", seed, cap).play(0, count, lambda: False).states
        except LevelError:
            return False
        broken = [name for name, bad in plane_faults(engine, options, states) if bad.any()]
        if batches < STATES_FOR_THE_TWIN:
            state = Struct(engine.layout)
            state.bytes[:] = np.frombuffer(states[0].tobytes(), np.uint8)
            broken += twin_faults(engine, level, state)
        if broken:
            sys.exit(f"broken: {'; '.join(dict.fromkeys(broken))}\nin {json.dumps(level)}")
        made = int(states["moves_played"].sum())
        if made < count // 2:
            return False
        played, games, batches = played + made, games + count, batches + 1
        totals.update(OUTCOMES[outcome] for outcome in states["outcome"].tolist())
        totals.update(capped=int(states["capped"].sum()), shuffles=int(states["shuffles"].sum()))
    totals.update(levels=1, moves=played, games=games)
    return True


def make_level(rng):
    is_large = rng.random() < 0.1
    rows, cols = (rng.randint(1, 32) if is_large else rng.randint(3, 10) for _ in range(2))
    level = random_level_2(rng, rows, cols)
    if rng.random() < 0.1:
        level["options"]["max_waves"] = 100
    return level


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--moves", type=int, default=1_000_000, help="at least so many in all")
    parser.add_argument("--levels", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--patience", type=int, default=600, help="seconds that count as a hang")
    parser.add_argument("--verbose", action="store_true", help="print each level's seed first")
    args, totals = parser.parse_args(arguments), Counter()
    for seed in range(args.seed, args.seed + args.levels):
        if args.verbose:
            print(seed, flush=True)
        faulthandler.dump_traceback_later(args.patience, exit=True, file=sys.__stderr__)
        rng = random.Random(seed)
        # A level that cannot be dealt, or that mostly ends before a move, makes way for another.
        try:
            while not soak(rng, make_level(rng), -(-args.moves // args.levels), totals):
                totals["replaced"] += 1
        except BaseException:
            print(f"at the level of --seed {seed}", file=sys.stderr)
            raise
        finally:
            faulthandler.cancel_dump_traceback_later()
    print(json.dumps(totals, sort_keys=True))


if __name__ == "__main__":
    main()
