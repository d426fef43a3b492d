"""Link: the solver against a C yardstick, the command line, the generator and the bots."""

import json
import os
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from harness import cpu_seconds, output_of, parser, print_table, yardstick
from link_queries import query_costs

import tilelab

GRAVITIES = ("none", "down", "up", "left", "right", "rows-in", "rows-out", "cols-in", "cols-out")
NODES = 3_000_000
ROUNDS = 5
WORD = 2**64


def random_deal(seed):
    """A uniformly random 8x18 board of 36 kinds.

    A few hard boards take most of the time, so the shuffle is spelled out (Fisher-Yates, drawing
    from SplitMix64): no release of Python or NumPy can change the sample.
    """
    cells, state = [at // 4 + 1 for at in range(144)], seed * 0x2545F4914F6CDD1D
    for at in range(143, 0, -1):
        word = state = (state + 0x9E3779B97F4A7C15) % WORD
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % WORD
        word = (word ^ word >> 27) * 0x94D049BB133111EB % WORD
        other = ((word ^ word >> 31) >> 32) * (at + 1) >> 32
        cells[at], cells[other] = cells[other], cells[at]
    return np.reshape(cells, (8, 18))


def random_deals(count):
    return [random_deal(seed) for seed in range(1, count + 1)]


def link_limit(gravity, deals):
    """The yardstick's boards a second and its verdicts, or None for both without gcc."""
    if not (program := yardstick("link_limit")):
        return None, None
    boards = "\n".join(" ".join(map(str, [*deal.shape, *deal.ravel()])) for deal in deals)
    rows = [line.split() for line in output_of(program, gravity, NODES, input=boards).splitlines()]
    return len(rows) / sum(float(row[2]) for row in rows) * 1e6, [row[0] for row in rows]


def command(*arguments):
    """Run tilelab. Returns its processor seconds, its wall seconds and its JSON lines."""
    before, began = os.times(), time.perf_counter()
    text = output_of(sys.executable, "-c", "from tilelab._cli import main; main()", *arguments)
    wall, after = time.perf_counter() - began, os.times()
    seconds = sum(after[2:4]) - sum(before[2:4])
    return seconds, wall, [json.loads(line) for line in text.splitlines()]


def solver_row(name, seconds, statuses, limit, verdicts):
    rate = len(statuses) / seconds
    for mine, theirs in zip(statuses, verdicts or statuses, strict=True):
        assert mine == theirs or "unknown" in (mine, theirs)
    return {
        "random 8x18 deals": name,
        "boards/s": rate,
        "link_limit": limit,
        "ratio": limit and rate / limit,
        "unsolvable": statuses.count("unsolvable"),
        "unknown": statuses.count("unknown"),
    }


def solve_all(levels):
    tilelab.solve(levels[0], nodes=1)
    return cpu_seconds(lambda: [tilelab.solve(level, nodes=NODES).status for level in levels])


def solver_rows(count, folder):
    deals = random_deals(count)
    levels = [tilelab.Level(deal, rules="link") for deal in deals]
    lines = [json.dumps({"rules": "link", "board": deal.tolist()}) for deal in deals]
    one, many = folder / "one.jsonl", folder / "deals.jsonl"
    one.write_text("\n".join(lines[:2]))
    many.write_text("\n".join(lines))

    def one_round():
        limit, verdicts = link_limit("none", deals)
        in_python, statuses = solve_all(levels)
        start_up, start_up_wall, _ = command("solve", one, "--json")
        whole, _, answers = command("solve", many, "--json", "--jobs", 1)
        _, wall, threaded = command("solve", many, "--json", "--jobs", 2)
        assert [answer["status"] for answer in answers] == statuses
        assert [a["moves"] for a in threaded] == [a["moves"] for a in answers]
        return limit, (in_python, start_up, whole, start_up_wall, wall), statuses, verdicts

    # All take turns, and each counts its best round, so a disturbance favours neither side.
    limits, times, (statuses, *_), (verdicts, *_) = zip(
        *(one_round() for _ in range(ROUNDS)), strict=True
    )
    in_python, start_up, whole, start_up_wall, wall = np.min(times, axis=0).tolist()
    for name, seconds in (
        ("tilelab.solve", in_python),
        ("command line", whole),
        ("command line, less start-up", whole - start_up),
        ("the same with --jobs 2, by the wall", wall - start_up_wall),
    ):
        yield solver_row(name, seconds, statuses, limits[0] and max(limits), verdicts)


def gravity_rows(count):
    deals = random_deals(count)
    levels = [tilelab.Level(deal, rules="link", options={"gravity": "down"}) for deal in deals]
    limit = link_limit("down", deals)
    yield solver_row("tilelab.solve, gravity down", *solve_all(levels), *limit)


def hard_gravity_rows():
    modes = ("down", "left", "rows-in", "rows-out", "cols-in", "cols-out")
    rng = np.random.default_rng(1)
    for mode in modes:
        boards = [rng.permutation(144).reshape(9, 16) // 4 + 1 for _ in range(10)]
        levels = [tilelab.Level(board, rules="link", options={"gravity": mode}) for board in boards]
        found = [tilelab.solve(level, time=2) for level in levels]
        counts = Counter(solution.status for solution in found)
        yield {
            "9x16 deals, 2 s each": mode,
            **{status: counts[status] for status in ("solved", "unsolvable", "unknown")},
            "nodes/s": sum(each.nodes for each in found) / sum(each.seconds for each in found),
        }


def mixed_template(chance):
    rows, cols = chance.randint(2, 8), 2 * chance.randint(1, 6)
    cells = ["?"] * (rows * cols)
    for at in chance.sample(range(len(cells)), 2 * chance.randint(0, len(cells) // 12)):
        cells[at] = chance.choice(".#")
    options = {
        "max_turns": chance.choice([0, 1, 2, 2, 3, "any"]),
        "ring": chance.random() < 0.7,
        "gravity": chance.choice(GRAVITIES),
        "alike": chance.choice([[], [["1", "2"]]]),
    }
    board = [cells[row * cols : (row + 1) * cols] for row in range(rows)]
    return tilelab.Level(board, rules="link", options=options)


def mixed_outcomes(count):
    """How the solutions of `count` generated boards end. Impossible templates are extra."""
    chance, outcomes = random.Random(1), Counter()
    while outcomes.total() - outcomes["impossible template"] < count:
        try:
            level = tilelab.deal(mixed_template(chance), outcomes.total())
        except tilelab.LevelError:
            outcomes["impossible template"] += 1
        else:
            outcomes[tilelab.replay(level.replace(moves=level.meta["solution"])).game.outcome] += 1
    return outcomes


def generator_rows(mixed):
    def row(name, seconds, result=None):
        return {"generator": name, "seconds": seconds, "result": result}

    new = ("new", "--rules", "link", "--json", "--seed", 1, "--size")
    command(*new, "2x2")
    seconds, _, levels = command(*new, "8x18", "--count", 1000)
    grids = np.array([level["board"] for level in levels])
    twins = (grids[:, 1:] == grids[:, :-1]).sum() + (grids[:, :, 1:] == grids[:, :, :-1]).sum()
    ratio = twins / len(grids) / ((7 * 18 + 8 * 17) * 3 / 143)
    yield row("1,000 8x18, command line", seconds, f"twins side by side: {ratio:.2f} of random")
    yield row("16x30, 120 kinds, command line", command(*new, "16x30", "--colors", 120)[0])
    large = tilelab.Level(rules="link", size=(16, 30), colors=120)
    tilelab.deal(large, difficulty="easy")
    yield row("16x30, 120 kinds", cpu_seconds(lambda: tilelab.deal(large, 1))[0])
    for difficulty in ("easy", "medium", "hard"):
        template = tilelab.Level(rules="link", size=(8, 18))
        began = time.process_time()
        levels = [tilelab.deal(template, seed, difficulty=difficulty) for seed in range(10)]
        seconds = (time.process_time() - began) / len(levels)
        rates = [tilelab.playtest(level, bot="random", games=200).win_rate for level in levels]
        yield row(f"8x18, {difficulty}", seconds, f"cleared {min(rates):.0%} to {max(rates):.0%}")
    seconds, outcomes = cpu_seconds(lambda: mixed_outcomes(mixed))
    yield row(f"{mixed:,} of mixed options, replayed", seconds, dict(outcomes))


def bot_rows():
    deals = random_deals(150)
    for gravity in ("none", "down"):
        levels = [tilelab.Level(d, rules="link", options={"gravity": gravity}) for d in deals]
        levels = [level for level in levels if tilelab.solve(level, nodes=10**5).moves]
        row = {"gravity": gravity, "solvable 8x18 deals": len(levels)}
        for bot in ("random", "greedy"):
            runs = [tilelab.playtest(level, bot=bot, games=20, jobs=1) for level in levels]
            row[f"{bot} clears"] = f"{np.mean([run.win_rate for run in runs]):.1%}"
        yield row


def peer_rows(reference, folder):
    lines = (reference / "outside" / "link" / "peer_boards.jsonl").read_text().splitlines()
    cases = [json.loads(line) for line in lines]
    (path := folder / "peers.jsonl").write_text("\n".join(json.dumps(c["level"]) for c in cases))
    seconds, _, answers = command("solve", path, "--json")
    wanted = ["solved" if case["solvable"] else "unsolvable" for case in cases]
    right = sum(a["status"] == status for a, status in zip(answers, wanted, strict=True))
    yield {"other programs' boards": len(cases), "right verdicts": right, "seconds": seconds}


def main():
    options = parser(__doc__)
    options.add_argument("--deals", type=int, default=2000)
    options.add_argument("--mixed", type=int, default=10_000)
    options.add_argument(
        "--only", nargs="+", help="solver gravity hard peers generator bots queries"
    )
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as name:
        parts = {
            "solver": solver_rows(given.deals, Path(name)),
            "gravity": gravity_rows(given.deals),
            "hard": hard_gravity_rows(),
            "peers": peer_rows(given.reference, Path(name)) if given.reference else (),
            "generator": generator_rows(given.mixed),
            "bots": bot_rows(),
            "queries": query_costs(),
        }
        for part in given.only or parts:
            if rows := list(parts[part]):
                print_table(rows)
                print()


if __name__ == "__main__":
    main()
