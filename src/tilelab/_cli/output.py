"""Printing. Users' text is never read as markup, and never reaches a terminal as a control code."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from tilelab._cli.status import status_line
from tilelab._text import printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
#: Within `failures_postponed`, the failure of standard output, once there is one.
_postponed: list[OSError] | None = None


@cache
def console() -> "Console":
    """Standard output, which knows whether it may use colour and Unicode."""
    from rich.console import Console

    class PipeAwareConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # Rich would exit with status 1, which here means a fault

    return PipeAwareConsole(markup=False, highlight=False, emoji=False, soft_wrap=True)


def tame(text: str) -> str:
    """`text` with each control character but the line break spelled as an escape."""
    return printable(text, keep="\n")


def drop_unwritable_output() -> None:
    """Send a stream that has failed to the null device: Python flushes it again as it exits."""
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def failures_postponed(postpone: bool = True) -> Iterator[None]:
    """Let a block that writes files outlive standard output, as under `| head`, and fail after."""
    global _postponed
    if not postpone or _postponed is not None:
        yield
        return
    failures = _postponed = []
    try:
        yield
    finally:
        _postponed = None
    if failures:
        raise failures[0]


def _failed(error: OSError) -> None:
    error.filename = "standard output"
    if _postponed is None:
        raise error
    _postponed.append(error)


def say(text: str = "") -> None:
    """Print a line of plain text on standard output."""
    if _postponed:
        return
    try:
        with status_line.aside():
            print(f"{tame(text)}\n", end="", flush=True)  # one write, which Ctrl-C cannot part
    except OSError as error:
        _failed(error)


def show(drawing: "RenderableType") -> None:
    """Print something styled on standard output."""
    if _postponed:
        return
    try:
        with status_line.aside():
            console().print(drawing)
    except OSError as error:
        _failed(error)


def emit(data: Any) -> None:
    """Print one line of JSON, at once, so that a program can wait for each answer."""
    say(_json(data))


def tell(message: str) -> None:
    """Print a message on standard error. The work goes on if nobody can read it."""
    with suppress(OSError), status_line.aside():
        print(tame(message), file=sys.stderr, flush=True)


def explain(error: Exception) -> str:
    """A `TilelabError`, an `OSError` or a `MemoryError`, for the user."""
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
