"""Set up tilelab in .venv, and run it there. It needs only Python 3.11 or newer.

python3 run.py demo     solve a link board, then watch a bot play match-3
python3 run.py test     run the tests; further arguments go to pytest
python3 run.py setup    only install what the tests need
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def python(*arguments):
    # The clone's source comes first, even after a `pip install .` has put a copy in .venv.
    variables = os.environ | {"PYTHONPATH": str(ROOT / "src")}
    status = subprocess.call([PYTHON, *arguments], cwd=ROOT, env=variables)
    if status:
        sys.exit(status)


def install(name, requirement):
    """Install the project, unless this was done since pyproject.toml last changed."""
    project = (ROOT / "pyproject.toml").read_bytes()
    stamp = ENVIRONMENT / f"installed-for-{name}"
    if stamp.exists() and stamp.read_bytes() == project:
        return
    print("Installing tilelab in .venv ...", file=sys.stderr, flush=True)
    if not any(ENVIRONMENT.glob("installed-for-*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    python("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", requirement)
    stamp.write_bytes(project)


def main(command="", *rest):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("tilelab needs Python 3.11 or newer")
    if command == "demo":
        install(command, ".")
        python("-m", "tilelab", "solve", "link-8x18")
        game = ["--rules", "region", "--size", "8x8", "--colors", "5", "--bot", "greedy"]
        python("-m", "tilelab", "play", *game, *rest)
    elif command == "setup":
        install("test", ".[dev]")
    elif command == "test":
        install(command, ".[dev]")
        # Reordered, the longest test would start last, since its file has the fewest.
        by_file = ["--dist", "loadfile", "--no-loadscope-reorder"]
        python("-m", "pytest", "-n", "auto", "--maxprocesses", "4", *by_file, *rest)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
