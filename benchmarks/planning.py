"""Planners, policies and labels through the batched calls, as shares of the kernels' own speed."""

from statistics import median

import gymnasium
import numpy as np
from harness import cpu_seconds, parser, print_table

import tilelab
from tilelab._game.families import engine_for
from tilelab._search.playouts import play_games

ROUNDS, BATCH = 5, 1024
SWAP = "tilelab.envs:tilelab/Swap-v0"
LEVEL = tilelab.Level(rules="classic", size=(9, 9), move_limit=30, goals={"score": 12_000})


def kernel_play(bot, games):
    return play_games(engine_for(LEVEL), bot, games, 0)["moves"]


def beam_search(root, width=100):
    """It tries every move of each position that it keeps, and drops duplicates by their hashes."""
    beam, tried = root, 0
    while not beam.ended.all():
        masks = beam.action_masks()
        parents, actions = np.divmod(np.flatnonzero(masks), masks.shape[1])
        children = beam[parents]
        tried += np.count_nonzero(~children.ended)
        children.step(actions)
        best = np.argsort(-children.scores)[: 2 * width]
        beam = children[best]
        beam = beam[np.sort(np.unique(beam.hashes(), return_index=True)[1])[:width]]
    return int(tried)


def monte_carlo_search(root, leaves=64, samples=8, moves=4, rounds=30):
    """It grows a tree by its most promising leaves, and values each new one by short rollouts."""
    rng, tried = np.random.default_rng(0), 0
    tree, values, size = root[np.zeros(rounds * leaves + 1, int)], np.zeros(rounds * leaves + 1), 1
    for _ in range(rounds):
        parents = np.resize(np.argsort(-values[:size] - rng.gumbel(0, 500, size))[:leaves], leaves)
        children = tree[parents]
        children.redraw(rng)
        children.step(children.bot_actions("random", seed=rng))
        trials = children[np.arange(leaves).repeat(samples)]
        trials.redraw(rng)
        before = trials.moves_played.sum() - leaves
        gains = trials.rollout(moves=moves, seed=rng).reshape(leaves, samples).mean(axis=1)
        tried += trials.moves_played.sum() - before
        tree[size : size + leaves], values[size : size + leaves] = children, gains
        size += leaves
    return int(tried)


def numpy_policy(envs):
    """A network with one hidden layer, and random weights."""
    rng, inputs = np.random.default_rng(0), np.prod(envs.single_observation_space["board"].shape)
    first = rng.standard_normal((inputs, 64), np.float32)
    second = rng.standard_normal((64, envs.single_action_space.n), np.float32)

    def policy(observations, masks):
        boards = observations["board"].reshape(len(masks), -1).astype(np.float32)
        return np.where(masks, np.maximum(boards @ first, 0) @ second, -np.inf).argmax(axis=1)

    return policy


def first_legal(observations, masks):
    return masks.argmax(axis=1)


def vector_play(envs, choose, steps=62):
    """A step that only resets an environment does not count."""
    (observations, info), moves, ended = envs.reset(), 0, np.zeros(BATCH, bool)
    for _ in range(steps):
        moves += BATCH - int(ended.sum())
        actions = choose(observations, info["action_mask"].view(bool))
        observations, _, ended, _, info = envs.step(actions)
    return moves


def playtest_moves(bot):
    return tilelab.playtest(LEVEL, bot=bot, games=2 * BATCH, overtime=False).moves_played


def row(name, work, against, rival):
    def rate(work):
        seconds, moves = cpu_seconds(work)
        return moves / seconds

    work(), rival()  # compiles
    own, other = map(median, zip(*((rate(work), rate(rival)) for _ in range(ROUNDS)), strict=True))
    return {"work": name, "moves/s": own, "against": against, "its": other, "ratio": own / other}


def main():
    parser(__doc__).parse_args()
    envs = gymnasium.make_vec(SWAP, BATCH, level=LEVEL)
    envs.reset(seed=0)
    root, network = envs.positions()[0], numpy_policy(envs)
    random_play = "random play in the kernel", lambda: kernel_play("random", 10_000)
    rows = [
        row("a beam search", lambda: beam_search(root), *random_play),
        row("a Monte Carlo tree search", lambda: monte_carlo_search(root), *random_play),
    ]
    for name, policy in ("a NumPy network", network), ("the first legal action", first_legal):
        rows.append(
            row(
                f"playtest with {name}",
                lambda policy=policy: playtest_moves(envs.as_bot(policy)),
                "the vector environment",
                lambda policy=policy: vector_play(envs, policy),
            )
        )
    rows.append(
        row(
            "greedy labels, with observations",
            lambda: vector_play(envs, lambda *_: envs.bot_actions("greedy"), 20),
            "greedy play in the kernel",
            lambda: kernel_play("greedy", 1000),
        )
    )
    print_table(rows)


if __name__ == "__main__":
    main()
