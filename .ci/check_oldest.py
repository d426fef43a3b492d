"""Check that the oldest versions that pyproject.toml allows give the same results as the newest.

Run it with a Python that has the `dev` extra: 3.11 or 3.12, for which those versions have wheels.
"""

import os
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TESTS = (
    "tests/stored",
    "tests/swap/test_vectors.py",
    "tests/link/test_vectors.py",
    "tests/link/test_lockstep.py",
    "tests/envs/test_vector.py",
)


def oldest_requirements():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = project["dependencies"] + project["optional-dependencies"]["gym"]
    return [requirement.replace(">=", "==") for requirement in wanted]


def digests(python):
    """Of what every kind of kernel gives, on the smallest and the largest boards."""
    return subprocess.check_output([python, "-m", "tests.extremes"], cwd=ROOT)


def main():
    os.environ["PYTHONPATH"] = str(ROOT / "src")
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True, symlinks=True)
        python = Path(folder, "bin", "python")
        install = [python, "-m", "pip", "install", "--quiet", "--no-compile"]
        subprocess.check_call([*install, *oldest_requirements(), "pytest", "hypothesis"])
        assert digests(python) == digests(sys.executable), "the results differ"
        subprocess.check_call([python, "-m", "pytest", "-q", *TESTS], cwd=ROOT)
    print("The oldest versions give the same results.")


if __name__ == "__main__":
    main()
