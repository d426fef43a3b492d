"""Start-up, as multiples of `python -c "import numba"`, and the command line on large batches."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import harness

TILELAB = (sys.executable, "-m", "tilelab")
EXAMPLE = Path(__file__).parent.parent / "examples" / "board.txt"
UNSOLVABLE = "1 2 3 4\n4 3 2 1\n5 6 6 5\n"
EVERYTHING = """
rules = "modern"
options = { start = "cascade" }
move_limit = 10
goals = { pieces = { jar = "all" }, carpet = "all" }
start_specials = ["propeller"]
portals = [[[4, 0], [0, 4]]]
spawns = [{ timer = 9, percent = 5 }]
pieces = { jar = { becomes = "*b" }, frost = { kind = "ice" } }
board = ["1 1 1 ? ?", "? ? ? ? ?", "? ? jar ? ?", "? ? ? ? ?", "? ? ? ? ?"]
covers = [". . . . .", ". . . . .", ". . . . .", ". frost . . .", ". . . . ."]
carpet = ["10000", "00000", "00000", "00000", "00000"]
"""


def measure(command, cache):
    """Wall seconds, processor seconds and peak megabytes of one run."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [str(part) for part in command],
        env={**os.environ, "TILELAB_CACHE": str(cache)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"status {process.returncode} from: {' '.join(process.args)}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes


def typical(command, cache, runs):
    """Medians. With no cache, each run gets an empty one."""
    with tempfile.TemporaryDirectory() as empty:
        figures = [measure(command, cache or Path(empty, str(run))) for run in range(runs)]
    return [statistics.median(column) for column in zip(*figures, strict=True)]


def start_up(folder, cache):
    board = folder / "board.txt"
    board.write_text(UNSOLVABLE)
    link, stuck = (("solve", file, "--rules", "link") for file in (EXAMPLE, board))
    bot = ("--bot", "greedy", "--seed", 1)
    region = ("play", "--rules", "region", "--size", "8x8", "--colors", 5, *bot)
    classic = ("play", "--rules", "classic", *bot)
    (folder / "everything.toml").write_text(EVERYTHING)
    everything = ("play", folder / "everything.toml", *bot)
    import_wall, import_cpu, _ = typical((sys.executable, "-c", "import numba"), cache, 7)
    for arguments in link, region:
        measure((*TILELAB, *arguments), cache)
    rows = []
    for name, arguments, own_cache, runs, limit in (
        ("first-ever link solve", link, None, 3, 40),
        ("the same, of an unsolvable board", stuck, None, 3, 40),
        ("first-ever region game by a bot", region, None, 3, 60),
        ("first-ever classic game by a bot", classic, None, 3, 90),
        ("the same, with all of version 2", everything, None, 3, 60),
        ("link solve, cached", link, cache, 5, 5),
        ("region game by a bot, cached", region, cache, 5, 5),
        ("--help", ("--help",), cache, 7, 1),
    ):
        wall, cpu, megabytes = typical((*TILELAB, *arguments), own_cache, runs)
        rows.append(
            {
                "run": name,
                "seconds": wall,
                "x import numba": wall / import_wall,
                "in processor time": cpu / import_cpu,
                "at most": limit,
                "peak MB": megabytes,
            }
        )
    print(f"import numba: {import_wall:.2f} s\n")
    harness.print_table(rows)


def batches(folder, cache, counts):
    deals = folder / "deals.jsonl"
    new = (*TILELAB, "new", "--rules", "link", "--size", "8x18", "--seed", 1, "--out", deals)
    solve = (*TILELAB, "solve", deals, "--json")
    measure(new, cache)  # compiles
    rows = []
    for count in counts:
        for name, command in (
            ("new", (*new, "--count", count)),
            ("solve", solve),
            ("solve --jobs 2", (*solve, "--jobs", 2)),
        ):
            wall, cpu, megabytes = measure(command, cache)
            rows.append(
                {
                    "8x18 link boards, start-up included": name,
                    "boards": count,
                    "boards/s": count / wall,
                    "a processor second": count / cpu,
                    "peak MB": megabytes,
                }
            )
    print()
    harness.print_table(rows)


def main():
    options = harness.parser(__doc__)
    options.add_argument("--boards", type=int, default=50_000, help="in the larger batch")
    boards = options.parse_args().boards
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        start_up(folder, folder / "cache")
        batches(folder, folder / "cache", (max(boards // 10, 1), boards))


if __name__ == "__main__":
    main()
