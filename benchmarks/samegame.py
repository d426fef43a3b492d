"""Total score on SameGame positions, beside the C yardstick's and the published ones.

With --reference these are the 20 standard positions; without it, 20 generated boards.
"""

import csv
import json
import resource
import sys

from harness import output_of, parser, print_table

import tilelab


def positions(reference):
    if reference is None:
        return [tilelab.Level(rules="samegame", size=(15, 15), seed=seed) for seed in range(20)]
    files = sorted((reference / "outside" / "samegame").glob("[0-9]*.txt"))
    return [tilelab.load(file, rules="samegame") for file in files]


def verified(level, solution):
    """The game that a solution's moves lead to, which must have ended with the score claimed."""
    result = tilelab.replay(level.replace(moves=solution.moves))
    if not result.valid or result.game.outcome == "playing" or result.game.score != solution.score:
        sys.exit(f"a line does not replay to its score of {solution.score}: {result.fault}")
    return result.game


def check_published_games(folder):
    cases = [
        json.loads(line) for line in (folder / "published_games.jsonl").read_text().splitlines()
    ]
    for case in cases:
        result = tilelab.replay(tilelab.Level(**case["level"]))
        if not result.valid or result.game.score != case["expect"]["score"]:
            sys.exit(f"published game {case['tag']} does not replay to its score")
    print(f"{len(cases)} published games replay to their scores.")


def print_published_totals(folder):
    with (folder / "published_scores.csv").open() as file:
        rows = list(csv.DictReader(file))
    totals = [f"{name} {sum(int(row[name]) for row in rows):,}" for name in list(rows[0])[1:]]
    print("Published totals:", ", ".join(totals))


def main():
    options = parser(__doc__)
    options.add_argument("--seconds", type=float, nargs="+", default=[2], help="for each position")
    options.add_argument("--jobs", type=int, default=1, help="tilelab's threads")
    options.add_argument("--no-yardstick", action="store_true", help="leave the C program out")
    arguments = options.parse_args()
    reference = arguments.reference
    if reference is not None:
        check_published_games(reference / "outside" / "samegame")
        print_published_totals(reference / "outside" / "samegame")

    rows = []
    for seconds in arguments.seconds:
        games, nodes = [], 0
        for level in positions(reference):
            solution = tilelab.solve(level, time=seconds, jobs=arguments.jobs)
            games.append(verified(level, solution))
            nodes += solution.nodes
            print(solution.score, end=" ", file=sys.stderr, flush=True)
        print(file=sys.stderr)
        total, theirs = sum(game.score for game in games), None
        if reference is not None and not arguments.no_yardstick:
            script = reference / "yardsticks" / "samegame_beam.py"
            theirs = int(output_of(sys.executable, script, seconds))
        rows.append(
            {
                "seconds each": seconds,
                "threads": arguments.jobs,
                "total": total,
                "C yardstick, one thread": theirs,
                "ratio": theirs and total / theirs,
                "boards cleared": sum(game.outcome == "won" for game in games),
                "nodes/s": nodes / seconds / len(games),
                "peak MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10,
            }
        )
    print_table(rows)


if __name__ == "__main__":
    main()
