"""What the benchmarks share: options, yardsticks, timing and tables."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

YARDSTICKS = Path(__file__).parent / "yardsticks"


def parser(description):
    options = argparse.ArgumentParser(description=description)
    options.add_argument(
        "--reference",
        type=Path,
        help="a folder with outside/ (other people's boards) and yardsticks/ (the SameGame one); "
        "without it, what needs them is left out",
    )
    return options


@cache
def _scratch():
    return tempfile.TemporaryDirectory(prefix="tilelab-benchmark-")


@cache
def yardstick(name):
    """Build yardsticks/<name>.c for this processor. Returns its path, or None without gcc."""
    if not shutil.which("gcc"):
        print(f"There is no gcc to build {name}, so its columns are left out.", file=sys.stderr)
        return None
    program = Path(_scratch().name) / name
    source = YARDSTICKS / f"{name}.c"
    subprocess.run(["gcc", "-O3", "-march=native", source, "-o", program], check=True)
    return program


def output_of(*command, **keys):
    arguments = [str(part) for part in command]
    return subprocess.run(arguments, check=True, capture_output=True, text=True, **keys).stdout


def swap_limit(rows, cols, colors, moves=3_000_000):
    """Random moves a second of the C yardstick, or None without gcc."""
    program = yardstick("swap_limit")
    return program and float(output_of(program, rows, cols, colors, moves).split()[1])


def cpu_seconds(work):
    """Run `work`; return the processor time that it took, and its result."""
    began = time.process_time()
    result = work()
    return time.process_time() - began, result


def print_table(rows):
    """Print dictionaries as a Markdown table, without the columns that are None throughout."""
    names = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    lines = [names, ["---"] * len(names), *([_text(row[name]) for name in names] for row in rows)]
    for line in lines:
        print("| " + " | ".join(line) + " |", flush=True)


def _text(value):
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)
