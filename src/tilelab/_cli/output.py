"""Printing. Users' text is never read as markup, and never reaches a terminal as a control code."""

import errno
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from tilelab._cli import windows
from tilelab._cli.status import status_line
from tilelab._text import printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_ITEMS_A_PIECE = 50_000
_STANDARD_OUTPUT = "standard output"
#: Within `failures_postponed`, the failure of standard output, once there is one.
_postponed: list[OSError] | None = None


class Encoded(str):
    """JSON that is already written, which `emit` takes for a result's `moves`."""


@cache
def console() -> "Console":
    """Standard output, which knows whether it may use colour and Unicode."""
    from rich.console import Console

    class PipeAwareConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # Rich would exit with status 1, which here means a fault

    return PipeAwareConsole(markup=False, highlight=False, emoji=False, soft_wrap=True)


def escaped(text: str) -> str:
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


def _print(write: Callable[[Any], object], content: Any) -> None:
    if _postponed:
        return
    try:
        with status_line.aside():
            write(content)
            sys.stdout.flush()
    except OSError as error:
        error.filename = _STANDARD_OUTPUT
        if _postponed is None:
            raise
        _postponed.append(error)


def say(text: str = "", end: str = "\n") -> None:
    """Print a line of plain text on standard output, in one write that Ctrl-C cannot split."""
    _print(sys.stdout.write, escaped(text) + end)


def show(drawing: "RenderableType") -> None:
    """Print something styled on standard output."""
    _print(console().print, drawing)


def emit(data: Any) -> None:
    """Print one line of JSON, at once, so that a program can wait for each answer."""
    if isinstance(data, dict) and any(map(_is_huge, data.values())):
        for piece in _pieces(data):
            say(piece, end="")
    elif isinstance(data, dict) and isinstance(moves := data.get("moves"), Encoded):
        say(_json(data | {"moves": None}).replace('"moves":null', f'"moves":{moves}', 1))
    else:
        say(_json(data))


def emit_all(items: Iterable[Any]) -> None:
    """Print a line of JSON for each item, in one write."""
    _print(sys.stdout.write, "".join(f"{_json(item)}\n" for item in items))


def _is_huge(value: Any) -> bool:
    return isinstance(value, list) and len(value) > _ITEMS_A_PIECE


def _pieces(data: dict[str, Any]) -> Iterator[str]:
    """A line of JSON, such as millions of moves, whose text would not fit in memory whole."""
    for number, (key, value) in enumerate(data.items()):
        yield f"{',' if number else '{'}{_json(key)}:"
        if _is_huge(value):
            for at in range(0, len(value), _ITEMS_A_PIECE):
                yield ("," if at else "[") + _json(value[at : at + _ITEMS_A_PIECE])[1:-1]
        yield "]" if _is_huge(value) else _json(value)
    yield "}\n"


def tell(message: str) -> None:
    """Print a message on standard error. The work goes on if nobody can read it."""
    with suppress(OSError), status_line.aside():
        print(escaped(message), file=sys.stderr, flush=True)


def is_closed_pipe(error: Exception) -> bool:
    """Windows reports one as EINVAL, as it does a bad file name. Click's --help names no file."""
    if windows.IS_WINDOWS and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename in (None, _STANDARD_OUTPUT)
    return isinstance(error, BrokenPipeError)


def explain(error: Exception) -> str:
    """A `TilelabError`, an `OSError` or a `MemoryError`, for the user."""
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
