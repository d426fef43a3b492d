"""Generate 9x9 levels from 90% down to 30%, and measure them again on other seeds."""

import json
import time
from itertools import combinations
from pathlib import Path

import harness

import tilelab
from tilelab._formats import bundled

MOVES = 15, 40


def layout(level):
    """For each cell, what lies there, without its layers."""
    grids = [level.board, level.jelly, level.locks, level.covers, level.floors, level.carpet]
    rows = zip(*filter(None, grids), strict=True)
    return [
        [tuple(name for part in cell if (name := kind_of(part))) for cell in zip(*row, strict=True)]
        for row in rows
    ]


def kind_of(part):
    return part.rstrip(":123456789").strip(".?") if isinstance(part, str) else bool(part)


def cells_apart(one, other):
    """In how many cells two layouts differ, with the second mirrored as suits it best."""
    flips = [(down, across) for down in (1, -1) for across in (1, -1)]
    return min(
        sum(
            a != b
            for first, second in zip(one, other[::down], strict=True)
            for a, b in zip(first, second[::across], strict=True)
        )
        for down, across in flips
    )


def main():
    options = harness.parser(__doc__)
    options.add_argument("examples", nargs="*", help="by default, the bundled 9x9 swap levels")
    options.add_argument("--count", type=int, default=50)
    options.add_argument("--jobs", type=int, default=2)
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--games", type=int, default=10_000, help="for measuring again")
    options.add_argument("--out", help="a .jsonl for the levels")
    args = options.parse_args()
    given = [level for name in args.examples or bundled.names() for level in tilelab.load_all(name)]
    examples = [level for level in given if level.shape == (9, 9) and level.goals]
    for example in examples:  # compiling is not timed
        tilelab.playtest(example, games=1)

    began = time.perf_counter()
    cpu, made = harness.cpu_seconds(
        lambda: tilelab.generate(
            examples, args.count, [0.9, 0.3], move_range=MOVES, seed=args.seed, jobs=args.jobs
        )
    )
    seconds = time.perf_counter() - began
    levels = [each.level for each in made]
    if args.out:
        Path(args.out).write_text("".join(json.dumps(each.to_dict()) + "\n" for each in levels))
    again = [
        tilelab.playtest(level, games=args.games, seed=args.seed + 1, jobs=args.jobs).win_rate
        for level in levels
    ]
    misses = [abs(rate - each.target) for rate, each in zip(again, made, strict=True)]
    limits = [level.move_limit for level in levels]
    pairs = combinations(map(layout, levels), 2)
    row = {
        "levels": len(made),
        "examples": len(examples),
        "seconds": seconds,
        "processor seconds": cpu,
        "reached": sum(each.reached for each in made),
        "within 3 points again": sum(miss <= 0.03 for miss in misses),
        "worst miss, points": 100 * max(misses),
        "move limits": f"{min(limits)} to {max(limits)}",
        "fewest cells apart": min((cells_apart(*pair) for pair in pairs), default=None),
        "check errors": sum(len(tilelab.check(level).errors) for level in levels),
    }
    harness.print_table([row])


if __name__ == "__main__":
    main()
