"""Ctrl-C, obeyed within a second whatever is running.

Python runs signal handlers only between bytecodes, and LLVM can stay in one call for many seconds.
The interpreter does write to its wake-up socket at once, so a watchdog thread waits there, and ends
the process if the main thread has not done so in time.
"""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import NoReturn

from tilelab._cli import exits
from tilelab._cli.status import status_line
from tilelab._files import remove_temporary_files

_GRACE_SECONDS = 0.7
#: Longer for a command that is writing out its best result, which a busy machine must not lose.
_DEFERRED_GRACE_SECONDS = 5.0

#: Set by Ctrl-C. It serves as a `Budget`'s `cancel`.
requested = threading.Event()
_deferring = False
_presses = count()


@contextmanager
def deferred(defer: bool = True) -> Iterator[None]:
    """Within this block, a first Ctrl-C only sets `requested`: the work must then stop soon."""
    global _deferring
    before, _deferring = _deferring, defer
    try:
        yield
    finally:
        _deferring = before


def leave() -> NoReturn:
    """End the process now, without waiting for other threads."""
    status_line.close("Interrupted.")
    remove_temporary_files()
    os._exit(exits.INTERRUPTED)


def finish() -> None:
    """The command is over. Leave if Ctrl-C ended it, and else let the process wind down."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's shutdown would print a traceback
    if requested.is_set():
        leave()
    requested.set()  # after an error, threads may still be searching, and Python waits for them


def _on_signal(*_: object) -> None:
    repeated = next(_presses) > 0  # not `requested`, which the watchdog may have set already
    requested.set()
    # An exception thrown into the compiler's callbacks would be printed, and then ignored.
    if (repeated or not _deferring) and not status_line.compiling:
        raise KeyboardInterrupt


def _watch(wakeups: socket.socket, _writing_end: socket.socket) -> None:
    while wakeups.recv(1)[0] != signal.SIGINT:
        pass
    requested.set()
    began = time.monotonic()
    grace = _DEFERRED_GRACE_SECONDS if _deferring else _GRACE_SECONDS
    while time.monotonic() - began < grace and not status_line.compiling:
        time.sleep(0.02)
    leave()


def install() -> None:
    """Take charge of Ctrl-C for the rest of the process. Call it on the main thread."""
    reading_end, writing_end = socket.socketpair()
    writing_end.setblocking(False)
    signal.set_wakeup_fd(writing_end.fileno())
    signal.signal(signal.SIGINT, _on_signal)
    threading.Thread(target=_watch, args=(reading_end, writing_end), daemon=True).start()
    report = sys.unraisablehook
    sys.unraisablehook = lambda error: None if requested.is_set() else report(error)
