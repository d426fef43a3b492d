"""The conformance cases in tests/vectors, which come from an independent implementation."""

import json
from pathlib import Path

FOLDER = Path(__file__).parent / "vectors"
#: The files whose cases hold valid levels.
LEVEL_FILES = sorted(path.stem for path in FOLDER.glob("*.jsonl") if "refused" not in path.stem)


def cases(name):
    """Yield (label, case) for each line of one file."""
    lines = (FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines()
    for number, line in enumerate(lines, 1):
        case = json.loads(line)
        yield f"{name}:{number} {case['tag']}", case
