"""Printing. Users' text is never read as markup, and never reaches a terminal as a control code."""

import json
import sys
from functools import cache
from typing import TYPE_CHECKING, Any

from tilelab._cli.status import status_line
from tilelab._text import printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType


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


def say(text: str = "") -> None:
    """Print a line of plain text on standard output."""
    with status_line.aside():
        print(tame(text), flush=True)


def show(drawing: "RenderableType") -> None:
    """Print something styled on standard output."""
    with status_line.aside():
        console().print(drawing)


def emit(data: Any) -> None:
    """Print one line of JSON, at once, so that a program can wait for each answer."""
    from pydantic_core import PydanticSerializationError, to_json

    try:  # several times as quick as json.dumps, which takes a fifth of a link batch
        line = to_json(data, ensure_ascii=True).decode()
    except PydanticSerializationError:  # a file name that is not valid Unicode
        line = json.dumps(data, separators=(",", ":"))
    say(line)


def tell(message: str) -> None:
    """Print a message on standard error."""
    with status_line.aside():
        print(tame(message), file=sys.stderr, flush=True)


def explain(error: Exception) -> str:
    """A `TilelabError` or an `OSError`, for the user."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
