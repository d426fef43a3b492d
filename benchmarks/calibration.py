"""How well a model that is fitted to 30 levels predicts simulated players on 30 others."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
from harness import parser, print_table
from simulated_players import POPULATIONS, wins

import tilelab
from tilelab._formats import bundled

FITTED_ATTEMPTS, TRUE_ATTEMPTS = 1000, 5000


def pack(seed, count):
    """The bundled swap levels in a random order, over again if need be, with other move limits."""
    chance, levels = Random(seed), []
    sources = [tilelab.load(name) for name in bundled.names()]
    sources = [level for level in sources if level.family == "swap" and level.goals]
    sources = [level for level in sources if level.move_limit]
    chance.shuffle(sources)
    for number in range(count):
        level = sources[number % len(sources)]
        limit = max(5, round(level.move_limit * chance.uniform(0.8, 1.8)))
        levels.append(level.replace(name=str(number), move_limit=limit, seed=None, moves=None))
    return levels


def plain_regression(bots, rates, fitted):
    """Least squares on the win rates of `greedy` and `random`."""
    design = np.column_stack([bots, np.ones(len(bots))])
    weights = np.linalg.lstsq(design[:fitted], rates, rcond=None)[0]
    return np.clip(design[fitted:] @ weights, 0, 1)


def judge(levels, bots, population, fitted, seed):
    def rate(number):
        attempts = FITTED_ATTEMPTS if number < fitted else TRUE_ATTEMPTS
        return wins(levels[number], population, attempts, 1000 * seed + number) / attempts

    with ThreadPoolExecutor() as pool:
        rates = np.array(list(pool.map(rate, range(len(levels)))))
    seen, true = rates[:fitted], rates[fitted:]
    results = {n: (FITTED_ATTEMPTS, round(FITTED_ATTEMPTS * r)) for n, r in enumerate(seen)}
    model = tilelab.calibrate(levels[:fitted], results)
    tests = [tilelab.playtest(level, games=1, model=model) for level in levels[fitted:]]
    low, high = np.array([test.predicted_interval for test in tests]).T

    def error(predicted):
        return 100 * float(np.abs(predicted - true).mean())

    return {
        "players": population,
        "their mean win rate %": 100 * float(true.mean()),
        "error": error([test.predicted for test in tests]),
        "as cross-validated": 100 * model.error,
        "plain regression": error(plain_regression(bots, seen, fitted)),
        "greedy": error(bots[fitted:, 0]),
        "inside the interval": f"{((low <= true) & (true <= high)).sum()} of {len(true)}",
        "its mean width": 100 * float((high - low).mean()),
    }


def main():
    options = parser(__doc__)
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--fitted", type=int, default=30)
    args = options.parse_args()
    levels = pack(args.seed, args.fitted + 30)
    tests = [tilelab.playtest(level, bot=["greedy", "random"], games=2000) for level in levels]
    bots = np.array([[test.win_rate, test.others[0].win_rate] for test in tests])
    print_table([judge(levels, bots, name, args.fitted, args.seed) for name in POPULATIONS])


if __name__ == "__main__":
    main()
