"""The command line. `--help` loads only `app` and `interface`: no command, and so no Numba."""

import gc
import os
import sys
from pathlib import Path

from tilelab._cli import interrupt


def main() -> None:
    """Run the command in `sys.argv`, and end the process with its status."""
    if sys.stderr is None:  # closed by the shell: messages must not end up among the results
        sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    if sys.stdout is None:  # and results must fail to print, not vanish
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    interrupt.install()
    # Start-up is most of a small command. Imports make many objects and no garbage, and NumPy
    # would start a pool of threads that nothing here uses.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from tilelab._cli.app import run

        status = run(sys.argv[1:])
        interrupt.finish()
    except BaseException:
        # Ctrl-C in the middle of an import or a compilation can surface as any exception.
        if interrupt.requested.is_set():
            interrupt.leave()
        raise
    gc.freeze()  # collecting Numba's objects on the way out takes a fifth of a second
    sys.exit(status)
