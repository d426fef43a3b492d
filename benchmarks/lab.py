"""The level lab: what its statistics cost, how it scales, its memory, and how well it tunes."""

import os
import subprocess
import sys
import time
from functools import partial
from statistics import median

from harness import cpu_seconds, parser, print_table

import tilelab
from tilelab._game.families import engine_for
from tilelab._search.playouts import play_games

BLOCKERS = "29-workshop"
PLAIN = tilelab.Level(name="line 9×9×5", rules="line", size=(9, 9), move_limit=200)
TUNED = (
    *("01-first-match", "02-harvest", "05-bombs", "07-jelly-pond", "09-crates"),
    *("12-cherry-drop", "13-chocolate", "17-rare-gems", "21-cellar", BLOCKERS),
)
TARGETS = (0.3, 0.5, 0.7)


def statistics_cost(level, bot, games):
    """A whole playtest against the same games with only their totals kept."""
    engine = engine_for(level)
    tilelab.playtest(level, bot=bot, games=1)
    bare, full = [], []
    for _ in range(5):  # in turn, so that both meet the same disturbances
        bare.append(cpu_seconds(lambda: play_games(engine, bot, games, 0))[0])
        took, result = cpu_seconds(lambda: tilelab.playtest(level, bot=bot, games=games, jobs=1))
        full.append(took)
    return {
        "level": level.name,
        "bot": bot,
        "games": games,
        "totals only, games/s": games / median(bare),
        "playtest, games/s": games / median(full),
        "playtest, moves/s": result.moves_played / median(full),
        "rate lost, %": 100 * (1 - median(a / b for a, b in zip(bare, full, strict=True))),
        "at most": 15 if bot == "greedy" else None,
    }


def costs():
    level = tilelab.load(BLOCKERS)
    yield statistics_cost(level, "greedy", 10_000)
    yield statistics_cost(tilelab.load("30-crown"), "greedy", 10_000)  # the most games are lost
    yield statistics_cost(level, "random", 50_000)
    yield statistics_cost(PLAIN, "random", 10_000)


def threads():
    """By the wall clock, so it needs two idle processors."""
    level = tilelab.load(BLOCKERS)
    for bot, games in (("greedy", 20_000), ("random", 100_000)):
        rounds = [
            [games / tilelab.playtest(level, bot=bot, games=games, jobs=n).seconds for n in (1, 2)]
            for _ in range(3)
        ]
        yield {
            f"bot on {BLOCKERS}": bot,
            "one thread, games/s": median(one for one, _ in rounds),
            "two threads, games/s": median(two for _, two in rounds),
            "ratio": median(two / one for one, two in rounds),
            "at least": 1.7,
        }


def memory():
    # A child's peak starts from its parent's size, so a small process stands in between.
    measure = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    play_games(engine_for(tilelab.load(BLOCKERS)), "random", 1, 0)
    for games in (10_000, 1_000_000):
        command = ["-m", "tilelab", "playtest", BLOCKERS, "--bot", "random", "--games", str(games)]
        peak = subprocess.check_output([sys.executable, "-c", measure, sys.executable, *command])
        yield {"games": games, "peak MB": int(peak) / (2**20 if sys.platform == "darwin" else 1024)}


def fresh_rate(level, games):
    return tilelab.playtest(level, games=games, seed=20_000_001).win_rate


def verdict(level, target):
    """The win rate on seeds that tuning never saw, and whether it is as near as it should be."""
    if abs((rate := fresh_rate(level, 10_000)) - target) <= 0.02:
        return f"{rate:.1%}"
    if abs((rate := fresh_rate(level, 100_000)) - target) <= 0.03:  # a close case needs more games
        return f"{rate:.1%}"
    other = level.move_limit + (1 if rate < target else -1)
    beside = fresh_rate(level.replace(move_limit=other), 100_000) if other else 2
    nearest = abs(rate - target) <= abs(beside - target)
    return f"{rate:.1%}, {'nearest' if nearest else 'MISSED'} ({other}: {beside:.1%})"


def tuning():
    for name in TUNED:
        level, row, seconds = tilelab.load(name), {"level": name}, 0.0
        processor = 0.0
        for target in TARGETS:
            began = time.perf_counter()
            took, result = cpu_seconds(partial(tilelab.tune, level, target))
            tuned, processor = result.level, processor + took
            seconds += time.perf_counter() - began
            row[f"{target:.0%}"] = f"{tuned.move_limit} moves: {verdict(tuned, target)}"
        yield row | {"seconds for all three": seconds, "of processor time": processor}


PARTS = {"costs": costs, "threads": threads, "memory": memory, "tuning": tuning}

if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--only", choices=PARTS, action="append", help="run just these parts")
    print(f"{os.cpu_count()} processors")
    for part in options.parse_args().only or PARTS:
        print()
        print_table(list(PARTS[part]()))
