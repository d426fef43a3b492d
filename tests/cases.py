"""The conformance cases in tests/vectors, which come from an independent implementation."""

import json
from pathlib import Path


def cases(name):
    """Yield (label, case) for each line of one file."""
    lines = (Path(__file__).parent / "vectors" / f"{name}.jsonl").read_text("utf-8").splitlines()
    for number, line in enumerate(lines, 1):
        case = json.loads(line)
        yield f"{name}:{number} {case['tag']}", case
