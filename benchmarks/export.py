"""Export the bundled `classic` levels, and measure the engine's size, its loading and its play."""

import gzip
import json
import os
import sys
import tempfile
import time
from pathlib import Path

import harness

import tilelab
from tilelab._formats import bundled


def export(names, target, folder):
    """The seconds that the command takes, with empty caches of kernels and of Zig."""
    with tempfile.TemporaryDirectory() as cache:
        variables = os.environ | {"TILELAB_CACHE": cache, "ZIG_GLOBAL_CACHE_DIR": cache}
        command = sys.executable, "-m", "tilelab", "export", *names, "--target", target
        began = time.perf_counter()
        harness.output_of(*command, "--out", folder, env=variables)
        return time.perf_counter() - began


def main():
    harness.parser(__doc__).parse_args()
    names = [name for name in bundled.names() if tilelab.load(name).rules == "classic"]
    names = [name for name in names if tilelab.load(name).version == 1]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        level = tilelab.Level(rules="classic", size=(9, 9), colors=6, move_limit=200)
        tilelab.save(level, plain := folder / "plain.toml")
        row = {"levels": len(names) + 1}
        for target in "js", "c":
            row[f"{target} export, s"] = export([plain, *names], target, folder / target)
        for name in "tilelab.wasm", "levels.bin", "tilelab.js":
            row[f"{name}, KB gzipped"] = (
                len(gzip.compress((folder / "js" / name).read_bytes())) / 1000
            )
        script = Path(__file__).with_suffix(".mjs")
        measured = json.loads(harness.output_of("node", script, folder / "js"))
    harness.print_table([row | {"load, ms": measured["load"]}])
    yardstick = harness.swap_limit(9, 9, 6)
    rows = measured["rates"].items()
    harness.print_table(
        [{"in Node": what, "a second": n, "ratio": yardstick and n / yardstick} for what, n in rows]
    )


if __name__ == "__main__":
    main()
