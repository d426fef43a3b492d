"""The line on standard error that shows compilation and progress."""

import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import cycle

from tilelab._cli import windows

_COMPILING = "Compiling kernels for this processor (once: they are cached)"
_TICK_SECONDS = 0.1
#: Work that is over sooner than this shows no progress.
_QUIET_SECONDS = 0.4
#: Where standard error is a log and not a terminal, progress is a whole line this often.
_LOG_SECONDS = 5.0
_SHOW_CURSOR = "\x1b[?25h"


def _on_terminal() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def _write(text: str) -> None:
    with suppress(OSError):
        sys.stderr.write(text)
        sys.stderr.flush()


class StatusLine:
    """A thread redraws the line, so the work itself only has to keep its figures up to date.

    It is erased with spaces, since a Windows console may print an escape code as text.
    """

    def __init__(self) -> None:
        self.compiling = False
        self.detail = ""
        self._announced = False
        self._width = 0  # of what is on the screen
        self._lock = threading.RLock()

    def note(self, detail: str) -> None:
        """Say how the present piece of work is going, for `progress` to include."""
        self.detail = detail

    @contextmanager
    def progress(self, describe: Callable[[], str]) -> Iterator[None]:
        """Show `describe()`, which another thread calls, for as long as the block runs."""
        self.detail = ""
        with self._ticking(lambda: None if self.compiling else describe()):
            yield

    @contextmanager
    def compilation(self) -> Iterator[None]:
        """Say that the block is compiling."""
        terminal = _on_terminal()
        with self._lock:
            if terminal:
                self._draw(_COMPILING)
            elif not self._announced:
                _write(f"{_COMPILING}...\n")
            self._announced = self.compiling = True
        try:
            with self._ticking(lambda: _COMPILING if terminal else None):
                yield
        finally:
            self.compiling = False

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Keep the line out of the way while the block prints."""
        with self._lock:
            self._erase()
            yield

    def close(self, message: str) -> None:
        """The last words of a process, in which another thread may be stuck while printing."""
        if self._lock.acquire(timeout=0.1):
            if _on_terminal():
                self._width += len("^C")
                self._erase()
                _write("" if windows.IS_WINDOWS else _SHOW_CURSOR)  # an animation hides it
            _write(f"{message}\n")

    @contextmanager
    def _ticking(self, describe: Callable[[], str | None]) -> Iterator[None]:
        over = threading.Event()
        threading.Thread(target=self._tick, args=(describe, over), daemon=True).start()
        try:
            yield
        finally:
            with self.aside():
                over.set()

    def _tick(self, describe: Callable[[], str | None], over: threading.Event) -> None:
        terminal, began, spinner = _on_terminal(), time.monotonic(), cycle("|/-\\")
        pause = _QUIET_SECONDS if terminal else _LOG_SECONDS
        while not over.wait(pause):
            with self._lock:
                if not over.is_set() and (text := describe()):
                    text = f"{text} [{time.monotonic() - began:.0f} s]"
                    if terminal:
                        self._draw(f"{next(spinner)} {text}")
                    else:
                        _write(f"{text}\n")
            pause = _TICK_SECONDS if terminal else _LOG_SECONDS

    def _draw(self, text: str) -> None:
        text = text[: shutil.get_terminal_size().columns - 1]
        _write(f"\r{text.ljust(self._width)}")
        self._width = max(self._width, len(text))

    def _erase(self) -> None:
        if self._width:
            _write(f"\r{' ' * self._width}\r")
            self._width = 0


status_line = StatusLine()
