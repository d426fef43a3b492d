"""Runs every kernel at the smallest and largest sizes. As a program, it prints what they gave."""

import hashlib
import json
from itertools import product
from random import Random

import numpy as np

import tilelab
from tests.link.boards import GRAVITIES
from tests.swap.levels import random_level
from tilelab import Game, Level, LevelError, LinkIndex, envs

SHAPES = (1, 1), (1, 2), (1, 32), (32, 1), (16, 16), (17, 17), (32, 32)
LINK_SHAPES = (1, 2), (1, 62), (62, 1), (16, 16), (17, 18), (62, 62)
COLORS = range(1, 10)
ENVS = {"swap": envs.SwapEnv, "tap": envs.TapEnv, "link": envs.LinkEnv}


def levels(random):
    for size, colors in product(SHAPES, COLORS):
        yield Level(**random_level(random, *size, colors))
        rules = random.choice(["line", "region", "classic"])
        yield Level(rules=rules, size=size, colors=colors, options={"max_waves": 20})
        yield Level(rules=random.choice(["samegame", "popstar"]), size=size, colors=colors)
    for number, (size, kinds) in enumerate(product(LINK_SHAPES, [*COLORS, None])):
        options = {
            "gravity": random.choice(GRAVITIES) if number % 2 else "none",
            "max_turns": random.choice([0, 1, 2, 2, 3, "any"]),
            "ring": random.random() < 0.7,
        }
        tiles = size[0] * size[1]
        cells = [1 + pair % (kinds or tiles) for pair in range(tiles // 2)] * 2
        board = np.reshape(random.sample(cells, tiles), size)
        yield Level(board, rules="link", options=options)
        if tiles < 1000 or kinds in (2, None):
            yield Level(rules="link", size=size, colors=kinds, options={**options, "shuffles": 1})
    yield Level([[1]], rules="link")


def results_of(level, seed):
    try:
        game = Game(level, seed)
    except LevelError:  # one colour cannot be dealt
        return
    if game.outcome == "playing":
        env = ENVS[level.family](level)
        observation, _ = env.reset(seed=seed)
        yield {name: np.asarray(part).tobytes().hex() for name, part in observation.items()}
        yield np.flatnonzero(env.action_masks()).tolist()
    small = level.shape[0] * level.shape[1] < 300
    for bot in ("random", "greedy", "expert")[: 2 + (small and seed % 3 == 0)]:
        run = tilelab.playtest(level, bot=bot, games=1, seed=seed, max_moves=2, jobs=1)
        yield run.mean_score, run.record(0).moves
    for method in ("auto", "beam")[: 1 + (level.family != "link")]:
        solution = tilelab.solve(game, nodes=30, method=method)
        yield solution.status, solution.moves, solution.score, solution.nodes
    for step in range(3):
        if moves := game.legal_moves():
            yield [event.to_dict() for event in game.play(moves[-step % len(moves)]).events]
    yield game.board, game.score, game.outcome


def pair_queries():
    for (rows, cols), turns in product([(1, 1000), (1000, 1), (1000, 1000)], [2, "any"]):
        board = np.zeros((rows, cols), int)
        board[rows // 2, cols // 2] = -1
        board[0, 0] = board[-1, -1] = 1
        index = LinkIndex(board, max_turns=turns)
        yield (links := index.pairs())
        index.remove(*links[0].move)
        yield index.undo()


def digests():
    """By case, a hash of its results."""
    cases = {
        f"{seed}: {level.rules} {level.shape}": results_of(level, seed)
        for seed, level in enumerate(levels(Random(1)))
    }
    cases["pair queries"] = pair_queries()
    return {
        name: hashlib.sha256(json.dumps(list(results)).encode()).hexdigest()
        for name, results in cases.items()
    }


if __name__ == "__main__":
    print(json.dumps(digests()))
