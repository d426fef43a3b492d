"""Real games' level packs, through the example adapters: checked, playtested, tuned and saved."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from harness import print_table

ADAPTERS = Path(__file__).parent.parent / "examples" / "adapters"
#: For each pack's folder: what is tuned, as a level's key, and the game's name for it.
#: With its free shuffles, a bot wins the link game whatever is tuned, so they are taken away.
PACKS = {
    "blast": ("moves", "move_limit", "move_count", []),
    "unity-match3": ("moves", "move_limit", "movesLimit", []),
    "kaka-link": ("colors", "colors", "iconTypes", ["--set", "shuffles=0"]),
}


def results(command, folder, *more):
    adapter = ADAPTERS / f"{folder.name.replace('-', '_')}.py"
    line = [sys.executable, "-m", "tilelab", command, folder, "--format", adapter, "--json", *more]
    done = subprocess.run(list(map(str, line)), capture_output=True, text=True, check=False)
    if done.returncode > 1:
        sys.exit(f"{command} {folder}: {done.stderr or done.stdout}")
    return [json.loads(text) for text in done.stdout.splitlines()]


def split(folder, field):
    """The values of a field in a pack, and every other byte. No adapter has a part in this."""
    values, rest = [], {}
    for file in sorted(folder.iterdir(), key=lambda file: (len(file.name), file.name)):
        parts = re.split(rb'(%s"?: *)([0-9]+)' % field.encode(), file.read_bytes())
        values += map(int, parts[2::3])
        rest[file.name] = parts[0::3], parts[1::3]
    return values, rest


def measure(pack, games, jobs):
    vary, key, field, rules = PACKS[pack.name]
    playing = "--games", games, "--jobs", jobs, "--seed", 0
    checks, playtests = results("check", pack), results("playtest", pack, *playing)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, pack.name)
        copy.mkdir()
        for file in pack.iterdir():
            shutil.copyfile(file, copy / file.name)
        tuning = "--win-rate", 0.5, "--vary", vary, "--out", copy, *rules
        tuned = results("tune", copy, *tuning, *playing)
        (old, old_rest), (new, new_rest) = split(pack, field), split(copy, field)
    wanted = [result["level"][key] for result in tuned]
    return {
        "pack": pack.name,
        "levels": len(checks),
        "check errors": sum(len(result["errors"]) for result in checks),
        "check warnings": sum(len(result["warnings"]) for result in checks),
        "playtested": len(playtests),
        "median win rate": median(result["win_rate"] for result in playtests),
        "never won": sum(result["win_rate"] == 0 for result in playtests),
        "values changed": sum(a != b for a, b in zip(old, new, strict=True)),
        "values not as tuned": sum(a != b for a, b in zip(wanted, new, strict=True)),
        "files otherwise changed": sum(old_rest.get(name) != new_rest[name] for name in new_rest),
    }


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--packs", type=Path, required=True, help=f"holds {', '.join(PACKS)}")
    options.add_argument("--games", type=int, default=50, help="for each playtest and trial")
    options.add_argument("--jobs", type=int, default=1)
    args = options.parse_args()
    rows = [measure(args.packs / name, args.games, args.jobs) for name in PACKS]
    print_table(rows)
    sys.exit(any(row["values not as tuned"] or row["files otherwise changed"] for row in rows))


if __name__ == "__main__":
    main()
