"""`tilelab verify`: moves replayed a second through the command, and its memory."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from harness import output_of, parser, print_table, swap_limit

LEVEL = "29-workshop"
CLAIMS, ROUNDS = 10_000, 5
TARGET = 0.02


def print_claims():
    """True claims, each a random game on a seed of its own."""
    import random

    import tilelab
    from tilelab._engine.results import OUTCOMES
    from tilelab._game.families import engine_for

    engine, rng = engine_for(tilelab.load(LEVEL)), random.Random(1)
    for _ in range(CLAIMS):
        state, moves = engine.start(seed := rng.getrandbits(53)), []
        while (outcome := OUTCOMES[state["outcome"]]) == "playing":
            engine.play(state, code := rng.choice(engine.legal_codes(state)))
            moves.append(engine.decode(code))
        claim = {"score": int(state["score"]), "outcome": outcome, "seed": seed, "moves": moves}
        print(json.dumps(claim, separators=(",", ":")))


def measure(path):
    """The command's processor seconds and peak megabytes. Every claim must be found valid."""
    command = [sys.executable, "-m", "tilelab", "verify", LEVEL, path, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        answered = sum(1 for _ in process.stdout)
        _, status, usage = os.wait4(process.pid, 0)
    with path.open("rb") as claims:
        if status or answered != sum(1 for _ in claims):
            sys.exit(f"verify did not accept all of {path.name}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return usage.ru_utime + usage.ru_stime, megabytes


def rows(folder, rounds):
    # In another process, since a child's peak memory starts from its parent's.
    text = output_of(sys.executable, __file__, "--print-claims")
    moves = sum(len(json.loads(line)["moves"]) for line in text.splitlines())
    paths = {times: folder / f"{times}.jsonl" for times in (0, 1, 10)}
    for times, path in paths.items():
        with path.open("w") as file:
            file.writelines([text] * times or [text.partition("\n")[0]])
    measure(paths[0])  # it may have to compile
    runs, limits = {times: [] for times in paths}, []
    for _ in range(rounds):  # in turn, so that all meet the same disturbances
        for times, path in paths.items():
            runs[times].append(measure(path))
        limits.append(swap_limit(9, 9, 6))
    start_up, limit = median(took for took, _ in runs[0]), limits[0] and median(limits)
    for times in 1, 10:
        took, megabytes = map(median, zip(*runs[times], strict=True))
        rate = moves * times / (took - start_up)
        yield {
            f"claims for {LEVEL}": CLAIMS * times,
            "seconds": took,
            "of which start-up": start_up,
            "moves/s, start-up aside": rate,
            "C yardstick": limit,
            "ratio": limit and rate / limit,
            "target": limit and TARGET,
            "peak MB": megabytes,
        }


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--rounds", type=int, default=ROUNDS)
    options.add_argument("--print-claims", action="store_true", help="only print the claims")
    arguments = options.parse_args()
    if arguments.print_claims:
        print_claims()
    else:
        with tempfile.TemporaryDirectory() as scratch:
            print_table(list(rows(Path(scratch), arguments.rounds)))
