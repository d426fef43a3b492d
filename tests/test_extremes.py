import json
import os
import subprocess
import sys
from pathlib import Path

from tests import extremes

ROOT = Path(__file__).parent.parent
STRICT = {**os.environ, "NUMBA_BOUNDSCHECK": "1", "NUMBA_CPU_NAME": "generic"}
STRAY = """
import numpy as np
from tilelab._core.jit import entry, inline
from tilelab._core.structs import Layout, Struct

@inline
def part(record, at):
    return record.numbers[at]

entry(lambda record, at: part(record, at))(Struct(Layout("Two", {"numbers": (np.int8, 2)})), 2)
"""


def run_strictly(*arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=ROOT, env=STRICT, capture_output=True, text=True)


def test_bounds_checks_reach_into_records_and_parts():
    assert "IndexError: index outside int8[2]" in run_strictly("-c", STRAY).stderr


def test_no_index_strays_and_a_generic_processor_gives_the_same_results():
    strict = run_strictly("-m", "tests.extremes")
    assert strict.returncode == 0, strict.stderr
    assert json.loads(strict.stdout) == extremes.digests()
